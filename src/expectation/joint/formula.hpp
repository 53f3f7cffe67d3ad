#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "calculus/program.hpp"
#include "expectation/joint/interval.hpp"

namespace gegen::expectation {

/// One number for each node of a panel.
inline constexpr std::size_t most_nodes = 32;
using NodeValues = std::array<double, most_nodes>;

/// The count is a multiple of 4, and the four sums let the compiler use vectors.
[[nodiscard]] inline double dot(const NodeValues& a, const NodeValues& b, std::size_t count) {
  std::array<double, 4> sums{};
  for (std::size_t i = 0; i < count; i += 4)
    for (std::size_t j = 0; j < 4; ++j) sums[j] += a[i + j] * b[i + j];
  return sums[0] + sums[2] + (sums[1] + sums[3]);
}

/// The size of an innermost rule: some nodes more than an outer one, and a count that dot() takes.
[[nodiscard]] inline int inner_nodes(int outer_nodes) {
  return std::min<int>((outer_nodes + 7) / 4 * 4, most_nodes);
}

/// A value and its derivative.
template <class Number>
struct Jet {
  Number value;
  Number slope;
};

[[nodiscard]] inline std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
  hash = (hash * 0xbf58476d1ce4e5b9U + more + 1) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 29U);
}

/// Expressions in the variables of a nested integral, of which index 0 is the outermost. The level
/// of a step is the innermost variable that it uses, so fixing a variable recomputes only its own
/// steps. A switch, or a division, is told on which side of its argument's zero it is. With that
/// the formula is analytic on a whole piece, its ends included.
class NestedFormula {
 public:
  using Op = syntax::Op;

  /// Labels that agree to this many bits count as equal.
  static constexpr long comparison_bits = 1024;

  /// A step, or the difference of two.
  struct Term {
    std::size_t step;
    std::optional<std::size_t> less = {};
  };

  NestedFormula(const std::vector<syntax::Expr>& outputs, std::size_t variables);

  [[nodiscard]] std::size_t output(std::size_t k) const { return program_.output(k); }
  [[nodiscard]] Op op(std::size_t step) const { return program_.steps()[step].op; }
  [[nodiscard]] int level(std::size_t step) const { return levels_[step]; }
  [[nodiscard]] double cost() const { return program_.cost(); }
  /// In the order of evaluation. For floor and round, a side is the value.
  [[nodiscard]] const std::vector<std::size_t>& switches(int level) const {
    return switches_[level];
  }
  /// The arguments of exp, tanh and the like, which change quickly only while that is small.
  [[nodiscard]] const std::vector<std::size_t>& saturating(int level) const {
    return saturating_[level];
  }
  /// The term whose sign, or whole part, a switch follows.
  [[nodiscard]] Term argument(std::size_t step) const;

  /// Sets a variable and the sides of its switches. Those outside it must be fixed.
  void fix(int level, double x);
  /// Sets the side of a switch, from the value of its argument.
  void choose_side(std::size_t step, double argument);
  /// A hash of the sides at the levels from `first` to `last`.
  [[nodiscard]] std::uint64_t pattern(int first, int last) const;

  /// These three take the sides as they are chosen. The slope is in the variable of this level.
  [[nodiscard]] Jet<double> at(int level, double x, const Term& term);
  [[nodiscard]] Jet<Interval> over(int level, const Interval& x, const Term& term);
  void run(int level, std::span<const double> x);
  /// At the nodes of the last run, which was at this level.
  [[nodiscard]] const NodeValues& values(int level, std::size_t step) {
    if (levels_[step] != level) nodes_[step].fill(points_[step].value);
    return nodes_[step];
  }
  /// Once all its variables are fixed.
  [[nodiscard]] double fixed(std::size_t step) const { return points_[step].value; }

  /// Over a box of the variables from `first` on, whatever their sides, with the slope in the
  /// variable `along`. Jumps add nothing to it.
  [[nodiscard]] Jet<Interval> over_box(int first, std::span<const Interval> box, int along,
                                       const Term& term);

  /// The value of a step if, with the sides as they are, it does not change with the variables from
  /// `first` on. The innermost is at x.
  [[nodiscard]] std::optional<numeric::Ball> constant_value(std::size_t step, int first, double x);

 private:
  template <class Number>
  Jet<Number> evaluate(std::vector<Jet<Number>>& registers, int level, const Number& x,
                       const Term& term);
  /// The steps up to this one, with the variables from `first` on moved a little.
  [[nodiscard]] std::vector<numeric::Ball> enclose(std::size_t step, int first, double shift) const;
  /// Whether the last of those steps changes with them.
  [[nodiscard]] bool varies(std::span<const numeric::Ball> here,
                            std::span<const numeric::Ball> moved) const;

  calculus::Program program_;
  std::vector<int> levels_;                      ///< −1 for a constant.
  std::vector<std::vector<std::size_t>> steps_;  ///< By level, as the next two.
  std::vector<std::vector<std::size_t>> switches_;
  std::vector<std::vector<std::size_t>> saturating_;
  std::vector<double> variables_;
  std::vector<double> sides_;
  std::vector<Jet<double>> points_;
  std::vector<Jet<Interval>> ranges_;
  std::vector<NodeValues> nodes_;
};

}  // namespace gegen::expectation
