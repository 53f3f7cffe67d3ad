#include "enclosure/projection.hpp"

#include <algorithm>
#include <numbers>

#include "calculus/enclose.hpp"
#include "calculus/expand.hpp"
#include "calculus/integrability.hpp"
#include "calculus/pieces.hpp"
#include "calculus/tail.hpp"
#include "numeric/real.hpp"

namespace gegen::enclosure {
namespace {

using calculus::Evaluator;
using calculus::Fence;
using calculus::Piece;
using calculus::Program;
using numeric::Ball;
using numeric::ComplexBall;
using syntax::Expr;

/// The tails are cut off here at the latest, and their bound joins the error.
constexpr double farthest_reach = 3000;
/// The same where f nearly cancels φ and they fall slowly: the panels then shrink like 1/|g|.
constexpr double farthest_slow_reach = 48;

Expr times_gaussian(const Expr& f) {
  const Expr two = syntax::number(2);
  return f * syntax::make(syntax::Op::exp, {-(power(syntax::index(), two) / two)});
}

Ball squared(const Ball& x) { return calculus::Operations<Ball>::power(x, 2); }

/// A bound on |he_k(z)| for |z| ≤ size and all k ≤ degree, from He_k(z) = E(z + iN)^k.
Ball hermite_bound(const Ball& size, int degree) {
  const Ball base = size.upper() + sqrt(Ball(degree));
  Ball bound = 1;
  for (int k = 1; k <= degree; ++k) bound *= max(base / sqrt(Ball(k)), 1);
  return bound;
}

/// What stands for a periodic factor with poles in the estimate of a tail. The margin covers a pole
/// of order 0.9999, which holds 10^4 times the values beside it.
Expr estimated_size(const Expr& periodic, const Ball& period) {
  constexpr int points = 64;
  constexpr int margin = 1'000'000;
  Evaluator<Ball> f(Program({periodic}, {128}));
  Ball largest = 1;
  for (int k = 0; k < points; ++k)
    if (const Ball value = f(period * (k + std::numbers::inv_pi) / points); value.is_finite())
      largest = max(largest, abs(value)).upper();
  return calculus::to_expression(largest * margin);
}

class Projector {
 public:
  Projector(const Expr& f, int degree, long bits, Budget& budget)
      : f_(f), degree_(degree), bits_(bits), precision_(bits + 2 * degree + 48), budget_(budget) {}

  Projection run() {
    const auto smoothed = calculus::without_periodic_poles(f_, estimated_size, budget_);
    in_tails_ = smoothed.value_or(f_);
    const Program rough({in_tails_}, {128});
    const auto [first, by_germ] = first_known_tail(rough);
    std::vector<Piece> pieces;
    Ball tail;
    // The tolerance follows the height of f φ, which may lie far out: the range grows until it
    // shows.
    for (double reach = std::max(first, std::ceil(std::sqrt(1.4 * static_cast<double>(bits_)) + 1));
         ; reach = std::ceil(1.3 * reach)) {
      const Ball before = tail;
      tail = by_germ ? germ_bound(reach, degree_) : tail_bound(rough, reach, degree_);
      pieces = calculus::split_into_pieces({f_}, {precision_}, -reach, reach, budget_);
      tolerance_ = ldexp(height(pieces), -bits_).upper();
      const bool is_slow = by_germ && before.is_positive() && 256 * tail > before;
      if (tail < tolerance_ || tail.is_zero() ||
          reach > std::max(first, is_slow ? farthest_slow_reach : farthest_reach))
        break;
    }
    if (!tail.is_finite()) throw NotReached("no bound is known on the tails of an integral");
    result_ = {std::vector(degree_ + 1, Ball(0, precision_)), !smoothed};
    widen(tail);
    if (tolerance_.is_zero()) tolerance_ = ldexp(Ball(1), -4 * bits_);
    for (int k = 0; k <= degree_; ++k)
      scales_.push_back(1 / sqrt(Ball(numeric::factorial(k), precision_)));
    // Neighbours must agree on the singular point between them.
    for (std::size_t i = 1; i < pieces.size(); ++i) {
      const Fence shared{fence_between(pieces[i - 1], pieces[i]),
                         pieces[i - 1].high.singular || pieces[i].low.singular};
      pieces[i - 1].high = pieces[i].low = shared;
    }
    for (const auto& piece : pieces) add(piece);
    const Ball normaliser = sqrt(2 * Ball::pi(precision_));
    for (auto& coefficient : result_.coefficients) coefficient /= normaliser;
    return std::move(result_);
  }

