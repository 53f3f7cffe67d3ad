#include "verify/check.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace gegen::verify {

Judgement judge(const Check& check, std::size_t check_count) {
  const auto [value, error] = check.simulated;
  const double difference = value - check.predicted;
  if (!std::isfinite(error) || !std::isfinite(value) || check.trials < 2) {
    return {std::nan(""), std::numeric_limits<double>::infinity(), Verdict::inconclusive};
  }
  const boost::math::students_t law(std::min(check.trials - 1, 1e6));
  const double tail = false_alarm_rate / (2 * static_cast<double>(check_count));
  const double band = check.allowance + error * quantile(complement(law, tail));
  Verdict verdict = std::abs(difference) <= band ? Verdict::pass : Verdict::fail;
  if (verdict == Verdict::pass && check.rival && std::abs(value - *check.rival) <= band) {
    verdict = Verdict::inconclusive;
  }
  if (check.at_least)
    verdict = difference > band    ? Verdict::pass
              : difference < -band ? Verdict::fail
                                   : Verdict::inconclusive;
  return {difference == 0 ? 0 : difference / error, band, verdict};
}

const char* name_of(Verdict verdict) {
  if (verdict == Verdict::inconclusive) return "inconclusive";
  return verdict == Verdict::pass ? "pass" : "fail";
}

}  // namespace gegen::verify
