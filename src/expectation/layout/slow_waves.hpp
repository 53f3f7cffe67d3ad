#pragma once

#include <optional>

#include "core/budget.hpp"
#include "expectation/problem/problem.hpp"

namespace gegen::expectation {

/// Under heavy tails, or where a wave quickens, sin u or cos u can turn millions of times within
/// the range of g. But where it turns often while nothing else changes, the integrals over g see
/// only that its phase is uniform, whatever its speed. So far out u may be replaced by a phase that
/// grows like log u.
///
/// Each pass slows the wave from further out and by less, so the difference of two passes shows the
/// error of this too. Nothing if no wave would gain.
[[nodiscard]] std::optional<model::Model> with_slow_waves(const Problem& problem,
                                                          const Accuracy& accuracy, Budget& budget);

}  // namespace gegen::expectation
