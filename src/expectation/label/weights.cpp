#include "expectation/label/weights.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {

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
  if (empty()) return {};
  evaluate_(y);
  for (std::size_t k = 0; k < values_.size(); ++k) {
    if (isfinite(values_[k] = evaluate_.output(k))) continue;
    // A step may overflow, as in 1/(1 + exp(y)), where the result does not.
    enclose_(numeric::to_ball(y, scope_.precision));
    if (!enclose_.output(k).is_finite())
      throw InputError(
          fmt::format("the transform is not finite at y = {:.6g}", static_cast<double>(y)));
    if (!isfinite(values_[k] = numeric::to_real<Real>(enclose_.output(k))))
      throw OutOfRange("the transform is too large");
  }
  return values_;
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
    for (const bool has_exact_steps : {true, false}) {
      const auto bounds = rounding_bounds(enclose_, point, bits, has_exact_steps, values_.size());
      for (std::size_t k = 0; k < values_.size(); ++k) {
        errors[k] += bounds[k];
        sizes[k] += abs(enclose_.output(k).midpoint());
      }
    }
  }
  double largest = 0;
  for (std::size_t k = 0; k < values_.size(); ++k)
    if (const Ball share = errors[k] / (sizes[k] + errors[k]); !errors[k].is_zero())
      largest = std::max(largest, share.is_finite() ? share.to_double() : 1);
  return safety_factor * largest;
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
  for (const auto& piece : calculus::split_into_pieces(pass_.problem.functional.weights, scope,
                                                       from, to, pass_.budget)) {
    if (piece.low.at > from)
      cuts.push_back(
          {numeric::to_real<Real>(piece.low.at), piece.low.singular ? End::root : End::edge});
    for (const Ball& cut :
         feature_cuts(piece, calculus::Program(piece.formulas, scope), pass_.budget))
      cuts.push_back({numeric::to_real<Real>(cut)});
  }
  return cuts;
}

template class Weights<double>;
template class Weights<numeric::Triple>;
template class Weights<numeric::Wide>;

}  // namespace gegen::expectation
