#include "verify/check.hpp"

#include <algorithm>
#include <cmath>

namespace gegen::verify {

Check against(Check check, Rival rival) {
  check.rival = rival.value;
  check.rival_claim = std::move(rival.claim);
  return check;
}

Check against_nearest(Check check, const std::vector<Rival>& rivals) {
  const auto distance = [value = check.simulated.value](const Rival& rival) {
    return std::abs(rival.value - value);
  };
  return against(std::move(check), std::ranges::min(rivals, {}, distance));
}

Judgement judge(const Check& check, std::size_t check_count) {
  const double value = check.simulated.value;
  const double error = check.simulated.standard_error;
  const numeric::Ball& predicted = check.predicted.ball();
  const double difference = value - predicted.to_double();
  if (!std::isfinite(error) || !std::isfinite(value) || !predicted.is_finite() ||
      check.trials < 2) {
    return {std::nan(""), std::numeric_limits<double>::infinity(), Verdict::inconclusive};
  }
  const double tail = false_alarm_rate / (2 * static_cast<double>(check_count));
  const double band = check.allowance + predicted.radius().to_double() +
                      error * sim::student_quantile(check.trials - 1, tail);
  Verdict verdict = std::abs(difference) <= band ? Verdict::pass : Verdict::fail;
  // A rival that has no value is not excluded either.
  if (verdict == Verdict::pass && check.rival && !(std::abs(value - *check.rival) > band)) {
    verdict = Verdict::inconclusive;
  }
  // Such a pass would rest on the roughness of the prediction.
  if (const double roughness = predicted.radius().to_double();
      verdict == Verdict::pass && band - roughness < std::min(roughness, std::abs(difference)))
    verdict = Verdict::inconclusive;
  if (check.at_least)
    verdict = difference > band    ? Verdict::pass
              : difference < -band ? Verdict::fail
                                   : Verdict::inconclusive;
  return {difference == 0 ? 0 : difference / error, band, verdict};
}

Quantity exact_ratio(int numerator, int denominator) {
  return Quantity::exactly(
      Enclosure{numeric::Ball(numerator) / denominator},
      std::to_string(numerator) + (denominator == 1 ? "" : "/" + std::to_string(denominator)));
}

}  // namespace gegen::verify
