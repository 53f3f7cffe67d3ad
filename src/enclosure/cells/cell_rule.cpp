// With a = N_ℓ and b = N_0, every function f gives
//
//   a²/b = (2fa − f²b) + (a − fb)²/b.
//
// Let f be the polynomial that equals a/b at the nodes of a Gauss rule. The first term is analytic
// wherever a and b are, so the rule's error needs only upper bounds on them. The second is the
// square of a function that vanishes at the nodes. No complex zero of b has to be excluded: one
// that is near shows in the coefficients of f.

#include "enclosure/cells/cell_rule.hpp"

#include <cmath>
#include <limits>
#include <map>

#include "numeric/gauss.hpp"
#include "numeric/real.hpp"

namespace gegen::enclosure::cells {
namespace {

using numeric::BallMatrix;
constexpr std::array both_axes{along_labels, along_radii};

/// Row k gives the k-th Legendre coefficient of a polynomial from its values at the n nodes.
BallMatrix& legendre_transform(std::size_t n, long precision) {
  thread_local std::map<std::pair<std::size_t, long>, BallMatrix> known;
  if (const auto place = known.find({n, precision}); place != known.end()) return place->second;
  const auto& rule = numeric::gauss_legendre(static_cast<int>(n), precision);
  BallMatrix& matrix = known.try_emplace({n, precision}, n, n).first->second;
  for (std::size_t i = 0; i < n; ++i) {
    Ball previous;
    Ball current = rule.weights[i] / 2;
    for (long k = 0; k < static_cast<long>(n); ++k) {
      arb_mul_si(matrix(k, i), current.get(), 2 * k + 1, precision);
      previous = ((2 * k + 1) * rule.nodes[i] * current - k * previous) / (k + 1);
      std::swap(previous, current);
    }
  }
  return matrix;
}

class CellRule {
 public:
  CellRule(const Cell& cell, std::size_t rows, long precision)
      : cell_(cell), bounds_(cell.bounds), rows_(rows), precision_(precision) {
    for (const auto& side : cell.sides)
      if (side) area_ *= side->width();
    weighted_area_ = area_ * cell.weight.largest;
  }

  Attempt run(const Ball& xi, const Ball& allowed, Budget& budget) {
    if (auto refusal = choose_nodes(xi, allowed)) return *refusal;
    const auto [m, n] = count_;
    budget.spend(static_cast<double>(m * n * rows_) * (14 + 0.25 * static_cast<double>(m + n)) *
                 numeric::operation_cost(precision_));
    ByAxis<std::vector<Ball>> nodes;
    for (const Axis axis : both_axes) place_nodes(axis, nodes[axis]);
    BallMatrix moments(m, n * rows_);
    cell_.add_moments(nodes, moments);

    Attempt attempt{std::vector<Ball>(), std::nullopt};
    double worst = -std::numeric_limits<double>::infinity();
    for (std::size_t row = 1; row < rows_; ++row) {
      const auto [integral, blamed] = enclose_row(moments, row);
      attempt.integrals->push_back(integral);
      if (const double error = integral.radius().log2_magnitude(); error > worst) {
        worst = error;
        attempt.split = blamed;
      }
    }
    return attempt;
  }

 private:
  /// For f of this size in an ellipse, bounds there on weight × (2fa − f²b), and on a − fb.
  [[nodiscard]] std::pair<Ball, Ball> sizes(Axis axis, std::size_t k, const Ball& f) const {
    const auto& [b, a] = bounds_.continued[axis][k];
    const Ball& weight = axis == along_radii ? cell_.weight.continued[k] : cell_.weight.largest;
    if (!a.is_finite() || !b.is_finite() || !weight.is_finite())
      return {Ball::whole_line(), Ball::whole_line()};
    return {weight * f * (2 * a + f * b), a + f * b};
  }

