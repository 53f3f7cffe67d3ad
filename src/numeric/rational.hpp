#pragma once

#include <gmpxx.h>

#include <optional>
#include <string_view>

#include "gegen/value.hpp"

namespace gegen::numeric {

using Integer = mpz_class;
using Rational = mpq_class;

/// a/b in lowest terms.
[[nodiscard]] Rational fraction(const Integer& a, const Integer& b);

/// The exact value of a decimal such as "-0.8" or "1e-40". The text must be well formed.
[[nodiscard]] Rational from_decimal(std::string_view text);

[[nodiscard]] Integer factorial(long n);
/// n(n−1)…(n−k+1)/k!, also for negative n; 0 for negative k.
[[nodiscard]] Integer binomial(const Integer& n, long k);
/// The base must not be zero if the exponent is negative.
[[nodiscard]] Rational pow(const Rational& base, long exponent);
/// The square root, if it is rational.
[[nodiscard]] std::optional<Rational> exact_sqrt(const Rational& square);

/// Graded exact. Whole numbers are written in full.
[[nodiscard]] Value to_value(const Rational& number, int digits);

}  // namespace gegen::numeric
