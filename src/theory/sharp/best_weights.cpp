// Luo, Alghamdi and Lu: overlap² = 1 − p, where p solves E[(u − 1)² p/(p + u (1 − p))] = 1/α.

#include <algorithm>
#include <array>
#include <cmath>

#include "expectation/layout/relabel.hpp"
#include "theory/sharp/sign_changes.hpp"
#include "theory/sharp/spectral.hpp"
#include "theory/single_index/complexity.hpp"

namespace gegen::theory {
namespace {

using expectation::Atom;
using expectation::Estimate;
using numeric::Ball;

/// An overlap nearer to 1 than this is 1, within that error.
constexpr double least_miss = 1e-13;
/// The integrand changes so little with p that a rule for every few p serves those between.
constexpr double miss_step = 30;

double inverse_alpha_term(double excess, double miss) {
  excess = std::max(excess, -1.0);
  return excess * excess * miss / (miss + (1 + excess) * (1 - miss));
}

class BestWeights {
 public:
  BestWeights(const model::Model& model, Dimension d, const Ball& signal,
              const CurveQuestion& question)
      : model_(expectation::relabelled(model)),
        d_(d),
        factor_(excess_factor(d)),
        norm2_(signal.to_double() * factor_ * factor_),
        question_(question) {}

  /// The overlaps, then the α that is needed.
  std::vector<Estimate> pass(expectation::Accuracy accuracy, long bits, Budget& budget) {
    accuracy.depth += std::max(0.0, -std::log10(norm2_) / 2);
    const double largest = question_.alphas.empty() ? 1 : std::ranges::max(question_.alphas);
    accuracy.tail_depth = std::max(0.0, std::log10(largest * norm2_)) + 3;
    budget_ = &budget;
    integrate_for(accuracy, bits);
    // The rule must have been made for the smallest p that is needed.
    const double asked = question_.overlap2 ? 1 - *question_.overlap2 : 1;
    while (std::max(std::min(miss_at(largest), asked), least_miss) < guides_.back() / 4) {
      const double needed = std::min(miss_at(largest), asked);
      while (guides_.back() > std::max(needed, least_miss))
        guides_.push_back(guides_.back() / miss_step);
      integrate_for(accuracy, bits);
    }
    std::vector<Estimate> estimates;
    for (const double alpha : question_.alphas) {
      const double miss = miss_at(alpha);
      const auto moved_by = [&](double share) {
        return miss_at(alpha * (1 - std::min(share, 0.5))) - miss_at(alpha * (1 + share));
      };
      const auto [rounding, omitted] = errors_at(miss, accuracy);
      estimates.push_back({1 - miss, std::abs(moved_by(rounding)) + (miss < 1 ? 0x1p-51 : 0),
                           std::abs(moved_by(omitted)) + (miss <= least_miss ? least_miss : 0)});
    }
    const double needed = 1 / inverse_alpha(asked);
    const auto [rounding, omitted] = errors_at(asked, accuracy);
    estimates.push_back({question_.overlap2 ? Ball(needed) : Ball::whole_line(),
                         needed * (rounding + 0x1p-53 / asked), needed * omitted});
    return estimates;
  }

  expectation::Plan plan;

 private:
  void integrate_for(const expectation::Accuracy& accuracy, long bits) {
    auto functional = expectation::Functional::in_double(
        expectation::Functional::Form::general, guides_.size(), {},
        [this](const expectation::Sight<double>& sight, std::span<double> out) {
          for (std::size_t j = 0; j < out.size(); ++j)
            out[j] = inverse_alpha_term(sight.xi[1] * factor_, guides_[j]) / (norm2_ * guides_[j]);
        });
    // ξ has an absolute error, which shows where it is small and where u is.
    const double error_in_xi = std::ldexp(16, static_cast<int>(-bits));
    small_xi_rounding_ = error_in_xi / std::sqrt(norm2_);
    for (const double miss : guides_)
      functional.noise.push_back(small_xi_rounding_ + 0x1p-50 / miss);
    expectation::Problem problem(model_, d_, {2}, std::move(functional), plan);
    problem.mirror_if_odd();
    std::vector<Atom> atoms;
    rows_ = integrate(problem, accuracy, bits, *budget_, &atoms);
    // Each search sums over them a hundred times, which is far quicker from one short array.
    nodes_.clear();
    for (const Atom& atom : atoms)
      nodes_.push_back({atom.mass, std::max(atom.xi[1] * factor_, -1.0)});
  }

