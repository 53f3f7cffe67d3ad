#include "theory/single_index/enclosed_spectrum.hpp"

#include <algorithm>

#include "basis/harmonics.hpp"
#include "calculus/derivative.hpp"
#include "calculus/pieces.hpp"
#include "calculus/tail.hpp"
#include "numeric/real.hpp"
#include "theory/radial_law.hpp"
#include "theory/single_index/projection.hpp"
#include "theory/single_index/test_functions.hpp"
#include "theory/sphere_mean.hpp"

namespace gegen::theory {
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
  const auto probabilities = label_probabilities(model, {bits + 64}, reach, budget);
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

/// The law of t = log r, whose log-density is concave for every named input law.
class LogRadius {
 public:
  LogRadius(const model::InputLaw& input, std::int64_t d, long precision, const Ball& negligible) {
    using namespace syntax;
    const auto top = largest_radius(input, d, precision);
    const Expr in_r = top ? power(index(), number(d - 1)) : radial_density(input, d);
    const Expr formula =
        calculus::with_index(logarithm_of(in_r), make(Op::exp, {index()})) + index();
    const Program program({formula, calculus::derivative(formula)}, {precision});
    real_ = Evaluator<Ball>(program);
    complex_ = Evaluator<ComplexBall>(program);
    centre_ = log(top.value_or(sqrt(Ball(d, precision)))).midpoint();
    offset_ = real_(centre_).midpoint();
    unit_ = top ? 1 / Ball(d) : 1 / sqrt(Ball(d));
    offset_ += log(unit_).midpoint();
    const auto end = [&](int side) {
      for (Ball step = unit_;; step *= 1.2) {
        Ball t = (centre_ + step * side).midpoint();
        const Ball height = density(t);
        const Ball tail = height / (real_.output(1) * -side);
        if (!tail.is_positive() || !(tail < negligible)) continue;
        tails += tail;
        return t;
      }
    };
    low = end(-1);
    high = top ? log(*top).lower() : end(1);
    if (top) tails += density(log(*top)) * 4 * (log(*top) - high).upper();
  }

  /// Not normalised, but with a mass near 1 or above.
  [[nodiscard]] Ball density(const Ball& t) { return exp(real_(t) - offset_); }
  /// By the mean value theorem, as the terms of the logarithm cancel.
  [[nodiscard]] Ball bound(const ComplexBall& t) {
    const Ball middle = t.real().midpoint();
    complex_(t);
    return exp(real_(middle) - offset_ + (complex_.output(1) * (t - middle)).real().upper());
  }

  Ball low;
  Ball high;
  Ball tails;  ///< A bound on the mass outside.

 private:
  Evaluator<Ball> real_;
  Evaluator<ComplexBall> complex_;
  Ball centre_;
  Ball offset_;
  Ball unit_;
};

/// Everything is integrated over an event of nearly full probability. What lies outside changes
/// ‖ξ‖² by at most 3n times its probability, as |Q_ℓ| ≤ √n.
class Encloser {
 public:
  Encloser(const Problem& problem, const Ball& tolerance, Budget& budget)
      : problem_(problem),
        degrees_(problem.degrees.back() + 1),
        n_(basis::harmonic_dimension(*problem.d, problem.degrees.back()), 64),
        tolerance_(tolerance),
        negligible_((tolerance / (100 * n_)).lower()),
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
        label_probabilities(problem_.model, scope, reach.to_double() * 1.001, budget_);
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

  /// A bound on the integrand for complex r, continued from the real radius `typical`.
  /// Each inner integral is enclosed by a Riemann sum of rectangles along a straight path.
  Ball continued_bound(const ComplexBall& r, const Ball& typical) {
    constexpr int steps = 96;
    const Ball edge = sin(sphere_.reach());
    const auto is_inside = [&](const Ball& g) { return g.is_finite() && abs(g) < typical * edge; };
    const auto continued_angle = [&](const Ball& g, int side) -> ComplexBall {
      if (!is_inside(g))
        return sphere_.reach() * (!g.is_finite() ? side : g.is_positive() ? 1 : -1);
      const ComplexBall z = ComplexBall(g) / r;
      return abs(z.real()) < 1 ? z.apply(acb_asin) : ComplexBall::unknown();
    };
    std::vector<ComplexBall> masses(labels_);
    std::vector<Ball> sizes(labels_);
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
        for (std::size_t y = 0; y < labels_; ++y) {
          const ComplexBall term = weight * probability.output(y);
          masses[y] = masses[y] + term;
          sizes[y] += term.modulus() * harmonic;
        }
      }
    }
    Ball bound = 1;
    for (std::size_t y = 0; y < labels_; ++y)
      if (!sizes[y].is_zero())
        bound += problem_.model.norm_seen
                     ? square(sizes[y].upper()) / max(masses[y].modulus().lower(), 0)
                     : sizes[y];
    return bound;
  }

  /// The integrals over t = log r of the density times what is seen there, and of the density.
  std::vector<Ball> over_radii(LogRadius& law) {
    const bool seen = problem_.model.norm_seen;
    const Ball largest = seen ? Ball(1) : sphere_.largest_harmonic();
    // The integrand changes its formula where the kept range of g passes a breakpoint.
    std::vector<Ball> ends{law.low, law.high};
    for (const auto& part : parts_)
      if (const Ball t = log(abs(part.low) / sin(sphere_.reach()));
          t.is_finite() && !(t < law.low) && !(t > law.high))
        ends.push_back(t);
    std::ranges::sort(ends,
                      [](const Ball& a, const Ball& b) { return a.midpoint() < b.midpoint(); });
    Ball typical;
    const calculus::Integrand integrand{
        .size = (seen ? 1 : labels_) * degrees_ + 1,
        .values =
            [&](const Ball& t) {
              auto terms = moments(exp(t));
              if (seen) terms = sum_over_labels(terms, degrees_, n_);
              terms.emplace_back(1);
              const Ball density = law.density(t);
              for (auto& term : terms) term *= density;
              return terms;
            },
        .real_bound = [&](const Ball& t) { return law.bound(t) * largest; },
        .analytic_bound =
            [&](const ComplexBall& t) {
              return law.bound(t) * continued_bound(t.apply(acb_exp), typical);
            },
        .nanoseconds = 2e4};
    std::vector<Ball> sums(integrand.size);
    for (std::size_t i = 0; i + 1 < ends.size(); ++i) {
      const Ball from(ends[i].upper(), precision_);
      const Ball to(ends[i + 1].lower(), precision_);
      typical = exp((from + to) / 2);
      const auto part =
          from < to ? enclose_integrals(integrand, from, to, tolerance_ / (30 * largest), budget_)
                    : std::vector<Ball>(sums.size());
      const Ball fence = 4 * ends[i].radius() * integrand.real_bound(ends[i]);
      for (std::size_t k = 0; k < sums.size(); ++k) (sums[k] += part[k]).widen(fence);
    }
    return sums;
  }

  const Problem& problem_;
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
  return Encloser(Problem(model, d, {max_degree}), tolerance, budget).run();
}

}  // namespace gegen::theory
