// The overlap as a diffusion with the mean and the variance of one step. Its time is t = η m.

#include "theory/sgd/random_start.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <map>

#include "theory/sgd/inversion.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

constexpr int most_halvings = 6;
/// On coarse cells the mean of a narrow law depends on where in a cell it lies.
constexpr int least_halvings_of_means = 3;
/// A hitting time is sought up to this multiple of the time in which noise alone forgets the start.
constexpr double horizon_over_mixing = 1e9;
/// The rates are scanned by this factor, and the last parabola has this half-width in log η.
constexpr double rate_factor = 1.6;
constexpr int rates_scanned = 30;
constexpr double rate_spacing = 0.01;
/// The search for the best rate ends at this multiple of the rate from which the steps are heavy.
constexpr double search_past_heavy = 3;

/// With a side ±1, the errors of the coefficients all hasten the escape, or all delay it. The
/// variance of a step's length sets the width of a narrow hitting time. Near the largest rate it
/// also cancels most of the variance along the gradient, which would move the plateau.
MotionField motion_of(const StepSeries& series, double d, double rate, int side) {
  return [&series, d, rate, side](double a) {
    const double outwards = a < 0 ? -side : side;
    const double pull = series.pull.at(a, outwards);
    const double drift = pull - rate * series.push.at(a, -outwards);
    const double room = (1 - a) * (1 + a);
    double variance = room * (series.gain2.at(a, side) + room * series.bend.at(a, side));
    if (series.length) {
      const double lever = rate * (d - 1) * a / 2;
      variance += lever * (lever * series.gain4(a, side, d, rate) -
                           2 * room * series.length->skew.at(a, -outwards)) -
                  drift * drift;
    } else {
      variance -= pull * pull;
    }
    return Motion{drift, std::max(rate * variance / 2, 0.0)};
  };
}

/// The diffusion between ±end, on ever finer cells.
class Refinements {
 public:
  Refinements(const StepSeries& series, double d, double rate, std::vector<double> cuts,
              Budget& budget)
      : series_(series), d_(d), rate_(rate), cuts_(std::move(cuts)), budget_(budget) {}
  Refinements(const StepSeries& series, double d, double rate, double end, Budget& budget)
      : Refinements(series, d, rate, cuts_for(motion_of(series, d, rate, 0), d, end), budget) {}

  const Diffusion& at(int halvings, int side = 0) {
    return made_.try_emplace({halvings, side}, motion(side), d_, cuts_, halvings, budget_)
        .first->second;
  }

  /// Richardson's limit of a reading, with the errors of the cells, the inversion and the series.
  /// Not finite if a reading is not.
  Ball limit_of(const std::function<Reading(const Diffusion&)>& read,
                const std::function<double(double value)>& tolerance, int least_halvings = 2) {
    Reading last = read(at(0));
    double by_series = 0;
    if (std::isfinite(last.value) && has_rough_series())
      for (const int side : {-1, 1})
        by_series = std::max(by_series, std::abs(read(at(0, side)).value - last.value));
    double limit = last.value;
    for (int halvings = 1; std::isfinite(limit + by_series); ++halvings) {
      const Reading next = read(at(halvings));
      const double correction = (next.value - last.value) / 3;
      // Two limits can agree by chance, so a part of the correction counts too, and no more is
      // claimed than was aimed at.
      const double by_cells = std::abs(next.value + correction - limit) + std::abs(correction) / 10;
      const double noise = (4 * next.noise + last.noise) / 3;
      // The noise of the inversion falls with the cells until it meets its floor.
      const double lasting = 1.5 * by_series + (next.noise > last.noise / 2 ? 2 * noise : 0);
      limit = next.value + correction;
      last = next;
      const bool is_settled =
          halvings >= least_halvings && by_cells + noise < std::max(tolerance(limit), lasting);
      if (halvings == most_halvings ||
          (halvings > 1 && (is_settled || budget_.seconds_left() < work::answer)))
        return Ball(limit).widen(by_cells + noise + 1.5 * by_series + tolerance(limit));
    }
    return Ball::whole_line();
  }