  /// A bound on the integral of weight × R²/b, from the root mean square of R = a − fb. The second
  /// form uses |R|/b = |ξ − f|.
  [[nodiscard]] Ball second_term(const Ball& residual, const Ball& f) const {
    return weighted_area_ *
           better(square(residual) / least(bounds_.floor), residual * (bounds_.largest + f));
  }

  /// Sets the numbers of nodes, or says that too many are needed.
  std::optional<Attempt> choose_nodes(const Ball& xi, const Ball& allowed) {
    // Beyond these, two halves cost less. The norm's own density needs more nodes than the moments.
    const double bits = std::max(-allowed.log2_magnitude(), 0.0);
    const ByAxis<double> limit{12 + 0.45 * bits, 16 + 0.7 * bits};
    const Ball mean_error = allowed / weighted_area_;
    const Ball residual = std::max(most(sqrt(most(mean_error * least(bounds_.floor)))),
                                   most(mean_error / (bounds_.largest + xi)));
    ByAxis<double> first_load{};
    bool fits = true;
    for (const Axis axis : both_axes) {
      if (!cell_.sides[axis]) continue;
      double nodes = first_load[axis] = std::numeric_limits<double>::infinity();
      for (std::size_t k = 0; k < ellipses.size(); ++k) {
        const auto [first, second] = sizes(axis, k, xi);
        const double for_first = (degree_for(ellipses[k], 2 * first * area_, allowed) + 1) / 2;
        const double for_second = degree_for(ellipses[k], 4 * second, residual) + 1;
        nodes = std::min(nodes, std::max(for_first, for_second));
        first_load[axis] = std::min(first_load[axis], for_first / limit[axis]);
      }
      fits = fits && nodes <= limit[axis];
      if (fits) count_[axis] = static_cast<std::size_t>(std::ceil(nodes));
    }
    if (fits) return std::nullopt;
    if (std::isinf(first_load[0]) && std::isinf(first_load[1])) return Attempt{};
    // Otherwise the floor of b is too low, and the side along which b changes more is to blame.
    const bool radii_are_worse = std::max(first_load[0], first_load[1]) > 1
                                     ? first_load[1] > first_load[0]
                                     : bounds_.continued[1][0].mass > bounds_.continued[0][0].mass;
    return Attempt{std::nullopt, radii_are_worse ? along_radii : along_labels};
  }

  void place_nodes(Axis axis, std::vector<Ball>& nodes) {
    const auto& side = cell_.sides[axis];
    const auto& rule = numeric::gauss_legendre(static_cast<int>(count_[axis]), precision_);
    for (std::size_t i = 0; i < count_[axis]; ++i) {
      weights_[axis].push_back(rule.weights[i] / 2);
      if (!side) continue;
      nodes.push_back(side->at(rule.nodes[i]));
      if (axis == along_radii) weights_[axis].back() *= cell_.weight.at(nodes.back());
    }
  }

  /// The sums of the sizes of f's Legendre coefficients, by their degree along each axis.
  [[nodiscard]] ByAxis<std::vector<Ball>> coefficient_sizes(BallMatrix& values) const {
    const auto [m, n] = count_;
    BallMatrix half(n, m);
    Ball coefficient;
    ByAxis<std::vector<Ball>> sums{std::vector<Ball>(m), std::vector<Ball>(n)};
    BallMatrix& first = legendre_transform(m, precision_);
    BallMatrix& second = legendre_transform(n, precision_);
    for (std::size_t j = 0; j < n; ++j) {
      for (std::size_t i = 0; i < m; ++i)
        arb_dot(half(j, i), nullptr, 0, second(j, 0), 1, values(i, 0), 1, n, precision_);
      for (std::size_t i = 0; i < m; ++i) {
        arb_dot(coefficient.get(), nullptr, 0, first(i, 0), 1, half(j, 0), 1, m, precision_);
        sums[0][i].widen(coefficient);
        sums[1][j].widen(coefficient);
      }
    }
    return sums;
  }

