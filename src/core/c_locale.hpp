#pragma once

#include <optional>
#include <string>
#include <string_view>

/// What the C library does in the host's locale, done in the locale "C".
namespace gegen {

/// The whole text as a decimal such as -1.5e3, or as inf or nan. Nothing for any other text, or if
/// the number is too large or too small for a double.
[[nodiscard]] std::optional<double> read_double(std::string_view text);

/// The double nearest to a text that is known to be a decimal: 1e-400 gives 0, and 1e400 infinity.
[[nodiscard]] double nearest_double(const std::string& decimal);

/// Six significant digits, as by %g.
[[nodiscard]] std::string brief_decimal(double number);

/// The words for a value of errno, in English.
[[nodiscard]] std::string system_reason(int error);

}  // namespace gegen
