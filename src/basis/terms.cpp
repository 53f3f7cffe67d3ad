#include "basis/terms.hpp"

#include "core/control.hpp"

namespace gegen::basis {

Radical TermList::at(const Rational& x, std::optional<std::int64_t> d) const {
  std::vector<Radical> parts;
  for (std::size_t i = 0; i < coefficients.size(); ++i)
    parts.push_back((d ? coefficients[i].at(*d) : coefficients[i]) * numeric::pow(x, power(i)));
  return Radical::sum(parts);
}

Ball TermList::at(const std::function<Ball(long precision)>& x, std::int64_t d, int digits) const {
  constexpr int most_tries = 5;
  long bits = numeric::bits_for(digits);
  for (int tries = 1;; ++tries, bits = 2 * bits + 256) {
    checkpoint();
    const Ball point = x(bits);
    Ball sum;
    for (std::size_t i = 0; i < coefficients.size(); ++i)
      sum += coefficients[i].enclosure(d, bits) * pow(point, power(i));
    if (tries == most_tries || has_digits(sum, digits)) return sum;
  }
}

}  // namespace gegen::basis
