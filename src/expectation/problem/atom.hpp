#pragma once

#include <vector>

namespace gegen::expectation {

/// A node of a quadrature rule for what the learner sees.
struct Atom {
  double mass;
  double y;
  double r;                ///< NaN in the limit, and when the norm is hidden.
  double weight;           ///< The first of the functional's weights, if it has any.
  std::vector<double> xi;  ///< ξ_ℓ(y, r) for ℓ = 0, …, max_degree.
};

}  // namespace gegen::expectation
