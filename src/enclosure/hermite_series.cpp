#include "enclosure/hermite_series.hpp"

#include <algorithm>

#include "basis/radical.hpp"
#include "calculus/algebra.hpp"
#include "calculus/program.hpp"
#include "enclosure/parity_part.hpp"
#include "enclosure/projection.hpp"

namespace gegen::enclosure {

using calculus::Parity;
using numeric::Ball;

/// A coefficient that looks like zero is followed this far below the digits asked for.
constexpr long extra_bits_for_zero = 400;

namespace {

/// How far the constants of f lie from 1, in bits. A coefficient may be smaller by as much.
double bits_of_constants(const syntax::Expr& f) {
  if (!uses_index(f) && !uses_symbol(f, "r") && !uses_symbol(f, "d")) {
    const Ball value = calculus::constant_value(f, {});
    return value.contains_zero() ? 0 : std::abs(value.log2_magnitude());
  }
  double bits = 0;
  for (const auto& arg : f->args) bits = std::max(bits, bits_of_constants(arg));
  return bits;
}

}  // namespace

HermiteSeries::HermiteSeries(syntax::Expr f)
    : f_(std::move(f)),
      part_degrees_{calculus::degree_of_part(f_, Parity::even),
                    calculus::degree_of_part(f_, Parity::odd)} {}

bool HermiteSeries::ends_before(int k) const {
  return degree_of_part(0).value_or(k) < k && degree_of_part(1).value_or(k) < k;
}

std::optional<Quantity> HermiteSeries::from_closed_form(int k, int digits) {
  if (!std::exchange(tried_closed_form_, true))
    if (const auto form = calculus::closed_form(f_)) closed_form_.emplace(*form);
  const auto integral = closed_form_ ? (*closed_form_)(k) : std::nullopt;
  if (!integral) return std::nullopt;
  if (integral->is_zero()) return Quantity::zero("its closed form is exactly 0");
  const long bits = numeric::bits_for(digits);
  const numeric::Rational factorial(numeric::factorial(k));
  if (const auto rational = integral->rational()) {
    const auto exact = basis::Radical(*rational) / sqrt(basis::Radical(factorial));
    return Quantity::exactly({exact.enclosure(2, bits)}, exact.formula().text);
  }
  const Ball ball = integral->real(bits) / sqrt(Ball(factorial, bits));
  if (!ball.is_finite() || ball.contains_zero()) return std::nullopt;
  return Enclosure{ball};
}

std::optional<Quantity> HermiteSeries::from_parts(int k, int digits, int ahead, Budget& budget) {
  auto& parts = parts_.at(k % 2);
  if (!std::exchange(tried_parts_.at(k % 2), true)) {
    try {
      const auto split = split_parity_part(f_, calculus::parity_of(k));
      const auto diverges = [&](const auto& f) { return divergence(f, budget).has_value(); };
      if (std::ranges::none_of(split, diverges))
        for (const auto& f : split) parts.emplace_back(f).tried_parts_ = {true, true};
    } catch (const NotReached&) {
      checkpoint();
    }
  }
  Quantity sum = Enclosure{0};
  for (auto& part : parts) sum = sum + part.coefficient(k, digits + 1, ahead, budget);
  if (!parts.empty() && sum.is_proved_zero())
    return Quantity::zero("the closed form of its part of this parity is exactly 0");
  if (sum.is_proved() && !sum.ball().contains_zero() && has_digits(sum.ball(), digits)) return sum;
  return std::nullopt;
}

std::optional<std::string> HermiteSeries::zero_reason(int k) {
  if (const auto degree = degree_of_part(k); degree && *degree < k) {
    const char* part = k % 2 == 0 ? "even" : "odd";
    return std::string("parity: the ") + part + " part is " +
           (*degree < 0 ? "0" : "a polynomial of lower degree");
  }
  const auto exact = from_closed_form(k, 1);
  return exact && exact->is_proved_zero() ? std::optional(exact->reason()) : std::nullopt;
}

Quantity HermiteSeries::coefficient(int k, int digits, int ahead, Budget& budget) {
  if (degree_of_part(k).value_or(k) < k) return Quantity::zero(*zero_reason(k));
  if (degree_of_part(0) && degree_of_part(1))
    if (auto exact = from_closed_form(k, digits)) return *exact;
  const long first_bits = numeric::bits_for(digits) - 8;
  const auto enclose = [&](long bits, Budget& available) {
    const int last = std::max({k, ahead, static_cast<int>(enclosed_.size()) - 1});
    const auto [coefficients, certified] = project_on_hermite(f_, last, bits, available);
    enclosed_.clear();
    for (const auto& ball : coefficients)
      enclosed_.push_back(certified ? Quantity(Enclosure{ball}) : Estimated{ball});
    enclosed_bits_ = bits;
  };
  const auto is_known = [&] { return k < std::ssize(enclosed_); };
  try {
    // Many digits are worth a try at the closed form first, and a rough value in reserve.
    if (digits > 100) {
      if (auto exact = from_closed_form(k, digits)) return *exact;
      if (!is_known()) enclose(numeric::bits_for(20), budget);
    }
    if (!is_known() || enclosed_bits_ < first_bits)
      enclose(std::max(first_bits, enclosed_bits_), budget);
    if (enclosed_[k].ball().is_zero()) return enclosed_[k].with_reason("the function is 0");
    if (!has_digits(enclosed_[k].ball(), digits))
      if (auto exact = from_closed_form(k, digits)) return *exact;
    if (enclosed_[k].ball().contains_zero()) {
      // The parts are a shortcut, and must leave work for the loop below.
      Budget for_parts = budget.share(0.5);
      const auto from_its_part = from_parts(k, digits, ahead, for_parts);
      if (from_its_part) return *from_its_part;
      budget.spend(for_parts.seconds_spent() * 1e9);
    }
    // Twice, as a small constant may act only in second order.
    const double most_bits = first_bits + extra_bits_for_zero + 2 * bits_of_constants(f_);
    while (!has_digits(enclosed_[k].ball(), digits) && enclosed_bits_ < most_bits) {
      const Ball& ball = enclosed_[k].ball();
      const long more = ball.contains_zero() ? std::max(enclosed_bits_ - first_bits, 100L)
                                             : first_bits - ball.accurate_bits();
      enclose(enclosed_bits_ + more,
              enclosed_bits_ < first_bits + extra_bits_for_zero ? budget : for_depth_);
    }
  } catch (const NotReached&) {
    if (auto exact = from_closed_form(k, digits)) return *exact;
  }
  if (!is_known()) return {};
  return enclosed_[k].ball().contains_zero() ? enclosed_[k].as_estimate() : enclosed_[k];
}

}  // namespace gegen::enclosure
