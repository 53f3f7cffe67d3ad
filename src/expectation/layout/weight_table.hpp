#pragma once

#include "expectation/layout/stretch.hpp"

namespace gegen::expectation {

/// The same view, which must have the norm hidden. Where its weights are asked for often, they come
/// from series, which spares a sum over r for each g. The pass must outlive it.
template <class Real>
[[nodiscard]] View<Real> tabulated(View<Real> view, Pass<Real>& pass);

}  // namespace gegen::expectation
