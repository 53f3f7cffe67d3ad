#pragma once

#include "enclosure/cells/bounds.hpp"
#include "model/model.hpp"

namespace gegen::enclosure::cells {

/// The law of t = log r for Gaussian input, the ball, or Student's law. Its density is
/// exp(d·t)·h(r²), with h(s) proportional to exp(−s/2), to 1, or to (1 + s/(ν − 2))^(−(d + ν)/2).
class NormLaw {
 public:
  NormLaw(const model::InputLaw& input, std::int64_t d, long precision, const Ball& negligible);

  [[nodiscard]] bool is_gaussian() const { return kind_ == model::InputLaw::Kind::gaussian; }
  /// The values of t that are kept, and a bound on the probability of the others.
  [[nodiscard]] const Span& range() const { return range_; }
  [[nodiscard]] const Ball& tails() const { return tails_; }

  [[nodiscard]] Ball density(const Ball& t) const;
  /// On the density times r^power; not finite unless that is analytic in the rectangle. The power
  /// is 0 unless the input is Gaussian, and is not negative.
  [[nodiscard]] Ball density_bound(const ComplexBall& t, const Ball& power = {}) const;

 private:
  model::InputLaw::Kind kind_;
  long precision_;
  Ball d_;
  Ball nu_;
  Ball log_normaliser_;
  Ball mode_;  ///< Not finite for the ball, whose formula only rises.
  Span range_;
  Ball tails_;
};

}  // namespace gegen::enclosure::cells
