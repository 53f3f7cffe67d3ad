#include "theory/equivariant/ball_gamma.hpp"

#include "numeric/ball_matrix.hpp"
#include "numeric/real.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

Balls transposed(const Balls& a) {
  Balls result(a.columns(), a.rows());
  for (std::size_t i = 0; i < a.rows(); ++i)
    for (std::size_t j = 0; j < a.columns(); ++j) result(j, i) = a(i, j);
  return result;
}

Ball trace_of(const Balls& a) {
  Ball sum;
  for (std::size_t i = 0; i < a.rows(); ++i) sum += a(i, i);
  return sum;
}

Ball trace_of_square(const Balls& a) {
  Ball sum;
  for (std::size_t i = 0; i < a.rows(); ++i)
    for (std::size_t j = 0; j < a.rows(); ++j) sum.add_product(a(i, j), a(j, i));
  return sum;
}

/// With p_n = tr Bⁿ and no negative eigenvalue, p_2n/p_n ≤ λⁿ ≤ √p_2n. Each squaring doubles n.
Ball top_eigenvalue(Balls power, int digits, long precision, Budget& budget) {
  Ball enclosure = Ball::whole_line();
  Ball log_scale(0, precision);  // Bⁿ = power × exp(n × log_scale)
  for (long doublings = 0; enclosure.accurate_bits() < 3.33 * digits + 6; ++doublings) {
    const Ball first = trace_of(power);
    const Ball second = trace_of_square(power);
    if (first.accurate_bits() < 8 || second.accurate_bits() < 8) break;
    enclosure = intersection(
        enclosure, exp(log_scale + ldexp(log(hull(second / first, sqrt(second))), -doublings)));
    const Ball scale = first.midpoint();
    for (Ball& entry : power.all()) entry /= scale;
    log_scale += ldexp(log(scale), -doublings);
    if (enclosure.accurate_bits() < 3.33 * digits + 6)
      power = times_transpose(power, transposed(power), precision, budget);
  }
  return enclosure;
}

}  // namespace

Balls times_transpose(const Balls& a, const Balls& b, long precision, Budget& budget) {
  budget.spend(0.3 * numeric::operation_cost(precision) * a.rows() * b.rows() * a.columns());
  numeric::BallMatrix left(a.rows(), a.columns());
  numeric::BallMatrix right(a.columns(), b.rows());
  numeric::BallMatrix product(a.rows(), b.rows());
  for (std::size_t k = 0; k < a.columns(); ++k) {
    for (std::size_t i = 0; i < a.rows(); ++i) arb_set(left(i, k), a(i, k).get());
    for (std::size_t j = 0; j < b.rows(); ++j) arb_set(right(k, j), b(j, k).get());
  }
  arb_mat_mul(product.get(), left.get(), right.get(), precision);
  Balls result(a.rows(), b.rows());
  for (std::size_t i = 0; i < a.rows(); ++i)
    for (std::size_t j = 0; j < b.rows(); ++j)
      arb_swap((result(i, j) = Ball(0, precision)).get(), product(i, j));
  return result;
}

GammaNorms norms_of_product(const Balls& a, const Balls& b, int digits, long precision,
                            Budget& budget) {
  const Balls product = a.rows() <= a.columns()
                            ? times_transpose(a, b, precision, budget)
                            : times_transpose(transposed(a), transposed(b), precision, budget);
  const Ball trace = trace_of(product);
  if (!trace.is_positive()) return GammaNorms::all(Enclosure{plus_or_minus(trace)});
  return {Enclosure{trace}, Enclosure{sqrt(trace_of_square(product))},
          Enclosure{top_eigenvalue(product, digits, precision, budget)}};
}

}  // namespace gegen::theory
