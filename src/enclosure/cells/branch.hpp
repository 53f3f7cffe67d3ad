#pragma once

#include <map>

#include "enclosure/cells/source.hpp"

namespace gegen::enclosure::cells {

/// A label without noise, y = f(g), on an interval where f is analytic and f′ has no zero. It adds
/// stretch × density × Q_ℓ at the g of each label, where the stretch is weight/|f′|.
class Branch final : public Source {
 public:
  /// The direction is the sign of f′.
  Branch(const Setting& setting, Span g, int direction, const syntax::Expr& weight,
         const syntax::Expr& f);

  [[nodiscard]] Survey survey(const Frame& frame, const Ball& negligible) override;
  void add_to(Portion& portion, const Frame& frame) override;

  /// Holds every g of the branch that has one of these labels.
  [[nodiscard]] Span preimage(const Span& labels);
  /// A bound on the component's weight over such an interval.
  [[nodiscard]] Ball weight_bound(const Span& g);

  /// Bounds on the inverse of f over a set of labels, on which it is analytic.
  struct Inverse {
    ComplexBall g;
    Ball stretch;
    Ball least_stretch;  ///< Over the real labels.
  };
  /// Over the disc that holds the ellipse around the labels. Nothing unless the branch takes all of
  /// them.
  [[nodiscard]] std::optional<Inverse> continued(const Span& labels, int rho);

  /// Whether the other branch is proved to take each of these labels at minus the g of this one.
  [[nodiscard]] bool mirrors(const Branch& other, const Span& labels);

  struct Point {
    Ball g;
    Ball stretch;
  };
  /// At a label that the branch takes.
  [[nodiscard]] Point at(const Ball& label);

 private:
  /// Holds the g that has this label, or else the end whose label is nearest.
  Span solve(const Ball& label);
  Span narrow(const Ball& target, Span bracket);
  Span close_around(const Ball& x, const Ball& target, Span bracket);
  /// direction × f, which rises.
  Ball height(const Ball& g);
  [[nodiscard]] Load load_of(const Span& g, const Frame& frame);

  const Setting& setting_;
  Span g_;
  int direction_;
  syntax::Expr f_;
  calculus::Evaluator<Ball> real_;            ///< direction × f, its slope, and the weight.
  calculus::Evaluator<ComplexBall> complex_;  ///< The same, and its curvature.
  std::array<Ball, 2> end_heights_;
  std::map<Ball, Span> solved_;  ///< By heights that are points.
};

/// A branch plus normal noise, whose scale is constant and not 0.
[[nodiscard]] std::unique_ptr<Source> noisy_branch(const Setting& setting, const Span& g,
                                                   int direction,
                                                   const Site<syntax::Expr>& formulas);

}  // namespace gegen::enclosure::cells