  /// A bound on f in the ellipse, where |P_k| ≤ ρ^k. ρ = 1 is the real interval.
  static Ball polynomial_size(const std::vector<Ball>& coefficients, int rho) {
    Ball sum;
    for (auto size = coefficients.rbegin(); size != coefficients.rend(); ++size)
      sum = sum * rho + *size;
    return most(sum);
  }

  std::pair<Ball, std::optional<Axis>> enclose_row(BallMatrix& moments, std::size_t row) const {
    const auto [m, n] = count_;
    BallMatrix values(m, n);
    Ball sum(0, precision_);
    Ball at_nodes;
    Ball b(0, precision_);
    Ball a(0, precision_);
    for (std::size_t i = 0; i < m; ++i) {
      Ball along(0, precision_);
      for (std::size_t j = 0; j < n; ++j) {
        arb_set(b.get(), moments(i, j * rows_));
        arb_set(a.get(), moments(i, j * rows_ + row));
        const Ball f = b.is_positive() && a.is_finite() ? (a / b).midpoint() : Ball();
        arb_set(values(i, j), f.get());
        b.widen(bounds_.error.mass);
        a.widen(bounds_.error.moment);
        if (!a.is_finite() || !b.is_finite()) return {Ball::whole_line(), std::nullopt};
        const Ball residual = a - f * b;
        mag_struct* const largest = arb_radref(at_nodes.get());
        Ball size;
        size.widen(residual);
        mag_max(largest, largest, arb_radref(size.get()));
        along.add_product(weights_[1][j], f * (a + residual));
      }
      sum.add_product(weights_[0][i], along);
    }
    sum *= area_;

    // If h is within E of degree 2n − 1, the rule's mean is off by at most 2E. If R is within E of
    // degree n − 1, its root mean square is at most 2E more than that over the nodes, as the rule
    // is exact for the square of that polynomial. Both hold for one axis after the other.
    const auto coefficients = coefficient_sizes(values);
    const Ball f = polynomial_size(coefficients[0], 1);
    Ball residual = most(at_nodes);
    ByAxis<Ball> blame;
    for (const Axis axis : both_axes) {
      if (!cell_.sides[axis]) continue;
      const auto nodes = static_cast<long>(count_[axis]);
      Ball of_rule = Ball::whole_line();
      Ball of_fit = Ball::whole_line();
      for (std::size_t k = 0; k < ellipses.size(); ++k) {
        const int rho = ellipses[k];
        const auto [first, second] = sizes(axis, k, polynomial_size(coefficients[axis], rho));
        of_rule = better(of_rule, 2 * first * area_ * distance_to_degree(rho, 2 * nodes - 1));
        of_fit = better(of_fit, 2 * second * distance_to_degree(rho, nodes - 1));
      }
      sum.widen(of_rule);
      residual += of_fit;
      blame[axis] = of_rule + second_term(of_fit, f);
    }
    sum.widen(second_term(most(residual), f));

    // What is loose adds at most its energy γ, as a²/b is subadditive. The same f bounds the whole
    // from below, and loses at most 2|f|√(βγ) + f²β on a mass β. Both are within 2(γ + f²β).
    sum.widen(2 * bounds_.loose.cost(f));
    return {sum, blame[1] > blame[0] ? along_radii : along_labels};
  }

  const Cell& cell_;
  const MomentBounds& bounds_;
  std::size_t rows_;
  long precision_;
  Ball area_ = 1;
  Ball weighted_area_;
  ByAxis<std::size_t> count_{1, 1};
  ByAxis<std::vector<Ball>> weights_;  ///< Of the mean over each side, with the cell's weight.
};

}  // namespace

Attempt integrate_cell(const Cell& cell, std::size_t rows, const Ball& xi, const Ball& allowed,
                       long precision, Budget& budget) {
  return CellRule(cell, rows, precision).run(xi, allowed, budget);
}

}  // namespace gegen::enclosure::cells
