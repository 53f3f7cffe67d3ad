#include "theory/groups/orthogonal/invariants.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "analysis/inner_noise.hpp"
#include "calculus/algebra.hpp"
#include "calculus/program.hpp"
#include "channel/channel.hpp"

namespace gegen::theory {
namespace {

using namespace syntax;

/// The p with f(…, c g_j, …) = c^p f for all c > 0.
std::optional<numeric::Rational> homogeneity(const Expr& f, int j) {
  if (f->args.empty()) return f->op == Op::index && f->order == j ? 1 : 0;
  const auto a = homogeneity(f->args[0], j);
  const auto b = f->args.size() > 1 ? homogeneity(f->args[1], j) : a;
  if (!a || !b) return std::nullopt;
  if (*a == 0 && *b == 0) return 0;
  auto common = is_literal(f->args[0], "0")                     ? b
                : (is_literal(f->args.back(), "0") || *a == *b) ? a
                                                                : std::nullopt;
  switch (f->op) {
    case Op::multiply: return *a + *b;
    case Op::divide: return *a - *b;
    case Op::sqrt: return *a / 2;
    case Op::power: {
      const auto exponent = calculus::rational_value(f->args[1]);
      return exponent ? std::optional<numeric::Rational>(*a * *exponent) : std::nullopt;
    }
    case Op::add:
    case Op::subtract:
    case Op::negate:
    case Op::abs:
    case Op::min:
    case Op::max: return common;
    case Op::sign:
    case Op::greater:
    case Op::greater_equal: return common ? std::optional<numeric::Rational>(0) : std::nullopt;
    default: return std::nullopt;
  }
}

/// Whether the label's law is the same for either sign of the location.
bool has_even_outer(const model::Component& component) {
  return component.outer && has_parity(component.outer, calculus::Parity::even) &&
         channel::of(component).shape().is_symmetric && analysis::ignores_single_points(component);
}

/// The signed permutations that pass a numerical test of being symmetries.
std::vector<SignedPermutation> likely_symmetries(const model::Model& model, std::size_t size) {
  const auto parts = model.expressions();
  std::vector<bool> hides_sign;
  for (const auto& component : model.components) hides_sign.push_back(has_even_outer(component));
  calculus::Evaluator<double> evaluate(calculus::Program(parts, {}));
  std::mt19937_64 generator(2);
  std::vector<std::vector<double>> points(24, std::vector<double>(size));
  std::vector<std::vector<double>> values;
  for (auto& g : points) {
    for (double& entry : g) entry = std::ldexp(static_cast<double>(generator()), -62) - 2;
    evaluate.run([&](long j) { return j < 0 ? 6.0 : g[j]; });
    values.emplace_back();
    for (std::size_t k = 0; k < parts.size(); ++k) values.back().push_back(evaluate.output(k));
  }
  const auto passes = [&](const SignedPermutation& map) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      evaluate.run([&](long j) { return j < 0 ? 6.0 : map.sign[j] * points[i][map.image[j]]; });
      for (std::size_t k = 0; k < parts.size(); ++k) {
        const bool is_size = k % 3 == 2 || (k % 3 == 1 && hides_sign[k / 3]);
        const double gap = is_size ? std::abs(evaluate.output(k)) - std::abs(values[i][k])
                                   : evaluate.output(k) - values[i][k];
        if (std::abs(gap) > 1e-9 * (1 + std::abs(values[i][k]))) return false;
      }
    }
    return true;
  };
  std::vector<SignedPermutation> found;
  SignedPermutation map{};
  std::iota(map.image.begin(), map.image.end(), 0);
  do {
    checkpoint();
    for (unsigned flips = 0; flips < 1U << size; ++flips) {
      for (std::size_t j = 0; j < map.sign.size(); ++j)
        map.sign[j] = ((flips >> j) & 1U) != 0 ? -1 : 1;
      if (passes(map)) found.push_back(map);
    }
  } while (std::next_permutation(map.image.begin(), map.image.begin() + size));
  return found;
}

void collect_operands(const Expr& e, Op op, std::map<std::string, Expr>& operands) {
  if (e->op != op)
    operands.emplace(to_string(e, true), e);
  else
    for (const Expr& arg : e->args) collect_operands(arg, op, operands);
}

/// Nested maxima and minima with their operands in a standard order.
Expr sorted_extremes(const Expr& expression) {
  return rewrite(expression, [](const Expr& part) -> Expr {
    if (part->op == Op::abs && part->args[0]->op == Op::negate)
      return make(Op::abs, part->args[0]->args);
    if (part->op != Op::max && part->op != Op::min) return nullptr;
    std::map<std::string, Expr> operands;
    collect_operands(part, part->op, operands);
    Expr sorted;
    for (const auto& entry : operands)
      sorted = sorted ? make(part->op, {sorted, entry.second}) : entry.second;
    return sorted;
  });
}