  /// A first guess at the logarithm of a hitting time: as if the drift always led outwards.
  [[nodiscard]] Reading first_guess() const {
    double t = 0;
    for (std::size_t i = cuts_.size() - 1; cuts_[i] > 0; --i) {
      const auto [drift, diffusivity] = motion(0)(cuts_[i]);
      const double span = cuts_[i] - cuts_[i - 1];
      t += span / (std::abs(drift) + diffusivity / cuts_[i]);
    }
    return {std::log(t), 1};
  }

  [[nodiscard]] double horizon() const {
    const double gain2 = series_.gain2.value[0];
    return std::log(horizon_over_mixing * std::max(1 / (rate_ * d_ * gain2), 1 / std::sqrt(gain2)));
  }

 private:
  /// Coefficients that are right to this share of the motion move nothing by a tolerance.
  static constexpr double exact_share = 1e-10;

  [[nodiscard]] MotionField motion(int side) const { return motion_of(series_, d_, rate_, side); }

  [[nodiscard]] bool has_rough_series() const {
    return std::ranges::any_of(cuts_, [&](double a) {
      const Motion middle = motion(0)(a);
      const Motion edge = motion(1)(a);
      return std::abs(edge.drift - middle.drift) +
                 std::abs(edge.diffusivity - middle.diffusivity) * std::sqrt(d_) >
             exact_share * (std::abs(middle.drift) + middle.diffusivity * std::sqrt(d_));
    });
  }

  const StepSeries& series_;
  double d_;
  double rate_;
  std::vector<double> cuts_;
  Budget& budget_;
  std::map<std::pair<int, int>, Diffusion> made_;
};

/// Reads a quantile, each time from where it was last found.
class QuantileSearch {
 public:
  QuantileSearch(double share, Reading guess) : share_(share), guess_(guess) {}

  Reading read(const Diffusion& diffusion, double horizon) {
    const Reading found = log_exit_quantile(diffusion, share_, guess_, horizon);
    if (std::isfinite(found.value))
      guess_ = {found.value, std::clamp(std::abs(found.value - guess_.value), 1e-3, 0.3)};
    return found;
  }

 private:
  double share_;
  Reading guess_;
};

Quantity hitting_quantile(Refinements& between, double share, double rate, double tolerance) {
  QuantileSearch search(share, between.first_guess());
  const auto read = [&](const Diffusion& one) { return search.read(one, between.horizon()); };
  const double rough = read(between.at(0)).value;
  if (rough == -HUGE_VAL) return Estimated{0};
  if (rough == HUGE_VAL)
    return Quantity::missing(
        fmt::format("fewer than {:.0f}% of the runs reach that overlap within {:.0e} samples",
                    100 * share, std::exp(between.horizon()) / rate));
  return Estimated{exp(between.limit_of(read, [&](double /*x*/) { return tolerance; })) / rate};
}

/// Half the rate at which the push matches the pull, at the typical start or at the target.
double cautious_rate(const StepSeries& series, double d, double target) {
  const auto balance = [&](double a) {
    return std::max({series.pull.at(a, -1), -series.pull.at(-a, 1), 0.0}) /
           std::abs(series.push.at(a, 1));
  };
  const double rate = std::min(balance(std::min(1 / std::sqrt(d), target)), balance(target)) / 2;
  return std::isfinite(rate) ? rate : 0;
}

}  // namespace

double holding_rate(const StepSeries& series, double target) {
  const auto holding = [&](double a) { return series.pull.at(a, 0) / series.push.at(a, 0); };
  return std::max({holding(target), holding(-target), 0.0});
}

