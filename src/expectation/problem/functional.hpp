#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "syntax/expression.hpp"

namespace gegen::expectation {

/// What is known at one label y and one norm r.
template <class Real>
struct Sight {
  std::span<const Real> weights;  ///< The functional's weights there.
  std::span<const Real> xi;       ///< ξ_ℓ(y, r) for each of the problem's degrees.
};

/// What the engine averages over the label and the norm: some functions of a Sight, its rows.
struct Functional {
  enum class Form {
    /// Row j is ξ², at the degree after j. Small parts of the integral then need few digits.
    squares,
    /// Each row is linear in ξ, so the values of g that give one label need not be found together.
    linear,
    general,
  };
  /// The rows in each number type: see expectation/problem/rows.hpp.
  struct Rows;

  Form form;
  std::size_t count;
  /// So many rows in a run have one scale, against which their rounding is measured.
  std::size_t block;
  /// Functions of the label, for which the index stands, and of r. Panels meet at their kinks.
  std::vector<syntax::Expr> weights;
  std::shared_ptr<const Rows> rows;

  /// For each row, or none: the share of it that its own rounding may take, which no finer rule
  /// lowers. The caller accounts for it.
  std::vector<double> noise = {};

  /// Whether the rows have a limit as a weight grows, so that it may overflow.
  bool saturates = false;

  /// In these three, `degrees` counts the problem's degrees with 0.
  [[nodiscard]] static Functional squares(std::size_t degrees);
  /// weight × ξ, for each weight and, within it, each degree.
  [[nodiscard]] static Functional moments(std::vector<syntax::Expr> weights, std::size_t degrees);
  /// The same for the weights T and T², where T is `factor` × ξ at the degree in this position.
  [[nodiscard]] static Functional moments_of_xi(std::size_t position, double factor,
                                                std::size_t degrees);
  /// Rows that need no more than double, whatever the precision of the pass.
  [[nodiscard]] static Functional in_double(
      Form form, std::size_t count, std::vector<syntax::Expr> weights,
      std::function<void(const Sight<double>&, std::span<double>)> rows);
};

}  // namespace gegen::expectation