  /// The relative errors of the mean at this p, from the guide at or below it.
  [[nodiscard]] std::pair<double, double> errors_at(double miss,
                                                    const expectation::Accuracy& accuracy) const {
    std::size_t j = 0;
    while (j + 1 < guides_.size() && guides_[j] > miss) ++j;
    const double mean = inverse_alpha(miss);
    // u is rounded by about 2^−52, which moves a term by that share of it over p + u.
    double through_u = 0;
    for (const auto& [mass, excess] : nodes_)
      through_u += mass * inverse_alpha_term(excess, miss) * 0x1p-50 / (miss + 1 + excess);
    return {
        (rows_[j].rounding / rows_[j].value).to_double() + small_xi_rounding_ + through_u / mean,
        (rows_[j].omitted / rows_[j].value).to_double() + 100 * accuracy.negligible() / mean};
  }

  [[nodiscard]] double inverse_alpha(double miss) const {
    budget_->spend(3 * static_cast<double>(nodes_.size()));
    long double sum = 0;
    for (const auto& [mass, excess] : nodes_) sum += mass * inverse_alpha_term(excess, miss);
    return static_cast<double>(sum);
  }

  /// The mean rises with p.
  [[nodiscard]] double miss_at(double alpha) const {
    const auto surplus = [&](double x) { return alpha * inverse_alpha(std::exp(x)) - 1; };
    if (surplus(0) <= 0) return 1;
    if (surplus(std::log(least_miss)) >= 0) return least_miss;
    return std::exp(zero_between(surplus, std::log(least_miss), 0));
  }

  model::Model model_;
  Dimension d_;
  double factor_;
  double norm2_;  ///< E(u − 1)²
  const CurveQuestion& question_;
  std::vector<double> guides_{1, 1 / miss_step};
  std::vector<std::array<double, 2>> nodes_;  ///< The mass and u − 1.
  std::vector<Estimate> rows_;
  double small_xi_rounding_ = 0;
  Budget* budget_ = nullptr;
};

}  // namespace

Curve best_weights_curve(const model::Model& model, Dimension d, const Quantity& signal,
                         const CurveQuestion& question, Budget& budget) {
  Curve curve{spectral_threshold(signal, d), {}, {}};
  curve.transitions = {{curve.threshold, true}};
  const auto is_below = [&](double alpha) { return alpha < curve.threshold.ball(); };
  std::vector<Ball> balls;
  if (question.overlap2 || !std::ranges::all_of(question.alphas, is_below)) {
    BestWeights best(model, d, signal.ball(), question);
    balls = converge([&](const expectation::Accuracy& accuracy, long bits,
                         Budget& work) { return best.pass(accuracy, bits, work); },
                     goal_on_nodes("the curve of the best weights", d, question.digits,
                                   question.alphas.size(), 1),
                     best.plan, budget);
    curve.alpha_needed = Estimated{balls.back()};
  }
  for (std::size_t i = 0; i < question.alphas.size(); ++i) {
    const Quantity zero = signal.map([](const Ball& /*signal*/) { return Ball(0); });
    curve.overlap2.push_back(is_below(question.alphas[i]) ? zero.with_reason("below the threshold")
                                                          : Estimated{balls[i]});
  }
  return curve;
}

}  // namespace gegen::theory
