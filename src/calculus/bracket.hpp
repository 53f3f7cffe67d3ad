#pragma once

#include <functional>

#include "calculus/place.hpp"
#include "calculus/supremum.hpp"

namespace gegen::calculus {

/// What the parts of a domain that were searched say about the supremum of f.
class Bracket {
 public:
  Bracket(const Expr& f, Budget& budget) : f_(f), budget_(budget) {}

  [[nodiscard]] bool is_unbounded() const { return is_unbounded_; }
  /// Whether the part that is being searched has a bound already, be it a poor one.
  [[nodiscard]] bool has_ceiling() const { return ceiling_.is_finite(); }

  /// f has values in this range, on a set that counts.
  void attain(const Range& values) { least_ = greater(least_, values.low()); }
  /// This range holds all values on some part of the domain.
  void allow(const Range& values) { most_ = greater(most_, lesser(values.high(), ceiling_)); }
  /// Allows the values, and says so, if they do not exceed what was attained.
  bool settles(const Range& values);

  /// Takes in the limit at a place, and those in each phase of an oscillation if asked to. Returns
  /// an upper bound on f from some point on, which is infinite if none is known.
  Ball take_limit(const Place& place, bool by_phase = true);
  /// The values of f for x ≥ start.
  [[nodiscard]] Range beyond(const Place& place, const Ball& start);
  /// Allows for x ≥ start, with a bound that is no worse than the limit's if it can.
  /// `advance(from, to)` searches the stretch between two starts, or says that it cannot.
  void approach(const Place& place, Ball start, const Ball& limit,
                const std::function<bool(const Ball&, const Ball&)>& advance);

  /// `outer` holds all values of f.
  [[nodiscard]] Supremum result(const Range& outer) const;

 private:
  [[nodiscard]] bool is_met(const Range& values, const Ball& goal = -Range::infinity()) const;

  const Expr& f_;
  Budget& budget_;
  Ball least_ = -Range::infinity();
  Ball most_ = -Range::infinity();
  Ball ceiling_ = Range::infinity();
  bool is_unbounded_ = false;
};

}  // namespace gegen::calculus