 private:
  /// Bounds on both tails of ∫ |f he_k| φ beyond `reach`; not finite if none is known. The first is
  /// the quicker, and the second knows more functions.
  static Ball tail_bound(const Program& f, double reach, int degree) {
    Ball sum;
    for (const int side : {-1, 1})
      sum += gaussian_tail_bound(tail_of(f, side, reach), reach, degree);
    return sum * hermite_bound(reach, degree) / pow(Ball(reach), degree);
  }
  Ball germ_bound(double reach, int degree) {
    const Expr moment = times_gaussian(in_tails_ * power(syntax::index(), syntax::number(degree)));
    Ball sum;
    for (const int side : {-1, 1})
      sum += abs(calculus::integral_beyond(moment, {side}, reach, budget_)).upper();
    return sum * hermite_bound(reach, degree) / pow(Ball(reach), degree);
  }

  /// The least power of 2 from which the tails are bounded, and whether that takes a germ.
  std::pair<double, bool> first_known_tail(const Program& f) {
    for (const bool by_germ : {false, true})
      for (double reach = 8; reach < 1e13; reach *= 2)
        if ((by_germ ? germ_bound(reach, degree_) : tail_bound(f, reach, 0)).is_finite())
          return {reach, by_germ};
    throw NotReached("no bound is known on the tails of an integral");
  }

  [[nodiscard]] std::vector<Ball> weighted(const Ball& value, const Ball& g) const {
    // He_k has a recurrence in whole numbers, and is scaled afterwards.
    std::vector<Ball> terms(degree_ + 1, Ball(0, precision_));
    terms[0] = value * exp(ldexp(-g * g, -1));
    for (int k = 0; k < degree_; ++k) {
      arb_mul(terms[k + 1].get(), g.get(), terms[k].get(), precision_);
      if (k > 0) arb_submul_ui(terms[k + 1].get(), terms[k - 1].get(), k, precision_);
    }
    for (int k = 2; k <= degree_; ++k) terms[k] *= scales_[k];
    return terms;
  }

  void widen(const Ball& error) {
    for (auto& coefficient : result_.coefficients) coefficient.widen(error);
  }

  Ball height(const std::vector<Piece>& pieces) {
    Ball largest;
    for (const auto& piece : pieces) {
      const Program program(piece.formulas, {precision_});
      Evaluator<Ball> f(program);
      std::vector<Ball> points = feature_cuts(piece, program, budget_);
      const Ball width = piece.high.at - piece.low.at;
      const Ball nearest = max(piece.low.at, min(piece.high.at, 0));
      for (const double share : {0.003, 0.11, 0.31, 0.47, 0.59, 0.83, 0.997})
        for (const Ball& g :
             {piece.low.at + width * share, nearest + (2 * share - 1) / (1 + abs(nearest))})
          if (g > piece.low.at && g < piece.high.at) points.push_back(g.midpoint());
      for (const auto& g : points)
        if (const Ball value = abs(f(g)) * exp(-squared(g) / 2); value.is_finite())
          largest = max(largest, value.upper());
    }
    return largest;
  }

  [[nodiscard]] Ball weight_bound(const Ball& g) const {
    return exp(-squared(abs(g).lower().is_positive() ? abs(g).lower() : Ball(0)) / 2) *
           hermite_bound(abs(g), degree_);
  }

