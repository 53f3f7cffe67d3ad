#pragma once

#include <string>
#include <vector>

#include "catch.hpp"
#include "dice.hpp"
#include "numeric/real.hpp"

namespace gegen::numeric {

inline constexpr long reference_bits = 640;

template <class Real>
Ball exactly(const Real& x) {
  return to_ball(x, reference_bits);
}

/// A number with random digits in all its parts.
template <class Real>
Real random_real(Dice& dice, double low, double high) {
  Ball x(dice.uniform(low, high), reference_bits);
  for (long bits = 50; bits < bits_of<Real>(); bits += 50)
    x += ldexp(x * dice.uniform(-1, 1), -bits);
  return to_real<Real>(x);
}

template <class Real>
std::vector<Real> random_reals(Dice& dice, std::size_t count, double low, double high) {
  std::vector<Real> all;
  while (all.size() < count) all.push_back(random_real<Real>(dice, low, high));
  return all;
}

/// The largest of some errors, in units of epsilon times a size that is given with each.
class WorstError {
 public:
  template <class Real>
  void add(const Real& value, const Ball& truth, const Ball& size) {
    const Ball error = exactly(value) - truth;
    if (error.is_zero()) return;
    const Ball units = ldexp(abs(error / size), bits_of<Real>() - 1);
    units_ = std::max(units_, units.is_finite() ? units.upper().to_double() : HUGE_VAL);
  }
  [[nodiscard]] double units() const { return units_; }

 private:
  double units_ = 0;
};

/// Calls check(Real()) in double, in two and three parts of Triple, and in Wide.
template <class Check>
void in_each_type(const Check& check, bool with_wide = true) {
  const auto in = [&](const std::string& type, const auto& zero) {
    INFO(type);
    check(zero);
  };
  in("double", 0.0);
  in("three parts", Triple());
  const TriplePrecision two_parts(TriplePrecision::two_part_bits);
  in("two parts", Triple());
  const WidePrecision wide(230);
  if (with_wide) in("Wide", Wide());
}

}  // namespace gegen::numeric
