#include "enclosure/enclosed_spectrum.hpp"

#include <algorithm>

#include "analysis/test_functions.hpp"
#include "basis/harmonics.hpp"
#include "calculus/pieces.hpp"
#include "calculus/tail.hpp"
#include "enclosure/log_radius.hpp"
#include "enclosure/projection.hpp"
#include "enclosure/sphere_mean.hpp"
#include "numeric/ball_polynomial.hpp"
#include "numeric/real.hpp"

namespace gegen::enclosure {
namespace {

using calculus::Evaluator;
using calculus::Program;
using syntax::Expr;
using Input = model::InputLaw::Kind;

/// Σ_y N_ℓ²/N_0 from the moments of each label. Where N_0 may be 0, the term is at most n N_0.
std::vector<Ball> sum_over_labels(const std::vector<Ball>& moments, std::size_t degrees,
                                  const Ball& n) {
  std::vector<Ball> sums(degrees);
  for (std::size_t i = 0; i < moments.size(); ++i) {
    const Ball& mass = moments[i - i % degrees];
    sums[i % degrees] += intersection(square(moments[i]) / mass, hull(Ball(0), n * abs(mass)));
  }
  return sums;
}

std::optional<std::vector<Ball>> enclose_limit(const model::Model& model, int max_degree,
                                               const Ball& tolerance, Budget& budget) {
  const auto bits = static_cast<long>(20 - tolerance.log2_magnitude());
  const double reach =
      std::ceil(std::sqrt(2.0 * static_cast<double>(bits)) + 3 * std::sqrt(max_degree) + 4);
  const auto probabilities = analysis::label_probabilities(model, {bits + 64}, reach, budget);
  if (!probabilities) return std::nullopt;
  std::vector<Ball> sums(max_degree + 1);
  for (const auto& probability : *probabilities) {
    const auto [coefficients, certified] =
        project_on_hermite(probability, max_degree, bits, budget);
    if (!certified)
      throw NotReached("a label's probability has a singular point that could not be bounded");
    for (int k = 0; k <= max_degree; ++k) sums[k] += square(coefficients[k]) / coefficients[0];
  }
  // Labels that occur only beyond the reach add at most E[he_k²; |G| > reach] ≤ ∫ (2x)^(2k) φ.
  for (int k = 0; k <= max_degree; ++k)
    sums[k].widen(ldexp(calculus::gaussian_tail_bound({.factor = 1}, reach, 2 * k), 2 * k));
  return sums;
}

/// Everything is integrated over an event of nearly full probability. What lies outside changes
/// ‖ξ‖² by at most 3n times its probability, as |Q_ℓ| ≤ √n.
class Encloser {
 public:
  Encloser(const expectation::Problem& problem, const Ball& tolerance, Budget& budget)
      : problem_(problem),
        degrees_(problem.degrees.back() + 1),
        n_(basis::harmonic_dimension(*problem.d, problem.degrees.back()), 64),
        tolerance_(tolerance),
        negligible_((tolerance / (1000 * n_)).lower()),
        precision_(static_cast<long>(40 + std::log2(static_cast<double>(*problem.d)) -
                                     negligible_.log2_magnitude()) +
                   2 * problem.degrees.back()),
        sphere_(*problem.d, problem.degrees.back(), precision_, negligible_),
        budget_(budget) {}

  std::optional<std::vector<Ball>> run() {
    const auto& input = problem_.model.input;
    const bool one_radius = input.kind == Input::sphere || problem_.radius_is_irrelevant;
    calculus::Scope scope{precision_};
    std::optional<LogRadius> law;
    if (one_radius) {
      scope.r = sqrt(Ball(*problem_.d, precision_));
    } else if (input.kind != Input::radius) {
      law.emplace(input, *problem_.d, precision_, negligible_);
    } else {
      throw NotReached("no bound is known on the tails of a typed radial law");
    }
    const Ball reach = ((one_radius ? *scope.r : exp(law->high)) * sin(sphere_.reach())).upper();
    const auto probabilities =
        analysis::label_probabilities(problem_.model, scope, reach.to_double() * 1.001, budget_);
    if (!probabilities) return std::nullopt;
    labels_ = probabilities->size();
    split(*probabilities, scope,
          one_radius ? ((1 - ldexp(Ball(1, precision_), 8 - precision_)) * reach).lower() : reach);

    Ball outside = sphere_.omitted_mass() + negligible_;
    std::vector<Ball> sums;
    if (one_radius) {
      sums = sum_over_labels(moments(*scope.r), degrees_, n_);
    } else {
      sums = over_radii(*law);
      const Ball mass = sums.back();
      sums.pop_back();
      for (auto& sum : sums) sum /= mass;
      if (!problem_.model.norm_seen) sums = sum_over_labels(sums, degrees_, n_);
      outside += 2 * law->tails / mass;
    }
    for (auto& sum : sums) sum.widen(3 * n_ * outside);
    return sums;
  }

