#pragma once

#include "enclosure/cells/norm_law.hpp"
#include "enclosure/cells/sources.hpp"

namespace gegen::enclosure::cells {

/// A set of labels and norms, and its share of the spectrum. The three functions are called in
/// their order, and once each at most. `allowed` is the error to aim at.
class Region {
 public:
  using List = std::vector<std::unique_ptr<Region>>;

  virtual ~Region() = default;
  /// An upper bound on its share at every degree.
  [[nodiscard]] virtual Ball bound(const Ball& allowed) = 0;
  /// Its share at each degree, unless it is too large for one rule.
  [[nodiscard]] virtual std::optional<std::vector<Ball>> enclose(const Ball& allowed) = 0;
  /// Regions that make it up. Throws NotReached if the precision allows none.
  [[nodiscard]] virtual List split() = 0;
};

/// Of the error that a region may have, this part goes to each thing that is loose or integrated.
inline constexpr int parts_of_an_error = 32;

/// The two halves. Throws NotReached if there are none.
[[nodiscard]] std::array<Span, 2> halves_of(const Span& span, const Ball& unit = 1);

enum class Labels { line, counts, atom };

/// These labels of the sources, with the norms that the law keeps, as a box that is halved along
/// its sides. Without a law there is one radius, that of the scope if it matters. The unit is the
/// least length that is cut from a half line of labels.
[[nodiscard]] std::unique_ptr<Region> whole_box(const Setting& setting, const NormLaw* norm,
                                                const Sources::Group& sources, Labels kind,
                                                const Span& labels, const Ball& unit = 1);

/// The same for Gaussian input with its norm seen, where all labels on the line come from these
/// branches. Its cells follow the curves r = |g| on which a branch enters. They hold every r up to
/// `largest_radius`, and some beyond.
[[nodiscard]] std::unique_ptr<Region> whole_band(const Setting& setting, std::int64_t d,
                                                 const Ball& largest_radius,
                                                 const std::vector<Branch*>& branches,
                                                 const Span& labels);

}  // namespace gegen::enclosure::cells
