#include "numeric/rational.hpp"

#include <string>

#include "core/limits.hpp"
#include "numeric/ball.hpp"

namespace gegen::numeric {

Rational fraction(const Integer& a, const Integer& b) {
  Rational ratio(a, b);
  ratio.canonicalize();
  return ratio;
}

Rational from_decimal(std::string_view text) {
  if (text.size() == 1) return text[0] - '0';
  const auto mark = text.find_first_of("eE");
  long exponent =
      mark == std::string_view::npos ? 0 : std::stol(std::string(text.substr(mark + 1)));
  std::string digits(text.substr(0, mark));
  if (const auto point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<long>(digits.size() - point);
  }
  return Integer(digits, 10) * pow(Rational(10), exponent);
}

Integer factorial(long n) { return Integer::factorial(n); }

Integer binomial(const Integer& n, long k) {
  Integer count;
  if (k >= 0) mpz_bin_ui(count.get_mpz_t(), n.get_mpz_t(), static_cast<unsigned long>(k));
  return count;
}

Rational pow(const Rational& base, long exponent) {
  Rational power;
  const auto size = static_cast<unsigned long>(std::abs(exponent));
  mpz_pow_ui(power.get_num_mpz_t(), base.get_num_mpz_t(), size);
  mpz_pow_ui(power.get_den_mpz_t(), base.get_den_mpz_t(), size);
  return exponent < 0 ? Rational(1 / power) : power;
}

std::optional<Rational> exact_sqrt(const Rational& square) {
  if (mpz_perfect_square_p(square.get_num_mpz_t()) == 0 ||
      mpz_perfect_square_p(square.get_den_mpz_t()) == 0)
    return std::nullopt;
  return Rational(Integer(sqrt(square.get_num())), Integer(sqrt(square.get_den())));
}

Value to_value(const Rational& number, int digits) {
  if (number.get_den() == 1) return Value::integer(number.get_str());
  // A denominator 2^a 5^b gives a decimal that ends, and may then have no error at all.
  const auto places = static_cast<long>(mpz_sizeinbase(number.get_den_mpz_t(), 2));
  if (places < 4L * limits::digits) {
    const Rational scaled = number * pow(Rational(10), places);
    if (scaled.get_den() == 1)
      return Value::rounded(scaled.get_str() + "e-" + std::to_string(places), "0", Grade::exact,
                            digits)
          .with_exact(number.get_str());
  }
  return to_value(Ball(number, bits_for(digits)), Grade::exact, digits)
      .with_exact(number.get_str());
}

}  // namespace gegen::numeric
