// gnuplot breaks no lines, and clips what is too wide.

#include <algorithm>

#include "core/text.hpp"
#include "report/figure.hpp"

namespace gegen::report {
namespace {

/// Of DejaVu Sans, the widest of the usual faces. A character of several bytes counts at its first.
double width_of_byte(char byte) {
  const auto is_among = [&](std::string_view some) {
    return some.find(byte) != std::string_view::npos;
  };
  const auto code = static_cast<unsigned char>(byte);
  if (code >= 0x80U) return code < 0xC0U ? 0 : code < 0xE0U ? 0.68 : code < 0xE3U ? 0.85 : 1;
  if (is_among(" .,:;'|/\\ijlI")) return 0.33;
  if (is_among("()[]-!frt")) return 0.41;
  if (is_among("mwMW@%")) return 1;
  if (is_among("+=<>^~#&")) return 0.84;
  return byte >= 'A' && byte <= 'Z' ? 0.76 : 0.63;
}

}  // namespace

double text_width(std::string_view text) {
  double width = 0;
  for (const char byte : text) width += width_of_byte(byte);
  return width;
}

std::vector<std::string> wrapped(std::string_view text, double width, std::size_t most) {
  std::string plain;
  for (const char byte : text) {
    const bool is_blank = static_cast<unsigned char>(byte) <= ' ';
    if (!is_blank || !plain.ends_with(' ')) plain += is_blank ? ' ' : byte;
  }
  std::vector<std::string> lines;
  for (std::string_view rest = trim(plain); !rest.empty();) {
    const bool is_last = lines.size() + 1 == most && text_width(rest) > width;
    double room = is_last ? width - text_width(" …") : width;
    std::size_t end = 0;
    while (end < rest.size() && (end == 0 || width_of_byte(rest[end]) <= std::max(room, 0.0)))
      room -= width_of_byte(rest[end++]);
    if (end < rest.size()) {
      const auto blank = rest.rfind(' ', end);
      const auto sign = rest.find_last_of("+-*/,;", end - 1);
      end = blank != std::string_view::npos && blank > end / 3 ? blank
            : sign != std::string_view::npos && sign > end / 3 ? sign + 1
                                                               : end;
    }
    lines.push_back(std::string(rest.substr(0, end)) + (is_last ? " …" : ""));
    rest = is_last ? "" : trim(rest.substr(end));
  }
  return lines;
}

}  // namespace gegen::report
