#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gegen/algorithm.hpp"
#include "gegen/answer.hpp"
#include "gegen/model.hpp"

namespace gegen {

enum class Verdict { pass, fail, inconclusive };

/// A prediction beside a simulation of the same quantity.
struct JudgedCheck {
  std::string subject;
  std::string quantity;
  std::optional<Value> predicted;
  std::optional<Value> simulated;
  double z;          ///< Their difference in standard errors; not finite without one.
  double allowance;  ///< For finite size.
  double band;       ///< The largest difference that passes.
  Verdict verdict;
  /// What the nearest competing claim predicts, and that claim in a few words. A pass excludes it.
  std::optional<double> rival = {};
  std::string rival_claim = {};
};

/// One failed check fails the whole, and sets Status::verification_failed.
struct Verification : Answer {
  Verdict verdict = Verdict::inconclusive;
  double false_alarm_rate = 0;  ///< The chance of any failure, if every prediction is true.
  int passed = 0;
  int failed = 0;
  int inconclusive = 0;
};

struct VerifyTheoryRequest {
  enum class Level { quick, full };
  Level level = Level::quick;            ///< Full has eight times the trials, and larger d.
  std::optional<std::string> only = {};  ///< One of known_suites().
  Randomness randomness = {};
};

struct VerifyTheoryResult : Verification {
  struct Suite {
    std::string name;
    std::vector<JudgedCheck> checks = {};
  };
  std::vector<Suite> suites;
};

[[nodiscard]] std::vector<std::string> known_suites();

/// Compares the theory with the simulator on built-in cases. A check passes if
///
///   |simulated − predicted| ≤ allowance + the prediction's error + t × standard error,
///
/// where Student's quantile t shares the false-alarm rate equally among the checks. It is
/// inconclusive if a rival prediction passes too. Throws InputError for a bad option.
[[nodiscard]] VerifyTheoryResult verify_theory(const VerifyTheoryRequest& request,
                                               const Context& context = {});

struct VerifyRunsRequest {
  ModelSpec model;
  AlgorithmSpec algorithm;  ///< What made the runs.
  /// A table with the columns d, m, and overlap or overlap2 (docs/simulation.md).
  std::string file;
};

struct VerifyRunsResult : Verification {
  /// The runs at one (d, m).
  struct Point {
    std::int64_t d;
    std::int64_t m;
    std::int64_t runs;
    std::optional<Value> predicted;
    std::optional<Value> overlap2;          ///< Their mean.
    std::optional<JudgedCheck> check = {};  ///< Where a sharp curve binds them.
  };
  std::int64_t runs = 0;
  std::vector<Point> points;
  /// The slope in d of the m at which the mean overlap² crosses `level`.
  std::optional<JudgedCheck> exponent;
  double level = 0;
  bool informative = false;  ///< False if no point was judged near the transition.
  CurveToDraw curve;         ///< Empty if the algorithm has no sharp curve.
  Setup setup = {};          ///< What the runs were taken to be.
};

/// Judges runs in the same way, against the algorithm's sharp curve if it has one, and against its
/// order in d. Throws InputError for a bad model, option or file, or an algorithm that has neither.
[[nodiscard]] VerifyRunsResult verify_runs(const VerifyRunsRequest& request,
                                           const Context& context = {});

}  // namespace gegen
