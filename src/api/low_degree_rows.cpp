#include "api/low_degree_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "api/checks.hpp"

namespace gegen::api {
namespace {

/// A point in decimal, rounded in one direction. As a bound it has no error.
Value directed_bound(const numeric::Ball& point, mpfr_rnd_t direction, Grade grade, int digits) {
  if (point.is_zero()) return Value().with_grade(grade);
  mpfr_t number;
  mpfr_init2(number, numeric::bits_for(digits));
  arf_get_mpfr(number, arb_midref(point.get()), direction);
  std::array<char, 96> text{};
  mpfr_exp_t exponent = 0;  // of 0.DIGITS
  mpfr_get_str(text.data(), &exponent, 10, digits, number, direction);
  mpfr_clear(number);
  return Value::rounded(text.data() + ("e" + std::to_string(exponent - digits)), "0", grade,
                        digits);
}

LowDegreeNumber low_degree_number(const theory::Bracketed& number, int digits) {
  if (number.is_infinite) return {.is_infinite = true};
  const Grade grade = std::max(number.grade(), Grade::certified);
  LowDegreeNumber shown{.at_least = directed_bound(number.least(), MPFR_RNDD, grade, digits)};
  if (!number.is_bounded()) return shown;
  shown.at_most = directed_bound(number.most(), MPFR_RNDU, grade, digits);
  const auto value = number.whole().value(digits);
  if (value->decimal() != "0" || number.most().is_zero()) shown.value = value;
  return shown;
}

LowDegreeNumber low_degree_number(const theory::LeastSamples& range, int digits) {
  LowDegreeNumber shown = low_degree_number(range.bracketed(), digits);
  const auto whole = [&](const numeric::Integer& m) {
    const Value value = Value::integer(m.get_str());
    return range.grade <= Grade::certified ? value : value.with_exact("").with_grade(range.grade);
  };
  if (range.at_least) shown.at_least = whole(*range.at_least);
  if (range.at_most) shown.at_most = whole(*range.at_most);
  if (range.is_decided()) shown.value = shown.at_most;
  return shown;
}

void require_low_degree_digits(const LowDegreeNumber& number, int digits, const std::string& what,
                               Answer& answer) {
  if (number.is_infinite) return;
  if (number.value) return require_digits(*number.value, digits, what, answer);
  answer.status = Status::accuracy_not_reached;
  answer.notes.push_back(what + " has no digit that is known to be right, so bounds are given.");
}

}  // namespace

std::vector<LowDegreeRow> low_degree_rows(const theory::KernelMoments& kernel,
                                          const LowDegreeRequest& request, int digits) {
  std::vector<LowDegreeRow> rows;
  for (const theory::LeastSamples& range : least_samples(kernel, request.degree)) {
    const bool fits = range.is_decided() && range.at_most && range.at_most->fits_slong_p();
    rows.push_back({static_cast<int>(rows.size()) + 1,
                    low_degree_number(kernel.moments[rows.size()], digits),
                    fits ? std::optional<std::int64_t>(range.at_most->get_si()) : std::nullopt,
                    low_degree_number(range, digits)});
  }
  if (!request.samples) return rows;
  const auto sums = chi_squares(kernel, static_cast<long>(*request.samples), request.degree);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].chi2 = low_degree_number(sums[i], digits);
  return rows;
}

void set_low_degree_numbers(const theory::KernelMoments& kernel, const LowDegreeRequest& request,
                            int digits, LowDegreeResult& result) {
  result.degrees = low_degree_rows(kernel, request, digits);
  result.pair_samples = low_degree_number(pair_samples(kernel), digits);
  const LowDegreeRow& last = result.degrees.back();
  const std::string name = fmt::format("m_{}", request.degree);
  // The note on its range follows.
  const auto& samples = last.samples;
  if (!samples.at_most) {
    require_low_degree_digits(samples, digits, name, result);
  } else if (!samples.value || !samples.value->reaches(digits)) {
    result.status = Status::accuracy_not_reached;
  }
  if (last.chi2) require_low_degree_digits(*last.chi2, digits, "χ²", result);
  require_low_degree_digits(result.pair_samples, digits, "M", result);
  if (last.least_samples || !last.samples.at_most) return;
  const std::string& from = last.samples.at_least->decimal();
  const std::string& to = last.samples.at_most->decimal();
  result.notes.push_back(
      from == to ? name + " is past 2^63, so it is given as text and not as a plain integer."
                 : fmt::format("{} is known only to lie from {} to {}.", name, from, to));
}

}  // namespace gegen::api
