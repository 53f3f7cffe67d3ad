#pragma once

#include <functional>
#include <vector>

#include "basis/radical.hpp"

namespace gegen::basis {

/// A polynomial whose coefficients are rational multiples of each other, as functions of d.
struct TermList {
  std::vector<Radical> coefficients;
  int first_power;
  int step;

  [[nodiscard]] int power(std::size_t i) const { return first_power + step * static_cast<int>(i); }

  /// At one d, or as a function of d.
  [[nodiscard]] Radical at(const Rational& x, std::optional<std::int64_t> d) const;
  /// At a point that is enclosed to any precision. The terms may cancel, so that is raised a few
  /// times; at a root no precision gives the digits.
  [[nodiscard]] Ball at(const std::function<Ball(long precision)>& x, std::int64_t d,
                        int digits) const;
};

}  // namespace gegen::basis
