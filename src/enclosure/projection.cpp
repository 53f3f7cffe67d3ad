#include "enclosure/projection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "calculus/enclose.hpp"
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

/// |f| ~ distance^−α beside a point counts as not integrable from this α on.
constexpr double steepest_pole = 0.99;

Ball squared(const Ball& x) { return calculus::Operations<Ball>::power(x, 2); }

/// A bound on |he_k(z)| for |z| ≤ size and all k ≤ degree, from He_k(z) = E(z + iN)^k.
Ball hermite_bound(const Ball& size, int degree) {
  const Ball base = size.upper() + sqrt(Ball(degree));
  Ball bound = 1;
  for (int k = 1; k <= degree; ++k) bound *= max(base / sqrt(Ball(k)), 1);
  return bound;
}

/// A bound on both tails of ∫ |f he_k| φ beyond `reach`; not finite if none is known.
Ball tail_bound(const Program& f, double reach, int degree) {
  Ball sum;
  for (const int side : {-1, 1}) sum += gaussian_tail_bound(tail_of(f, side, reach), reach, degree);
  return sum * hermite_bound(reach, degree) / pow(Ball(reach), degree);
}

/// The largest |f φ| at a few points around ±reach.
Ball height_near(const Program& f, double reach) {
  Evaluator<Ball> evaluate(f);
  Ball height;
  for (const double factor : {-1.07, -1.013, -0.971, 0.971, 1.013, 1.07}) {
    const Ball g(reach * factor, 256);
    height = max(height, abs(evaluate(g)) * exp(-squared(g) / 2));
  }
  return height;
}

/// The least power of 2 from which the tails of f are known to be integrable, if there is one.
std::optional<double> first_known_tail(const Program& f) {
  for (double reach = 8; reach < 1e13; reach *= 2)
    if (tail_bound(f, reach, 0).is_finite()) return reach;
  return std::nullopt;
}

/// α, where |f| ~ distance^−α on the inner side of a fence; 0 if f is bounded.
double pole_order(const Piece& piece, const Fence& fence, int side) {
  const long precision = fence.at.precision();
  Evaluator<Ball> f(Program(piece.formulas, {precision}));
  const Ball unit = min(piece.high.at - piece.low.at, 1);
  const auto log_size = [&](long halvings) {
    return f((fence.at + ldexp(unit, -halvings) * side).midpoint()).log2_magnitude();
  };
  const long step = precision / 12;
  const double order = (log_size(2 * step) - log_size(step)) / static_cast<double>(step);
  return std::isnan(order) ? 0 : std::max(order, 0.0);
}

class Projector {
 public:
  Projector(const Expr& f, int degree, long bits, Budget& budget)
      : f_(f), degree_(degree), bits_(bits), precision_(bits + 2 * degree + 48), budget_(budget) {}

  Projection run() {
    const Program rough({f_}, {128});
    const auto known = first_known_tail(rough);
    std::vector<Piece> pieces;
    Ball tail;
    // The tolerance follows the height of f φ, which may lie far out: the range grows until it
    // shows.
    for (double reach = std::max(known.value_or(8),
                                 std::ceil(std::sqrt(1.4 * static_cast<double>(bits_)) + 1));
         ; reach = std::ceil(1.3 * reach)) {
      tail = known ? tail_bound(rough, reach, degree_)
                   : height_near(rough, reach) * hermite_bound(reach, degree_) * 100;
      pieces = calculus::split_into_pieces({f_}, {precision_}, -reach, reach, budget_);
      tolerance_ = ldexp(height(pieces), -bits_).upper();
      if (tail < tolerance_ || tail.is_zero() || reach > std::max(known.value_or(0), 3000.0)) break;
    }
    result_ = {std::vector(degree_ + 1, Ball(0, precision_)), known.has_value()};
    widen(tail);
    if (tolerance_.is_zero()) tolerance_ = ldexp(Ball(1), -4 * bits_);
    for (int k = 0; k <= degree_; ++k) roots_.push_back(sqrt(Ball(k, precision_)));
    for (const auto& piece : pieces) add(piece);
    const Ball normaliser = sqrt(2 * Ball::pi(precision_));
    for (auto& coefficient : result_.coefficients) coefficient /= normaliser;
    return std::move(result_);
  }

