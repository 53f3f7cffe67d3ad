#include "expectation/label/level_sets.hpp"

#include <algorithm>
#include <array>

#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {

using std::abs;

template <class Real>
Branch<Real>::Branch(Stretch<Real> stretch) : stretch_(std::move(stretch)) {
  using std::isfinite;
  // More points give Newton's method a better start, and make the table longer to search.
  constexpr int points_per_panel = 4;
  const auto add = [&](const Real& g) { table_.push_back({stretch_.at(g).first, g}); };
  for (const auto& panel : stretch_.panels())
    for (int i = 0; i < points_per_panel; ++i)
      add(panel.low + (panel.high - panel.low) * i / points_per_panel);
  add(stretch_.high().at);
  // The model may be undefined at |g| = r itself.
  for (Point* end : {&table_.front(), &table_.back()})
    if (!isfinite(end->y))
      end->y = stretch_.at(end->g *= 1 - tuning::inward_roundings * numeric::epsilon<Real>()).first;
  if (!std::ranges::all_of(table_, [](const Point& point) { return isfinite(point.y); }))
    throw OutOfRange("the model is undefined or too large for some g");
  if (table_.front().y > table_.back().y) std::ranges::reverse(table_);
  if (const auto& level = stretch_.segment().level)
    level_.emplace_back(stretch_.with_segment(*level));
}

template <class Real>
std::optional<Real> Branch<Real>::root(const Real& y) {
  if (!(y > table_.front().y && y < table_.back().y)) return std::nullopt;
  // Rounding may leave the table out of order, and a bisection still ends at two points around y.
  auto below = table_.begin();
  auto above = table_.end() - 1;
  while (above - below > 1) {
    const auto middle = below + (above - below) / 2;
    (middle->y < y ? below : above) = middle;
  }
  if (above->y == y) return above->g;
  return stretch_.invert(y, below->g, above->g,
                         below->g + (above->g - below->g) * (y - below->y) / (above->y - below->y));
}

template <class Real>
Crossings<Real> Branch<Real>::crossings(const LabelNodes<Real>& labels) {
  if (has_level() && labels.component == component())
    return level().crossings({labels.level, labels.level_step});
  Crossings<Real> found{&stretch_};
  for (std::size_t i = 0; i < labels.y.size(); ++i) {
    if (auto g = root(labels.y[i])) {
      found.rows.push_back(i);
      found.g.push_back(std::move(*g));
    }
  }
  if (found.rows.empty()) return found;
  const Values<Real> values = stretch_.values(found.g);
  for (std::size_t k = 0; k < found.g.size(); ++k)
    found.factor.push_back(values.slope[k] == 0 ? Real(0)
                                                : values.weight[k] * labels.step[found.rows[k]] /
                                                      abs(values.slope[k]));
  return found;
}

template <class Real>
std::pair<LabelNodes<Real>, Crossings<Real>> Branch<Real>::at_nodes(
    const numeric::Nodes<Real>& nodes) {
  const Values<Real> values = stretch_.values(nodes.x);
  LabelNodes<Real> labels{values.location, {}};
  Crossings<Real> roots{.stretch = &stretch_, .g = nodes.x};
  for (std::size_t i = 0; i < nodes.x.size(); ++i) {
    labels.step.push_back(abs(values.slope[i]) * nodes.weight[i]);
    roots.rows.push_back(i);
    roots.factor.push_back(values.weight[i] * nodes.weight[i]);
  }
  if (has_level()) {
    auto levels = level().at_nodes(nodes).first;
    labels.component = component();
    labels.level = std::move(levels.y);
    labels.level_step = std::move(levels.step);
  }
  return {std::move(labels), std::move(roots)};
}

// An error e in y moves the other roots as it would move this one, by e/|f′|, and the weights
// change over a unit of g, or over the distance to the branch's end, where f′ may vanish.
template <class Real>
Real Branch<Real>::error_of_other_roots(const Real& g) {
  // The distance to an end counts as at least a unit divided by this, which keeps the estimate
  // finite.
  constexpr int nearest_end_divisor = 100;
  const Real& unit = stretch_.view().unit;
  const Values<Real> values = stretch_.values({&g, 1});
  const Real shift =
      (stretch_.rounding_errors(g)[0] + numeric::epsilon<Real>() * abs(values.location[0])) /
      abs(values.slope[0]);
  const Real to_end = std::min(g - stretch_.low().at, stretch_.high().at - g);
  return shift * ((1 + std::min<Real>(abs(g) / unit, tuning::farthest_units)) / unit +
                  1 / (to_end + unit / nearest_end_divisor));
}

