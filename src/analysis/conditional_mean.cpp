#include "analysis/conditional_mean.hpp"

#include <algorithm>

#include "calculus/algebra.hpp"
#include "calculus/pieces.hpp"
#include "calculus/shell.hpp"
#include "calculus/supremum.hpp"
#include "channel/channel.hpp"

namespace gegen::analysis {
namespace {

using model::Component;
using numeric::Rational;
using namespace syntax;

// Past these, a mean makes too long an expression.
constexpr int highest_spelled_moment = 16;
constexpr int highest_partial_moment = 4;
constexpr std::size_t most_spelled_pieces = 8;

/// A formula that holds from a point up to the next piece. The first has no such point.
struct PlainPiece {
  std::optional<Rational> from;
  Expr formula;
};

Expr innermost_switch(const Expr& f) {
  if (!uses_index(f)) return nullptr;
  for (const Expr& argument : f->args)
    if (Expr inner = innermost_switch(argument)) return inner;
  return calculus::is_switch(f->op) ? f : nullptr;
}

/// Appends the pieces of f between two points, in order. Returns false unless they are few, and
/// each switch has a linear argument with rational coefficients.
bool add_plain_pieces(const Expr& f, const std::optional<Rational>& low,
                      const std::optional<Rational>& high, std::vector<PlainPiece>& pieces) {
  const Expr operation = innermost_switch(f);
  if (!operation) {
    pieces.push_back({low, f});
    return pieces.size() <= most_spelled_pieces;
  }
  if (is_rounding(operation->op)) return false;
  const auto line = calculus::rational_polynomial(calculus::critical_argument(operation));
  if (!line || line->degree() > 1) return false;
  int side = line->degree() < 0 ? 0 : sgn((*line)[line->degree()]);
  if (line->degree() == 1) {
    const Rational root = -(*line)[0] / (*line)[1];
    if ((!low || root > *low) && (!high || root < *high))
      return add_plain_pieces(f, low, root, pieces) && add_plain_pieces(f, root, high, pieces);
    if (high && root >= *high) side = -side;
  }
  const Expr taken = calculus::branch(operation, side);
  return add_plain_pieces(
      rewrite(f, [&](const Expr& part) { return same(part, operation) ? taken : nullptr; }), low,
      high, pieces);
}

/// Σ c_n moment(n), if f is a polynomial Σ c_n uⁿ of at most this degree and no moment is null.
Expr by_moments(const Expr& f, int highest, const std::function<Expr(int)>& moment) {
  const auto polynomial = calculus::rational_polynomial(f);
  if (!polynomial || polynomial->degree() > highest) return nullptr;
  Expr sum = number(0);
  for (int n = 0; n <= polynomial->degree(); ++n) {
    if ((*polynomial)[n] == 0) continue;
    const Expr term = moment(n);
    if (!term) return nullptr;
    sum = sum + calculus::to_expression((*polynomial)[n]) * term;
  }
  return sum;
}

Expr polynomial_mean(const Component& component, const Expr& f) {
  const channel::Channel& law = channel::of(component);
  return by_moments(f, highest_spelled_moment, [&](int n) {
    return law.has_moment(n) ? law.moment(n, component.location, component.scale) : nullptr;
  });
}

/// f is its first piece, plus the change of formula at each later one times 1{u > its start}.
Expr mean_over_pieces(const Component& component, const std::vector<PlainPiece>& pieces,
                      const Expr& scale) {
  Expr mean = polynomial_mean(component, pieces[0].formula);
  for (std::size_t i = 1; mean && i < pieces.size(); ++i) {
    const Expr start = calculus::to_expression(pieces[i].from.value_or(0));
    const Expr change = by_moments(
        calculus::with_index(pieces[i].formula - pieces[i - 1].formula, start + index()),
        highest_partial_moment, [&](int n) {
          return channel::of(component).upper_moment(n, component.location - start, scale);
        });
    mean = change ? mean + change : nullptr;
  }
  return mean;
}

Expr piecewise_mean(const Component& component, const Expr& f) {
  std::vector<PlainPiece> pieces;
  if (!add_plain_pieces(f, {}, {}, pieces)) return nullptr;
  const Expr& scale = component.scale;
  if (calculus::is_nonzero_number(scale))
    return mean_over_pieces(component, pieces,
                            calculus::constant_value(scale, {256}).is_positive() ? scale : -scale);
  // A scale that varies is taken only through thresholds, whose mean stays short.
  if (std::ranges::any_of(pieces, uses_index, &PlainPiece::formula)) return nullptr;
  if (calculus::bounds_anywhere(scale).low > 0) return mean_over_pieces(component, pieces, scale);
  if (!uses_index(scale) || calculus::has_isolated_zeros(scale)) return nullptr;
  // Where the noise is absent, any scale keeps the unused formula defined.
  const Expr is_absent = make(Op::equal, {scale, number(0)});
  const Expr noisy = mean_over_pieces(component, pieces, make(Op::abs, {scale}) + is_absent);
  return noisy ? is_absent * calculus::with_index(f, component.location) +
                     (number(1) - is_absent) * noisy
               : nullptr;
}

}  // namespace

Expr mean_given_input(const Component& component, const Expr& f) {
  const auto outcomes = channel::of(component).outcomes(component.location);
  if (!outcomes.empty()) {
    const Expr first = calculus::with_index(f, outcomes.front().label);
    Expr mean = number(0);
    bool is_alike = true;
    for (const auto& [label, probability] : outcomes) {
      const Expr value = calculus::with_index(f, label);
      mean = mean + probability * value;
      is_alike = is_alike && calculus::is_zero(value - first);
    }
    // The probabilities add up to 1, which the algebra may fail to see.
    return is_alike ? first : mean;
  }
  const Expr of_inner = component.through_outer(f);
  return component.outer && calculus::has_switch(of_inner) ? piecewise_mean(component, of_inner)
                                                           : polynomial_mean(component, of_inner);
}

Expr label_mean(const model::Model& model) {
  Expr mean = number(0);
  for (const auto& component : model.components) {
    const Expr own = !component.outer && channel::of(component).has_moment(1)
                         ? component.location
                         : mean_given_input(component, index());
    if (!own) return nullptr;
    mean = mean + component.weight * own;
  }
  return mean;
}

}  // namespace gegen::analysis