bool proves_symmetry(const model::Model& model, const SignedPermutation& map) {
  std::vector<Expr> moved;
  for (std::size_t j = 0; j < map.sign.size(); ++j)
    moved.push_back(map.sign[j] > 0 ? index(map.image[j]) : -index(map.image[j]));
  const auto sends = [&](const Expr& part, int sign) {
    return calculus::is_zero(sorted_extremes(with_indices(part, moved)) -
                             number(sign) * sorted_extremes(part));
  };
  return std::ranges::all_of(model.components, [&](const model::Component& component) {
    return sends(component.weight, 1) && sends(make(Op::abs, {component.scale}), 1) &&
           (sends(component.location, 1) ||
            (has_even_outer(component) && sends(component.location, -1)));
  });
}

std::set<SignedPermutation> group_of(const std::vector<SignedPermutation>& generators) {
  std::set<SignedPermutation> group(generators.begin(), generators.end());
  for (std::vector<SignedPermutation> queue = generators; !queue.empty();) {
    const SignedPermutation a = queue.back();
    queue.pop_back();
    for (const auto& b : generators) {
      SignedPermutation both{};
      for (std::size_t j = 0; j < a.sign.size(); ++j)
        both.image[j] = b.image[a.image[j]], both.sign[j] = a.sign[j] * b.sign[a.image[j]];
      if (group.insert(both).second) queue.push_back(both);
    }
  }
  return group;
}

}  // namespace

bool depends_on_sign_only(const model::Model& model, int j) {
  return std::ranges::all_of(model.expressions(),
                             [&](const Expr& part) { return homogeneity(part, j) == 0; });
}

Invariants::Invariants(const Frame& frame, const model::Model& model, const ExactSpace& known)
    : size_(frame.axes.size()) {
  // Whether known[image] × sign = known[j] in every known vector, by j, image and sign.
  std::map<std::array<int, 3>, bool> allowed;
  const auto can_send = [&](int j, int image, int sign) {
    const auto [entry, fresh] = allowed.try_emplace({j, image, sign});
    if (fresh)
      entry->second = std::ranges::all_of(known.orthogonal(), [&](const ExactVector& u) {
        return (u[image] * sign - u[j]).is_zero();
      });
    return entry->second;
  };
  std::set<SignedPermutation> group;
  int failures_left = 100;
  for (const auto& map : likely_symmetries(frame.numerical(model), size_)) {
    bool fixes = !group.contains(map) && failures_left > 0;
    for (int j = 0; fixes && j < std::ssize(frame.axes); ++j)
      fixes = can_send(j, map.image[j], map.sign[j]);
    if (!fixes) continue;
    checkpoint();
    if (proves_symmetry(model, map)) {
      generators_.push_back(map);
      group = group_of(generators_);
    } else {
      --failures_left;
    }
  }
  for (int j = 0; j < std::ssize(frame.axes); ++j)
    if (can_send(j, j, -1) && depends_on_sign_only(model, j)) sign_only_.push_back(j);
}

std::pair<std::map<Powers, int>, bool> Invariants::orbit_of(const Powers& monomial) const {
  std::map<Powers, int> orbit{{monomial, 1}};
  bool consistent = true;
  for (std::vector<Powers> queue{monomial}; !queue.empty();) {
    const Powers from = queue.back();
    queue.pop_back();
    for (const auto& map : generators_) {
      Powers to{};
      int sign = orbit[from];
      for (std::size_t j = 0; j < size_; ++j)
        to[map.image[j]] = from[j], sign *= from[j] % 2 == 0 ? 1 : map.sign[j];
      const auto [entry, fresh] = orbit.emplace(to, sign);
      if (fresh) queue.push_back(to);
      consistent &= entry->second == sign;
    }
  }
  return {orbit, consistent};
}

ExactSpace Invariants::allowed_span(const std::vector<ExactVector>& hidden, int order, int traces,
                                    bool gaussian, Budget& budget) const {
  const double count = numeric::binomial(order + size_ - 1, static_cast<long>(size_) - 1).get_d();
  budget.spend(2e3 * count);
  ExactSpace span;
  std::set<Powers> seen;
  for (const Powers& monomial : monomials(size_, order)) {
    if (seen.contains(monomial) || span.dimension() == hidden.size()) continue;
    auto [orbit, possible] = orbit_of(monomial);
    Multivariate tensor;
    for (const auto& [powers, sign] : orbit) {
      seen.insert(powers);
      for (const std::size_t j : sign_only_)
        possible &= !gaussian || powers[j] == 0 || powers[j] % 2 == 1;
      if (possible) tensor[powers] = sign;
    }
    if (possible) add_span(along(tensor, hidden, budget), traces, hidden.size(), span, budget);
  }
  return span;
}

}  // namespace gegen::theory
