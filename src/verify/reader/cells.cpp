#include "verify/reader/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/c_locale.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"

namespace gegen::verify::reader {
namespace {

constexpr std::size_t max_shown_bytes = 40;
/// The relative error that a few operations in float32 leave.
constexpr double float_noise = 3e-7;
/// No double has a digit beyond this decimal place.
constexpr double max_decimals = 1074;

/// A Latin, Greek or Cyrillic letter in UTF-8, such as α, or a sign such as ².
bool starts_with_wide_letter(std::string_view text) {
  if (text.size() < 2) return false;
  const auto first = static_cast<unsigned char>(text[0]);
  const auto second = static_cast<unsigned char>(text[1]);
  return first >= 0xC2 && first <= 0xD3 && second >= (first == 0xC2 ? 0xA1 : 0x80) &&
         second <= 0xBF;
}

}  // namespace

void refuse_line(std::size_t line, const std::string& cause) {
  throw InputError(fmt::format("line {}: {}", line, cause));
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  result.append(text);
  return result;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty() && result.size() < max_shown_bytes) {
    const std::size_t size = starts_with_wide_letter(text) ? 2 : 1;
    result += size == 2 || (text[0] >= ' ' && text[0] <= '~') ? text.substr(0, size) : "?";
    text.remove_prefix(size);
  }
  return text.empty() ? result : result + "…";
}

std::string shown(std::string_view text) { return '"' + printable(text) + '"'; }

std::string shown_list(const Cells& texts, std::size_t most) {
  Cells parts;
  for (std::size_t i = 0; i < std::min(most, texts.size()); ++i) parts.push_back(shown(texts[i]));
  if (texts.size() > most) parts.emplace_back("…");
  return join(parts, ", ");
}

std::string name_key(std::string_view name) {
  std::string key = lower_case(replaced(name, "²", "2"));
  std::erase_if(key,
                [](char c) { return std::string_view(" \t_^*#").find(c) != std::string::npos; });
  return replaced(key, "squared", "2");
}

std::optional<double> number_in(std::string_view cell) {
  std::string text = replaced(cell, "−", "-");
  std::erase(text, '_');
  std::ranges::replace(text, ',', '.');
  text.erase(text.find_last_not_of(' ') + 1);
  text.erase(0, text.find_first_not_of(" +"));
  return read_double(text);
}

std::optional<double> nearly_whole(double value) {
  const double whole = std::round(value);
  // The cap keeps a half from passing for noise among millions.
  if (std::abs(value - whole) <= std::min(float_noise * std::abs(whole), 0.25)) return whole;
  return std::nullopt;
}

bool same_value(std::string_view a, std::string_view b) {
  if (a == b) return true;
  const auto x = number_in(a);
  const auto y = number_in(b);
  if (!x || !y) return false;
  if (*x == std::floor(*x) && *y == std::floor(*y)) return *x == *y;  // as long seeds must be
  return std::abs(*x - *y) <= float_noise * std::min(std::abs(*x), std::abs(*y));
}

WrittenPrecision written_precision(std::string_view cell) {
  const std::size_t e = cell.find_first_of("eE");
  const double exponent = e == std::string::npos ? 0 : number_in(cell.substr(e + 1)).value_or(0);
  int places = 0;
  int digits = 0;
  bool after_mark = false;
  for (const char c : cell.substr(0, e)) {
    if (c == '.' || c == ',') after_mark = true;
    if (c < '0' || c > '9') continue;
    if (after_mark) ++places;
    if (digits > 0 || c != '0') ++digits;
  }
  return {static_cast<int>(std::clamp(places - exponent, 0.0, max_decimals)), digits};
}

}  // namespace gegen::verify::reader