BestRate best_rate(const StepSeries& series, double d, double target, Budget& budget) {
  const double cautious = cautious_rate(series, d, target);
  const auto none = [&](const char* why, std::optional<double> to_take = {}) {
    return BestRate{Quantity::missing(std::string("no best rate was found, since ") + why),
                    to_take.value_or(cautious)};
  };
  const double last_rate = series.length
                               ? search_past_heavy * series.heaviest_rate(d, {-target, 0, target})
                               : 1 / std::sqrt(d * series.gain2.value[0]);
  if (cautious == 0) return none("the pull does not lead from the start to that overlap");
  QuantileSearch search(0.5, Refinements(series, d, cautious, target, budget).first_guess());
  // The logarithm of the median in steps, at x = log η.
  const auto median_on = [&](Refinements between, double x, int halvings) {
    return search.read(between.at(halvings), between.horizon()).value - x;
  };
  const auto median = [&](double x) {
    return std::min(median_on({series, d, std::exp(x), target, budget}, x, 0), 1e3);
  };

  double x = std::log(std::min(cautious, last_rate / rate_factor));
  double here = median(x);
  if (here == -HUGE_VAL) return none("most runs start beyond that overlap");
  double step = std::log(rate_factor);
  if (!(median(x + step) < here)) step = -step;
  for (int tried = 0;; ++tried, x += step) {
    const double next = median(x + step);
    if (next > here) break;
    if (tried == rates_scanned) return none("at no rate do half the runs reach that overlap");
    if (step > 0 && std::exp(x) > last_rate)
      return none("the median falls until the steps are too long for a diffusion", std::exp(x));
    here = next;
  }
  x = boost::math::tools::brent_find_minima([&](double shift) { return median(x + shift); },
                                            -std::abs(step), std::abs(step), 6)
          .first +
      x;

  // The last steps keep one set of cuts, so that the median is smooth in the rate.
  const auto cuts = cuts_for(motion_of(series, d, std::exp(x), 0), d, target);
  double move = 0;
  for (const int halvings : {0, 1, 2}) {
    std::array<double, 3> medians{};
    for (int i = 0; i < 3; ++i) {
      const double at = x + (i - 1) * rate_spacing;
      medians.at(i) = median_on({series, d, std::exp(at), cuts, budget}, at, halvings);
    }
    const double bend = medians[0] - 2 * medians[1] + medians[2];
    move = rate_spacing * (medians[0] - medians[2]) / (2 * bend);
    if (!(bend > 0 && std::abs(move) < std::abs(step)))
      return {Quantity::missing("the best rate was not resolved"), std::exp(x)};
    x += move;
  }
  return {Estimated{exp(Ball(x + move / 3).widen(std::abs(move) + rate_spacing / 10))},
          std::exp(x + move / 3)};
}

void follow_random_start(const StepSeries& series, double d, const CurveQuestion& question,
                         SgdCurve& result, Budget& budget) {
  const double rate = result.rate;
  const double tolerance =
      std::pow(10.0, -std::min(question.digits, 6)) / (question.asked_digits ? 6 : 3);
  Refinements sphere(series, d, rate, 1, budget);
  for (const double alpha : question.alphas) {
    const MeanSquare mean(sphere.at(1), rate * alpha * d, d);
    result.curve.overlap2.emplace_back(Estimated{
        sphere.limit_of([&](const Diffusion& one) { return mean.read(one); },
                        [&](double value) { return tolerance * value; }, least_halvings_of_means)});
  }
  Escape& escape = result.escape.emplace();
  if (!question.overlap2) return;

  Refinements between(series, d, rate, std::sqrt(*question.overlap2), budget);
  for (const double alpha : question.alphas)
    escape.failure.emplace_back(Estimated{between.limit_of(
        [&](const Diffusion& one) { return chance_of_staying(one, rate * alpha * d); },
        [&](double chance) {
          return tolerance * std::clamp(10 * chance * (1 - chance), 0.01, 1.0);
        })});
  for (std::size_t i = 0; i < Escape::levels.size(); ++i)
    escape.hitting_time.at(i) = hitting_quantile(between, Escape::levels.at(i), rate, tolerance);
  const Quantity& median = escape.hitting_time[1];
  result.curve.alpha_needed = median / Enclosure{d};
  if (median.ball().is_finite()) return;
  result.curve.reached = !median.reason().empty();
  result.curve.why_not = median.reason();
}

}  // namespace gegen::theory
