#pragma once

#include <map>

#include "expectation/joint/axis.hpp"
#include "expectation/joint/panel_sum.hpp"

namespace gegen::expectation {

/// Levels of an output, at which an integrand changes.
struct Watch {
  std::size_t step;
  std::vector<double> levels;
  bool is_singular = true;  ///< If not, it only changes quickly there.
};

/// What the innermost integral sums: some functions of the input, its rows.
class Leaf {
 public:
  virtual ~Leaf() = default;

  std::vector<Watch> watches;
  bool has_root_ends = false;  ///< Whether a row goes like a square root at a watched level.

  /// Whether the rows may be other than 0 on the piece between switches that holds x.
  [[nodiscard]] virtual bool takes_piece(double /*x*/) { return true; }
  /// The same for a stretch between watched levels.
  [[nodiscard]] virtual bool takes_stretch(double /*x*/) { return true; }

  struct Rows {
    std::size_t first = 0;  ///< The number of the first row.
    std::vector<NodeValues> values;
    NodeValues mass;  ///< The probability of the labels that the rows stand for.
  };
  /// At the nodes on which the formula has just run.
  virtual void write(std::size_t count, Rows& rows) = 0;
};

/// A product of one polynomial of each variable.
struct Harmonic {
  int degree = 0;
  std::vector<int> powers = {};  ///< For each variable that has polynomials.
};

/// The means of a leaf's rows times the harmonics, over the variables from `first` on. Each
/// integral is cut where the one within it changes its form, as where a level set has a tangent or
/// meets a switch.
class NestedIntegral {
 public:
  /// The harmonics are that of degree 0, and then those from `least_degree` to `degree`.
  NestedIntegral(NestedFormula& formula, std::vector<Axis> axes, int first, int least_degree,
                 int degree, int nodes, Budget& budget);

  [[nodiscard]] const std::vector<Harmonic>& harmonics() const { return levels_[0].harmonics; }

  /// Says that a harmonic's means are 0, whatever they are on the folded axes.
  void silence(std::size_t harmonic) { silent_.push_back(harmonic); }

  /// Adds to `sums` a row of E[mass × Y²], and then one of E[row × Y] for each row of the leaf,
  /// with a column for each harmonic Y. Returns the error beyond the tolerance of each panel.
  double add(Leaf& leaf, double tolerance, std::vector<double>& sums);
  /// A hash of the form of the leaf's level sets, or 0 if it would take too long.
  [[nodiscard]] std::uint64_t form(Leaf& leaf);

 private:
  struct Level {
    Axis axis;
    std::vector<Harmonic> harmonics = {};
    /// For each harmonic: its own polynomial, and its harmonic of the level within.
    std::vector<std::pair<int, std::size_t>> factors = {};
    std::vector<double> sums = {};
    std::vector<NodeValues> polynomials = {};
  };
  struct Layout {
    std::vector<numeric::Cut<double>> singular;
    Points soft;
    std::uint64_t form = 0;
  };

  [[nodiscard]] int innermost() const { return first_ + static_cast<int>(levels_.size()) - 1; }
  std::uint64_t add_from(int level, double tolerance, std::vector<double>& sums, double scale);
  NodeReport add_node(int level, double x, double weight, double tolerance, double scale,
                      std::vector<double>& sums);
  /// Without sums it only finds the form.
  std::uint64_t add_line(double tolerance, std::vector<double>* sums, double scale);
  void add_stretch(const Interval& stretch, const Points& soft, double tolerance,
                   std::vector<double>& sums, double scale);
  /// Returns the estimated error, and adds the panel only if that is within the tolerance.
  double try_panel(const numeric::Panel<double>& panel, double tolerance,
                   std::vector<double>& sums);

  [[nodiscard]] Layout lay_out(int level, double resolution);
  [[nodiscard]] Points probes(int level);
  [[nodiscard]] std::uint64_t form_at(int level, double x);
  void add_changes(int level, const Interval& range, std::pair<std::uint64_t, std::uint64_t> forms,
                   double resolution, Layout& layout);

  NestedFormula& formula_;
  int first_;
  std::vector<Level> levels_;
  numeric::PanelRule<double> outer_rule_;
  numeric::PanelRule<double> inner_rule_;
  Budget& budget_;
  std::vector<std::size_t> silent_;
  Leaf* leaf_ = nullptr;
  Leaf::Rows rows_;
  double shortfall_ = 0;
};

}  // namespace gegen::expectation
