#pragma once

#include <memory>

#include "calculus/program.hpp"
#include "enclosure/cells/frame.hpp"
#include "enclosure/cells/label_law.hpp"
#include "numeric/real.hpp"

namespace gegen::enclosure::cells {

/// What all parts of one enclosure share.
struct Setting {
  IndexLaw index;
  calculus::Scope scope;
  Budget& budget;

  /// Counts this many operations on balls.
  void spend(double operations) const {
    budget.spend(operations * numeric::operation_cost(scope.precision));
  }
};

struct Grid {
  struct Radius {
    Ball r;
    Ball inverse;
  };
  std::vector<Ball> labels;
  std::vector<Radius> radii;
};

/// A first look at a box. Loads are per unit of the norm's probability, here and in a Portion.
struct Survey {
  Load load;
  std::optional<Axis> split = {};  ///< A side that is plainly too long.
  Ball typical = {};               ///< Where the load is heaviest: a value of g.
};

/// What the sources have put into a box.
struct Portion {
  Ball allowed;          ///< The cost of each part that is left loose.
  Ball allowed_by_rule;  ///< The same for the error of each integral over g, after the tilt.
  Ball xi;               ///< A guess at the size of ξ.
  MomentBounds bounds = {};
  /// Each adds its moments as Cell::add_moments does, but without the tilt.
  using Term = std::function<void(const Grid&, numeric::BallMatrix&)>;
  std::vector<Term> terms = {};
  std::optional<Axis> split = {};  ///< If set, the rest means nothing.

  /// Leaves the event loose if that costs little enough, and says whether.
  bool drops(const Load& load) {
    const bool is_light = load.cost(xi) < allowed;
    if (is_light) bounds.loose += load;
    return is_light;
  }
};

/// One component of the model on an interval of g, where it is analytic and of one kind.
class Source {
 public:
  virtual ~Source() = default;
  /// The load need not be sharp where its energy is below `negligible`.
  [[nodiscard]] virtual Survey survey(const Frame& frame, const Ball& negligible) = 0;
  /// For a box whose labels are bounded, and are one count at most.
  virtual void add_to(Portion& portion, const Frame& frame) = 0;
};

/// A source whose moments are integrals over g of the label's law.
[[nodiscard]] std::unique_ptr<Source> smooth_source(const Setting& setting, const Span& g,
                                                    const LabelLaw& law,
                                                    const Site<syntax::Expr>& formulas);

}  // namespace gegen::enclosure::cells
