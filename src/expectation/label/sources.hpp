#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "channel/channel.hpp"
#include "core/budget.hpp"
#include "expectation/problem/estimate.hpp"
#include "expectation/problem/problem.hpp"

/// The integral over the label where the input has finitely many states, as on the hypercube.
namespace gegen::expectation {

/// The law of the label in one state. It has infinitely many labels.
struct Source {
  const channel::Channel* channel;
  numeric::Ball location;
  numeric::Ball scale;
};

/// A count, or a node on the line.
struct SourceNode {
  std::optional<int> count;
  /// Its probability under each source that can give it, by the source's position.
  std::vector<std::pair<std::size_t, numeric::Ball>> shares;
};

/// One pass's rule for functions of the sources' posterior. Throws NotReached if it would have more
/// than `most_shares`.
[[nodiscard]] std::vector<SourceNode> rule_for_sources(const std::vector<Source>& sources,
                                                       const Accuracy& accuracy, long bits,
                                                       double most_shares, Budget& budget);

/// A mean square of conditional means, enclosed for that rule, with what the rule may have lost.
[[nodiscard]] Estimate estimate_on_sources(const numeric::Ball& square, const Accuracy& accuracy,
                                           long bits);

}  // namespace gegen::expectation
