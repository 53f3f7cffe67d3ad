#include "theory/single_index/level_sets.hpp"

#include <algorithm>

namespace gegen::theory {

using std::abs;

template <class Real>
Branch<Real>::Branch(Stretch<Real> stretch) : stretch_(std::move(stretch)) {
  using std::isfinite;
  const auto add = [&](const Real& g) { table_.push_back({stretch_.at(g).first, g}); };
  for (const auto& panel : stretch_.panels())
    for (int i = 0; i < 4; ++i) add(panel.low + (panel.high - panel.low) * i / 4);
  add(stretch_.high().at);
  // The model may be undefined at |g| = r itself.
  for (Point* end : {&table_.front(), &table_.back()})
    if (!isfinite(end->y)) end->y = stretch_.at(end->g *= 1 - 4 * numeric::epsilon<Real>()).first;
  if (!std::ranges::all_of(table_, [](const Point& point) { return isfinite(point.y); }))
    throw OutOfRange("the model is undefined or too large for some g");
  if (table_.front().y > table_.back().y) std::ranges::reverse(table_);
}

template <class Real>
std::optional<Real> Branch<Real>::root(const Real& y) {
  if (!(y > table_.front().y && y < table_.back().y)) return std::nullopt;
  const auto above = std::ranges::find_if(table_, [&](const Point& point) { return point.y >= y; });
  if (above->y == y) return above->g;
  const auto below = above - 1;
  return stretch_.invert(y, below->g, above->g,
                         below->g + (above->g - below->g) * (y - below->y) / (above->y - below->y));
}

template <class Real>
auto Branch<Real>::crossings(std::span<const Real> y, std::span<const Real> factor) -> Crossings {
  std::vector<std::size_t> rows;
  std::vector<Real> g;
  for (std::size_t i = 0; i < y.size(); ++i) {
    if (auto found = root(y[i])) {
      rows.push_back(i);
      g.push_back(std::move(*found));
    }
  }
  auto [location, scale, weight, slope] = stretch_.values(g);
  for (std::size_t k = 0; k < g.size(); ++k)
    weight[k] = slope[k] == 0 ? Real(0) : weight[k] * factor[rows[k]] / abs(slope[k]);
  return {std::move(rows), std::move(g), std::move(weight)};
}

template <class Real>
void Branch<Real>::add_to(std::span<const Real> y, std::span<const Real> factor,
                          Matrix<Real>& sums) {
  const auto [rows, g, weight] = crossings(y, factor);
  if (rows.empty()) return;
  const Matrix<Real> weights = stretch_.view().weights(g, weight);
  for (std::size_t column = 0; column < weights.rows(); ++column)
    for (std::size_t k = 0; k < g.size(); ++k) sums(rows[k], column) += weights(column, k);
}

template class Branch<double>;
template class Branch<numeric::Triple>;
template class Branch<numeric::Wide>;

}  // namespace gegen::theory
