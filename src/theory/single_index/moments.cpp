#include "theory/single_index/moments.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/symmetry.hpp"
#include "basis/harmonics.hpp"
#include "calculus/algebra.hpp"
#include "channel/channel.hpp"
#include "expectation/layout/relabel.hpp"
#include "theory/single_index/exponents.hpp"
#include "theory/single_index/spectrum.hpp"

namespace gegen::theory {
namespace {

using expectation::Accuracy;
using expectation::Estimate;
using expectation::Functional;
using numeric::Ball;

/// An enclosure of degree k works at 2k more bits, so longer series are the engine's. Their first
/// few coefficients rule the drift at a small overlap, and are still enclosed.
constexpr int longest_enclosed_series = 64;
constexpr int enclosed_head = 8;
/// A longer series is for an overlap near 1, where its truncation outweighs the rounding of double.
constexpr int longest_series_past_double = 256;
/// A coefficient that no rule proves to be 0 is followed to this many digits below ‖T‖.
constexpr double deepest_moment = 16;

/// The accuracy whose negligible events are those at this depth, or rarer.
Accuracy reaching(Accuracy accuracy, double depth) {
  accuracy.tail_depth =
      std::max(0.0, depth - accuracy.digits - accuracy.depth) + accuracy.refinement;
  return accuracy;
}

expectation::Goal goal_for(const std::string& what, const Wanted& wanted, std::size_t count) {
  std::vector<double> enough(count, wanted.share_of_norm);
  std::fill_n(enough.begin(), wanted.first, 1);
  return {.what = what,
          .digits = wanted.digits,
          .squares = false,
          .deepest = deepest_moment,
          .enough_error = std::move(enough),
          .most_bits = wanted.last > longest_series_past_double ? expectation::double_bits
                                                                : expectation::Goal().most_bits};
}

/// The rule by which E[T^power Q_k] is 0, where T has this parity under y ↦ −y, if it has one.
std::optional<std::string> zero_by_symmetry(const model::Model& model, int k,
                                            std::optional<int> parity) {
  if (auto reason = analysis::Symmetry(model).zero_reason(k)) return reason;
  if (parity && (k + *parity) % 2 != 0 && analysis::is_odd(model))
    return "parity: the label changes its sign with g";
  return std::nullopt;
}

/// A parity is proved for almost every label. Weights with a comparison may lack it at the atoms
/// that an outer function, or noise that vanishes, can give.
bool has_sure_parity(const WeightedModel& weighted) {
  using syntax::Op;
  const auto is_lopsided = [](const syntax::Expression& part) {
    return (part.op >= Op::greater && part.op <= Op::equal) || part.op == Op::floor;
  };
  return !find(weighted.weights, is_lopsided) ||
         std::ranges::all_of(weighted.model.components, [](const model::Component& c) {
           return channel::of(c).support() != channel::Support::line ||
                  (!c.outer && calculus::has_isolated_zeros(c.scale));
         });
}

}  // namespace

TypedMoments::TypedMoments(WeightedModel weighted, expectation::Plan plan)
    : weighted_(std::move(weighted)),
      plan_(std::move(plan)),
      means_{weighted_.conditional_mean(1), weighted_.conditional_mean(2)} {
  for (std::size_t i = 0; i < means_.size(); ++i)
    if (means_.at(i) && !weighted_.d) enclosed_.at(i).emplace(*means_.at(i));
}

std::optional<int> TypedMoments::degree(int power) const {
  const auto& enclosed = enclosed_.at(power - 1);
  for (int k = 1; enclosed && k <= longest_enclosed_series; ++k)
    if (enclosed->ends_before(k)) return k - 1;
  return std::nullopt;
}

expectation::Problem TypedMoments::problem_for(int power, int last, const Ball& scale,
                                               bool on_labels) const {
  const auto& mean = means_.at(power - 1);
  const WeightedModel seen = mean && !on_labels ? weighted_.seen_through(*mean) : weighted_;
  const auto weights =
      (mean && !on_labels ? seen.weights : syntax::power(seen.weights, syntax::number(power))) /
      calculus::to_expression(pow(scale, power));
  return {seen.model, seen.d, degrees_from(1, last), Functional::moments({weights}, last + 1),
          plan_};
}

const Ball& TypedMoments::norm(Budget& budget) {
  if (norm_) return *norm_;
  const WeightTail& tail = tail_.emplace(weighted_, budget);
  const auto power_of_two = [](const Ball& square) {
    return ldexp(Ball(1), std::lround(square.log2_magnitude() / 2));
  };
  const NotReached too_heavy(
      "no bound was found that makes T² negligible on the events rarer than 1e-280; its tail may "
      "be too heavy");
  if (tail.beyond(WeightTail::deepest) * 1e8 > tail.beyond(0)) throw NotReached(too_heavy);
  // From its bound downwards, until what is left out is small beside what is seen.
  for (Ball guess = tail.beyond(0); !guess.is_zero();) {
    if (!(std::abs(guess.log2_magnitude()) < 1e5)) throw NotReached("the weights grow too fast");
    const double depth = tail.depth_for(guess / 1e8);
    const Ball scale = power_of_two(guess);
    const Ball seen =
        square(scale) * abs(expectation::integrate_once(problem_for(2, 0, scale, false),
                                                        reaching({.digits = 3}, depth), budget)[0]
                                .value);
    if (tail.beyond(depth) * 100 < seen) return norm_.emplace(power_of_two(seen));
    if (depth >= WeightTail::deepest) throw NotReached(too_heavy);
    guess = max(seen, min(guess / 1e8, tail.beyond(depth))).upper();
  }
  return norm_.emplace(0);
}

std::vector<Quantity> TypedMoments::by_quadrature(int power, const Wanted& wanted, bool on_labels,
                                                  Budget& budget) {
  const Ball scale = norm(budget);
  if (scale.is_zero()) return std::vector(wanted.last + 1, Quantity(Estimated{0}));
  const auto problem = problem_for(power, wanted.last, scale, on_labels);
  const auto pass = [&](const Accuracy& accuracy, long bits, Budget& work) {
    // By Cauchy and Schwarz, a part b of E T² that is left out takes at most √(b × E Q²) from E[T
    // Q],
    // with E Q² over the same events. That is at most 1, and at most n times their probability.
    const auto omitted_at = [&](double depth) -> Ball {
      Ball share = tail_->beyond(depth) / square(scale);
      if (power == 2 && wanted.last == 0) return share;
      if (!problem.d) return sqrt(share).upper();
      return sqrt(share * min(Ball(basis::harmonic_dimension(*problem.d, wanted.last), 64) *
                                  pow(Ball(10), Ball(-depth)),
                              1))
          .upper();
    };
    double depth = 0;
    while (depth < WeightTail::deepest && !(omitted_at(depth) < accuracy.absolute() / 10)) ++depth;
    auto estimates = integrate(problem, reaching(accuracy, depth), bits, work);
    for (Estimate& estimate : estimates) estimate.omitted += omitted_at(depth);
    return estimates;
  };
  const std::string what =
      power == 1 ? "the weights' coefficients" : "the squared weights' coefficients";
  std::vector<Quantity> all;
  for (const Ball& ball :
       converge(pass, goal_for(what + expectation::at_words(problem.d), wanted, wanted.last + 1),
                problem.plan, budget))
    all.emplace_back(Estimated{ball * pow(scale, power)});
  return all;
}

std::vector<Quantity> TypedMoments::series(int power, const Wanted& wanted, Budget& budget) {
  std::vector<Quantity> all(wanted.last + 1);
  const auto is_known = [&](const Quantity& quantity) {
    return quantity.ball().is_finite() &&
           (has_digits(quantity.ball(), wanted.digits) || wanted.last <= longest_enclosed_series);
  };
  if (auto& enclosed = enclosed_.at(power - 1)) {
    const int last =
        wanted.last <= longest_enclosed_series || degree(power) ? wanted.last : enclosed_head;
    Budget for_enclosures = budget.share(0.5);
    for (int k = 0; k <= last; ++k)
      all[k] = enclosed->coefficient(k, wanted.digits, std::min(last, longest_enclosed_series),
                                     for_enclosures);
    report_integration(
        {.what = power == 1 ? "the weights' coefficients" : "the squared weights' coefficients",
         .routes = {"closed form or enclosure"},
         .work = for_enclosures.seconds_spent(),
         .converged = std::all_of(all.begin(), all.begin() + last + 1, is_known)});
  }
  using calculus::Parity;
  const auto parity = !has_sure_parity(weighted_)                   ? std::nullopt
                      : has_parity(weighted_.weights, Parity::even) ? std::optional(0)
                      : has_parity(weighted_.weights, Parity::odd)  ? std::optional(power)
                                                                    : std::nullopt;
  // The rules tell apart only the parity of k, past the orthogonality of hard_sphere.
  for (int k = 0; k <= wanted.last && !std::ranges::all_of(all, is_known); ++k) {
    if (k > longest_enclosed_series + 2) {
      if (all[k - 2].is_proved_zero() && all[k - 2].reason().starts_with("parity"))
        all[k] = all[k - 2];
    } else if (const auto reason = zero_by_symmetry(weighted_.model, k, parity)) {
      all[k] = Quantity::zero(*reason);
    }
  }
  if (std::ranges::all_of(all, is_known)) return all;
  const auto estimates = by_quadrature(power, wanted, false, budget);
  for (std::size_t k = 0; k < all.size(); ++k)
    if (!all[k].ball().is_finite() || estimates[k].ball().radius() < all[k].ball().radius())
      all[k] = estimates[k];
  return all;
}

std::vector<Quantity> PosteriorMoments::series(int power, const Wanted& wanted, Budget& budget) {
  // E[ζ_n he_k] = E[ζ_n ζ_k], which is λ_n² at k = n and 0 wherever λ_k is.
  Exponents exponents(model_, budget);
  const Quantity signal = exponents.lambda2({degree_}, wanted.digits, budget)[0];
  if (!signal.ball().is_positive()) return std::vector(wanted.last + 1, signal);
  std::vector<Quantity> all(wanted.last + 1);
  std::vector<int> open;
  for (int k = 0; k <= wanted.last; ++k) {
    auto reason = zero_by_symmetry(model_, k, power * degree_);
    if (!reason && k > 0) reason = exponents.zero_reason(k);
    if (k == 0 && power == 1) reason = "the mean of he_k is 0";
    if (reason) {
      all[k] = Quantity::zero(*reason);
    } else if (k == (power == 1 ? degree_ : 0)) {
      all[k] = signal;
    } else {
      open.push_back(k);
    }
  }
  if (open.empty()) return all;
  std::vector<int> degrees = open;
  if (std::ranges::count(degrees, degree_) == 0) degrees.push_back(degree_);
  std::ranges::sort(degrees);
  const auto position = [&](int k) {
    return 1 + (std::ranges::find(degrees, k) - degrees.begin());
  };
  const double size = sqrt(signal.ball()).to_double();
  const expectation::Problem problem(
      expectation::relabelled(model_), std::nullopt, degrees,
      Functional::moments_of_xi(position(degree_), 1 / size, degrees.size() + 1));
  const auto pass = [&](Accuracy accuracy, long bits, Budget& work) {
    // The weights are a conditional mean of this size, whose terms are of size 1.
    accuracy.depth += std::max(0.0, -std::log10(size));
    accuracy.tail_depth = degree_;
    const auto rows = integrate(problem, accuracy, bits, work);
    const Ball amplified = ldexp(Ball(64), -bits) / size;
    std::vector<Estimate> estimates;
    for (const int k : open) {
      Estimate& estimate =
          estimates.emplace_back(rows[(power - 1) * (degrees.size() + 1) + position(k)]);
      estimate.rounding += amplified * (abs(estimate.value) + size);
      estimate.omitted += 20 * accuracy.negligible() * std::pow(10.0, degree_) / (size * size);
    }
    return estimates;
  };
  const auto balls =
      converge(pass, goal_for("the coefficients of the best weights", wanted, open.size()),
               problem.plan, budget);
  for (std::size_t i = 0; i < open.size(); ++i)
    all[open[i]] = Estimated{balls[i] * pow(Ball(size), power)};
  return all;
}

}  // namespace gegen::theory
