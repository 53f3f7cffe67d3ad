#include "analysis/inner_noise.hpp"

#include "analysis/symmetry.hpp"
#include "calculus/algebra.hpp"
#include "calculus/pieces.hpp"
#include "calculus/shell.hpp"
#include "channel/channel.hpp"

namespace gegen::analysis {
namespace {

using namespace syntax;

/// What an outer function tells of its argument u.
enum class Telling { all, size, less };

Telling what_it_tells(const Expr& outer) {
  const Expr core = calculus::without_shell(outer);
  if (core->op == Op::index) return Telling::all;
  Expr base;
  bool keeps_sign = false;
  if (core->op == Op::abs || (core->op == Op::multiply && same(core->args[0], core->args[1])))
    base = core->args[0];
  if (core->op == Op::power) {
    const auto exponent = calculus::rational_value(core->args[1]);
    if (!exponent || *exponent == 0) return Telling::less;
    base = core->args[0];
    // A power that is not whole is one-to-one wherever it is defined.
    keeps_sign = exponent->get_den() != 1 || exponent->get_num() % 2 != 0;
  }
  if (!base) return Telling::less;
  const Telling inside = what_it_tells(base);
  if (keeps_sign) return inside;
  if (inside == Telling::all && has_parity(base, calculus::Parity::odd)) return Telling::size;
  return inside == Telling::size && base->op == Op::abs ? inside : Telling::less;
}

}  // namespace

bool ignores_single_points(const model::Component& component) {
  const auto jumps = [](const Expression& part) {
    return calculus::is_switch(part.op) && part.op != Op::min && part.op != Op::max &&
           part.op != Op::abs;
  };
  return !component.outer || !find(component.outer, jumps) ||
         calculus::has_isolated_zeros(component.scale);
}

std::optional<model::Model> without_outer(model::Model model) {
  if (!model.has_outer()) return model;
  if (model.components.size() == 1)
    model.components[0].outer = calculus::without_shell(model.components[0].outer);
  if (auto two_valued = with_two_valued_laws(model); !two_valued.has_outer()) return two_valued;
  const Expr outer = model.components[0].outer;
  for (auto& component : model.components) {
    if (!component.outer || !outer || !same(component.outer, outer)) return std::nullopt;
    component.outer = nullptr;
  }
  const Telling telling = what_it_tells(outer);
  if (telling == Telling::less) return std::nullopt;
  if (telling == Telling::all) return model;
  // The noise is symmetric, so −u differs from u by its location alone.
  for (auto& component : model.components) component.weight = component.weight / number(2);
  for (auto mirrored : std::vector(model.components)) {
    mirrored.location = -mirrored.location;
    model.components.push_back(std::move(mirrored));
  }
  return model;
}

std::optional<DampedLink> as_damped_link(const model::Model& model) {
  const model::Component& only = model.components[0];
  if (model.components.size() > 1 || !only.outer || !channel::of(only).shape().is_gaussian ||
      uses_index(only.scale) || calculus::has_switch(only.location))
    return std::nullopt;
  const Expr offset = calculus::with_index(only.location, number(0));
  const Expr slope = calculus::with_index(only.location, number(1)) - offset;
  if (!calculus::is_zero(only.location - offset - slope * index()) ||
      !calculus::is_nonzero_number(slope) || !calculus::constant_value(slope, {}).is_finite())
    return std::nullopt;
  const auto folded = [](const Expr& constant) {
    const auto value = calculus::rational_value(constant);
    return value ? calculus::to_expression(*value) : constant;
  };
  const Expr spread = folded(make(Op::sqrt, {folded(slope * slope + only.scale * only.scale)}));
  DampedLink damped{model, slope / spread};
  damped.link.components = {{number(1), model::Law::noise_free,
                             only.label_at(folded(offset) + spread * index()), number(0)}};
  return damped;
}

}  // namespace gegen::analysis
