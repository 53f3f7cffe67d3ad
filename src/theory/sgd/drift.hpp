#pragma once

#include <vector>

#include "core/budget.hpp"
#include "numeric/ball.hpp"

namespace gegen::theory {

/// A polynomial in a whose coefficients have errors.
struct Band {
  /// Terms that fall like k^−1.2 or faster leave at most this many times the last half of their
  /// sum.
  static constexpr double tail_over_last_half = 8;

  std::vector<double> value;
  std::vector<double> error;

  void add(std::size_t power, const numeric::Ball& coefficient);
  /// Its value, plus `side` times its error.
  [[nodiscard]] double at(double a, double side) const;
};

/// One edge of the band of drifts η pull(a) − η² push(a). A larger drift gives a larger overlap at
/// all times, so the paths of the two edges enclose the true one.
class Drift {
 public:
  /// The side is 1 for the upper edge, −1 for the lower, and 0 for the middle. With the rate 0 it
  /// is the pull. The bands and the budget must outlive it.
  Drift(const Band& pull, const Band& push, double rate, int side, Budget& budget);

  /// The drift over the rate.
  [[nodiscard]] double at(double a) const;
  /// The sum of its terms' absolute values.
  [[nodiscard]] double size_at(double a) const;
  [[nodiscard]] bool is_positive_between(double low, double high) const;
  /// The first zero in the direction of the drift, from a start that is not negative. At most 1.
  [[nodiscard]] double rest(double start) const;

 private:
  /// The zeros between two points on one side of 0, by increasing |a|.
  [[nodiscard]] std::vector<double> zeros(double inner, double outer) const;
  /// Below this |a| the lowest term outweighs all others.
  [[nodiscard]] double innermost(int sign) const;
  [[nodiscard]] const std::vector<double>& terms(double a) const { return a < 0 ? left_ : right_; }

  std::vector<double> right_;  ///< The coefficients in |a|, for a ≥ 0
  std::vector<double> left_;   ///< and for a < 0.
  Budget& budget_;
};

/// The solution of da/dm = rate × drift(a), with the error of its quadrature.
class Path {
 public:
  /// The drift must outlive it.
  Path(const Drift& drift, double start, double rate);

  [[nodiscard]] double rest() const { return rest_; }
  /// The overlap lies between the start and the rest point.
  [[nodiscard]] numeric::Ball steps_to(double overlap) const;
  [[nodiscard]] numeric::Ball overlap_after(double steps) const;

 private:
  struct Stretch {
    double low;
    double high;
    double steps_before;
    double error_before;
  };

  [[nodiscard]] double overlap(double x) const;
  /// The steps from one x to another by one rule, and its error.
  [[nodiscard]] std::pair<double, double> steps(double low, double high) const;
  void add_stretch(double low, double high, int halvings);

  const Drift& drift_;
  double start_;
  double rate_;
  double rest_;
  double slowness_;
  std::vector<Stretch> stretches_;  ///< The last is empty, and has the totals.
};

}  // namespace gegen::theory
