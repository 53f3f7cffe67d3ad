#include "theory/single_index/large_d.hpp"

#include <algorithm>
#include <map>

#include "analysis/validate.hpp"
#include "core/limits.hpp"
#include "expectation/converge.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;
using numeric::factorial;
using numeric::Rational;

/// ‖ξ_ℓ‖² over λ_k² and its power of d, where k = ℓ + 2i.
Rational law_factor(int l, int i, bool norm_seen) {
  Rational factor = numeric::fraction(factorial(l + 2 * i), factorial(l));
  for (int j = 0; j < i; ++j)
    factor *= norm_seen ? numeric::fraction(1, 2 * (j + 1))
                        : numeric::pow(numeric::fraction(l + 2 * j, 2 * (j + 1)), 2);
  return factor;
}

/// Slopes over two decades, and the constant if they settle on a multiple of 1/2.
LargeDLaw fit(const std::array<Ball, 3>& values, double last_d) {
  const auto slope = [&](std::size_t i) {
    return log(values.at(i + 1) / values.at(i)) / log(Ball(10));
  };
  if (!slope(0).is_finite() || !slope(1).is_finite())
    return {Quantity::missing("the spectrum was not resolved at large d")};
  const double measured = slope(1).to_double();
  const double error = abs(slope(1) - slope(0)).upper().to_double();
  const double power = std::round(2 * measured) / 2 + 0.0;
  if (error > 0.1) return {Quantity::missing("the slope in d has not settled")};
  if (std::abs(measured - power) > error + 1e-3)
    return {Quantity::missing("the slope in d is no multiple of 1/2"), measured, std::nullopt,
            error};
  const auto scaled = [&](std::size_t i) {
    return values.at(i) / pow(Ball(last_d / (i == 2 ? 1 : 10)), Ball(power));
  };
  return {Estimated{scaled(2).widen(scaled(2) - scaled(1))}, power, std::nullopt,
          error + std::abs(measured - power)};
}

}  // namespace

std::vector<LargeDLaw> laws_from_hermite(Exponents& exponents, bool norm_seen,
                                         const std::vector<int>& degrees, int digits,
                                         Budget& budget) {
  std::map<int, Quantity> lambda2;
  const auto fetch = [&](const std::vector<int>& orders) {
    const auto values = exponents.lambda2(orders, digits, budget);
    for (std::size_t i = 0; i < orders.size(); ++i) lambda2[orders[i]] = values[i];
  };
  fetch(degrees);
  std::vector<LargeDLaw> laws;
  for (const int l : degrees) {
    LargeDLaw& law = laws.emplace_back(
        LargeDLaw{Quantity::missing("no λ_k of this parity was found to be non-zero")});
    if (const auto reason = exponents.symmetry().zero_reason(l)) {
      law.constant = Quantity::zero(*reason);
      continue;
    }
    bool proved = true;
    for (int i = 0, doubts = 0; l + 2 * i <= limits::spectrum_degree && doubts < 4; ++i) {
      const int k = l + 2 * i;
      if (!lambda2.contains(k)) fetch({k});
      const Quantity& value = lambda2[k];
      const bool is_zero = value.ball().contains_zero() && abs(value.ball()) < 1e-10;
      if (!is_zero && !has_digits(value.ball(), 1)) {
        law.constant = Quantity::missing("λ_" + std::to_string(k) + "² was not reached");
        break;
      }
      if (!is_zero) {
        const Quantity constant =
            value * Enclosure{Ball(law_factor(l, i, norm_seen), numeric::bits_for(digits))};
        law = {proved
                   ? constant
                   : constant.as_estimate().with_reason("it rests on a λ_k = 0 that is not proved"),
               (norm_seen ? -1.0 : -2.0) * i + 0.0, k};
        break;
      }
      proved &= value.is_proved_zero();
      doubts += value.is_proved_zero() ? 0 : 1;
    }
  }
  return laws;
}

std::vector<LargeDLaw> measured_laws(const model::Model& model, const std::vector<int>& degrees,
                                     Budget& budget) {
  constexpr std::int64_t last_d = 10'000'000;
  constexpr int digits = 6;
  std::array<std::vector<Quantity>, 3> spectra;
  try {
    std::int64_t d = last_d / 100;
    for (auto& values : spectra) {
      analysis::validate(model, d);
      values = spectrum(model, std::exchange(d, 10 * d), degrees, digits, budget);
    }
  } catch (const NotReached& error) {
    return std::vector(degrees.size(), LargeDLaw{Quantity::missing(error.what())});
  } catch (const InputError&) {
    return std::vector(degrees.size(),
                       LargeDLaw{Quantity::missing("the model is not valid at large d")});
  }
  std::vector<LargeDLaw> laws;
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    const bool zero = std::ranges::all_of(
        spectra, [&](const auto& values) { return values[i].is_proved_zero(); });
    laws.push_back(
        zero ? LargeDLaw{spectra[0][i]}
             : fit({spectra[0][i].ball(), spectra[1][i].ball(), spectra[2][i].ball()}, last_d));
  }
  return laws;
}

}  // namespace gegen::theory
