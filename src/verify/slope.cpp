#include "verify/slope.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "theory/single_index/spectrum.hpp"

namespace gegen::verify {
namespace {

double signal_at(const model::Model& model, double d, int degree) {
  // Several indices have a curve only where their signal has a limit.
  if (model.indices > 1) return 1;
  Budget budget = Budget::of(work::answer);
  const auto signal = theory::spectrum(model, std::llround(d), {degree}, 4, budget)[0].ball();
  if (!signal.is_positive())
    throw InputError(fmt::format("the model has no signal at degree {}", degree));
  return signal.to_double();
}

}  // namespace

Check slope_check(const model::Model& model, const algorithms::Settings& settings,
                  const std::vector<double>& dimensions,
                  const std::vector<sim::Estimate>& samples) {
  const auto law =
      settings.algorithm().sample_law(model, std::llround(dimensions.back()), settings);
  const auto slope = [&](double low, double high) {
    const double fall = signal_at(model, low, law.degree) / signal_at(model, high, law.degree);
    return std::max(1.0, law.power + std::log(fall) / std::log(high / low));
  };
  Check check{
      .subject = settings.name + ", " + model.text + (model.norm_seen ? "" : ", norm hidden"),
      .quantity = "exponent in d"};
  // Orders are multiples of 1/2. The slope at large d says which, and how sure that is.
  const double at_large_d = slope(1e5, 1e6);
  const double order = std::round(2 * at_large_d) / 2;
  check.predicted = Estimated{numeric::Ball(order).widen(std::abs(at_large_d - order))};
  check.simulated = sim::power_law_exponent(dimensions, samples);
  check.allowance = 0.25 + std::abs(slope(dimensions.front(), dimensions.back()) - order);
  check.rival = order + (check.simulated.value > order ? 1 : -1);
  return check;
}

}  // namespace gegen::verify