 private:
  struct Part {
    Ball low;  ///< Not finite for the two outer ends.
    Ball high;
    Program program;
  };

  void split(const std::vector<Expr>& probabilities, const calculus::Scope& scope,
             const Ball& reach) {
    const Ball open = Ball::whole_line();
    if (problem_.uses_radius && !scope.r) {
      for (const auto& probability : probabilities)
        if (find(probability, [](const syntax::Expression& part) {
              return part.op >= syntax::Op::greater && part.op <= syntax::Op::sign;
            }))
          throw NotReached("the model uses r and has kinks or jumps");
      parts_.push_back({open, open, Program(probabilities, scope)});
      return;
    }
    for (const auto& piece :
         calculus::split_into_pieces(probabilities, scope, -reach, reach, budget_))
      parts_.push_back({piece.low.at, piece.high.at, Program(piece.formulas, scope)});
    parts_.front().low = parts_.back().high = open;
  }

  /// The angle of a breakpoint at this radius, within the kept range.
  [[nodiscard]] Ball angle(const Ball& g, int side, const Ball& r) const {
    if (!g.is_finite()) return sphere_.reach() * side;
    const Ball z = g / r;
    const auto arcsine = [&](const Ball& point) {
      Ball result = max(min(point, 1), -1);
      arb_asin(result.get(), result.get(), precision_);
      return result;
    };
    return max(min(hull(arcsine(z.lower()), arcsine(z.upper())), sphere_.reach()),
               -sphere_.reach());
  }

  std::vector<Ball> moments(const Ball& r) {
    std::vector<Ball> sums(labels_ * degrees_);
    for (const auto& [low, high, program] : parts_) {
      const auto part = sphere_.moments(program, labels_, r, angle(low, -1, r), angle(high, 1, r),
                                        negligible_, budget_);
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += part[i];
    }
    return sums;
  }

  /// A bound on every moment for complex r, continued from the real radius `typical`.
  /// Each inner integral is enclosed by a Riemann sum of rectangles along a straight path.
  Ball continued_bound(const ComplexBall& r, const Ball& typical) {
    constexpr int steps = 32;
    const Ball edge = sin(sphere_.reach());
    const auto is_inside = [&](const Ball& g) { return g.is_finite() && abs(g) < typical * edge; };
    const auto continued_angle = [&](const Ball& g, int side) -> ComplexBall {
      if (!is_inside(g))
        return sphere_.reach() * (!g.is_finite() ? side : g.is_positive() ? 1 : -1);
      const ComplexBall z = ComplexBall(g) / r;
      return abs(z.real()) < 1 ? z.apply(acb_asin) : ComplexBall::unknown();
    };
    Ball bound = 1;
    for (const auto& [low, high, program] : parts_) {
      if (!is_inside(low) && !is_inside(high) &&
          ((low.is_finite() && low.is_positive()) || (high.is_finite() && high.is_negative())))
        continue;
      budget_.spend(steps * (4 * program.cost() + 200) * numeric::operation_cost(precision_));
      const ComplexBall from = continued_angle(low, -1);
      const ComplexBall to = continued_angle(high, 1);
      Evaluator<ComplexBall> probability(program);
      for (int i = 0; i < steps; ++i) {
        const Ball share = hull(Ball(i), i + 1) / steps;
        const ComplexBall at = from * (1 - share) + to * share;
        const ComplexBall z = at.apply(acb_sin);
        const ComplexBall weight = sphere_.density(at) * (to - from) / Ball(steps);
        const Ball harmonic = sphere_.harmonic_bound(z.modulus());
        probability(r * z, r);
        for (std::size_t y = 0; y < labels_; ++y)
          bound += (weight * probability.output(y)).modulus() * harmonic;
      }
    }
    return bound;
  }

