#include "verify/deepsets_trials.hpp"

#include <algorithm>
#include <cmath>

#include "sim/run/statistics.hpp"

namespace gegen::verify {
namespace {

/// A sampled value's error is this many standard errors.
constexpr double deviations_in_error = 4;

/// The numbers of the trials, and the ends of their enclosures.
struct BracketedSample {
  std::vector<double> low;
  std::vector<double> middle;
  std::vector<double> high;

  /// One that is missing is infinite if it is known never to come, and else anything.
  void add(const Quantity& number, bool never = false) {
    const numeric::Ball& ball = number.ball();
    low.push_back(ball.is_finite() ? ball.lower().to_double() : never ? HUGE_VAL : 0);
    middle.push_back(ball.is_finite() ? ball.to_double() : HUGE_VAL);
    high.push_back(ball.is_finite() ? ball.upper().to_double() : HUGE_VAL);
  }

  /// A quantile rises with each number, so those of the ends enclose it.
  [[nodiscard]] Quantity quantile(double level) const {
    const auto least = sim::quantile_of(low, level);
    const auto centre = sim::quantile_of(middle, level);
    const auto most = sim::quantile_of(high, level);
    if (!least || !centre || !most) return {};
    const double rounding = std::max(most->value - centre->value, centre->value - least->value);
    return Sampled{centre->value, centre->standard_error + rounding / deviations_in_error};
  }
  [[nodiscard]] ThreeQuantiles quantiles() const {
    return {quantile(0.1), quantile(0.5), quantile(0.9)};
  }

  /// With Agresti and Coull's standard error, which is not 0 when all trials agree.
  [[nodiscard]] Quantity share_up_to(double limit) const {
    const auto within = [limit](const std::vector<double>& numbers) {
      return static_cast<double>(
          std::ranges::count_if(numbers, [limit](double number) { return number <= limit; }));
    };
    const double count = std::ssize(middle);
    const double hits = within(middle);
    const double unsure = (within(low) - within(high)) / count;
    return Sampled{hits / count,
                   std::sqrt((hits + 2) * (count - hits + 2) / std::pow(count + 4, 3)) +
                       unsure / deviations_in_error};
  }
};

}  // namespace

StartStatistics statistics_of(const std::vector<theory::StartTrial>& trials, double time_limit) {
  BracketedSample delta;
  BracketedSample r;
  BracketedSample time;
  int never = 0;
  int undecided = 0;
  for (const auto& trial : trials) {
    delta.add(trial.delta);
    r.add(trial.r);
    time.add(trial.arrival.time, trial.arrival.never);
    if (!trial.arrival.time.ball().is_finite()) ++(trial.arrival.never ? never : undecided);
  }
  return {delta.quantiles(),
          r.quantiles(),
          time.quantiles(),
          undecided < std::ssize(trials) ? time.share_up_to(time_limit) : Quantity(),
          never,
          undecided};
}

Quantity time_exponent(const std::vector<int>& sizes,
                       const std::vector<StartStatistics>& statistics) {
  std::vector<double> x;
  std::vector<sim::Estimate> medians;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const numeric::Ball& median = statistics[i].time[1].ball();
    if (!median.is_finite() || !(median.to_double() > 0)) continue;
    x.push_back(sizes[i]);
    medians.push_back({median.to_double(), median.radius().to_double() / deviations_in_error});
  }
  if (x.empty() || std::ranges::min(x) == std::ranges::max(x)) return {};
  const sim::Estimate slope = sim::power_law_exponent(x, medians);
  return Sampled{slope.value, slope.standard_error};
}

}  // namespace gegen::verify
