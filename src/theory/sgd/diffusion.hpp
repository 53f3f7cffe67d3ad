#pragma once

#include <complex>
#include <functional>
#include <vector>

#include "core/budget.hpp"

namespace gegen::theory {

/// The coefficients of da = drift dt + √(2 diffusivity) dW at one overlap.
struct Motion {
  double drift;
  double diffusivity;
};
using MotionField = std::function<Motion(double a)>;

/// Points from −end to end, between which the motion and the law of the start change little. They
/// crowd at 0 and at the zeros of the drift, so their number grows like log d.
[[nodiscard]] std::vector<double> cuts_for(const MotionField& motion, double d, double end);

/// The Fokker–Planck equation of an overlap that starts as that of a uniform direction in R^d.
///
/// The coefficients are frozen on each cell, where the Laplace transform in time is then a sum of
/// two exponentials. So nothing is smeared, however weak the diffusion, and the error is that of
/// the midpoint rule: it falls by 4 as the cells are halved.
class Diffusion {
 public:
  using Complex = std::complex<double>;

  /// Each interval between the cuts gives 2^halvings cells. The budget must outlive it.
  Diffusion(const MotionField& motion, double d, const std::vector<double>& cuts, int halvings,
            Budget& budget);

  /// s e^(st) times the transform of E a², where the ends reflect. Re s must be positive.
  [[nodiscard]] Complex square_transform(Complex s, double t) const;
  /// E e^(s (t − τ)), where τ is the time at which an end is met, over the starts between the ends.
  [[nodiscard]] Complex exit_transform(Complex s, double t) const;
  /// The chance that the start lies beyond the ends.
  [[nodiscard]] double outside() const { return outside_; }

 private:
  struct Cell {
    double width;
    Motion motion;
    double density;  ///< Of the start.
    double square;   ///< The mean of a²,
    double slope;    ///< and of its slope.
    double passage;  ///< The time to pass from one cut to the next.
  };
  struct Crossing;

  [[nodiscard]] Complex exit_at_one_end(int side, Complex s, double t) const;

  std::vector<Cell> cells_;
  double outside_;
  Budget& budget_;
};

}  // namespace gegen::theory
