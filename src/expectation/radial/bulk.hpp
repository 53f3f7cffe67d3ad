#pragma once

#include <vector>

#include "expectation/radial/density.hpp"
#include "numeric/panel.hpp"

namespace gegen::expectation {

using numeric::Cut;
using numeric::End;

/// r^d multiplies an error in r by d, and the mode of the ball lies within 1/d of its edge. Each
/// takes up to 63 bits.
inline constexpr int radial_spare_bits = 140;

/// An interval of log r.
struct Span {
  double low;
  double high;
};

/// Where a density of log r has all but a negligible share of its mass.
struct Bulk {
  std::vector<Cut<Ball>> landmarks;
  std::vector<Cut<Ball>> steps;  ///< The modes, and the marches from them. In no order.
  Ball centre;                   ///< The highest mode.
  Ball floor;                    ///< The density at which a march ends.
  bool is_open_below = false;    ///< Whether it goes on below the range of double.

  /// The last step on a side, which is ±1.
  [[nodiscard]] const Ball& end(int side) const;
  /// A little wider than the steps, whose ends a double cannot hold.
  [[nodiscard]] Span span() const;
};

/// Throws InputError unless the density has a positive mass.
[[nodiscard]] Bulk bulk_of(const model::InputLaw& input, std::int64_t d, double negligible,
                           long precision, Budget& budget);

/// The kinks of a function of r, and its features within a span, as cuts in log r.
[[nodiscard]] std::vector<Cut<Ball>> landmarks(const syntax::Expr& function, bool is_density,
                                               Span span, long precision, Budget& budget);

/// For a bulk that goes on towards this limit of r, past the range of double.
[[noreturn]] void throw_too_slow(const std::string& limit);

struct RadiusRange {
  double low;
  double typical;  ///< The mode of log r.
  double high;
};

/// The radii between which lies all but this share of the mass.
[[nodiscard]] RadiusRange radii_within(const model::InputLaw& input, std::int64_t d,
                                       double negligible, Budget& budget);

}  // namespace gegen::expectation
