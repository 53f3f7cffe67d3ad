#pragma once

// The text of one cell of a run file: as a number, as a name, and in a message.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gegen::verify::reader {

using Cells = std::vector<std::string>;

[[noreturn]] void refuse_line(std::size_t line, const std::string& cause);

[[nodiscard]] std::string replaced(std::string_view text, std::string_view from,
                                   std::string_view to);

/// Short, and with nothing that a terminal or a JSON parser would trip on.
[[nodiscard]] std::string printable(std::string_view text);
/// The same, in quotation marks.
[[nodiscard]] std::string shown(std::string_view text);
/// "a", "b", "c", … with no more than `most` of them.
[[nodiscard]] std::string shown_list(const Cells& texts, std::size_t most);

/// "Overlap ^ 2", "overlap_squared" and "overlap²" are all "overlap2".
[[nodiscard]] std::string name_key(std::string_view name);

/// With a decimal point or a decimal comma. It may be NaN or infinite.
[[nodiscard]] std::optional<double> number_in(std::string_view cell);

/// The whole number from which `value` differs only by the rounding of float32, if there is one.
[[nodiscard]] std::optional<double> nearly_whole(double value);

/// The same text, or the same number, as 0.3, 0.30 and 0.30000000000000004 are.
[[nodiscard]] bool same_value(std::string_view a, std::string_view b);

struct WrittenPrecision {
  int decimals = 0;
  int digits = 0;
};

/// Of a number as it is written: 2.50e-2 has 4 decimals and 3 digits.
[[nodiscard]] WrittenPrecision written_precision(std::string_view cell);

}  // namespace gegen::verify::reader