  /// Accounts for a fence and for a gap beside it, and returns where the gap ends.
  Ball enter(const Piece& piece, const Program& program, const Fence& fence, int side) {
    Ball edge = side > 0 ? fence.at.upper() : fence.at.lower();
    const Ball weight = weight_bound(Ball(fence.at).widen(1e-3));
    const Ball inside = fence.at.radius().is_zero()
                            ? Ball(0)
                            : Evaluator<Ball>(Program({f_}, {precision_}))(fence.at);
    if (inside.is_finite()) widen(inside * fence.at.radius() * 2 * weight);
    if (!fence.singular && inside.is_finite()) return edge;
    const calculus::Place place{side, calculus::locate(f_, fence.at)};
    const double order = order_of_pole(f_, place, budget_);
    const double most = edge.is_zero() ? 1.9 * static_cast<double>(precision_)
                                       : static_cast<double>(precision_) - 24;
    const auto halvings = static_cast<long>(
        order < 1 ? std::min((static_cast<double>(bits_) + 10) / (1 - order), most) : most);
    const Ball gap =
        ldexp(min(piece.high.at.lower() - piece.low.at.upper(), 1).lower(), -halvings).lower();
    Ball end = (edge + gap * side).midpoint();
    Evaluator<Ball> f(program);
    if (const Ball values = f(hull(edge, end)); values.is_finite() && inside.is_finite()) {
      widen(values * gap * 2 * weight);
      return end;
    }
    const Ball& point = place.point->ball;
    const Ball integral = integral_beyond(f_, place, side / (end - point), budget_);
    if (integral.is_finite()) {
      const auto terms = weighted(integral, hull(point, end));
      for (std::size_t k = 0; k < terms.size(); ++k) result_.coefficients[k] += terms[k];
    } else if (order < 1) {
      widen(f(end) * (gap + 4 * fence.at.radius()) * 4 / (1 - order) * weight);
      result_.certified = false;
    } else {
      throw NotReached("no bound is known beside a singular point of an integral");
    }
    return end;
  }

  void add(const Piece& piece) {
    const Program program(piece.formulas, {precision_});
    const Ball low = enter(piece, program, piece.low, 1);
    const Ball high = enter(piece, program, piece.high, -1);
    if (syntax::is_literal(piece.formulas[0], "0")) return;
    Evaluator<Ball> real(program);
    Evaluator<ComplexBall> complex(program);
    const calculus::Integrand integrand{
        .size = result_.coefficients.size(),
        .values = [&](const Ball& g) { return weighted(real(g), g); },
        .real_bound = [&](const Ball& g) { return abs(real(g)) * weight_bound(g); },
        .analytic_bound =
            [&](const ComplexBall& z) {
              const Ball x = z.real();
              return complex(z).modulus() * hermite_bound(z.modulus(), degree_) *
                     exp((squared(z.imaginary()).upper() - squared(x).lower()) / 2);
            },
        .nanoseconds = (program.cost() + 20 + 6 * degree_) * numeric::operation_cost(precision_)};
    const auto sums = enclose_integrals(integrand, Ball(low, precision_), Ball(high, precision_),
                                        tolerance_, budget_);
    for (std::size_t k = 0; k < sums.size(); ++k) result_.coefficients[k] += sums[k];
  }

  const Expr& f_;
  Expr in_tails_;  ///< What stands for f in the bounds on its tails.
  int degree_;
  long bits_;
  long precision_;
  Budget& budget_;
  Ball tolerance_;
  std::vector<Ball> scales_;  ///< 1/√k!
  Projection result_;
};

}  // namespace

std::optional<std::string> divergence(const Expr& f, Budget& budget) {
  if (!uses_index(f)) return std::nullopt;
  const auto [decision, reason] = calculus::is_integrable(times_gaussian(f), {}, {}, budget);
  if (decision == calculus::Decision::unknown) throw NotReached(reason);
  return decision == calculus::Decision::no ? std::optional(reason) : std::nullopt;
}

Projection project_on_hermite(const Expr& f, int max_degree, long bits, Budget& budget) {
  return Projector(f, max_degree, bits, budget).run();
}

}  // namespace gegen::enclosure
