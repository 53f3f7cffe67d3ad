#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/run/statistics.hpp"
#include "verify/reader/run_file.hpp"

namespace gegen::verify {

/// The rows of a file at one (d, m), by their series and else in the file's order.
struct SamplePoint {
  double d;
  double m;
  double runs = 0;
  std::vector<Run> rows = {};
};

/// Points of one d that are tested as one. That is a single point, unless there are very many.
struct Cell {
  std::size_t first;
  std::size_t count;
  double d;
  double m;  ///< Of its middle point.
  double runs;
};

/// A file's runs, arranged for the test.
struct Sample {
  std::vector<SamplePoint> points;  ///< By d, and then by m.
  std::vector<Cell> cells;
  Measured measured;
  bool is_overlap;  ///< This and the digits are the file's.
  int decimals;
  int digits;
  bool has_series;                       ///< Whether a column says which rows belong to one run.
  std::optional<bool> shares_data = {};  ///< Across m, if the user has said.

  Sample(const RunFile& file, Measured quantity);

  [[nodiscard]] std::span<const SamplePoint> points_of(const Cell& cell) const {
    return std::span(points).subspan(cell.first, cell.count);
  }
  [[nodiscard]] bool holds_means() const;
  [[nodiscard]] bool lacks_deviations() const;
  /// From the scale of the file to the one that is compared, which is overlap² for an overlap.
  [[nodiscard]] double compared(double value) const { return is_overlap ? value * value : value; }
  /// A simulated value as it would be read from this file, with its rounding.
  [[nodiscard]] double as_if_written(double value) const;
  /// The unit of the last digit that a value is written with.
  [[nodiscard]] double unit_of(double written) const;

  [[nodiscard]] sim::Terms terms() const {
    return measured == Measured::overlap2 ? sim::Terms{0, 1, 1} : sim::Terms{};
  }
  /// The mean of a point's runs.
  [[nodiscard]] sim::Estimate mean_at(const SamplePoint& point) const;
  /// The runs of a point. For a row of means, they are runs with that mean and deviation, and
  /// otherwise as much like the `simulated` ones as they can be. Those must be sorted.
  [[nodiscard]] std::vector<double> values_at(const SamplePoint& point,
                                              std::span<const double> simulated) const;
};

struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;  ///< The sum of squares about the mean.

  Moments() = default;
  explicit Moments(std::span<const double> values);
  [[nodiscard]] double variance() const { return count > 1 ? squares / (count - 1) : 0; }
};

}  // namespace gegen::verify
