#include "expectation/converge.hpp"

#include <algorithm>

#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {
namespace {

using numeric::Ball;

double log10_of(const Ball& x) { return x.log2_magnitude() * std::log10(2.0); }

/// The finer of two passes, with twice their difference, and its own errors, as the radius.
Ball compared(const Estimate& coarse, const Estimate& fine) {
  Ball ball = fine.value;
  return ball.widen(tuning::difference_factor * (coarse.value - fine.value))
      .widen(fine.rounding + fine.omitted);
}

class Refinement {
 public:
  Refinement(const PassFunction& pass, const Goal& goal, long least_bits, std::vector<Ball>& best,
             Integration& record)
      : pass_(pass),
        goal_(goal),
        best_(best),
        record_(record),
        bits_(std::max(double_bits, least_bits)) {}

  void run(int digits, Budget& budget) {
    try {
      refine(digits, budget);
    } catch (const NotReached&) {
      // The values that needed no more depth get the check that was put off.
      if (!unchecked_) throw;
      Budget own = Budget::to_try(work::side);
      absorb(unchecked_->estimates, pass_(unchecked_->accuracy.finer(), unchecked_->bits, own));
      throw;
    }
  }

 private:
  /// A first pass that was given up for a deeper one.
  struct Unchecked {
    std::vector<Estimate> estimates;
    Accuracy accuracy;
    long bits;
  };

  void refine(int digits, Budget& budget) {
    Accuracy accuracy{.digits = digits + tuning::spare_digits, .depth = tuning::first_depth};
    raise_bits_for(accuracy);
    std::vector<Estimate> previous;
    double first_cost = 0;
    budget.allow_overtime(best_.empty() || lacks_digits());
    for (int count = 0;
         count < (goal_.is_shortcut ? tuning::most_shortcut_passes : tuning::most_passes);
         ++count) {
      const double before = budget.seconds_left();
      auto current = attempt(accuracy, budget);
      last_cost_ = before - budget.seconds_left();
      ++record_.passes;
      record_.bits = bits_;
      if (previous.empty()) {
        first_cost = last_cost_;
        if (restarts_early(current, accuracy, budget)) continue;
      } else if ((record_.converged = check(previous, current))) {
        return;
      } else if (goal_.is_shortcut) {
        if (!may_improve(current)) return;
      } else {
        // A pass is checked against one with the same depth and bits, so a change starts afresh.
        budget.allow_overtime(lacks_digits());
        const bool was_double = bits_ == double_bits;
        const auto next = deepen(previous, current, accuracy, budget);
        if (!next) return;
        // Work that cannot end within the budget is not begun.
        const double least_cost = *next ? 2 * first_cost : std::min(last_cost_, 2 * first_cost);
        if (least_cost * (was_double && bits_ > double_bits ? tuning::cost_beyond_double : 1) >
            budget.seconds_left())
          throw OverBudget();
        if (*next) {
          accuracy = {.digits = digits + tuning::spare_digits, .depth = accuracy.depth};
          previous.clear();
          continue;
        }
      }
      previous = std::move(current);
      accuracy = accuracy.finer();
    }
    // Where some values converge this slowly, the others may have agreed by chance.
    if (goal_.has_fallback) std::ranges::fill(best_, Ball::whole_line());
  }

  /// Raises the depth or the bits after a first pass, if they would not do even if the second
  /// agreed with it, and says whether it did.
  bool restarts_early(const std::vector<Estimate>& first, Accuracy& accuracy, Budget& budget) {
    // Until it is checked, a pass is no answer. So it is put off only while it is cheap.
    constexpr int passes_in_hand = 4;
    if (goal_.is_shortcut || !goal_.squares ||
        passes_in_hand * last_cost_ > std::min(budget.seconds_left(), work::side))
      return false;
    std::vector<Estimate> hoped = first;
    for (Estimate& estimate : hoped) estimate.omitted /= tuning::factor_of_a_pass;
    Unchecked unchecked{first, accuracy, bits_};
    auto earlier = std::move(unchecked_);
    const std::vector<Ball> known = best_;
    const bool restarts =
        !absorb(hoped, hoped) && deepen(hoped, hoped, accuracy, budget).value_or(false);
    if (restarts) budget.allow_overtime(lacks_digits());
    best_ = known;
    unchecked_ = restarts ? std::optional(std::move(unchecked)) : std::move(earlier);
    return restarts;
  }

  /// Double is tried for as long as it might do; its rounding error then tells whether it did.
  void raise_bits_for(const Accuracy& accuracy) {
    const double wanted = goal_.digits + tuning::spare_digits + accuracy.depth;
    if (wanted > tuning::most_digits_in_double)
      bits_ = std::max(bits_,
                       numeric::bits_for(static_cast<int>(wanted)) - tuning::spared_bits_at_first);
    if (bits_ > double_bits)
      bits_ = std::max(bits_, bits_ > two_part_bits ? triple_bits : two_part_bits);
  }

