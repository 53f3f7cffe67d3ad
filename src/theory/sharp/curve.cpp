#include "theory/sharp/curve.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace gegen::theory {

std::vector<double> round_multiples(double scale, const std::vector<double>& factors) {
  std::vector<double> alphas;
  for (const double factor : factors)
    alphas.push_back(read_real_number(fmt::format("{:.2g}", factor * scale)).value_or(factor));
  return alphas;
}

}  // namespace gegen::theory
