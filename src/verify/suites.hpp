#pragma once

#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "sim/run/sweep.hpp"
#include "verify/check.hpp"

/// The built-in cross-validation.
namespace gegen::verify {

using algorithms::Settings;

struct Effort {
  bool full = false;  ///< Otherwise all suites together take about a minute.
  std::uint64_t seed = 0;
  int threads = 0;

  /// `quick` trials, or eight times as many, with a seed of their own for each `label`.
  [[nodiscard]] sim::Trials trials(std::int64_t quick, std::size_t label) const {
    return {full ? 8 * quick : quick, 1000 * seed + label, threads};
  }
};

/// A formula in y.
[[nodiscard]] theory::Transform typed_transform(const char* text);
/// One column of the outcomes at one point.
[[nodiscard]] std::vector<double> measure(const model::Model& model, const Settings& settings,
                                          std::int64_t d, std::int64_t m, const sim::Trials& trials,
                                          std::size_t column);

[[nodiscard]] std::vector<Check> spectrum_checks(const Effort& effort);
[[nodiscard]] std::vector<Check> detection_checks(const Effort& effort);
[[nodiscard]] std::vector<Check> curve_checks(const Effort& effort);
[[nodiscard]] std::vector<Check> escape_checks(const Effort& effort);
[[nodiscard]] std::vector<Check> kernel_checks(const Effort& effort);
[[nodiscard]] std::vector<Check> slope_checks(const Effort& effort);
[[nodiscard]] std::vector<Check> multi_index_checks(const Effort& effort);
[[nodiscard]] std::vector<Check> deepsets_checks(const Effort& effort);

struct Suite {
  std::string name;  ///< As `verify --only` takes it.
  std::vector<Check> (*run)(const Effort&);
};

[[nodiscard]] inline std::vector<Suite> suites() {
  return {{"spectra", spectrum_checks},
          {"detection", detection_checks},
          {"curves", curve_checks},
          {"escapes", escape_checks},
          {"kernels", kernel_checks},
          {"slopes", slope_checks},
          {"multi-index", multi_index_checks},
          {"deepsets", deepsets_checks}};
}

}  // namespace gegen::verify
