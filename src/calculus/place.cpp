#include "calculus/place.hpp"

#include "calculus/algebra.hpp"
#include "calculus/pieces.hpp"
#include "numeric/series.hpp"

namespace gegen::calculus {
namespace {

using numeric::Exact;
using numeric::Rational;

/// Roots of irreducible polynomials beyond this degree are slow in exact arithmetic.
constexpr int most_point_degree = 6;

/// The analytic factors of critical arguments that may have a zero in the fence, innermost first.
void collect_suspects(const Expr& f, const Range& fence, std::vector<Expr>& suspects) {
  for (const auto& arg : f->args) collect_suspects(arg, fence, suspects);
  const Expr critical = critical_argument(f);
  if (!critical) return;
  std::vector<Expr> factors;
  collect_factors(critical, factors);
  for (const auto& factor : factors)
    if (!has_switch(factor) && !range_over(factor, fence).sign()) suspects.push_back(factor);
}

/// The fraction in a ball whose denominator is too small to be there by chance, if there is one.
std::optional<Rational> simple_fraction(const Ball& x) {
  if (x.contains_zero()) return 0;
  const double most_bits = -(x.radius() + ldexp(abs(x), -x.precision())).log2_magnitude() / 3;
  Ball rest = x;
  std::pair<numeric::Integer, numeric::Integer> before{0, 1};
  std::pair<numeric::Integer, numeric::Integer> last{1, 0};
  // The convergents of its continued fraction.
  while (rest.is_finite()) {
    Ball whole = (rest + 0.5).midpoint();
    arf_floor(arb_midref(whole.get()), arb_midref(whole.get()));
    const numeric::Integer a = to_rational(whole).get_num();
    before = std::exchange(last, {a * last.first + before.first, a * last.second + before.second});
    if (static_cast<double>(mpz_sizeinbase(last.second.get_mpz_t(), 2)) > most_bits) break;
    rest -= whole;
    if (rest.contains_zero()) return numeric::fraction(last.first, last.second);
    rest = 1 / rest;
  }
  return std::nullopt;
}

Point rational_point(const Rational& number, long precision) {
  return {Ball(number, precision), Coefficient(number)};
}

std::optional<Point> algebraic_zero(const Expr& f, const Ball& fence) {
  const auto polynomial = rational_polynomial(f);
  if (!polynomial || polynomial->degree() < 1 || polynomial->degree() > 4 * most_point_degree)
    return std::nullopt;
  for (const auto& [factor, multiplicity] : polynomial->factors()) {
    if (factor.degree() > most_point_degree) continue;
    for (const auto& root : Exact::real_roots(factor))
      if (const Ball ball = root.real(fence.precision()); ball.overlaps(fence))
        return Point{ball, Coefficient(root)};
  }
  return std::nullopt;
}

/// Whether f is analytic on the ball and changes its sign there.
bool crosses_zero(const Expr& f, const Ball& around) {
  const long precision = around.precision() + 64;
  Evaluator<numeric::Series> series(Program({f}, {precision}));
  const auto at = [&](const Ball& g, long k) { return series({Ball(g, precision), k + 1})[k]; };
  return at(around, 1).is_finite() && (at(around.lower(), 0) * at(around.upper(), 0)).is_negative();
}

}  // namespace

Point locate(const Expr& f, const Ball& fence) {
  const long precision = fence.precision();
  if (fence.radius().is_zero()) return {fence, Coefficient(to_rational(fence))};
  if (fence.contains_zero()) return rational_point(0, precision);
  std::vector<Expr> suspects;
  collect_suspects(with_switches_decided(f, Range(fence)), Range(fence), suspects);
  for (const auto& suspect : suspects)
    if (auto point = algebraic_zero(suspect, fence)) return *point;
  if (const auto number = simple_fraction(fence)) return rational_point(*number, precision);
  if (const auto turns = simple_fraction(fence / Ball::pi(precision)))
    return {Ball::pi(precision) * Ball(*turns, precision),
            Coefficient(Exact::pi()) * Coefficient(*turns)};
  const Ball around = Ball(fence).widen(fence.radius());
  for (const auto& suspect : suspects)
    if (crosses_zero(suspect, around)) return {around, Coefficient(Range(around)), suspect};
  return {fence.midpoint(), Coefficient(to_rational(fence))};
}

std::optional<std::vector<Place>> sides_within(const Point& point, const std::optional<Ball>& low,
                                               const std::optional<Ball>& high) {
  std::vector<Place> places;
  for (const int side : {-1, 1}) {
    const auto& end = side < 0 ? low : high;
    std::optional<int> room = side;
    if (end && end->radius().is_zero()) {
      room = compare(Coefficient(to_rational(*end)), point.value);
    } else if (end) {
      room = (*end - point.ball).is_positive() ? 1 : (*end - point.ball).is_negative() ? -1 : 0;
    }
    if (!room || room == -side) return std::nullopt;
    if (room == side) places.push_back({side, point});
  }
  return places;
}

Ball start_to_cover(const Point& point, const Ball& fence) {
  return (1 / (4 * hull(point.ball, fence).radius())).lower();
}

Expr with_switches_decided(const Expr& f, const Range& g) {
  return rewrite(f, [&](const Expr& part) -> Expr {
    if (!is_switch(part->op)) return nullptr;
    if (is_rounding(part->op)) return single_step(part, g);
    const auto sign = range_over(critical_argument(part), g).sign();
    return sign ? branch(part, *sign) : nullptr;
  });
}

}  // namespace gegen::calculus
