#include "expectation/converge.hpp"

#include <algorithm>

#include "numeric/real.hpp"

namespace gegen::expectation {
namespace {

using numeric::Ball;
using PassFunction = std::function<std::vector<Estimate>(const Accuracy&, long, Budget&)>;

constexpr int most_passes = 24;
constexpr long most_bits = 2048;
/// Tolerances are doubles, which ends their range.
constexpr double most_digits_in_all = 280;

double log10_of(const Ball& x) { return x.log2_magnitude() * std::log10(2.0); }

class Refinement {
 public:
  Refinement(const PassFunction& pass, const Goal& goal, std::vector<Ball>& best)
      : pass_(pass), goal_(goal), best_(best) {}

  void run(int digits, Budget& budget) {
    Accuracy accuracy{.digits = digits + 0.5, .depth = 0.5};
    raise_bits_for(accuracy);
    std::vector<Estimate> previous;
    double first_cost = 0;
    budget.allow_overtime(best_.empty() || lacks_digits());
    for (int count = 0; count < most_passes; ++count) {
      const double before = budget.seconds_left();
      auto current = attempt(accuracy, budget);
      last_cost_ = before - budget.seconds_left();
      if (previous.empty()) {
        first_cost = last_cost_;
      } else {
        if (absorb(previous, current)) return;
        // A pass is checked against one with the same depth and bits, so a change starts afresh.
        budget.allow_overtime(lacks_digits());
        const bool was_double = bits_ == double_bits;
        const auto next = deepen(previous, current, accuracy, budget);
        if (!next) return;
        // Work that cannot end within the budget is not begun.
        const double least_cost = *next ? 2 * first_cost : std::min(last_cost_, 2 * first_cost);
        if (least_cost * (was_double && bits_ > double_bits ? 4 : 1) > budget.seconds_left())
          throw OverBudget();
        if (*next) {
          accuracy = {.digits = digits + 0.5, .depth = accuracy.depth};
          previous.clear();
          continue;
        }
      }
      previous = std::move(current);
      accuracy = accuracy.finer();
    }
  }

 private:
  /// Double is tried for as long as it might do; its rounding error then tells whether it did.
  void raise_bits_for(const Accuracy& accuracy) {
    const double wanted = goal_.digits + 0.5 + accuracy.depth;
    if (wanted > 14.6) bits_ = std::max(bits_, numeric::bits_for(static_cast<int>(wanted)) - 20);
    if (bits_ > double_bits)
      bits_ = std::max(bits_, bits_ > two_part_bits ? triple_bits : two_part_bits);
  }

  std::vector<Estimate> attempt(const Accuracy& accuracy, Budget& budget) {
    report_progress(bits_ == double_bits ? "integrating" : "integrating at higher precision", -1);
    try {
      return pass_(accuracy, bits_, budget);
    } catch (const OutOfRange&) {
      if (bits_ > triple_bits) throw;
      return pass_(accuracy, bits_ = first_wide_bits, budget);
    }
  }

  [[nodiscard]] bool is_done(std::size_t i) const {
    return !best_[i].is_finite() || goal_.is_met(best_[i], i);
  }

  /// Whether a value that is known not to be zero is still open.
  [[nodiscard]] bool lacks_digits() const {
    for (std::size_t i = 0; i < best_.size(); ++i)
      if (!is_done(i) && !best_[i].contains_zero()) return true;
    return false;
  }

  /// Returns whether all values are done.
  bool absorb(const std::vector<Estimate>& coarse, const std::vector<Estimate>& fine) {
    best_.resize(fine.size(), Ball::whole_line());
    bool done = true;
    for (std::size_t i = 0; i < fine.size(); ++i) {
      const Ball ball = goal_.with_least_error(compared(coarse[i], fine[i]));
      // If the two disagree, one error was too small, and the later passes are the better ones.
      if (ball.is_finite() &&
          (!best_[i].is_finite() || ball.radius() < best_[i].radius() || !ball.overlaps(best_[i])))
        best_[i] = ball;
      done &= is_done(i) && (ball.is_finite() || !fine[i].value.is_finite());
    }
    return done;
  }

