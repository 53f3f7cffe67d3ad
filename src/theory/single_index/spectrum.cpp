#include "theory/single_index/spectrum.hpp"

#include <fmt/core.h>

#include "theory/single_index/symmetry.hpp"
#include "theory/validate.hpp"

namespace gegen::theory {

using numeric::Ball;

std::optional<Value> Quantity::value(int digits) const {
  if (!ball.is_finite()) return std::nullopt;
  if (is_proved_zero()) return Value::proved_zero(reason);
  const Value value = to_value(ball, grade, digits);
  if (grade == Grade::exact) return value.with_exact(exact);
  if (!ball.contains_zero()) return value.with_reason(reason);
  const double zero_digits = std::floor(-ball.log2_magnitude() * std::log10(2.0));
  return value.with_reason(zero_digits < 1 ? "not resolved" : fmt::format("zero to {} digits, not proved", zero_digits));
}

std::vector<Quantity> spectrum(const model::Model& model, Dimension d, const std::vector<int>& degrees,
                               int digits, Budget& budget, const std::vector<Ball>& uninteresting_below) {
  require_single_index(model);
  const Symmetry symmetry(d ? at_dimension(model, *d) : model);
  // Each two steps from ℓ up to the first λ_k ≠ 0 cost a factor d in ‖ξ‖², or d² without the norm.
  Goal goal{.digits = digits, .deepest = 12 + (d ? 6 * std::log10(static_cast<double>(*d)) : 0)};
  std::vector<Quantity> all(degrees.size());
  std::vector<int> open;
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    if (auto reason = symmetry.zero_reason(degrees[i])) {
      all[i] = Quantity::zero(std::move(*reason));
    } else {
      open.push_back(degrees[i]);
      if (!uninteresting_below.empty()) goal.uninteresting_below.push_back(uninteresting_below[i]);
    }
  }
  if (open.empty()) return all;
  const Problem problem(model, d, open);
  const auto balls = refine(
      [&](const Accuracy& accuracy, long bits, Budget& work) {
        return integrate_spectrum(problem, accuracy, bits, work);
      },
      goal, budget);
  auto next = balls.begin();
  for (auto& quantity : all)
    if (!quantity.is_proved_zero()) quantity.ball = *next++;
  return all;
}

std::vector<int> degrees_from(int first, int last) {
  std::vector<int> degrees;
  for (int l = first; l <= last; ++l) degrees.push_back(l);
  return degrees;
}

}  // namespace gegen::theory
