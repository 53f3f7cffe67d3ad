#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "numeric/complex_ball.hpp"

/// Two-sided enclosures of ∫ N_ℓ²/N_0 over the label and the norm, cell by cell. The argument is in
/// docs/certificates.md. A bound is a ball of which only the safe end is used; an upper bound that
/// is not finite says nothing.
namespace gegen::enclosure::cells {

using numeric::Ball;
using numeric::ComplexBall;

/// The largest and the least absolute value in a ball, as points.
[[nodiscard]] Ball most(const Ball& x);
[[nodiscard]] Ball least(const Ball& x);
[[nodiscard]] Ball most(const ComplexBall& z);
[[nodiscard]] Ball least(const ComplexBall& z);
/// The better of two upper bounds.
[[nodiscard]] Ball better(const Ball& a, const Ball& b);
/// z², without the negative values that a product of wide balls has.
[[nodiscard]] ComplexBall squared(const ComplexBall& z);
/// x^(halves/2) for x ≥ 0.
[[nodiscard]] Ball half_power(const Ball& x, long halves);

/// An interval between two points. An end that is not finite is infinite.
struct Span {
  Ball low;
  Ball high;

  [[nodiscard]] bool is_bounded() const { return low.is_finite() && high.is_finite(); }
  [[nodiscard]] Ball ball() const { return hull(low, high); }
  [[nodiscard]] Ball width() const { return high - low; }
  [[nodiscard]] Ball middle() const { return ldexp(low + high, -1).midpoint(); }
  /// The least and the largest absolute value.
  [[nodiscard]] Ball nearest() const;
  [[nodiscard]] Ball farthest() const { return std::max(most(low), most(high)); }
  /// The point that x stands for, if the interval is [−1, 1].
  [[nodiscard]] Ball at(const Ball& x) const { return ldexp(low + high + width() * x, -1); }
  /// A rectangle that holds the ellipse with foci at the ends, whose axes add up to ρ widths.
  [[nodiscard]] ComplexBall ellipse(int rho) const;
  /// A half line loses its nearest part, of at least this length. Nothing if the precision has no
  /// point between the ends.
  [[nodiscard]] std::optional<std::array<Span, 2>> halves(const Ball& unit = 1) const;
};

/// A bound on the probability that a standard normal number lies in the interval.
[[nodiscard]] Ball normal_probability(const Span& x);

/// The values of ρ that are tried. A long cell needs a small one, and a short one gains by a large.
inline constexpr std::array ellipses{2, 3, 6, 16};
template <class T>
using ByEllipse = std::array<T, ellipses.size()>;

/// A function of size at most 1 in the ellipse is within 2ρ^−m/(ρ − 1) of a polynomial of degree m
/// between its foci, as its k-th Chebyshev coefficient is at most 2ρ^−k.
[[nodiscard]] Ball distance_to_degree(int rho, long m);
/// The least degree at which size × that distance is about `allowed`; infinite if the size is.
[[nodiscard]] double degree_for(int rho, const Ball& size, const Ball& allowed);

/// Upper bounds on the probability of an event, and on the mean of every Q_ℓ² over it.
struct Load {
  Ball mass;
  Ball energy;

  Load& operator+=(const Load& other);
  /// Half of what it may cost to leave the event out, where ξ has this size.
  [[nodiscard]] Ball cost(const Ball& xi) const { return energy + xi * xi * mass; }
};

/// Upper bounds on |N_0| and on every |N_ℓ|, or on their errors.
struct Size {
  Ball mass;
  Ball moment;

  Size& operator+=(const Size& other);
  /// Adds a term of N_0, on which every |Q_ℓ| is at most `harmonic`.
  void add(const Ball& term, const Ball& harmonic);
};

}  // namespace gegen::enclosure::cells
