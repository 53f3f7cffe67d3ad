#include "analysis/symmetry.hpp"

#include <algorithm>

#include "analysis/conditional_mean.hpp"
#include "analysis/inner_noise.hpp"
#include "calculus/algebra.hpp"
#include "calculus/program.hpp"
#include "calculus/shell.hpp"
#include "calculus/signs.hpp"
#include "calculus/supremum.hpp"
#include "channel/channel.hpp"

namespace gegen::analysis {
namespace {

using calculus::has_parity;
using calculus::is_free_of_index;
using calculus::Parity;
using model::Component;
using model::Law;
using syntax::Expr;
using syntax::Op;

bool is_two_valued(const Expr& f) {
  if (f->op == Op::sign) return calculus::has_isolated_zeros(f->args[0]);
  return f->op >= Op::greater && f->op <= Op::equal;
}

bool has_constant_even_part(const Expr& f) {
  return calculus::degree_of_part(f, Parity::even).value_or(1) <= 0;
}

/// Whether negating g negates the label before its outer function.
bool has_odd_inner_label(const Component& c) {
  return channel::of(c).shape().is_symmetric && has_parity(c.weight, Parity::even) &&
         (has_parity(c.scale, Parity::even) || has_parity(c.scale, Parity::odd)) &&
         has_parity(c.location, Parity::odd) && ignores_single_points(c);
}

bool is_even_component(const Component& c) {
  if (c.outer && has_parity(c.outer, Parity::even) && has_odd_inner_label(c)) return true;
  return has_parity(c.weight, Parity::even) && has_parity(c.location, Parity::even) &&
         (has_parity(c.scale, Parity::even) ||
          (channel::of(c).shape().is_symmetric && has_parity(c.scale, Parity::odd)));
}

/// Whether negating g turns one component into the other.
bool are_mirror_images(const Component& a, const Component& b) {
  const auto mirrors = [](const Expr& f, const Expr& h) {
    return calculus::is_zero(calculus::with_index(f, -syntax::index()) - h);
  };
  const auto is_same = [](const Expr& f, const Expr& h) { return f && h ? same(f, h) : !f && !h; };
  return a.law == b.law && is_same(a.freedom, b.freedom) && is_same(a.outer, b.outer) &&
         mirrors(a.weight, b.weight) && mirrors(a.location, b.location) &&
         mirrors(a.scale, b.scale);
}

/// Whether the components of a model of one index are even, or mirror each other in pairs.
bool is_even_in_pairs(std::vector<Component> components) {
  std::erase_if(components, is_even_component);
  while (!components.empty()) {
    const Component last = components.back();
    components.pop_back();
    const auto image = std::ranges::find_if(
        components, [&](const Component& other) { return are_mirror_images(last, other); });
    if (image == components.end()) return false;
    components.erase(image);
  }
  return true;
}

bool is_constant(const Component& c) {
  return is_free_of_index(c.weight) && is_free_of_index(c.location) && is_free_of_index(c.scale);
}

/// A label that is computed from a two-valued quantity, with any noise, tells no more than it.
bool is_antisymmetric(const Component& c) {
  if (!is_free_of_index(c.weight)) return false;
  const auto swaps = [](const Expr& part) {
    return is_two_valued(part) && has_constant_even_part(part);
  };
  if (c.outer && std::ranges::any_of(sufficient_parts(c.outer), swaps) && has_odd_inner_label(c))
    return true;
  if (!is_free_of_index(c.scale)) return false;
  if (channel::of(c).support() == channel::Support::two_values &&
      has_constant_even_part(c.location))
    return true;
  return std::ranges::any_of(sufficient_parts(c.location), swaps);
}

}  // namespace

bool is_even(const model::Model& model) {
  return std::ranges::all_of(model.components, is_even_component);
}

bool has_even_law(const model::Model& model) {
  return model.indices == 1 ? is_even_in_pairs(model.components) : is_even(model);
}

bool is_odd(const model::Model& model) {
  return std::ranges::all_of(model.components, [](const Component& c) {
    return has_odd_inner_label(c) && (!c.outer || has_parity(c.outer, Parity::odd));
  });
}

bool ignores_index(const model::Model& model) {
  return std::ranges::all_of(model.components, is_constant);
}

model::Model with_two_valued_laws(model::Model model) {
  const auto law_of = [](const Expr& f) { return f->op == Op::sign ? Law::signs : Law::bernoulli; };
  const bool has_density = model.input.kind != model::InputLaw::Kind::hypercube;
  // A sign can also be 0 where the noise vanishes, and at a corner of the hypercube.
  const auto may_be_zero = [&](const Component& c) {
    const Expr sign = c.label_at(c.location);
    if (sign->op != Op::sign || calculus::is_nonzero_number(c.scale)) return false;
    if (!has_density) return !(calculus::bounds_anywhere(c.scale).low > 0);
    return calculus::signs_of(c.scale).zero && !calculus::has_isolated_zeros(sign->args[0]);
  };
  for (auto& component : model.components) {
    if (may_be_zero(component)) continue;
    if (component.law == Law::noise_free && is_two_valued(component.location))
      component.law = law_of(component.location);
    if (component.outer && is_two_valued(component.outer))
      if (Expr mean = mean_given_input(component, syntax::index()))
        component = {component.weight, law_of(component.outer), std::move(mean), syntax::number(0)};
  }
  return model;
}

std::vector<Expr> sufficient_parts(const Expr& f) {
  for (std::vector<Expr> parts{f};;) {
    std::vector<Expr> inner = parts.back()->args;
    std::erase_if(inner, [](const Expr& arg) { return !uses_index(arg); });
    if (inner.empty() || !same(inner.front(), inner.back())) return parts;
    parts.push_back(inner.front());
  }
}

Symmetry::Symmetry(const model::Model& model) {
  for (const auto& c : model.components) {
    const bool even = is_even_component(c);
    components_.push_back({even && is_constant(c), even, !even && is_antisymmetric(c),
                           is_free_of_index(c.weight) ? c.orthogonal_below : 0});
  }
  even_ = std::ranges::all_of(components_, &Facts::even) ||
          (components_.size() > 1 && has_even_law(model));
}

std::optional<std::string> Symmetry::zero_reason(int degree) const {
  if (degree == 0) return std::nullopt;
  if (std::ranges::all_of(components_, &Facts::constant)) return "the label does not depend on g";
  if (even_ && degree % 2 != 0) return "parity: the label's law is even in g";
  // N_ℓ is a sum over the components, so it vanishes if each of theirs does.
  const auto by_parity = [&](const Facts& c) {
    return c.constant || (degree % 2 != 0 ? c.even : c.antisymmetric);
  };
  if (std::ranges::all_of(components_, by_parity))
    return "parity: the label rests on two values whose probabilities swap with the sign of g";
  if (std::ranges::all_of(
          components_, [&](const Facts& c) { return by_parity(c) || degree < c.orthogonal_below; }))
    return "the label's mean is orthogonal to this degree by construction";
  return std::nullopt;
}

}  // namespace gegen::analysis
