#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gegen {

[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::vector<std::string> split(std::string_view text, std::string_view separator);
[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// Whether the word is in the list, whose words are separated by spaces.
[[nodiscard]] bool is_one_of(std::string_view word, std::string_view list);
/// "1, 3, 5"
[[nodiscard]] std::string listed(const std::vector<int>& numbers);

/// " (did you mean tanh?)" if one of `known` is a likely misspelling of `word`, else "".
[[nodiscard]] std::string suggestion(std::string_view word, const std::vector<std::string>& known);

/// Reads 1000, 1000.0, 1e3, 10^3, 10**3 or 1_000 exactly. Nothing if it is not a whole number
/// below 2^63.
[[nodiscard]] std::optional<std::int64_t> read_whole_number(std::string_view text);

/// Reads a finite decimal, a fraction a/b or a power a^b.
[[nodiscard]] std::optional<double> read_real_number(std::string_view text);

}  // namespace gegen
