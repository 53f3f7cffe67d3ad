#pragma once

#include <string>
#include <vector>

#include "verify/pairing.hpp"

/// A file's runs against simulated ones, by permutation tests.
namespace gegen::verify {

/// Right runs fail with at most this chance, by a bound that is some four times the true rate.
inline constexpr double runs_false_alarm_rate = 0.01;
inline constexpr double chance_of_a_fit = 0.1;

struct CellComparison {
  bool is_tested = false;
  Moments file = {};
  Moments simulated = {};
  double standard_error = 0;  ///< Of the difference of the means, if the claim is right.
  double allowance = 0;       ///< That of the reference.
  double band = 0;            ///< About the largest difference that passes.
  double chance = 1;          ///< As in PooledTest, for the worst of its tests.
  double strays = 0;          ///< Runs far outside all the simulated ones.
};

struct PooledTest {
  std::string subject;  ///< "all points", or which of them.
  std::string aspect;   ///< "mean", "spread", "ranks" or "pattern".
  double z;
  /// A bound on the chance that right runs differ as much, multiplied for the number of tests.
  double chance;
};

struct Comparison {
  std::vector<CellComparison> cells = {};
  /// Those of all points, the mean at each d, and the worst other one if it fails.
  std::vector<PooledTest> pooled = {};
  double chance = 1;      ///< The least of any test.
  double dependence = 0;  ///< See dependence_of().
  double runs = 0;        ///< That were tested.
  double strays = 0;

  /// How many times more the sum over these cells may vary, than if their runs were independent.
  [[nodiscard]] double inflation(const Sample& sample, const std::vector<std::size_t>& among) const;
  [[nodiscard]] bool fails() const { return chance <= runs_false_alarm_rate; }
  /// Many runs lie far out, though too few were simulated to prove that this is not chance.
  [[nodiscard]] bool is_doubtful() const { return !fails() && strays > 0.1 * runs; }
  /// What is asked of a claim that was picked to suit the runs.
  [[nodiscard]] bool fits() const { return runs > 0 && chance > chance_of_a_fit && !is_doubtful(); }
};

[[nodiscard]] Comparison compare(const Sample& sample, const Reference& reference, bool is_online);

}  // namespace gegen::verify
