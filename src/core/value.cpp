#include "gegen/value.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "core/c_locale.hpp"
#include "gegen/errors.hpp"

namespace gegen {
namespace {

/// ±d₁.d₂d₃… × 10^exponent. Zero has no digits.
struct Decimal {
  bool negative = false;
  std::string digits;
  std::int64_t exponent = 0;
};

Decimal parse(std::string_view text) {
  Decimal number{.negative = text.starts_with('-'), .digits = {}, .exponent = -1};
  const auto mark = text.find_first_of("eE");
  if (mark != std::string_view::npos)
    number.exponent += std::stoll(std::string(text.substr(mark + 1)));
  bool after_point = false;
  for (const char c : text.substr(0, mark)) {
    if (c == '.') after_point = true;
    if (c < '0' || c > '9') continue;
    if (!after_point) ++number.exponent;
    if (c == '0' && number.digits.empty()) {
      --number.exponent;
    } else {
      number.digits += c;
    }
  }
  number.digits.erase(number.digits.find_last_not_of('0') + 1);
  return number;
}

/// |number| / 10^unit, rounded up a little, and clamped to a range that is safe to add in.
double in_units(const Decimal& number, std::int64_t unit) {
  if (number.digits.empty()) return 0;
  double mantissa = 0;
  double place = 1;
  for (const char c : number.digits.substr(0, 15)) {
    mantissa += (c - '0') * place;
    place /= 10;
  }
  const auto shift = std::clamp<std::int64_t>(number.exponent - unit, -200, 200);
  return mantissa * std::pow(10.0, static_cast<double>(shift)) * (1 + 1e-13);
}

/// units × 10^unit, rounded up to two digits.
std::string error_text(double units, std::int64_t unit) {
  if (units == 0) return "0";
  auto exponent = static_cast<std::int64_t>(std::floor(std::log10(units)));
  auto tenths =
      static_cast<int>(std::ceil(units / std::pow(10.0, static_cast<double>(exponent - 1))));
  if (tenths >= 100) {
    tenths = (tenths + 9) / 10;
    ++exponent;
  }
  auto text = std::to_string(tenths / 10);
  if (tenths % 10 != 0) text += "." + std::to_string(tenths % 10);
  return text + "e" + std::to_string(exponent + unit);
}

/// Rounds to nearest at `count` digits, padding with zeros. Returns the change in last places.
double round_to(Decimal& number, std::size_t count) {
  if (number.digits.size() <= count) {
    number.digits.resize(count, '0');
    return 0;
  }
  const double dropped = in_units(parse("0." + number.digits.substr(count)), 0);
  const bool up = number.digits[count] >= '5';
  number.digits.resize(count);
  if (!up) return dropped;
  const auto last = number.digits.find_last_not_of('9');
  if (last == std::string::npos) {
    number.digits = "1" + std::string(count - 1, '0');
    ++number.exponent;
  } else {
    ++number.digits[last];
    std::fill(number.digits.begin() + static_cast<std::ptrdiff_t>(last) + 1, number.digits.end(),
              '0');
  }
  return std::max(1 - dropped, 0.0) + 1e-12;
}

/// Plain notation where that needs no padding zeros that could be taken for digits.
std::string to_text(const Decimal& number) {
  if (number.digits.empty()) return "0";
  const auto count = static_cast<std::int64_t>(number.digits.size());
  const std::string sign = number.negative ? "-" : "";
  const auto split = [&](std::size_t at) {
    const auto rest = number.digits.substr(at);
    return sign + number.digits.substr(0, at) + (rest.empty() ? "" : "." + rest);
  };
  if (number.exponent < -4 || number.exponent >= count)
    return split(1) + "e" + std::to_string(number.exponent);
  if (number.exponent >= 0) return split(static_cast<std::size_t>(number.exponent) + 1);
  return sign + "0." + std::string(static_cast<std::size_t>(-number.exponent - 1), '0') +
         number.digits;
}

/// The shortest text that reads back as the same double.
std::string shortest(double number) {
  if (!std::isfinite(number)) throw NotReached("a result overflowed or is undefined");
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), number).ptr};
}

}  // namespace

std::string_view to_string(Grade grade) {
  constexpr std::array names{"exact", "certified", "estimated", "sampled"};
  return names.at(static_cast<std::size_t>(grade));
}

