#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "numeric/quantity.hpp"

/// Learning curves with sharp constants, as d → ∞ at α = m/d (docs/mathematics.md).
namespace gegen::theory {

/// The weights T(y, r) that an algorithm gives to its samples.
struct Transform {
  enum class Kind { optimal, xi, typed };
  Kind kind = Kind::optimal;
  syntax::Expr formula = {};  ///< In the symbols y, r and d.
};

struct CurveQuestion {
  std::vector<double> alphas;
  std::optional<double> overlap2 = {};  ///< The α that reaches it is wanted.
  int digits = 6;
  bool only_points =
      false;  ///< Then no target and no α are assumed, and side results are left out.
  std::optional<int> asked_digits = {};  ///< By the user. A rough theory may otherwise take fewer.
  /// Where the overlap is a matrix, overlap² is then its largest eigenvalue, and not their mean.
  /// That is what a method which estimates one direction is measured by.
  bool is_of_best_direction = false;

  /// The digits without which an answer counts as not reached. Any more are given where cheap.
  [[nodiscard]] int needed_digits() const {
    return std::min(digits, asked_digits.value_or(CurveQuestion().digits));
  }
};

/// A digit is right if the error is below 0.45 units of it, which takes this many more.
inline constexpr double digit_margin = 0.35;

/// Values of α to show: these multiples of a scale, to two digits.
[[nodiscard]] std::vector<double> round_multiples(double scale, const std::vector<double>& factors);

/// An α at which the overlap leaves 0 or, as α grows further, returns to it.
struct Transition {
  Quantity alpha;
  bool gains_overlap;
};

/// What does not exist is missing, and `why_not` gives the reason.
struct Curve {
  Quantity threshold;  ///< The first transition.
  std::vector<Quantity> overlap2;
  Quantity alpha_needed;
  std::string why_not = {};
  std::vector<Transition> transitions = {};  ///< All of them, for the spectral method of degree 2.
  bool reached = true;  ///< If not, what is missing may exist: it could not be decided or computed.
  std::vector<std::string> notes = {};  ///< Whole sentences, on what was assumed or left open.
};

/// The weighted mean (degree 1), or the top eigenvector of Σ T z zᵀ (degree 2).
[[nodiscard]] Curve spectral_curve(const model::Model& model, Dimension d, int degree,
                                   const Transform& transform, const CurveQuestion& question);

}  // namespace gegen::theory
