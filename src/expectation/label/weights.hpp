#pragma once

#include <map>
#include <optional>
#include <vector>

#include "expectation/layout/stretch.hpp"

namespace gegen::expectation {

/// A functional's weights as functions of the label, at one norm.
template <class Real>
class Weights {
 public:
  /// The pass must outlive it.
  Weights(Pass<Real>& pass, const Real& radius);

  [[nodiscard]] bool empty() const { return values_.empty(); }
  /// Valid until the next call. Throws InputError where one is undefined, and OutOfRange where it
  /// is too large for the number type.
  [[nodiscard]] std::span<const Real> at(const Real& y);
  /// The share of the weights that rounding may take, among these labels.
  [[nodiscard]] Real relative_error(std::span<const Real> y);
  /// Where panels must meet between two labels, in increasing order. Kinks are edges.
  [[nodiscard]] std::vector<Cut<Real>> cuts(const Real& low, const Real& high);

 private:
  struct Piece {
    Real low;
    calculus::Evaluator<Ball> enclose;
  };

  [[nodiscard]] calculus::Evaluator<Ball>& enclosure_at(const Real& y);

  Pass<Real>& pass_;
  calculus::Scope scope_;
  calculus::Evaluator<Real> evaluate_;
  calculus::Evaluator<Ball> enclose_;
  std::vector<Real> values_;
  std::vector<Real> edges_;  ///< The kinks that cuts() has found, and the ends of their ranges.
  /// By their upper ends, if a jump's argument may be 0 on a whole piece: no ball decides that.
  std::map<Real, Piece> pieces_;
};

}  // namespace gegen::expectation
