#include "verify/deepsets_trials.hpp"

#include <algorithm>
#include <cmath>

namespace gegen::verify {
namespace {

/// The numbers of the trials, and the ends of their enclosures.
struct BracketedSample {
  sim::Terms range;
  std::vector<double> low = {};
  std::vector<double> middle = {};
  std::vector<double> high = {};

  /// One that is missing is infinite if it is known never to come, and else anything.
  void add(const Quantity& number, bool never = false) {
    const numeric::Ball& ball = number.ball();
    low.push_back(ball.is_finite() ? ball.lower().to_double() : never ? HUGE_VAL : 0);
    middle.push_back(ball.is_finite() ? ball.to_double() : HUGE_VAL);
    high.push_back(ball.is_finite() ? ball.upper().to_double() : HUGE_VAL);
  }

  /// A quantile rises with each number, so those of the ends enclose it.
  [[nodiscard]] std::optional<sim::Estimate> quantile(double level) const {
    const auto least = sim::quantile_of(low, level);
    auto centre = sim::quantile_of(middle, level, range);
    const auto most = sim::quantile_of(high, level);
    if (!least || !centre || !most) return {};
    centre->error += std::max(most->value - centre->value, centre->value - least->value);
    return centre;
  }
  [[nodiscard]] ThreeQuantiles quantiles() const {
    return {quantile(0.1), quantile(0.5), quantile(0.9)};
  }

  /// With Agresti and Coull's standard error, which is not 0 when all trials agree.
  [[nodiscard]] sim::Estimate share_up_to(double limit) const {
    const auto within = [limit](const std::vector<double>& numbers) {
      return static_cast<double>(
          std::ranges::count_if(numbers, [limit](double number) { return number <= limit; }));
    };
    const double count = std::ssize(middle);
    const double hits = within(middle);
    sim::Estimate share{hits / count,
                        std::sqrt((hits + 2) * (count - hits + 2) / std::pow(count + 4, 3))};
    share.error += (within(low) - within(high)) / count;
    return share;
  }
};

}  // namespace

StartStatistics statistics_of(const std::vector<theory::StartTrial>& trials, double time_limit) {
  BracketedSample delta{{.least = 0, .most = 1}};
  BracketedSample r{{.least = 0, .most = 1}};
  BracketedSample time{{.least = 0}};
  int never = 0;
  int undecided = 0;
  for (const auto& trial : trials) {
    delta.add(trial.delta);
    r.add(trial.r);
    time.add(trial.arrival.time, trial.arrival.never);
    if (!trial.arrival.time.ball().is_finite()) ++(trial.arrival.never ? never : undecided);
  }
  return {
      delta.quantiles(),
      r.quantiles(),
      time.quantiles(),
      undecided < std::ssize(trials) ? std::optional(time.share_up_to(time_limit)) : std::nullopt,
      never,
      undecided};
}

std::optional<sim::Estimate> time_exponent(const std::vector<int>& sizes,
                                           const std::vector<StartStatistics>& statistics) {
  std::vector<double> x;
  std::vector<sim::Estimate> medians;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const auto& median = statistics[i].time[1];
    if (!median || !(median->value > 0) || !std::isfinite(median->error)) continue;
    x.push_back(sizes[i]);
    medians.push_back(*median);
  }
  if (x.empty() || std::ranges::min(x) == std::ranges::max(x)) return {};
  return sim::power_law_exponent(x, medians);
}

}  // namespace gegen::verify
