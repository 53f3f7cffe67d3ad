#include "calculus/exact_value.hpp"

#include <cmath>
#include <utility>

#include "calculus/program.hpp"
#include "core/limits.hpp"
#include "gegen/errors.hpp"

namespace gegen::calculus {
namespace {

using numeric::Exact;

Exact exact_polynomial_value(const syntax::Expression& operation, const Exact& x, const Exact& d) {
  // Monic recurrences p_(k+1) = x p_k − b_k p_(k−1), in which the squared norm is Π b_k.
  const auto step = [&](int k) -> Exact {
    if (operation.op == Op::gegenbauer)
      return k == 1 ? 1 / d : k * (d + (k - 3)) / ((d + (2 * k - 2)) * (d + (2 * k - 4)));
    return operation.op == Op::hermite_physicists ? Exact(k) / 2 : Exact(k);
  };
  Exact previous = 0;
  Exact value = 1;
  Exact norm2 = 1;
  for (int k = 0; k < operation.order; ++k) {
    previous = std::exchange(value, x * value - (k == 0 ? 0 : step(k) * previous));
    norm2 = norm2 * step(k + 1);
  }
  if (operation.op == Op::hermite_physicists) return value * pow(Exact(2), operation.order);
  return operation.op == Op::hermite ? value : value / sqrt(norm2);
}

Exact exact_power(const Exact& base, const Exact& exponent) {
  const auto rational = base.rational();
  const double bits = rational ? mpz_sizeinbase(rational->get_num_mpz_t(), 2) +
                                     mpz_sizeinbase(rational->get_den_mpz_t(), 2) - 2.0
                               : 8;
  if (!(bits * std::abs(exponent.real(64).to_double()) <= 8 * limits::decimal_exponent))
    throw NotReached("a power is too large for exact arithmetic");
  return pow(base, exponent);
}

Exact exact_exponential(const Exact& x) {
  if (!(std::abs(x.real(64).to_double()) < 1e9))
    throw NotReached("an exponential is too large for exact arithmetic");
  return exp(x);
}

Exact exact_whole(Op op, const Exact& x) {
  constexpr long bits = 256;
  const auto whole = [](Op how, const numeric::Rational& number) {
    return rational_step(how, number, 0).value_or(0);
  };
  if (const auto rational = x.rational()) return whole(op, *rational);
  const Exact shifted = op == Op::round ? x + Exact(numeric::Rational(1, 2)) : x;
  const Ball near = shifted.real(bits);
  if (!near.is_finite()) return x;
  if (!(near.radius() < 0.25) || near.log2_magnitude() > bits)
    throw NotReached("a number is too large to be rounded exactly");
  const numeric::Rational step = whole(Op::round, to_rational(near));
  const int side = decided_sign(shifted - Exact(step));
  if (side == 0 && op == Op::round) return whole(op, step - numeric::Rational(1, 2));
  return Exact(step) - (side < 0 ? 1 : 0);
}

}  // namespace

Exact apply_exactly(const syntax::Expression& operation, const Exact& a, const Exact& b) {
  switch (operation.op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::power: return exact_power(a, b);
    case Op::negate: return -a;
    case Op::greater: return decided_sign(a - b) > 0 ? 1 : 0;
    case Op::greater_equal: return decided_sign(a - b) >= 0 ? 1 : 0;
    case Op::equal: return decided_sign(a - b) == 0 ? 1 : 0;
    case Op::min: return decided_sign(a - b) < 0 ? a : b;
    case Op::max: return decided_sign(a - b) > 0 ? a : b;
    case Op::abs: return decided_sign(a) * a;
    case Op::floor:
    case Op::round: return exact_whole(operation.op, a);
    case Op::sign: return decided_sign(a);
    case Op::exp: return exact_exponential(a);
    case Op::log: return log(a);
    case Op::log1p: return log(1 + a);
    case Op::sqrt: return sqrt(a);
    case Op::sin: return (exp(Exact::i() * a) - exp(-Exact::i() * a)) / (2 * Exact::i());
    case Op::cos: return (exp(Exact::i() * a) + exp(-Exact::i() * a)) / 2;
    case Op::tanh: return 1 - 2 / (exact_exponential(2 * a) + 1);
    case Op::atan: return atan(a);
    case Op::erf: return erf(a);
    case Op::sigmoid: return 1 / (1 + exact_exponential(-a));
    case Op::softplus: return log(1 + exact_exponential(a));
    case Op::normal_cdf: return (1 + erf(a / sqrt(Exact(2)))) / 2;
    default: return exact_polynomial_value(operation, a, b);
  }
}

std::optional<Exact> exact_value(const Expr& expression, const ExactSymbols& symbols) {
  if (expression->op == Op::number) return numeric::from_decimal(expression->text);
  if (expression->op == Op::index || expression->op == Op::call) return std::nullopt;
  if (expression->op == Op::symbol) {
    if (symbols.contains(expression->text)) return symbols.at(expression->text);
    if (expression->text == "pi") return Exact::pi();
    return expression->text == "e" ? std::optional(exp(Exact(1))) : std::nullopt;
  }
  const auto a = exact_value(expression->args[0], symbols);
  const auto b = a && expression->args.size() > 1 ? exact_value(expression->args[1], symbols) : a;
  return b ? std::optional(apply_exactly(*expression, *a, *b)) : std::nullopt;
}

}  // namespace gegen::calculus