Value Value::integer(std::int64_t number) { return integer(std::to_string(number)); }

Value Value::integer(std::string_view digits) {
  Value value;
  value.decimal_ = value.exact_ = digits;
  return value;
}

Value Value::rounded(std::string_view midpoint, std::string_view radius, Grade grade, int digits) {
  Decimal number = parse(midpoint);
  const Decimal spread = parse(radius);
  Value value;
  value.grade_ = grade;
  value.exact_.clear();
  if (spread.digits.empty() && number.digits.size() <= static_cast<std::size_t>(digits)) {
    if (number.exponent < digits && std::ssize(number.digits) <= number.exponent &&
        !number.digits.empty())
      number.digits.resize(static_cast<std::size_t>(number.exponent) + 1, '0');
    value.decimal_ = to_text(number);
    return value;
  }
  // A digit is right if the radius is under half its place: rounding adds the other half.
  int count = number.digits.empty() ? 0 : digits;
  while (count > 0 && in_units(spread, number.exponent - count + 1) > 0.5) --count;
  value.right_digits_ = count;
  if (count == 0) {
    const auto unit =
        number.digits.empty() ? spread.exponent : std::max(number.exponent, spread.exponent);
    value.error_ = error_text(in_units(number, unit) + in_units(spread, unit), unit);
    return value;
  }
  const auto unit = number.exponent - count + 1;
  const double change = round_to(number, static_cast<std::size_t>(count));
  value.decimal_ = to_text(number);
  // A change under 1e-12 places is lost in round_to; far smaller radii are not worth showing.
  value.error_ = error_text(std::max(change + in_units(spread, unit), 1e-12), unit);
  return value;
}

Value Value::estimated(double midpoint, double error, int digits) {
  // The shortest text is up to half a unit in the last place from the double.
  const double radius = error + std::abs(midpoint) * std::numeric_limits<double>::epsilon();
  return rounded(shortest(midpoint), shortest(radius), Grade::estimated, digits);
}

Value Value::sampled(double mean, double standard_error) {
  return sampled(mean, standard_error, 4 * standard_error);
}

Value Value::sampled(double mean, double standard_error, double error) {
  Decimal number = parse(shortest(mean));
  const Decimal spread = parse(shortest(error));
  Value value = rounded(shortest(mean), shortest(error), Grade::sampled, 15);
  value.standard_error_ = standard_error;
  if (spread.digits.empty() || number.digits.empty()) return value;
  // Two digits below the error's first, so that rounding is a small part of the error.
  const auto count = std::clamp<std::int64_t>(number.exponent - spread.exponent + 3, 1, 15);
  const auto unit = number.exponent - count + 1;
  const double change = round_to(number, static_cast<std::size_t>(count));
  const auto scale = std::max(unit, spread.exponent);
  value.decimal_ = to_text(number);
  value.error_ = error_text(
      change * std::pow(10.0, static_cast<double>(unit - scale)) + in_units(spread, scale), scale);
  return value;
}

Value Value::proved_zero(std::string reason) {
  Value value = Value().with_grade(Grade::certified).with_reason(std::move(reason));
  return value;
}

Value Value::with_exact(std::string form) const {
  Value value = with_grade(Grade::exact);
  value.exact_ = std::move(form);
  return value;
}

Value Value::with_reason(std::string reason) const {
  Value value = *this;
  value.reason_ = std::move(reason);
  return value;
}

Value Value::with_grade(Grade grade) const {
  Value value = *this;
  value.grade_ = grade;
  if (grade != Grade::exact) value.exact_.clear();
  return value;
}

std::optional<double> Value::to_double() const { return read_double(decimal_); }

double Value::log10() const {
  const Decimal number = parse(decimal_);
  return std::log10(in_units(number, number.exponent)) + static_cast<double>(number.exponent);
}

Value Value::shortened(int digits) const {
  const bool is_short = error_ == "0" && std::ssize(parse(decimal_).digits) <= digits &&
                        std::ssize(decimal_) <= digits + 6;
  if (is_short || grade_ == Grade::sampled) return *this;
  Value value = rounded(decimal_, error_, grade_, digits);
  value.exact_ = exact_;
  value.reason_ = reason_;
  return value;
}

}  // namespace gegen
