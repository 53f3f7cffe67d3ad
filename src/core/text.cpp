#include "core/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "core/ascii.hpp"
#include "core/c_locale.hpp"

namespace gegen {
namespace {

/// Edit distance in which swapping two neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(previous);
    previous = row;
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min(
          {previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

template <class Number>
std::optional<Number> read_all(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Without digit separators, and with ^ for **.
std::string plain_number(std::string_view text) {
  return join(split(join(split(trim(text), "_"), ""), "**"), "^");
}

std::optional<std::int64_t> whole_power(std::optional<std::int64_t> base,
                                        std::optional<std::int64_t> exponent) {
  if (!base || !exponent || *base < 0 || *exponent < 0 || *exponent > 63) return std::nullopt;
  std::int64_t power = 1;
  for (std::int64_t i = 0; i < *exponent; ++i)
    if (__builtin_mul_overflow(power, *base, &power)) return std::nullopt;
  return power;
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = ascii::to_lower(c);
  return lower;
}

std::vector<std::string> split(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.emplace_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.emplace_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i)
    text.append(i == 0 ? "" : separator).append(parts[i]);
  return text;
}

bool is_one_of(std::string_view word, std::string_view list) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (auto at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

std::string listed(const std::vector<int>& numbers) {
  std::string text;
  for (const int number : numbers) text += (text.empty() ? "" : ", ") + std::to_string(number);
  return text;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
  const std::string* nearest = nullptr;
  std::size_t least = word.size() < 3 ? 1 : 2 + word.size() / 5;
  for (const auto& candidate : known) {
    // Ties go to the candidate of the same length: "tahn" is "tanh" rather than "tan".
    const auto distance = edit_distance(lower_case(word), lower_case(candidate));
    if (distance < least ||
        (nearest != nullptr && distance == least && candidate.size() == word.size())) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest == nullptr ? "" : " (did you mean " + *nearest + "?)";
}

std::optional<std::int64_t> read_whole_number(std::string_view text) {
  const std::string plain = lower_case(plain_number(text));
  if (const auto parts = split(plain, "^"); parts.size() == 2)
    return whole_power(read_all<std::int64_t>(parts[0]), read_all<std::int64_t>(parts[1]));
  const auto scientific = split(plain, "e");
  const auto fixed = split(scientific[0], ".");
  if (scientific.size() > 2 || fixed.size() > 2) return std::nullopt;
  const auto typed_exponent = scientific.size() == 2 ? read_all<int>(scientific[1]) : 0;
  if (!typed_exponent || std::abs(static_cast<std::int64_t>(*typed_exponent)) > 1000)
    return std::nullopt;
  std::string digits = join(fixed, "");
  if (digits.find_first_of("0123456789") == std::string::npos) return std::nullopt;
  auto exponent = *typed_exponent - (fixed.size() == 2 ? std::ssize(fixed[1]) : 0);
  for (; exponent < 0; ++exponent) {
    if (!digits.ends_with('0')) return std::nullopt;
    if (digits != "0") digits.pop_back();
  }
  return read_all<std::int64_t>(digits.append(static_cast<std::size_t>(exponent), '0'));
}

std::optional<double> read_real_number(std::string_view text) {
  const std::string plain = plain_number(text);
  std::optional<double> number = read_double(plain.substr(plain.starts_with('+') ? 1 : 0));
  for (const auto* operation : {"/", "^"}) {
    const auto parts = split(plain, operation);
    if (number || parts.size() != 2) continue;
    const auto left = read_real_number(parts[0]);
    const auto right = read_real_number(parts[1]);
    if (left && right) number = *operation == '/' ? *left / *right : std::pow(*left, *right);
  }
  return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace gegen