  /// The moments as polynomials in x = (t − centre)/half, each within `error` on [−1, 1].
  struct Interpolant {
    std::vector<std::vector<Ball>> polynomials;
    Ball error;
  };

  /// If |f| ≤ M in the ellipse of parameter ρ, its Chebyshev interpolant of degree n is within
  /// 4Mρ^−n/(ρ − 1), and magnifies errors in the data less than 6 times (Trefethen, 2013).
  std::optional<Interpolant> interpolate_moments(const Ball& centre, const Ball& half,
                                                 const Ball& typical, const Ball& allowed) {
    double degree = 24 - allowed.log2_magnitude() / 3;
    std::optional<Ball> error;
    for (long doublings = 1; doublings < 40; doublings += 1 + doublings / 2) {
      const Ball rho = ldexp(Ball(1), doublings);
      const ComplexBall t(centre + plus_or_minus(half * (rho + 1 / rho) / 2),
                          plus_or_minus(half * (rho - 1 / rho) / 2));
      const Ball scale = 4 * continued_bound(t.apply(acb_exp), typical) / (rho - 1);
      if (!scale.is_finite()) break;
      const double needed =
          std::max(1.0, std::ceil((scale.log2_magnitude() - allowed.log2_magnitude()) / doublings));
      if (needed >= degree && error) break;
      if (needed >= degree) continue;
      degree = needed;
      error = ldexp(scale, -doublings * static_cast<long>(degree));
    }
    if (!error) return std::nullopt;
    const long precision = precision_ + 4 * static_cast<long>(degree);
    const auto points = numeric::chebyshev_points(static_cast<int>(degree), precision);
    std::vector<std::vector<Ball>> values(labels_ * degrees_);
    Ball noise;
    for (const Ball& x : points) {
      const auto at_x = moments(exp(Ball(centre + half * x, precision_)));
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i].emplace_back(at_x[i].midpoint(), precision);
        noise = max(noise, at_x[i].is_finite() ? at_x[i].radius() : Ball::whole_line());
      }
    }
    if (!noise.is_finite()) throw NotReached("a label's probability could not be enclosed");
    for (auto& column : values) column = numeric::interpolate(points, column);
    return Interpolant{std::move(values), (*error + 6 * noise).upper()};
  }

  /// The integrals of the density times what is seen, with the interpolant for the moments.
  /// Raising each N_0 by 3 errors keeps |N_ℓ| ≤ √n N_0, so that N_ℓ²/N_0 is off by at most 6n
  /// errors.
  std::vector<Ball> integrate_interpolant(Interpolant fit, LogRadius& law, const Ball& from,
                                          const Ball& to, const Ball& mass) {
    const bool seen = problem_.model.norm_seen;
    for (std::size_t y = 0; seen && y < labels_; ++y)
      fit.polynomials[y * degrees_][0] += 3 * fit.error;
    const Ball centre = (from + to) / 2;
    const Ball half = (to - from) / 2;
    const calculus::Integrand integrand{
        .size = (seen ? 1 : labels_) * degrees_,
        .values =
            [&](const Ball& t) {
              std::vector<Ball> terms;
              for (const auto& polynomial : fit.polynomials)
                terms.push_back(numeric::horner(polynomial, (t - centre) / half));
              if (seen) terms = sum_over_labels(terms, degrees_, n_);
              const Ball density = law.density(t);
              for (auto& term : terms) term *= density;
              return terms;
            },
        .real_bound =
            [&](const Ball& t) {
              return law.bound(t) * n_ * (1 + 4 * fit.error * static_cast<long>(labels_));
            },
        .analytic_bound =
            [&](const ComplexBall& t) {
              const ComplexBall x = (t - centre) / half;
              Ball sum;
              Ball least_mass;
              for (std::size_t i = 0; i < fit.polynomials.size(); ++i) {
                const Ball size = numeric::horner(fit.polynomials[i], x).modulus();
                if (i % degrees_ == 0) least_mass = max(size.lower(), 0);
                sum += seen ? square(size.upper()) / least_mass : size;
              }
              return sum * law.bound(t);
            },
        .nanoseconds = 4.0 * fit.polynomials.size() * fit.polynomials[0].size() *
                       numeric::operation_cost(precision_)};
    auto sums = enclose_integrals(integrand, from, to, panel_tolerance(), budget_);
    for (auto& sum : sums) sum.widen(mass * fit.error * sensitivity());
    return sums;
  }

