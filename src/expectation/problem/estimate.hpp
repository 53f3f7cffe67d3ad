#pragma once

#include "numeric/ball.hpp"

namespace gegen::expectation {

/// A value from one pass, with the errors that comparing passes would not show.
struct Estimate {
  numeric::Ball value;     ///< A point, or not finite if it does not exist.
  numeric::Ball rounding;  ///< An error that only more bits would lower.
  numeric::Ball omitted;   ///< An error from truncation, which the other pass may share.
};

}  // namespace gegen::expectation
