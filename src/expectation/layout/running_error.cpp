#include "expectation/layout/running_error.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

namespace gegen::expectation {
namespace {

using calculus::Program;
using syntax::Op;

/// A value, and a bound on its error.
struct Rounded {
  double value;
  double error;

  /// Whether a product with it is not rounded.
  [[nodiscard]] bool only_scales() const {
    constexpr unsigned sign_and_exponent = 12;
    return error == 0 && std::bit_cast<std::uint64_t>(value) << sign_and_exponent == 0;
  }
};

/// Half a unit in the last place.
double half_unit(double x) {
  constexpr std::uint64_t exponent = 0x7ff0'0000'0000'0000;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) & exponent) * 0x1p-53;
}

/// |f′(a)|, or a little more, for a function with the value v there. Infinite if it is not known.
double slope_size(const Program::Step& step, double a, double v) {
  switch (step.op) {
    case Program::whole_power: return static_cast<double>(step.order) * std::abs(v / a);
    case Op::exp: return v;
    case Op::log: return 1 / a;
    case Op::log1p: return 1 / (1 + a);
    case Op::sqrt: return v / (2 * a);
    case Op::sin:
    case Op::cos: return std::sqrt(1 - v * v + 4 * half_unit(1));
    case Op::tanh: return (1 - v) * (1 + v) + 4 * half_unit(1);
    case Op::atan: return 1 / (1 + a * a);
    case Op::erf: return 2 * std::numbers::inv_sqrtpi * std::exp(-a * a);
    case Op::sigmoid: return v * (1 - v + 4 * half_unit(1));
    case Op::softplus: return std::min(v, 1.0);
    case Op::normal_cdf:
      return std::numbers::inv_sqrtpi / std::numbers::sqrt2 * std::exp(-a * a / 2);
    default: return HUGE_VAL;
  }
}

double error_of_step(const Program::Step& step, const Rounded& a, const Rounded& b, double v) {
  // Beyond this relative error in an argument, the second order may show.
  constexpr double first_order = 1e-4;
  const double size_a = std::abs(a.value);
  const double size_b = std::abs(b.value);
  switch (step.op) {
    case Op::add:
    case Op::subtract:
      // A sum that is smaller than both terms is exact.
      return a.error + b.error +
             (size_a == 0 || size_b == 0 || std::abs(v) < std::min(size_a, size_b) ? 0
                                                                                   : half_unit(v));
    case Op::multiply:
      return (size_a + a.error) * b.error + size_b * a.error +
             (a.only_scales() || b.only_scales() ? 0 : half_unit(v));
    case Op::divide:
      if (!(b.error < first_order * size_b)) return HUGE_VAL;
      return (a.error + std::abs(v) * b.error) / size_b + (b.only_scales() ? 0 : half_unit(v));
    default: break;
  }
  const bool is_power = step.op == Op::power || step.op == Program::whole_power;
  const double room = step.op == Op::log1p                                    ? 1 + a.value
                      : is_power || step.op == Op::log || step.op == Op::sqrt ? size_a
                                                                              : 1;
  if (!(a.error < first_order * room)) return HUGE_VAL;
  if (step.op == Op::power)
    return std::abs(v) * (size_b * a.error / size_a + std::abs(std::log(size_a)) * b.error) +
           2 * half_unit(v);
  // Some functions are put together from several roundings, and the library's may miss by a unit.
  const bool is_composed =
      step.op == Op::sigmoid || step.op == Op::softplus || step.op == Op::normal_cdf;
  const bool is_nearest = step.op == Op::sqrt || step.op == Op::exp || step.op == Op::log ||
                          (is_power && step.order <= 2);
  const int roundings = is_composed ? 3 : is_nearest ? 1 : 2;
  const double scaled_argument = step.op == Op::normal_cdf ? 2 * half_unit(a.value) : 0;
  return slope_size(step, a.value, v) * (a.error + scaled_argument) + roundings * half_unit(v);
}

}  // namespace

std::optional<std::array<double, 3>> running_errors(calculus::Evaluator<double>& evaluate,
                                                    double g) {
  // Below this a value, or its error, may have underflowed.
  constexpr double least_value = 1e-280;
  evaluate(g);
  const Program& program = evaluate.program();
  const std::array outputs{program.output(0), program.output(1), program.output(2)};
  std::vector<double> errors(std::ranges::max(outputs) + 1);
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const Program::Step& step = program.steps()[i];
    const double value = evaluate.at(i);
    if (step.op == Op::number) {
      if (step.constant.is_zero()) continue;
      const arb_srcptr ball = step.constant.get();
      const bool is_exact = arb_is_exact(ball) != 0 && arb_bits(ball) <= 53;
      errors[i] = is_exact ? 0 : half_unit(value) + mag_get_d(arb_radref(ball));
    } else if (step.op == Op::index) {
      errors[i] = half_unit(value);
    } else {
      errors[i] = error_of_step(step, {evaluate.at(step.left), errors[step.left]},
                                {evaluate.at(step.right), errors[step.right]}, value);
    }
    if (!(std::abs(value) > least_value) || !std::isfinite(value + errors[i])) return std::nullopt;
  }
  return std::array{errors[outputs[0]], errors[outputs[1]], errors[outputs[2]]};
}

}  // namespace gegen::expectation
