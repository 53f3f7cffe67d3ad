#pragma once

#include <array>
#include <optional>
#include <vector>

#include "enclosure/hermite_series.hpp"
#include "expectation/converge.hpp"
#include "theory/single_index/weight_tail.hpp"

namespace gegen::theory {

/// What is wanted of some coefficients.
struct Wanted {
  int last;              ///< The degrees are 0 to this.
  int digits;            ///< Of each coefficient, unless its error is below
  double share_of_norm;  ///< this share of ‖T‖^power.
  int first = 0;         ///< The degrees below this may be left without digits.
};

/// The means E[T^power Q_k], or E[T^power he_k] in the limit, for the powers 1 and 2.
class Moments {
 public:
  virtual ~Moments() = default;
  /// A zero is exact only if it is proved. Throws NotReached.
  [[nodiscard]] virtual std::vector<Quantity> series(int power, const Wanted& wanted,
                                                     Budget& budget) = 0;
  /// The last degree of the series, if it is known to end.
  [[nodiscard]] virtual std::optional<int> degree(int /*power*/) const { return std::nullopt; }
};

/// For typed weights with a finite E T². Where E[T^power | g] is an expression, the first
/// coefficients are enclosed; the engine takes the rest.
class TypedMoments final : public Moments {
 public:
  explicit TypedMoments(WeightedModel weighted, expectation::Plan plan = {});

  [[nodiscard]] std::vector<Quantity> series(int power, const Wanted& wanted,
                                             Budget& budget) override;
  [[nodiscard]] std::optional<int> degree(int power) const override;
  /// The same by the engine alone, on the model's own labels or on E[T^power | x].
  [[nodiscard]] std::vector<Quantity> by_quadrature(int power, const Wanted& wanted, bool on_labels,
                                                    Budget& budget);

 private:
  /// ‖T‖ to a digit or so. It is exactly 0 only if the weights are.
  [[nodiscard]] const numeric::Ball& norm(Budget& budget);
  [[nodiscard]] expectation::Problem problem_for(int power, int last, const numeric::Ball& scale,
                                                 bool on_labels) const;

  WeightedModel weighted_;
  expectation::Plan plan_;
  std::array<std::optional<syntax::Expr>, 2> means_;
  std::array<std::optional<enclosure::HermiteSeries>, 2> enclosed_;
  std::optional<WeightTail> tail_;
  std::optional<numeric::Ball> norm_;
};

/// For the weights T = ζ_degree(y), in the limit.
class PosteriorMoments final : public Moments {
 public:
  PosteriorMoments(model::Model model, int degree) : model_(std::move(model)), degree_(degree) {}
  [[nodiscard]] std::vector<Quantity> series(int power, const Wanted& wanted,
                                             Budget& budget) override;

 private:
  model::Model model_;
  int degree_;
};

}  // namespace gegen::theory
