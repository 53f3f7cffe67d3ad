#include <fmt/format.h>

#include <cmath>

#include "verify/slope.hpp"
#include "verify/suites.hpp"

namespace gegen::verify {
namespace {

/// Where a learning curve is read.
struct Gauge {
  double level;  ///< Of overlap².
  /// A ratio of m, so wide that the curve's rise stands out of the noise, and so narrow that its
  /// log-odds are straight in log m.
  double step;
};

/// The spectral methods rise slowly, and at a low overlap chance adds to it at small d.
constexpr Gauge high_overlap{0.75, 1.5};
/// Unfolding rises steeply, and past its threshold the error falls like d/m whatever the degree.
constexpr Gauge middle_overlap{0.5, 1.25};

/// log(q/(1 − q))
sim::Estimate log_odds(const sim::Estimate& q) {
  const double slope = 1 / (q.value * (1 - q.value));
  return {std::log(q.value / (1 - q.value)), slope * q.standard_error, slope * q.error};
}

/// The m at which the mean overlap² meets the level. It walks from the guess, and draws a line
/// between the two means that enclose the level. NaN if that is too far away.
sim::Estimate samples_at_level(const model::Model& model, const Settings& settings, std::int64_t d,
                               const Gauge& gauge, double guess, const sim::Trials& trials) {
  constexpr int most_steps = 8;
  const auto odds_at = [&](double m) {
    return log_odds(sim::mean_of(measure(model, settings, d, std::llround(m), trials)[0]));
  };
  const double level = log_odds({gauge.level}).value;
  double m = guess;
  sim::Estimate here = odds_at(m);
  const bool is_below = here.value < level;
  const double factor = is_below ? gauge.step : 1 / gauge.step;
  for (int step = 0; step < most_steps; ++step, m *= factor) {
    const sim::Estimate next = odds_at(m * factor);
    if ((next.value < level) != is_below) {
      const double share = (level - here.value) / (next.value - here.value);
      const double crossing = m * std::pow(factor, share);
      const double samples_per_odds = crossing * std::log(factor) / (next.value - here.value);
      return {crossing,
              samples_per_odds *
                  std::hypot((1 - share) * here.standard_error, share * next.standard_error),
              samples_per_odds * std::hypot((1 - share) * here.error, share * next.error)};
    }
    here = next;
  }
  return {NAN, NAN};
}

struct SlopeCase {
  struct Size {
    double d;
    std::int64_t trials;
  };
  const char* algorithm;
  int degree;
  const char* model;
  Gauge gauge;
  double first_guess;  ///< Of m at the lower d. It bears only on the time taken.
  /// A dimension between the two would add nothing to the slope.
  std::array<Size, 2> sizes;
  bool norm_seen = true;
};

Check measured_slope(const SlopeCase& of, const Effort& effort, std::size_t label) {
  const auto model = model::parse_model(of.model, {}, of.norm_seen);
  const Settings settings{.name = of.algorithm,
                          .degree = of.degree,
                          .transform = {theory::Transform::Kind::xi},
                          .level = std::sqrt(of.gauge.level)};
  const auto law = settings.algorithm().sample_law(model, std::llround(of.sizes[1].d), settings);
  double constant = of.first_guess / samples_by_law(model, settings, law, of.sizes[0].d);
  std::vector<double> dimensions;
  std::vector<sim::Estimate> samples;
  for (const auto& size : of.sizes) {
    const std::int64_t d = std::llround(effort.full ? 1.5 * size.d : size.d);
    dimensions.push_back(static_cast<double>(d));
    const double by_law = samples_by_law(model, settings, law, dimensions.back());
    const double guess = constant * by_law;
    const sim::Trials trials = effort.trials(size.trials, label);
    // Half an order more doubles the time, and still ends within this limit.
    const std::int64_t limit = std::llround(3 * guess);
    samples.push_back(settings.is_online()
                          ? median_time(model, settings, d, limit, trials)
                          : samples_at_level(model, settings, d, of.gauge, guess, trials));
    if (std::isfinite(samples.back().value)) constant = samples.back().value / by_law;
  }
  Check check = slope_check(model, settings, dimensions, samples);
  check.subject += fmt::format(", d = {} to {}", dimensions.front(), dimensions.back());
  // Welch and Satterthwaite's degrees of freedom, for a difference of two logarithms.
  double variance = 0;
  double squares = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double own = std::pow(samples[i].standard_error / samples[i].value, 2);
    variance += own;
    squares += own * own / static_cast<double>(effort.trials(of.sizes[i].trials, label).count - 1);
  }
  check.trials = 1 + variance * variance / squares;
  return check;
}

}  // namespace

std::vector<Check> slope_checks(const Effort& effort) {
  // The generative exponents of hard(3) and hard(4), with more signal, which buys larger d.
  constexpr const char* third = "sign(g^3 - log(4)*g)";
  constexpr const char* fourth = "g^2*exp(-g^2) > 0.2";
  std::vector<Check> checks;
  for (const SlopeCase& of : std::vector<SlopeCase>{
           {"spectral", 2, "hard(4)", high_overlap, 7800, {{{32, 256}, {96, 48}}}},
           {"spectral", 2, fourth, high_overlap, 9000, {{{20, 256}, {52, 48}}}, false},
           {"partial-trace", 4, fourth, high_overlap, 13000, {{{64, 160}, {160, 32}}}},
           {"unfolding", 3, third, middle_overlap, 330, {{{32, 192}, {112, 40}}}},
           {"unfolding", 4, "hard(4)", middle_overlap, 750, {{{16, 512}, {64, 40}}}},
           {"smoothing", 3, third, middle_overlap, 3e5, {{{1024, 32}, {3072, 32}}}},
           {"sgd", 3, third, middle_overlap, 1.2e5, {{{256, 192}, {768, 64}}}}})
    checks.push_back(measured_slope(of, effort, checks.size()));
  return checks;
}

}  // namespace gegen::verify
