#include "verify/slope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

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

/// At the degree ℓ = 2p, the spike of the unfolded matrix leaves the bulk at
/// m‖ξ‖² ≈ (d + 2p)(d + 2p + 2)…(d + 4p − 2) p!/ℓ!. At ℓ = 4 that is d²/12 times 1 + 10/d, which
/// bends the slope at any d that can be simulated.
double even_unfolding_size(int degree, double d) {
  double size = 1;
  for (int j = degree / 2; j < degree; ++j) size *= d + 2 * j;
  return size;
}

/// The factor by which the terms of lower order may move m. They are of the order 1/d for the
/// spectral method. Elsewhere they are of the order 1/√d: the start of an online method against its
/// level, or the noise of an unfolding that is linear in the samples against the rest. The constant
/// is gegen's choice; unfolding of degree 3 shows about 3.
double lower_order_factor(const algorithms::Settings& settings, double d) {
  constexpr double constant = 4;
  return 1 + constant / (has_curve(settings) && !settings.is_online() ? d : std::sqrt(d));
}

/// The least-squares slope of log f against log d.
double slope_over(const std::vector<double>& dimensions, const std::function<double(double)>& f) {
  std::vector<sim::Estimate> values;
  for (const double d : dimensions) values.push_back({f(d)});
  return sim::power_law_exponent(dimensions, values).value;
}

}  // namespace

double samples_by_law(const model::Model& model, const algorithms::Settings& settings,
                      const algorithms::SampleLaw& law, double d) {
  const bool unfolds_evenly = !settings.is_online() && law.degree % 2 == 0;
  const double size = unfolds_evenly ? even_unfolding_size(law.degree, d) : std::pow(d, law.power);
  // At degree 2 the overlap grows exponentially, and from 1/√d that takes a time log d.
  const bool has_logarithm = settings.is_online() && law.degree == 2 && !settings.start;
  return size * (has_logarithm ? std::log(d) : 1) / signal_at(model, d, law.degree);
}

Check slope_check(const model::Model& model, const algorithms::Settings& settings,
                  const std::vector<double>& dimensions,
                  const std::vector<sim::Estimate>& samples) {
  const auto law =
      settings.algorithm().sample_law(model, std::llround(dimensions.back()), settings);
  // No method finds a direction from fewer than d samples.
  const auto slope_of_law = [&](const std::vector<double>& over) {
    return std::max(
        1.0, slope_over(over, [&](double d) { return samples_by_law(model, settings, law, d); }));
  };
  const double slope = slope_of_law(dimensions);
  // Orders are multiples of 1/2. The slope at large d says which.
  const double order = std::round(2 * slope_of_law({1e5, 1e6})) / 2;
  // Of signals with four digits.
  constexpr double error_of_slope = 1e-3;
  const Check check{.subject = fmt::format("{}, {}{}, order {}", settings.name, model.text,
                                           model.norm_seen ? "" : ", norm hidden", order),
                    .quantity = "exponent in d",
                    .predicted = Estimated{numeric::Ball(slope).widen(error_of_slope)},
                    .simulated = sim::power_law_exponent(dimensions, samples),
                    .allowance = -slope_over(
                        dimensions, [&](double d) { return lower_order_factor(settings, d); })};
  std::vector<Rival> rivals;
  for (const double step : {-0.5, 0.5}) {
    rivals.push_back({fmt::format("order {}", order + step), order + step});
    rivals.push_back({fmt::format("order {}, at these d", order + step), slope + step});
  }
  return against_nearest(check, rivals);
}

}  // namespace gegen::verify
