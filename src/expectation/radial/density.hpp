#pragma once

#include <cstdint>
#include <optional>

#include "calculus/pieces.hpp"
#include "core/budget.hpp"
#include "model/model.hpp"

namespace gegen::expectation {

using numeric::Ball;

/// The mode of log r for a named law, as a radius.
[[nodiscard]] syntax::Expr named_mode(const model::InputLaw& input, std::int64_t d);

/// The smooth pieces of a function of r, over all the radii that are searched.
[[nodiscard]] std::vector<calculus::Piece> pieces_in_r(const syntax::Expr& function, long precision,
                                                       Budget& budget);

/// The density of r up to a factor, with the index standing for r. The input is not the sphere,
/// and the number d stands for the symbol in it.
[[nodiscard]] syntax::Expr radial_density(const model::InputLaw& input, std::int64_t d);

/// The logarithm of a density, taken through its products and powers so that it does not overflow.
[[nodiscard]] syntax::Expr logarithm_of(const syntax::Expr& density);

/// The logarithm of radial_density up to a constant, in a form whose terms cancel little.
[[nodiscard]] syntax::Expr log_radial_density(const model::InputLaw& input, std::int64_t d);

/// The largest r, if the named law has one.
[[nodiscard]] std::optional<Ball> largest_radius(const model::InputLaw& input, std::int64_t d,
                                                 long precision);

/// The same for a typed law, whose density is 0 from there on.
[[nodiscard]] std::optional<Ball> end_of_typed_law(const model::InputLaw& input, std::int64_t d,
                                                   long precision, Budget& budget);

}  // namespace gegen::expectation
