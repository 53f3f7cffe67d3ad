#pragma once

#include <optional>
#include <string>
#include <vector>

#include "calculus/coefficient.hpp"
#include "calculus/program.hpp"

namespace gegen::calculus {

/// A real number, with what is known about it exactly.
struct Point {
  Ball ball;
  Coefficient value;
  Expr vanishing = nullptr;  ///< If the value is not exact, an analytic function that is 0 there.
};

/// The point in a fence at which f is most likely singular: a zero of a critical argument. Nothing
/// rests on the choice, as a germ at another point has no finite bound within the fence.
[[nodiscard]] Point locate(const Expr& f, const Ball& fence);

/// Where g goes as x → ∞: it is point + side/x, or side·x without a point. The side is ±1.
struct Place {
  int side;
  std::optional<Point> point = {};
};

/// The sides of a point that lie between two ends, of which a missing one is infinite; nothing if
/// that cannot be told. An end that is not exact is taken to be the point, if it holds it.
[[nodiscard]] std::optional<std::vector<Place>> sides_within(const Point& point,
                                                             const std::optional<Ball>& low,
                                                             const std::optional<Ball>& high);

/// A start from which the sides of the point cover a fence that has some width.
[[nodiscard]] Ball start_to_cover(const Point& point, const Ball& fence);

/// f without those switches that keep to one branch over the range.
[[nodiscard]] Expr with_switches_decided(const Expr& f, const Range& g);

}  // namespace gegen::calculus