 private:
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
    if (!fence.at.radius().is_zero()) {
      const Ball inside = Evaluator<Ball>(Program({f_}, {precision_}))(fence.at);
      if (inside.is_finite()) widen(inside * fence.at.radius() * 2 * weight);
      result_.certified &= inside.is_finite();
    }
    if (!fence.singular) return edge;
    const double order = std::min(pole_order(piece, fence, side), steepest_pole);
    const double wanted = (static_cast<double>(bits_) + 10) / (1 - order);
    const long halvings =
        static_cast<long>(std::min(wanted, edge.is_zero() ? 1.9 * static_cast<double>(precision_)
                                                          : static_cast<double>(precision_) - 24));
    const Ball gap =
        ldexp(min(piece.high.at.lower() - piece.low.at.upper(), 1).lower(), -halvings).lower();
    Ball end = (edge + gap * side).midpoint();
    Evaluator<Ball> f(program);
    Ball integral = abs(f(hull(edge, end))) * gap * 2;
    if (!integral.is_finite() && fence.at.radius().is_zero()) {
      // |f| ≤ c distance^−p within 2^−16, whose integral over the gap is c gap^(1−p)/(1 − p).
      const auto germ = germ_of(program, edge, side, 65536);
      if (germ.most_rate <= 0 && germ.power < 1 && 2 * gap < 1.0 / 65536)
        integral = abs(germ.factor) * pow(2 * gap, 1 - Ball(germ.power)) / (1 - Ball(germ.power));
    }
    if (!integral.is_finite()) {
      integral = abs(f(end)) * (gap + 4 * fence.at.radius()) * 4 / (1 - order);
      result_.certified = false;
    }
    widen(integral * weight);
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
        .values =
            [&](const Ball& g) {
              std::vector<Ball> terms{real(g) * exp(ldexp(-g * g, -1))};
              for (int k = 0; k < degree_; ++k)
                terms.push_back((g * terms[k] - roots_[k] * terms[std::max(k - 1, 0)]) /
                                roots_[k + 1]);
              return terms;
            },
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
  int degree_;
  long bits_;
  long precision_;
  Budget& budget_;
  Ball tolerance_;
  std::vector<Ball> roots_;
  Projection result_;
};

}  // namespace

std::optional<std::string> divergence(const Expr& f, Budget& budget) {
  if (!uses_index(f)) return std::nullopt;
  const Program rough({f}, {256});
  const auto reach = first_known_tail(rough);
  // Without a bound, f φ must at least be seen to fall exponentially.
  for (double far = 64; !reach && far < 1e7; far *= 16)
    if (const Ball here = height_near(rough, far);
        !here.is_zero() && !(height_near(rough, 2 * far) < here * exp(Ball(-16))))
      return "it grows as fast as the Gaussian density falls, or nearly";
  if (!find(f, [](const syntax::Expression& part) {
        return part.op == syntax::Op::divide || part.op == syntax::Op::power;
      }))
    return std::nullopt;
  const Ball range = reach.value_or(16);
  for (const auto& piece : calculus::split_into_pieces({f}, {768}, -range, range, budget))
    for (const auto& [fence, side] : {std::pair(piece.low, 1), {piece.high, -1}})
      if (fence.singular && pole_order(piece, fence, side) >= steepest_pole)
        return fmt::format("it has a pole at g = {:.4g}",
                           fence.at.contains_zero() ? 0 : fence.at.to_double());
  return std::nullopt;
}

Projection project_on_hermite(const Expr& f, int max_degree, long bits, Budget& budget) {
  return Projector(f, max_degree, bits, budget).run();
}

}  // namespace gegen::enclosure
