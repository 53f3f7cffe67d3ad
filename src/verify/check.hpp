#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "gegen/verify.hpp"
#include "numeric/quantity.hpp"
#include "sim/run/statistics.hpp"

namespace gegen::verify {

/// The chance that a set of checks, all of true predictions, has any failure.
inline constexpr double false_alarm_rate = 1e-3;

/// A prediction beside a simulation of the same quantity.
struct Check {
  std::string subject;   ///< The model, the input law and the sizes.
  std::string quantity;  ///< What is compared.
  Quantity predicted = {};
  sim::Estimate simulated = {};
  /// How far a true prediction may be from the simulation's expectation, because d is finite.
  double allowance = 0;
  /// The independent values behind the standard error. A few of them widen the accepted band.
  double trials = std::numeric_limits<double>::infinity();
  /// The nearest competing prediction, which a pass must rule out.
  std::optional<double> rival = std::nullopt;
  /// The claim is only that the quantity exceeds `predicted`, which a pass must show.
  bool at_least = false;
  std::string rival_claim = {};  ///< The mistake behind `rival`, in a few words.
};

/// A mistake that one could make, and what it would predict.
struct Rival {
  std::string claim;
  double value;
};

[[nodiscard]] Check against(Check check, Rival rival);
/// Against the one that lies nearest to the simulated value. There must be one.
[[nodiscard]] Check against_nearest(Check check, const std::vector<Rival>& rivals);

struct Judgement {
  double z = 0;     ///< (simulated - predicted) / standard error, before the allowance.
  double band = 0;  ///< The largest difference that passes.
  Verdict verdict = Verdict::inconclusive;
};

/// The band is the allowance and the prediction's error, plus a Student quantile of standard
/// errors, with the false-alarm rate shared equally among `check_count` checks. Outside it the
/// check fails. It is inconclusive if the rival is within the band too, if it passes only since
/// the prediction's error is most of the band, or if there is no finite standard error.
[[nodiscard]] Judgement judge(const Check& check, std::size_t check_count);

[[nodiscard]] inline double middle_of(const Quantity& quantity) {
  return quantity.ball().is_finite() ? quantity.ball().to_double() : std::nan("");
}

/// A prediction that is a ratio of whole numbers.
[[nodiscard]] Quantity exact_ratio(int numerator, int denominator = 1);

}  // namespace gegen::verify