  [[nodiscard]] Ball sensitivity() const {
    return problem_.model.norm_seen ? 6 * n_ * static_cast<long>(labels_) : Ball(1);
  }
  [[nodiscard]] Ball largest_seen() const {
    return problem_.model.norm_seen ? Ball(1) : sphere_.largest_harmonic();
  }
  [[nodiscard]] Ball panel_tolerance() const { return tolerance_ / (30 * largest_seen()); }

  /// Adds the integrals between two radii to `sums`, whose last entry is the mass.
  void add_radii(LogRadius& law, const Ball& from, const Ball& to, const Ball& typical,
                 std::vector<Ball>& sums) {
    const auto bound = [&](const ComplexBall& t) { return law.bound(t); };
    const Ball mass = calculus::enclose_integrals(
        {1, [&](const Ball& t) { return std::vector{law.density(t)}; }, bound, bound, 1e4}, from,
        to, panel_tolerance() / 100, budget_)[0];
    std::vector<Ball> part(sums.size() - 1, plus_or_minus(mass * largest_seen()));
    if (!(abs(mass) * largest_seen() < panel_tolerance())) {
      const Ball centre = (from + to) / 2;
      auto fit = interpolate_moments(centre, (to - from) / 2, typical,
                                     panel_tolerance() / (abs(mass).upper() * sensitivity()));
      if (!fit) {
        add_radii(law, from, centre.midpoint(), typical, sums);
        return add_radii(law, centre.midpoint(), to, typical, sums);
      }
      part = integrate_interpolant(std::move(*fit), law, from, to, mass);
    }
    part.push_back(mass);
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += part[k];
  }

  /// The integrals over t = log r of the density times what is seen there, and of the density.
  std::vector<Ball> over_radii(LogRadius& law) {
    // The integrand changes its formula where the kept range of g passes a breakpoint.
    std::vector<Ball> ends{law.low, law.high};
    for (const auto& part : parts_)
      if (const Ball t = log(abs(part.low) / sin(sphere_.reach()));
          t.is_finite() && !(t < law.low) && !(t > law.high))
        ends.push_back(t);
    std::ranges::sort(ends,
                      [](const Ball& a, const Ball& b) { return a.midpoint() < b.midpoint(); });
    std::vector<Ball> sums((problem_.model.norm_seen ? 1 : labels_) * degrees_ + 1);
    for (std::size_t i = 0; i + 1 < ends.size(); ++i) {
      const Ball from(ends[i].upper(), precision_);
      const Ball to(ends[i + 1].lower(), precision_);
      if (from < to) add_radii(law, from, to, exp((from + to) / 2), sums);
      for (auto& sum : sums) sum.widen(4 * ends[i].radius() * law.bound(ends[i]) * largest_seen());
    }
    return sums;
  }

  const expectation::Problem& problem_;
  std::size_t degrees_;
  Ball n_;
  Ball tolerance_;
  Ball negligible_;
  long precision_;
  SphereMean sphere_;
  Budget& budget_;
  std::size_t labels_ = 0;
  std::vector<Part> parts_;
};

}  // namespace

std::optional<std::vector<Ball>> enclose_spectrum(const model::Model& model, Dimension d,
                                                  int max_degree, const Ball& tolerance,
                                                  Budget& budget) {
  if (!d) return enclose_limit(model, max_degree, tolerance, budget);
  return Encloser(expectation::Problem(model, d, {max_degree}), tolerance, budget).run();
}

}  // namespace gegen::enclosure