template <class Real>
Real Branch<Real>::error_at_turns() {
  Real error = 0;
  for (const Real& g : {stretch_.low().at, stretch_.high().at})
    if (!stretch_.view().ends_at(g)) error = std::max(error, stretch_.rounding_errors(g)[0]);
  return error;
}

template <class Real>
bool Branch<Real>::is_plain() {
  // Where the slope is tested: mostly near the ends, where a flat turn would be.
  constexpr std::array<double, 5> shares{0.002, 0.1, 0.5, 0.9, 0.998};
  // Over a narrower range, rounding y would cost more than three digits.
  constexpr double least_relative_range = 1e-3;
  // A slope below its mean × the share of the way, divided by this, shows a flat spot.
  constexpr int slope_divisor = 4;
  const auto& [low, low_kind] = stretch_.low();
  const auto& [high, high_kind] = stretch_.high();
  const auto [least, most] = labels();
  if (!stretch_.segment().cuts.empty() || low_kind != End::smooth || high_kind != End::smooth ||
      (low < 0 && high > 0) || !(most - least > least_relative_range * abs(most)))
    return false;
  // Near a turn the slope of half a wave is about 5 × its mean × the share of the way.
  const Real width = high - low;
  for (const double share : shares) {
    const Real g = low + width * share;
    if (!(abs(stretch_.values({&g, 1}).slope[0]) * width >
          (most - least) * std::min(share, 1 - share) / slope_divisor))
      return false;
  }
  return true;
}

// Two branches that end a gap apart leave a layer with roots on only one, where ξ is of order 1.
template <class Real>
Real Branch<Real>::size_lost_in_layers(const std::vector<Real>& other_ends) {
  // As a share of the branch's labels. Wider gaps are left to the errors of the roots.
  constexpr double widest_layer = 1e-6;
  Real lost = 0;
  for (const Point& own : {table_.front(), table_.back()}) {
    if (stretch_.view().ends_at(own.g)) continue;
    for (const Real& end : other_ends) {
      const Real gap = abs(end - own.y);
      const Real rounding = numeric::epsilon<Real>() * abs(own.y);
      if (!(gap > tuning::same_point_roundings * rounding &&
            gap < widest_layer * (table_.back().y - table_.front().y)))
        continue;
      if (const auto g = root(end))
        lost += rough_size(own.g, *g) *
                std::min<Real>(1, (rounding + stretch_.rounding_errors(own.g)[0]) / gap);
    }
  }
  return lost;
}

template <class Real>
Real Branch<Real>::rough_size(const Real& from, const Real& to) {
  const Real width = abs(to - from);
  const Real g = (from + to) / 2;
  const auto [plain, squared] = stretch_.masses(stretch_.view().weights({&g, 1}, {&width, 1}));
  return plain[0] + squared[0];
}

template <class Real>
void Crossings<Real>::add_to(Matrix<Real>& sums, std::span<Real> sizes) const {
  if (rows.empty()) return;
  const Matrix<Real> weights = stretch->view().weights(g, factor);
  const std::size_t count = g.size();
  for (std::size_t k = 0; k < count; ++k) {
    const Real* weight = &weights(0, k);
    std::size_t at = 0;
    for (Real& sum : sums.row(rows[k])) sum += weight[std::exchange(at, at + count)];
  }
  if (sizes.empty()) return;
  const auto [plain, squared] = stretch->masses(weights);
  for (std::size_t k = 0; k < g.size(); ++k) sizes[rows[k]] += plain[k] + squared[k];
}

template struct Crossings<double>;
template struct Crossings<numeric::Triple>;
template struct Crossings<numeric::Wide>;
template class Branch<double>;
template class Branch<numeric::Triple>;
template class Branch<numeric::Wide>;

}  // namespace gegen::expectation
