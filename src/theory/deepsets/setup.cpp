#include "theory/deepsets/setup.hpp"

#include <algorithm>
#include <cmath>

namespace gegen::theory {

using numeric::Ball;

DeepSetsLink::DeepSetsLink(syntax::Expr f, int digits)
    : formula(std::move(f)),
      taylor(taylor_at_zero(formula, last_degree, series_precision(digits), "link")),
      s(taylor.degrees()[0]) {}

double DeepSetsLink::zero_decimals() const {
  double largest = -HUGE_VAL;
  for (int j = 1; j < s; ++j) largest = std::max(largest, taylor.coefficients[j].log2_magnitude());
  return std::floor(-largest * std::log10(2.0));
}

Ball DeepSetsLink::alpha(int j) const {
  return taylor.coefficients[j] *
         sqrt(Ball(numeric::factorial(j), taylor.coefficients[j].precision()));
}

std::map<int, Ball> DeepSetsLink::weights() const {
  std::map<int, Ball> all;
  for (const int j : taylor.degrees()) all[j] = j * square(alpha(j));
  return all;
}

double DeepSetsLink::pace() const { return s * std::abs(alpha(s).to_double()); }

std::vector<Ball> DeepSetsSetup::scales(int count, long precision) const {
  std::vector<Ball> all;
  const auto c =
      activation ? taylor_at_zero(activation, count, precision, "activation").coefficients : all;
  for (long k = 1; k <= count; ++k)
    all.push_back(activation ? c[k] * sqrt(Ball(k, precision))
                             : pow(Ball(n - 1, precision) / n, k));
  return all;
}

model::DeepSetsInstance DeepSetsSetup::instance(std::uint64_t seed) const {
  constexpr long precision = 128;
  model::DeepSetsInstance drawn = model::draw_instance(n, width, seed);
  for (std::size_t m = 0; m < turns.size(); ++m)
    drawn.turns[m] = turns[m].real(precision).to_double();
  if (teacher.empty()) return drawn;
  drawn.teacher.clear();
  for (const auto& entry : with_length_one(complex_balls(teacher, precision)))
    drawn.teacher.emplace_back(entry.real().to_double(), entry.imaginary().to_double());
  return drawn;
}

InstanceAt DeepSetsSetup::enclosed(std::uint64_t seed) const {
  return [this, drawn = model::draw_instance(n, width, seed)](long precision) {
    if (!known_scales.contains(precision)) known_scales.emplace(precision, scales(rows, precision));
    auto instance = EnclosedInstance::of(known_scales.at(precision), drawn, precision);
    for (std::size_t m = 0; m < turns.size(); ++m)
      instance.turns[m] = Ball(turns[m].real(precision), precision);
    if (!turns.empty()) instance.exact_turns = turns;
    if (!teacher.empty()) instance.teacher = with_length_one(complex_balls(teacher, precision));
    return instance;
  };
}

ComplexBalls complex_balls(const std::vector<numeric::Exact>& entries, long precision) {
  ComplexBalls balls;
  for (const auto& entry : entries)
    balls.push_back(entry.is_zero()
                        ? Ball(0, precision)
                        : numeric::ComplexBall(Ball(entry.real(precision), precision),
                                               (entry / numeric::Exact::i()).real(precision)));
  return balls;
}

}  // namespace gegen::theory
