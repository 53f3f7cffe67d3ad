#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gegen/result.hpp"

namespace gegen::present {

/// The results of one command at every combination of some values.
struct SweepPage {
  struct Point {
    Node datum;  ///< For JSON and CSV.
    Node cell;   ///< For people.
    std::optional<double> number;
  };
  struct Axis {
    std::string key;
    std::vector<Point> values = {};
  };
  struct Row {
    Result result;  ///< One that failed has no data, and its note is the cause.
    std::vector<std::size_t> places = {};  ///< On each axis.
    std::string file = {};                 ///< The run file, if one was written.
  };

  std::string command;
  std::string subject = {};                ///< The model as it was typed.
  std::vector<std::string> settings = {};  ///< What else was typed: "d = 100".
  std::vector<Axis> axes = {};
  std::vector<Row> rows = {};

  /// "curve spectral: abs(g) + sigma*noise"
  [[nodiscard]] std::string title() const {
    return command + (subject.empty() ? "" : ": " + subject);
  }
  /// "sigma = 0.5, d = 100", less the axis `without`.
  [[nodiscard]] std::string label(const Row& row, const Axis* without = nullptr) const;
};

[[nodiscard]] Result present(SweepPage page);

/// What the summaries draw, against the numeric axis with the most values. Where a row is a curve
/// itself, the rows' own plots are laid over each other. Every row must have a summary.
void plot_sweep(const SweepPage& page, Result& result);

[[nodiscard]] bool has_learning_curve(const SweepPage::Row& row);
/// Adds the last panel, with the rows' theory and thresholds. Some row must have such a curve.
void add_learning_curves(const SweepPage& page, bool rows_are_curves, Result& result);

/// Sorts its points by x, and drops bars that are all 0.
void order_points(Series& series);

/// Whether they are positive, span a factor of 50, and would crowd one end of a linear axis.
[[nodiscard]] bool suits_logarithm(std::vector<double> values);

/// The rows' phases against the numeric axis with the most values, in a panel for each combination
/// of the others. Empty if there is no such axis, or no row has phases.
[[nodiscard]] std::vector<Plot> phase_diagrams(const SweepPage& page);

}  // namespace gegen::present