  std::vector<Estimate> attempt(const Accuracy& accuracy, Budget& budget) {
    report_progress(bits_ == double_bits ? "integrating" : "integrating at higher precision", -1);
    try {
      return pass_(accuracy, bits_, budget);
    } catch (const OutOfRange&) {
      if (bits_ > triple_bits || goal_.is_shortcut) throw;
      return pass_(accuracy, bits_ = first_wide_bits, budget);
    }
  }

  [[nodiscard]] bool is_done(std::size_t i) const {
    return !best_[i].is_finite() || goal_.is_met(best_[i], i);
  }

  /// Whether an open value would be done if the next pass agreed with this one.
  [[nodiscard]] bool may_improve(const std::vector<Estimate>& last) const {
    for (std::size_t i = 0; i < best_.size(); ++i)
      if (!is_done(i) && goal_.is_met(compared(last[i], last[i]), i)) return true;
    return false;
  }

  /// Whether a value that is known not to be zero is still open.
  [[nodiscard]] bool lacks_digits() const {
    for (std::size_t i = 0; i < best_.size(); ++i)
      if (!is_done(i) && !best_[i].contains_zero()) return true;
    return false;
  }

  bool check(const std::vector<Estimate>& coarse, const std::vector<Estimate>& fine) {
    unchecked_.reset();
    return absorb(coarse, fine);
  }

  /// Returns whether all values are done.
  bool absorb(const std::vector<Estimate>& coarse, const std::vector<Estimate>& fine) {
    best_.resize(fine.size(), Ball::whole_line());
    bool done = true;
    for (std::size_t i = 0; i < fine.size(); ++i) {
      const Ball ball = goal_.with_least_error(compared(coarse[i], fine[i]));
      // The later passes are the better ones. An earlier pair that this one contradicts agreed by
      // chance, however small its error.
      if (ball.is_finite() &&
          (!best_[i].is_finite() || has_digits(ball, goal_.digits) ||
           ball.radius() < best_[i].radius() || !compared(fine[i], fine[i]).overlaps(best_[i])))
        best_[i] = ball;
      // What two passes in a row do not find does not exist.
      if (!coarse[i].value.is_finite() && !fine[i].value.is_finite()) best_[i] = Ball::whole_line();
      done &= is_done(i) && coarse[i].value.is_finite() == fine[i].value.is_finite();
    }
    return done;
  }

  /// At this depth every value has an error that is small enough, or the bits have run out.
  [[nodiscard]] double depth_that_is_enough() const {
    const double least = goal_.enough_error.empty() ? 0 : std::ranges::min(goal_.enough_error);
    const double digits_of_bits =
        static_cast<double>(goal_.most_bits) * std::log10(2.0) - tuning::unusable_digits;
    return std::min(1 - std::log10(least), digits_of_bits) - goal_.digits;
  }

