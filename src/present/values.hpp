#pragma once

#include <cmath>
#include <optional>

#include "core/text.hpp"
#include "gegen/value.hpp"

namespace gegen::present {

/// The value as it would be had it been computed to these digits. One that has no more keeps all
/// that it has.
[[nodiscard]] inline std::optional<Value> at_most_digits(const std::optional<Value>& value,
                                                         int digits) {
  if (!value || !value->reaches(digits + 1) || value->decimal() == "0" ||
      value->grade() == Grade::sampled)
    return value;
  return Value::rounded(value->decimal(), value->error(), value->grade(), digits);
}

/// Where a value lies in a figure; 0 or infinite beyond the range of doubles.
[[nodiscard]] inline double coordinate_of(const Value& value) {
  return value.to_double().value_or((value.decimal().starts_with('-') ? -1 : 1) *
                                    std::pow(10.0, value.log10()));
}

/// The half-length of its bar in a figure: the ± of a sampled value, and else 0.
[[nodiscard]] inline double bar_of(const Value& value) {
  return value.grade() == Grade::sampled ? read_real_number(value.error()).value_or(0) : 0;
}

}  // namespace gegen::present
