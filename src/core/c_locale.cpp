#include "core/c_locale.hpp"

#include <array>
#include <cerrno>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "core/ascii.hpp"

namespace gegen {
namespace {

/// Puts this thread, and no other, in the locale "C" while it lives.
class InCLocale {
 public:
  InCLocale() {
    static const auto c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
    previous_ = uselocale(c_locale);
  }
  InCLocale(const InCLocale&) = delete;
  InCLocale& operator=(const InCLocale&) = delete;
  ~InCLocale() { uselocale(previous_); }

 private:
  locale_t previous_;
};

}  // namespace

// Apple's library has no std::from_chars for floating point.
std::optional<double> read_double(std::string_view text) {
  // strtod would also take spaces, a plus and hexadecimals.
  const std::string_view size = text.substr(text.starts_with('-') ? 1 : 0);
  if (size.empty() || !(ascii::is_letter_or_digit(size[0]) || size[0] == '.') ||
      size.starts_with("0x") || size.starts_with("0X"))
    return std::nullopt;
  const std::string ended(text);
  const InCLocale locale;
  char* end = nullptr;
  errno = 0;
  const double number = std::strtod(ended.c_str(), &end);
  const bool is_out_of_range = errno == ERANGE && (number == 0 || std::isinf(number));
  if (is_out_of_range || end != ended.c_str() + ended.size()) return std::nullopt;
  return number;
}

double nearest_double(const std::string& decimal) {
  const InCLocale locale;
  return std::strtod(decimal.c_str(), nullptr);
}

std::string brief_decimal(double number) {
  const InCLocale locale;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%g", number);
  return text.data();
}

std::string system_reason(int error) {
  const InCLocale locale;
  return std::generic_category().message(error);
}

}  // namespace gegen