  /// Raises the depth or the bits if that is what the open values lack, and says whether it did.
  /// Nothing if they are zeros that are not worth following any deeper.
  std::optional<bool> deepen(const std::vector<Estimate>& previous,
                             const std::vector<Estimate>& current, Accuracy& accuracy,
                             const Budget& budget) {
    const int digits = goal_.digits;
    const double power = goal_.squares ? 2 : 1;
    const double deepest = std::min(goal_.deepest, (tuning::most_digits_in_all - digits) / 2);
    double depth = accuracy.depth;
    double missing_digits = 0;
    bool open = false;
    // Where passes are costly, the values that are known not to be zero get their digits first.
    const bool zeros_wait =
        lacks_digits() &&
        last_cost_ * (bits_ == double_bits ? tuning::zero_chase_passes_in_double
                                           : tuning::zero_chase_passes_beyond_double) >
            budget.seconds_left();
    for (std::size_t i = 0; i < best_.size(); ++i) {
      open |= previous[i].value.is_finite() != current[i].value.is_finite() &&
              accuracy.refinement < tuning::passes_to_settle_existence;
      if (is_done(i) || !current[i].value.is_finite() || (zeros_wait && best_[i].contains_zero()))
        continue;
      const Ball& rounding = current[i].rounding;
      const bool rounding_matters = tuning::dominant_error_divisor * rounding > best_[i].radius();
      if (best_[i].contains_zero()) {
        const double reached = -log10_of(best_[i]) / power;
        if (reached < accuracy.depth + tuning::zero_depth_margin) {
          open = true;
          if (rounding_matters)
            missing_digits =
                std::max(missing_digits, tuning::digits_per_bit * static_cast<double>(bits_));
        } else if (accuracy.depth < deepest && reached < deepest + digits / power) {
          open = true;
          // A value on which both passes roughly agree is likely to be real, whatever they omit.
          const Ball& value = current[i].value;
          const bool is_likely = abs(value - previous[i].value) * 2 < value && rounding < value;
          const double next =
              is_likely ? -log10_of(value) / power : tuning::depth_growth * accuracy.depth;
          depth = std::max(depth, std::min(deepest, std::max({reached, next, accuracy.depth + 1})));
          if (is_likely)
            missing_digits = std::max(missing_digits, log10_of(rounding / value) + digits +
                                                          tuning::rounding_spare_digits);
        }
        continue;
      }
      open = true;
      depth = std::max(
          depth, std::min(-log10_of(best_[i]) / power, (tuning::most_digits_in_all - digits) / 2));
      const double short_by =
          log10_of(rounding / best_[i].midpoint()) + digits + tuning::rounding_spare_digits;
      if (short_by > 0 && rounding_matters) missing_digits = std::max(missing_digits, short_by);
      // Panels that fall as short in the finer pass have met the rounding of their nodes.
      if (2 * current[i].omitted > previous[i].omitted &&
          tuning::dominant_error_divisor * current[i].omitted > best_[i].radius() &&
          accuracy.refinement > 1)
        missing_digits = std::max(missing_digits, 1.0);
      // So have passes that aim past all of double's digits, and are still far from the goal.
      if (bits_ == double_bits &&
          accuracy.digits > tuning::most_digits_in_double + 2 * tuning::digits_per_pass &&
          !has_digits(best_[i], digits - 1))
        missing_digits = std::max(missing_digits, 1.0);
    }
    depth = std::min(depth, std::max(accuracy.depth, depth_that_is_enough()));
    if (!open || (missing_digits > 0 && bits_ >= goal_.most_bits)) return std::nullopt;
    if (missing_digits > 0)
      bits_ = std::max(bits_ + numeric::bits_for(static_cast<int>(missing_digits)) -
                           tuning::spared_bits_when_raised,
                       bits_ * tuning::least_bits_halves / 2);
    if (depth < accuracy.depth + 1 && missing_digits == 0) return false;
    accuracy.depth = depth;
    raise_bits_for(accuracy);
    return true;
  }

  const PassFunction& pass_;
  const Goal& goal_;
  std::vector<Ball>& best_;
  Integration& record_;
  long bits_;
  double last_cost_ = 0;  ///< In the budget's seconds.
  std::optional<Unchecked> unchecked_;
};

}  // namespace

bool Goal::is_met(const Ball& ball, std::size_t i) const {
  return has_digits(ball, digits) ||
         (!uninteresting_below.empty() && ball < uninteresting_below[i]) ||
         (!enough_error.empty() && ball.radius() < enough_error[i]);
}

Ball Goal::with_least_error(const Ball& ball) const {
  const Ball least = abs(ball.midpoint()) * (tuning::least_error_share * std::pow(10.0, -digits));
  return ball.radius() < least ? ball.midpoint().widen(least) : ball;
}

std::vector<Ball> converge(const PassFunction& pass, const Goal& goal, const Plan& plan,
                           Budget& budget) {
  // A rough answer is kept in reserve: before costly work, or after work that has run out.
  std::vector<Ball> best;
  Budget reserve = budget.share(tuning::reserve_share);
  Integration record{.what = goal.what, .routes = {}};
  const double spent_before = budget.seconds_spent();
  const auto run = [&](int digits, Budget& available) {
    record.converged = false;
    Goal stage = goal;
    stage.digits = digits;
    if (digits < goal.digits) stage.deepest = 0;
    Refinement(pass, stage, plan.least_bits(), best, record).run(digits, available);
    record.converged &= digits == goal.digits;
  };
  try {
    if (goal.digits > tuning::double_digits)
      run(tuning::double_digits - tuning::secured_digits_short, budget);
    run(goal.digits, budget);
  } catch (const OverBudget&) {
    try {
      if (best.empty()) run(std::min(tuning::rough_digits, goal.digits - 1), reserve);
    } catch (const OverBudget&) {
      if (best.empty()) throw;
    }
  } catch (const NotReached&) {
    if (best.empty()) throw;
  }
  budget.allow_overtime(false);
  record.routes = plan.routes();
  record.work = budget.seconds_spent() - spent_before + reserve.seconds_spent();
  report_integration(record);
  return best;
}

std::string at_words(Dimension d) { return d ? " at d = " + std::to_string(*d) : " in the limit"; }

}  // namespace gegen::expectation
