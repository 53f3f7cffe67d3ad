#pragma once

#include <algorithm>

#include "core/control.hpp"
#include "gegen/errors.hpp"

namespace gegen {

class OverBudget : public NotReached {
 public:
  OverBudget()
      : NotReached("the result was not reached within the work limit, which --timeout replaces") {}
  /// For a limit that no timeout lifts. As with any other, a rougher answer may stay within it.
  explicit OverBudget(const char* reason) : NotReached(reason) {}
};

/// The limits on work, in the seconds that it takes on a typical core.
namespace work {
inline constexpr double glance = 0.05;  ///< A shortcut that must cost less than a person notices.
inline constexpr double attempt = 0.3;  ///< One of several tries at a proof.
inline constexpr double side = 1.5;     ///< A column beside the answer.
inline constexpr double side_asked_for = 6;  ///< The same where its digits were asked for.
inline constexpr double answer = 8;
/// An answer whose digits or proof were asked for, or that takes many integrals.
inline constexpr double hard_answer = 20;
inline constexpr double with_overtime =
    32;                               ///< A spectrum, while a value other than 0 lacks digits.
inline constexpr double survey = 60;  ///< Hundreds of answers.
}  // namespace work

/// A limit on work. Work is counted and not timed, so that a result does not depend on the machine
/// or on its load. Every budget comes from the current call, and grows with its effort.
class Budget {
 public:
  /// For work without which something is missing from the result. A timeout replaces the limit.
  /// The overtime is the limit for work that matters more than the rest.
  [[nodiscard]] static Budget of(double seconds, double with_overtime = 0) {
    if (Call::has_timeout()) return {unlimited, 0};
    return {seconds * Call::effort(), std::max(with_overtime - seconds, 0.0) * Call::effort()};
  }
  /// For work that has a fallback, or that the answer stands without. A timeout stops it too, but
  /// does not lift its limit: it would take the time of the work that matters.
  [[nodiscard]] static Budget to_try(double seconds) { return {seconds * Call::effort(), 0}; }
  /// A further budget, of this share of what is left.
  [[nodiscard]] Budget share(double fraction) const { return {fraction * seconds_left(), 0}; }
  /// Counts the work of a share as its own. If that is too much, the next spend() throws.
  void charge(const Budget& share) {
    nanoseconds_spent_ += share.nanoseconds_spent_;
    nanoseconds_left_ -= share.nanoseconds_spent_;
  }

  void allow_overtime(bool allowed) {
    if (allowed != is_overtime_) nanoseconds_left_ += allowed ? overtime_ : -overtime_;
    is_overtime_ = allowed;
  }

  /// Throws OverBudget, or what checkpoint() throws.
  void spend(double nanoseconds) {
    checkpoint();
    nanoseconds_spent_ += nanoseconds;
    nanoseconds_left_ -= nanoseconds;
    if (nanoseconds_left_ < 0) throw OverBudget();
  }

  [[nodiscard]] double seconds_left() const { return nanoseconds_left_ / 1e9; }
  [[nodiscard]] double seconds_spent() const { return nanoseconds_spent_ / 1e9; }

 private:
  static constexpr double unlimited = 1e9;

  Budget(double seconds, double overtime)
      : nanoseconds_left_(seconds * 1e9), overtime_(overtime * 1e9) {}

  double nanoseconds_left_;
  double nanoseconds_spent_ = 0;
  double overtime_;
  bool is_overtime_ = false;
};

}  // namespace gegen