  /// Raises the depth or the bits if that is what the open values lack, and says whether it did.
  /// Nothing if they are zeros that are not worth following any deeper.
  std::optional<bool> deepen(const std::vector<Estimate>& previous,
                             const std::vector<Estimate>& current, Accuracy& accuracy,
                             const Budget& budget) {
    const int digits = goal_.digits;
    const double power = goal_.squares ? 2 : 1;
    const double deepest = std::min(goal_.deepest, (most_digits_in_all - digits) / 2);
    double depth = accuracy.depth;
    double missing_digits = 0;
    bool open = false;
    // Where passes are costly, the values that are known not to be zero get their digits first.
    const bool zeros_wait =
        lacks_digits() && last_cost_ * (bits_ == double_bits ? 200 : 15) > budget.seconds_left();
    for (std::size_t i = 0; i < best_.size(); ++i) {
      if (is_done(i) || (zeros_wait && best_[i].contains_zero())) continue;
      const Ball& rounding = current[i].rounding;
      const bool rounding_matters = 8 * rounding > best_[i].radius();
      if (best_[i].contains_zero()) {
        const double reached = -log10_of(best_[i]) / power;
        if (reached < accuracy.depth + 2) {
          open = true;
          if (rounding_matters)
            missing_digits = std::max(missing_digits, 0.3 * static_cast<double>(bits_));
        } else if (accuracy.depth < deepest && reached < deepest + digits / power) {
          open = true;
          // A value on which both passes roughly agree is likely to be real, whatever they omit.
          const Ball& value = current[i].value;
          const bool is_likely = abs(value - previous[i].value) * 2 < value && rounding < value;
          const double next = is_likely ? -log10_of(value) / power : 1.5 * accuracy.depth;
          depth = std::max(depth, std::min(deepest, std::max({reached, next, accuracy.depth + 1})));
          if (is_likely)
            missing_digits = std::max(missing_digits, log10_of(rounding / value) + digits + 0.6);
        }
        continue;
      }
      open = true;
      depth =
          std::max(depth, std::min(-log10_of(best_[i]) / power, (most_digits_in_all - digits) / 2));
      const double short_by = log10_of(rounding / best_[i].midpoint()) + digits + 0.6;
      if (short_by > 0 && rounding_matters) missing_digits = std::max(missing_digits, short_by);
      // Panels that fall as short in the finer pass have met the rounding of their nodes.
      if (2 * current[i].omitted > previous[i].omitted &&
          8 * current[i].omitted > best_[i].radius() && accuracy.refinement > 1)
        missing_digits = std::max(missing_digits, 1.0);
    }
    if (!open || (missing_digits > 0 && bits_ >= most_bits)) return std::nullopt;
    if (missing_digits > 0)
      bits_ =
          std::max(bits_ + numeric::bits_for(static_cast<int>(missing_digits)) - 8, bits_ * 3 / 2);
    if (depth < accuracy.depth + 1 && missing_digits == 0) return false;
    accuracy.depth = depth;
    raise_bits_for(accuracy);
    return true;
  }

  const PassFunction& pass_;
  const Goal& goal_;
  std::vector<Ball>& best_;
  long bits_ = double_bits;
  double last_cost_ = 0;  ///< In the budget's seconds.
};

}  // namespace

bool Goal::is_met(const Ball& ball, std::size_t i) const {
  return has_digits(ball, digits) ||
         (!uninteresting_below.empty() && ball < uninteresting_below[i]);
}

Ball Goal::with_least_error(const Ball& ball) const {
  const Ball least = abs(ball.midpoint()) * 0.4 / pow(Ball(10), Ball(digits));
  return ball.radius() < least ? ball.midpoint().widen(least) : ball;
}

Ball compared(const Estimate& coarse, const Estimate& fine) {
  Ball ball = fine.value;
  return ball.widen(2 * (coarse.value - fine.value)).widen(fine.rounding + fine.omitted);
}

std::vector<Ball> refine(const PassFunction& pass, const Goal& goal, Budget& budget) {
  // A rough answer is kept in reserve: before costly work, or after work that has run out.
  constexpr int rough_digits = 4;
  constexpr int double_digits = 12;
  std::vector<Ball> best;
  Budget reserve = budget.share(0.25);
  const auto run = [&](int digits, Budget& available) {
    Goal stage = goal;
    stage.digits = digits;
    if (digits < goal.digits) stage.deepest = 0;
    Refinement(pass, stage, best).run(digits, available);
  };
  try {
    if (goal.digits > double_digits) run(double_digits - 2, budget);
    run(goal.digits, budget);
  } catch (const OverBudget&) {
    try {
      if (best.empty()) run(std::min(rough_digits, goal.digits - 1), reserve);
    } catch (const OverBudget&) {
      if (best.empty()) throw;
    }
  } catch (const NotReached&) {
    if (best.empty()) throw;
  }
  budget.allow_overtime(false);
  return best;
}

}  // namespace gegen::expectation
