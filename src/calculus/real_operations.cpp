#include <type_traits>

#include "calculus/operations.hpp"
#include "numeric/real.hpp"

namespace gegen::calculus {
namespace {

template <class Real>
bool are_tied(const Real& a, const Real& b) {
  using std::abs;
  return a == b || abs(a - b) < tie_roundings * numeric::epsilon<Real>() * abs(a);
}

template <class Real>
Real whole_below(const Real& x) {
  if constexpr (std::is_same_v<Real, numeric::Triple>) {
    // A later part matters only while the earlier ones are whole.
    Real whole = 0;
    for (const double part : {x.high, x.middle, x.low}) {
      whole += std::floor(part);
      if (std::floor(part) != part) break;
    }
    return whole;
  } else {
    using std::floor;
    return floor(x);
  }
}

template <class Real>
Real nearest_whole(const Real& x) {
  const Real below = whole_below(x);
  if (x == below) return x;
  const bool is_odd = whole_below<Real>(below / 2) * 2 != below;
  return (are_tied<Real>(x, below + 0.5) ? is_odd : x - below > 0.5) ? below + 1 : below;
}

}  // namespace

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
    case Op::add: return are_tied<Real>(a, -b) ? Real(0) : Real(a + b);
    case Op::subtract: return are_tied(a, b) ? Real(0) : Real(a - b);
    case Op::greater: return static_cast<int>(a > b && !are_tied(a, b));
    case Op::greater_equal: return static_cast<int>(a > b || are_tied(a, b));
    case Op::equal: return static_cast<int>(are_tied(a, b));
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::abs: return abs(a);
    case Op::floor: {
      const Real below = whole_below(a);
      return a != below && are_tied<Real>(a, below + 1) ? Real(below + 1) : below;
    }
    case Op::round: return nearest_whole(a);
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
