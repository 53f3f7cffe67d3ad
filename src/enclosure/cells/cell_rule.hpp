#pragma once

#include <functional>
#include <vector>

#include "core/budget.hpp"
#include "enclosure/cells/bounds.hpp"
#include "numeric/ball_matrix.hpp"

namespace gegen::enclosure::cells {

enum Axis { along_labels, along_radii };
template <class T>
using ByAxis = std::array<T, 2>;

/// What is known of N_0 and N_ℓ on a cell. They are those of the part of the law that is kept.
struct MomentBounds {
  Load loose;    ///< What is not kept.
  Size error;    ///< Of the values that are computed.
  Ball floor;    ///< At most N_0, on the real cell.
  Ball largest;  ///< At least |N_ℓ/N_0| there.
  /// Their sizes while one variable is in an ellipse, and the other in its real interval.
  ByAxis<ByEllipse<Size>> continued;
};

/// A factor of the integrand that depends on the second variable alone, and is not negative.
struct CellWeight {
  Ball largest = 1;
  ByEllipse<Ball> continued = {1, 1, 1, 1};
  std::function<Ball(const Ball&)> at = {};
};

struct Cell {
  /// An axis without an interval has one node, of weight 1.
  ByAxis<std::optional<Span>> sides;
  MomentBounds bounds;
  CellWeight weight;
  /// Adds the moments at the nodes: a row for each label, and in it all moments radius by radius.
  std::function<void(const ByAxis<std::vector<Ball>>&, numeric::BallMatrix&)> add_moments;
};

struct Attempt {
  std::optional<std::vector<Ball>> integrals;  ///< Nothing if the cell is too large.
  std::optional<Axis> split;                   ///< The side to halve for a better result.
};

/// Encloses ∫ weight × N_ℓ²/N_0 over the cell, for the `rows` − 1 degrees. The error aims at
/// `allowed`, on the guess that |ξ| is about `xi`; the enclosure holds whatever the guess.
[[nodiscard]] Attempt integrate_cell(const Cell& cell, std::size_t rows, const Ball& xi,
                                     const Ball& allowed, long precision, Budget& budget);

}  // namespace gegen::enclosure::cells
