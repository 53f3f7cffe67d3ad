#include "core/order.hpp"

#include <cmath>
#include <sstream>

namespace gegen {
namespace {

std::string power_text(double power) {
  for (const int denominator : {1, 2, 4}) {
    const double numerator = power * denominator;
    if (numerator != std::round(numerator)) continue;
    const auto text = std::to_string(std::llround(numerator));
    return denominator == 1 ? text : text + "/" + std::to_string(denominator);
  }
  std::ostringstream text;
  text << power;
  return text.str();
}

}  // namespace

Formula to_formula(const Order& order) {
  const std::string power = power_text(order.power);
  const bool bare = power.find_first_of("/-") == std::string::npos;
  Formula formula{"d^" + (bare ? power : "(" + power + ")"), "d^{" + power + "}"};
  if (order.power == 1) formula = {"d", "d"};
  if (order.power == 0) formula = order.logarithms == 0 ? Formula{"1", "1"} : Formula{};
  if (order.logarithms == 0) return formula;
  const std::string count = order.logarithms == 1 ? "" : std::to_string(order.logarithms);
  formula.text +=
      std::string(order.power == 0 ? "" : " ") + "log" + (count.empty() ? "" : "^" + count) + " d";
  formula.latex += "\\log" + (count.empty() ? "" : "^{" + count + "}") + " d";
  return formula;
}

}  // namespace gegen
