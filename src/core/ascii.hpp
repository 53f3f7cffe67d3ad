#pragma once

/// The classes of characters. Those of <cctype> follow the host's locale, in which a byte of UTF-8
/// may be a letter, and the small I may have no dot.
namespace gegen::ascii {

[[nodiscard]] constexpr bool is_digit(int c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_lower(int c) { return c >= 'a' && c <= 'z'; }
[[nodiscard]] constexpr bool is_upper(int c) { return c >= 'A' && c <= 'Z'; }
[[nodiscard]] constexpr bool is_letter(int c) { return is_lower(c) || is_upper(c); }
[[nodiscard]] constexpr bool is_letter_or_digit(int c) { return is_letter(c) || is_digit(c); }
[[nodiscard]] constexpr bool is_hex_digit(int c) {
  return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}
[[nodiscard]] constexpr char to_lower(char c) {
  return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
}

}  // namespace gegen::ascii
