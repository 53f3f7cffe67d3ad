#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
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
  /// Names, each with a text.
  using Named = std::vector<std::pair<std::string, std::string>>;

  ModelSpec model;
  AlgorithmSpec algorithm;  ///< What made the runs.
  /// A table of runs or of their means (docs/verify.md).
  std::string file;
  Named columns = {};                     ///< A role, such as "m", and the file's name for it.
  Named where = {};                       ///< A column, and the value that a row must have there.
  std::optional<std::int64_t> d = {};     ///< For a file that has no such column.
  std::optional<std::int64_t> runs = {};  ///< Behind each mean, for a file that does not say.
  std::optional<int> boost = {};          ///< As in SimulateRequest.
  std::optional<int> boost_degree = {};
  /// A parameter of the formulas, or one of m, rate, noise, start, ridge and density, whose value
  /// is wanted. A parameter that has no value is given the fitted one before the runs are judged.
  std::optional<std::string> fit = {};
  /// Whether runs at different m share their data or their path. By default the runs are asked.
  std::optional<bool> shares_data = {};
  bool verdict_only = false;  ///< Do not seek the cause of a failure.
  double effort = 1;          ///< A factor on how much is simulated, from 0.001 to 256.
  Randomness randomness = {};
};

struct VerifyRunsResult : Verification {
  /// The runs at one (d, m), or in a range of m.
  struct Point {
    std::int64_t d;
    std::int64_t m;
    std::int64_t runs;
    std::optional<Value> predicted;  ///< By the theory's curve.
    std::optional<Value> overlap2;   ///< Their mean, of whatever `quantity` names.
    /// Their mean against that of the claimed experiment. A point in a range has that of the range.
    std::optional<JudgedCheck> check = {};
    std::optional<Value> simulated = {};  ///< The mean of the claimed experiment.
    std::int64_t simulated_runs = 0;
    /// If that was too dear here: the smaller d at which the theory's correction was measured.
    std::optional<std::int64_t> corrected_from = {};
    std::optional<double> spread = {};  ///< The deviation of the runs over that of the simulated.
    /// The ends of a range, whose means are those at m.
    std::optional<std::pair<std::int64_t, std::int64_t>> range = {};
  };
  /// A test of several points together.
  struct Pooled {
    std::string subject;
    std::string aspect;  ///< "mean", "spread", "ranks", or "pattern", which has no z.
    double z;
    /// A bound on the chance that right runs differ as much, allowing for the number of tests.
    double chance;
    Verdict verdict;
  };
  /// How far the true experiment may still be from the claimed one, at 99.9%.
  struct Exclusion {
    double shift;             ///< Of the mean over all tested runs.
    double shift_at_a_point;  ///< Of the mean at any tested point.
    /// The share of runs that may end far from all the others, and is not counted in the shifts.
    double stray_share;
  };
  /// A possible cause of a failure.
  struct Suspect {
    /// scale, standard errors, failed runs, option, m, rate, noise, or the fitted name.
    std::string kind = {};
    std::string words = {};
    bool fits = false;                 ///< Whether the runs pass under it.
    std::optional<double> value = {};  ///< Of a factor or a parameter, with its 99% interval.
    std::optional<double> low = {};
    std::optional<double> high = {};
    std::int64_t points = 0;  ///< How many entered that fit.
    bool was_tried = true;    ///< False if every point was too dear.
  };

  std::int64_t runs = 0;
  std::vector<Point> points;
  /// The slope in d of the m at which the mean overlap² crosses `level`. It bears on the verdict
  /// only if no point could be tested.
  std::optional<JudgedCheck> exponent;
  double level = 0;
  bool informative = false;        ///< False if the verdict is inconclusive.
  CurveToDraw curve;               ///< Empty if the algorithm has no sharp curve.
  Setup setup = {};                ///< What the runs were taken to be.
  std::string quantity = {};       ///< "overlap2", "mse" or "statistic".
  std::vector<Point> ranges = {};  ///< What was tested, if a d has too many points to test each.
  std::vector<Pooled> pooled = {};
  std::optional<Exclusion> excludes = {};  ///< Unless the verdict is a failure.
  std::string reason = {};                 ///< For the verdict, in one or two sentences.
  std::vector<std::string> warnings = {};  ///< What qualifies the verdict.
  VerifyRunsRequest::Named columns = {};   ///< Each role, and the column that was read for it.
  std::vector<Suspect> suspects = {};      ///< All that were tried.
  std::optional<Suspect> fit = {};
  ThresholdsToDraw thresholds = {};  ///< Of `curve`; it may be empty.
};

/// Simulates the claimed experiment at the file's own d and m, and tests whether the file's runs
/// have the same law: in mean, spread and ranks, point by point and pooled. Where that is too dear,
/// the theory's curve stands in, with a correction measured at smaller d.
///
/// Accuracy: where all is simulated, independent right runs fail with a chance below
/// `false_alarm_rate`, whatever their law. docs/trust.md has the measured rates.
/// Throws InputError for a bad model, option or file.
[[nodiscard]] VerifyRunsResult verify_runs(const VerifyRunsRequest& request,
                                           const Context& context = {});

}  // namespace gegen
