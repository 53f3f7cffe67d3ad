#pragma once

#include <cmath>

#include "numeric/triple.hpp"

/// The arithmetic of Triple, inline and without branches, for loops that must vectorise.
namespace gegen::numeric {

/// Returns the rounded a + b, and leaves its rounding error in b (Knuth).
[[gnu::always_inline]] inline double two_sum(double a, double& b) {
  const double sum = a + b;
  const double part = sum - a;
  b = (a - (sum - part)) + (b - part);
  return sum;
}

/// The same sum, with each part far below the one before.
[[gnu::always_inline]] inline Triple normalised(double a, double b, double c) {
  b = two_sum(b, c);
  a = two_sum(a, b);
  b = two_sum(b, c);
  a = two_sum(a, b);
  b = two_sum(b, c);
  return {a, b, c};
}

/// Adds parts of the sizes 1, ε and ε² to a sum that is normalised later.
[[gnu::always_inline]] inline void accumulate(Triple& sum, double a, double b, double c) {
  sum.high = two_sum(sum.high, a);
  b = two_sum(b, a);
  sum.middle = two_sum(sum.middle, b);
  sum.low += a + b + c;
}

/// a × b as parts of the sizes 1, ε and ε².
[[gnu::always_inline]] inline Triple product_parts(const Triple& a, const Triple& b) {
  const double first = a.high * b.high;
  const double left = a.high * b.middle;
  double right = a.middle * b.high;
  double error = std::fma(a.high, b.high, -first);
  const double third = std::fma(a.high, b.low, std::fma(a.middle, b.middle, a.low * b.high)) +
                       (std::fma(a.high, b.middle, -left) + std::fma(a.middle, b.high, -right));
  const double second = two_sum(two_sum(left, right), error);
  return {first, second, third + right + error};
}

[[gnu::always_inline]] inline Triple sum_of(Triple a, const Triple& b) {
  accumulate(a, b.high, b.middle, b.low);
  return normalised(a.high, a.middle, a.low);
}
[[gnu::always_inline]] inline Triple product_of(const Triple& a, const Triple& b) {
  // The parts cannot cancel, so the first sum needs no test of which is larger (Dekker).
  auto [first, second, third] = product_parts(a, b);
  const double high = first + second;
  const double middle = two_sum(second - (high - first), third);
  return {high, middle, third};
}
[[gnu::always_inline]] inline Triple quotient_of(const Triple& a, const Triple& b) {
  const double first = a.high / b.high;
  const Triple rest = sum_of(a, -product_of(b, first));
  const double second = rest.high / b.high;
  return normalised(first, second, sum_of(rest, -product_of(b, second)).high / b.high);
}

}  // namespace gegen::numeric
