#include "expectation/label/weights.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expectation/label/label_cuts.hpp"
#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {

namespace {

/// Stands for any larger weight in a functional that saturates.
constexpr double huge_weight = 1e300;

/// The share of the distance between two points that their rounding may take.
template <class Real>
Real rounding_between(const Real& low, const Real& high) {
  using std::abs;
  return numeric::epsilon<Real>() * (abs(low) + abs(high)) / (high - low);
}

}  // namespace

template <class Real>
Weights<Real>::Weights(Pass<Real>& pass, const Real& radius)
    : pass_(pass),
      scope_{numeric::bits_of<Real>() + tuning::guard_bits},
      values_(pass.problem.functional.weights.size()) {
  if (empty()) return;
  if (pass.problem.weights_use_radius) scope_.r = numeric::to_ball(radius, scope_.precision);
  const calculus::Program program(pass.problem.functional.weights, scope_);
  evaluate_ = calculus::Evaluator<Real>(program);
  enclose_ = calculus::Evaluator<Ball>(program);
}

template <class Real>
std::span<const Real> Weights<Real>::at(const Real& y) {
  using std::isfinite;
  // Enough for 1 less the rarest probability that a pass follows, several times over.
  constexpr long most_bits = 4000;
  if (empty()) return {};
  evaluate_(y);
  for (std::size_t k = 0; k < values_.size(); ++k) {
    if (isfinite(values_[k] = evaluate_.output(k))) continue;
    // A step may overflow, as in 1/(1 + exp(y)), where the result does not.
    enclose_(numeric::to_ball(y, scope_.precision));
    Ball value = enclose_.output(k);
    // A step may round to 0, as in log(1 - tanh(y)).
    for (calculus::Scope finer = scope_; !value.is_finite() && finer.precision < most_bits;) {
      finer.precision *= 4;
      calculus::Evaluator<Ball> again(
          calculus::Program({pass_.problem.functional.weights[k]}, finer));
      pass_.budget.spend(again.program().cost() * numeric::operation_cost(finer.precision));
      value = again(numeric::to_ball(y, finer.precision));
    }
    if (value.is_finite() && isfinite(values_[k] = numeric::to_real<Real>(value))) continue;
    // Past the range of a ball too, as exp(1e50) is, double still gives the sign of an overflow.
    calculus::Evaluator<double> roughly(evaluate_.program());
    roughly(static_cast<double>(y));
    const double overflow = value.is_finite() ? value.to_double() : roughly.output(k);
    if (pass_.problem.functional.saturates && std::isinf(overflow)) {
      values_[k] = std::copysign(huge_weight, overflow);
    } else if (value.is_finite()) {
      throw OutOfRange("the transform is too large");
    } else {
      throw InputError(
          fmt::format("the transform is not finite at y = {:.6g}", static_cast<double>(y)));
    }
  }
  return values_;
}

template <class Real>
calculus::Evaluator<Ball>& Weights<Real>::enclosure_at(const Real& y) {
  const auto piece = pieces_.upper_bound(y);
  return piece != pieces_.end() && piece->second.low < y ? piece->second.enclose : enclose_;
}

template <class Real>
Real Weights<Real>::relative_error(std::span<const Real> y) {
  // Only two of the labels are sampled, and others may be worse.
  constexpr int safety_factor = 2;
  if (empty() || y.empty()) return 0;
  pass_.budget.spend(evaluate_.program().cost() *
                     (4 * numeric::operation_cost(scope_.precision) +
                      static_cast<double>(y.size()) * numeric::operation_cost<Real>()));
  // The label is rounded, and so is each step.
  const long bits = numeric::bits_of<Real>();
  std::vector<Ball> errors(values_.size());
  std::vector<Ball> sizes(values_.size());
  for (const Real& label : {y[y.size() / 4], y[y.size() * 3 / 4]}) {
    const Ball point = numeric::to_ball(label, scope_.precision);
    auto& enclose = enclosure_at(label);
    for (const bool has_exact_steps : {true, false}) {
      const auto bounds = rounding_bounds(enclose, point, bits, has_exact_steps, values_.size());
      for (std::size_t k = 0; k < values_.size(); ++k) {
        if (pass_.problem.functional.saturates && !(abs(enclose.output(k)) < huge_weight)) continue;
        errors[k] += bounds[k];
        sizes[k] += abs(enclose.output(k).midpoint());
      }
    }
  }
  double largest = 0;
  for (std::size_t k = 0; k < values_.size(); ++k)
    if (const Ball share = errors[k] / (sizes[k] + errors[k]); !errors[k].is_zero())
      largest = std::max(largest, share.is_finite() ? share.to_double() : 1);
  // The ends of a window between two kinks are rounded too, and all within it share that error.
  const auto above = std::ranges::upper_bound(edges_, y[y.size() / 2]);
  if (above == edges_.begin() || above == edges_.end()) return safety_factor * largest;
  return safety_factor * (largest + rounding_between(*(above - 1), *above));
}

template <class Real>
std::vector<Cut<Real>> Weights<Real>::cuts(const Real& low, const Real& high) {
  // Enough for any range of labels that double can hold.
  constexpr double most_extra_bits = 1024.0;
  if (empty() || !(low < high)) return {};
  const Ball from = numeric::to_ball(low, scope_.precision);
  const Ball to = numeric::to_ball(high, scope_.precision);
  // Bisection must get from the range of the labels down to the scale of the weights.
  calculus::Scope scope = scope_;
  scope.precision +=
      static_cast<long>(std::clamp((to - from).log2_magnitude(), 0.0, most_extra_bits));
  std::vector<Cut<Real>> cuts;
  std::vector<Real> edges{low};
  const bool has_ties = std::ranges::any_of(pass_.problem.functional.weights, [](const auto& f) {
    return find(f, [](const syntax::Expression& part) {
             return calculus::is_jump(part) && std::ranges::any_of(part.args, calculus::has_switch);
           }) != nullptr;
  });
  for (const auto& piece : calculus::split_into_pieces(pass_.problem.functional.weights, scope,
                                                       from, to, pass_.budget)) {
    if (piece.low.at > from)
      cuts.push_back({edges.emplace_back(numeric::to_real<Real>(piece.low.at)),
                      piece.low.singular ? End::root : End::edge});
    calculus::Program program(piece.formulas, scope);
    for (const Ball& cut : feature_cuts(piece, program, pass_.budget))
      cuts.push_back({numeric::to_real<Real>(cut)});
    if (has_ties)
      pieces_.insert_or_assign(numeric::to_real<Real>(piece.high.at),
                               Piece{numeric::to_real<Real>(piece.low.at),
                                     calculus::Evaluator<Ball>(std::move(program))});
  }
  if (edges.size() == 1) return cuts;
  // Panels merge cuts that are this near, and the window between them would be lost.
  constexpr double most_window_rounding = 1e-2;
  for (std::size_t i = 2; i < edges.size(); ++i)
    if (!(rounding_between(edges[i - 1], edges[i]) < most_window_rounding))
      throw OutOfRange("two kinks of the transform are too close to tell apart");
  edges.push_back(high);
  edges_.insert(edges_.end(), edges.begin(), edges.end());
  edges_ = sorted_and_distinct(std::move(edges_));
  return cuts;
}

template class Weights<double>;
template class Weights<numeric::Triple>;
template class Weights<numeric::Wide>;

}  // namespace gegen::expectation
