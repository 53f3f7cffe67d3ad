#include <type_traits>

#include "calculus/operations.hpp"
#include "numeric/real.hpp"

namespace gegen::calculus {

template <class Real>
Real Operations<Real>::constant(const Ball& value) {
  return numeric::to_real<Real>(value);
}

template <class Real>
Real Operations<Real>::power(const Real& base, long exponent) {
  using std::pow;
  if (exponent <= 3) return exponent == 1 ? base : exponent == 2 ? base * base : base * base * base;
  return pow(base, exponent);
}

template <class Real>
Real Operations<Real>::apply(Op op, const Real& a, const Real& b) {
  using std::abs, std::atan, std::cos, std::erf, std::erfc, std::exp, std::log, std::log1p;
  using std::isnan, std::pow, std::sin, std::sqrt, std::tanh;
  if (isnan(a) || isnan(b)) return a + b;
  switch (op) {
    case Op::power: return pow(a, b);
    case Op::greater: return static_cast<int>(a > b);
    case Op::greater_equal: return static_cast<int>(a >= b);
    case Op::equal: return a == b ? 1 : 0;
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::abs: return abs(a);
    case Op::sign: return static_cast<int>(a > 0) - static_cast<int>(a < 0);
    case Op::exp: return exp(a);
    case Op::log: return log(a);
    case Op::log1p: return log1p(a);
    case Op::sqrt: return sqrt(a);
    case Op::sin: return sin(a);
    case Op::cos: return cos(a);
    case Op::tanh: return tanh(a);
    case Op::atan: return atan(a);
    case Op::erf: return erf(a);
    case Op::sigmoid: return a > -700 ? 1 / (1 + exp(-a)) : exp(a) / (1 + exp(a));
    case Op::softplus: return std::max<Real>(a, 0) + log1p(exp(-abs(a)));
    case Op::normal_cdf: return erfc(-a / sqrt(Real(2))) / 2;
    default: throw std::logic_error("an operation has no value in floating point");
  }
}

template struct Operations<double>;
template struct Operations<numeric::Triple>;
template struct Operations<numeric::Wide>;

}  // namespace gegen::calculus
