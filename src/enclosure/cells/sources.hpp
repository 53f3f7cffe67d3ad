#pragma once

#include "enclosure/cells/branch.hpp"

namespace gegen::enclosure::cells {

/// A model, cut into sources. Labels of positive probability have no share in a density, so the
/// spectrum is a sum over the three kinds.
struct Sources {
  using Group = std::vector<std::unique_ptr<Source>>;

  Group on_line;                  ///< Those whose labels have a density.
  std::vector<Branch*> branches;  ///< Those of them without noise.
  Group counts;                   ///< Poisson's, and then the atoms at whole numbers too.
  std::vector<Group> atoms;       ///< A group for each label.
  /// A length over which the density of the labels may change little.
  Ball unit = Ball::whole_line();
  /// The lengths of the intervals of g that are left out, around kinks, turns and singular points.
  std::vector<Ball> gaps;
};

/// Whether sources_of knows the laws of the model, which has no outer function. With one radius, r
/// is a constant.
[[nodiscard]] bool has_sources(const model::Model& model, bool has_one_radius);

/// The model over an interval of g. The ends of its pieces are found in the `fine` scope.
/// Throws NotReached if two labels of positive probability can be neither equated nor told apart.
[[nodiscard]] Sources sources_of(const model::Model& model, const Span& g,
                                 const calculus::Scope& fine, const Setting& setting);

}  // namespace gegen::enclosure::cells
