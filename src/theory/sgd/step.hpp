#pragma once

#include <memory>
#include <optional>

#include "theory/sgd/step_length.hpp"
#include "theory/single_index/moments.hpp"

/// One step moves w by η K (x − h w), where h = ⟨w, x⟩ and the gain K is T σ′(h), or (T − σ(h))
/// σ′(h) for the squared loss. Its moments are power series in the overlap a.
namespace gegen::theory {

/// How far the series go, and the error that is enough for their coefficients.
struct SeriesLength {
  int terms;
  double share_of_norm;
};

struct StepSeries {
  static constexpr int coefficient_digits = 12;

  Band pull;   ///< E K (g − a h)
  Band push;   ///< (d − 1)/2 × a E K²
  Band gain2;  ///< E K²
  Band bend;  ///< E K² (g − a h)² is (1 − a²) (gain2 + (1 − a²) bend). For a random start.
  std::optional<LengthSeries> length;  ///< Left to the caller.
  bool ends = true;                    ///< Whether every series does.

  /// The rate from which the steps have heavy tails at one of these overlaps. It is 0 without
  /// `length`.
  [[nodiscard]] double heaviest_rate(double d, std::initializer_list<double> overlaps) const;
  /// E K⁴ from `length`, plus `side` times its error. Near |a| = 1 it may be lost in that error,
  /// and there the steps are taken not to be heavy, so that it vanishes where E K² does.
  [[nodiscard]] double gain4(double a, int side, double d, double rate) const;
};

class StepMoments {
 public:
  /// Throws InputError for what the theory does not cover.
  StepMoments(const model::Model& model, const SgdSetting& setting);

  /// Whether E K² is finite. The rest needs that.
  [[nodiscard]] calculus::Finding has_drift(Budget& budget) const;
  [[nodiscard]] StepSeries series(const SeriesLength& length, Budget& budget);

 private:
  /// E K² for the squared loss at a = ±1. Not finite unless E[T | g] and E[T² | g] are expressions.
  [[nodiscard]] numeric::Ball gain2_at_end(int end, Budget& budget) const;
  void add_pull(const SeriesLength& length, const Quantity& weight2, const Quantity& slope2,
                StepSeries& series, Budget& budget);

  model::Model model_;
  SgdSetting setting_;
  syntax::Expr derivative_;
  std::optional<WeightedModel> weighted_;
  std::unique_ptr<Moments> weights_;
  TypedMoments slope_;
};

}  // namespace gegen::theory
