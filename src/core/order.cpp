#include "core/order.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "core/c_locale.hpp"

namespace gegen {
namespace {

std::string power_text(double power) {
  for (const int denominator : {1, 2, 4}) {
    const double numerator = power * denominator;
    if (numerator != std::round(numerator)) continue;
    const auto text = std::to_string(std::llround(numerator));
    return denominator == 1 ? text : text + "/" + std::to_string(denominator);
  }
  return brief_decimal(power);
}

/// "1.1666667"
std::string fitted_text(double power) {
  std::array<char, 400> buffer{};
  std::string text(buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), power,
                                                std::chars_format::fixed, 12)
                                      .ptr);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace

std::string power_error_text(double error) {
  if (error >= 1e-3) return fitted_text(error);
  std::array<char, 32> buffer{};
  std::string text(buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), error,
                                                std::chars_format::scientific)
                                      .ptr);
  if (const auto zero = text.find("e-0"); zero != std::string::npos) text.erase(zero + 2, 1);
  return text;
}

Formula to_formula(const Order& order) {
  if (order.is_bound) {
    const Formula bound = to_formula({order.power, order.logarithms, order.error});
    return {"≤ " + bound.text, "\\le " + bound.latex};
  }
  const std::string power = order.error ? fitted_text(order.power) : power_text(order.power);
  const bool bare = power.find_first_of("/-") == std::string::npos;
  Formula formula{"d^" + (bare ? power : "(" + power + ")"), "d^{" + power + "}"};
  if (order.error) {
    std::string error = power_error_text(*order.error);
    formula.text = "d^(" + power + " ± " + error + ")";
    if (const auto mark = error.find('e'); mark != std::string::npos)
      error = error.replace(mark, 1, "\\times 10^{") + "}";
    formula.latex = "d^{" + power + " \\pm " + error + "}";
  } else if (order.power == 1) {
    formula = {"d", "d"};
  } else if (order.power == 0) {
    formula = order.logarithms == 0 ? Formula{"1", "1"} : Formula{};
  }
  if (order.logarithms == 0) return formula;
  const std::string count = order.logarithms == 1 ? "" : std::to_string(order.logarithms);
  formula.text += std::string(formula.text.empty() ? "" : " ") + "log" +
                  (count.empty() ? "" : "^" + count) + " d";
  formula.latex += "\\log" + (count.empty() ? "" : "^{" + count + "}") + " d";
  return formula;
}

}  // namespace gegen
