#pragma once

#include "calculus/program.hpp"

namespace gegen::calculus {

/// An enclosure of a function on the half line x ≥ start, where start ≥ 3. At each such x,
///
///   f(x) = c x^power exp(a x²)   for some c in `factor` and a from `least_rate` to `most_rate`.
///
/// Nothing is known if the factor is not finite.
struct Tail {
  Ball factor = 0;
  double power = 0;
  double least_rate = 0;
  double most_rate = 0;
  double start = 0;  ///< 0 for a constant, which holds on any half line.
};

[[nodiscard]] Tail operator+(const Tail& a, const Tail& b);
[[nodiscard]] Tail operator-(const Tail& a, const Tail& b);
[[nodiscard]] Tail operator*(const Tail& a, const Tail& b);
[[nodiscard]] Tail operator/(const Tail& a, const Tail& b);

/// The program's first output at g = side × x, where side is ±1.
[[nodiscard]] Tail tail_of(const Program& program, int side, double start);

/// An upper bound on ∫ |f(x)| x^degree exp(−x²/2) dx over the half line; not finite if none is
/// known.
[[nodiscard]] Ball gaussian_tail_bound(const Tail& f, double start, int degree);

}  // namespace gegen::calculus
