#include "expectation/label/inner_label.hpp"

#include <algorithm>
#include <numeric>

#include "expectation/label/label_cuts.hpp"
#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {

using std::abs;

template <class Real>
InnerLabel<Real>::InnerLabel(std::vector<Stretch<Real>> stretches, const RadialNodes<Real>& radii,
                             Pass<Real>& pass, Loss<Real>& loss)
    : pass_(pass),
      component_(stretches.front().segment().component),
      is_bounded_(stretches.front().segment().channel->shape().is_flat),
      rows_(radii.mass.size() * pass.problem.degrees.size()),
      view_{.radii = radii, .reach = 0, .weights = std::bind_front(&InnerLabel::weights, this)} {
  for (auto& stretch : stretches) trees_.emplace_back(std::move(stretch), pass, loss);
  view_.rounding = std::bind_front(&InnerLabel::rounding_between, this);
  const auto panels =
      density_panels<Real>(trees_, {}, std::nullopt, pass,
                           [](const Real&, const Real&) { return std::vector<Cut<Real>>(); });
  if (panels.empty()) return;
  set_range(panels);
  set_cuts(panels);
  lay_out();
}

template <class Real>
Matrix<Real> InnerLabel<Real>::weights(std::span<const Real> u, std::span<const Real> factor) {
  std::vector<std::size_t> order(u.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) -> const Real& { return u[i]; });
  std::vector<Real> sorted;
  for (const std::size_t i : order) sorted.push_back(u[i]);
  Matrix<Real> sums(u.size(), rows_);
  PanelTree<Real>::add_all(trees_, sorted, sums);
  pass_.budget.spend(static_cast<double>(2 * sums.all().size()) * numeric::operation_cost<Real>());
  auto all = Matrix<Real>::unset(rows_, u.size());
  for (std::size_t k = 0; k < order.size(); ++k)
    for (std::size_t row = 0; row < rows_; ++row)
      all(row, order[k]) = sums(k, row) * factor[order[k]];
  return all;
}

/// Labels in the tails of the noise, which lie among no locations, take the mean over all.
template <class Real>
Real InnerLabel<Real>::rounding_between(const Real& low, const Real& high) const {
  for (const auto& [from, to] : {std::pair(low, high), {low_.at, high_.at}}) {
    Real mass = 0;
    Real error = 0;
    for (const auto& tree : trees_) {
      const auto [own_mass, own_error] = tree.mass_and_rounding(from, to);
      mass += own_mass;
      error += own_error;
    }
    if (mass > 0) return error / mass;
  }
  return 0;
}

template <class Real>
void InnerLabel<Real>::set_range(const std::vector<numeric::Panel<Real>>& panels) {
  low_ = {panels.front().low, panels.front().left};
  high_ = {panels.back().high, panels.back().right};
  if (is_bounded_) {
    // The outer function may be undefined just beyond the labels, whose ends are rounded.
    for (const auto& [end, width] : {std::pair(&low_, Real(panels.front().high - low_.at)),
                                     {&high_, panels.back().low - high_.at}})
      end->at += tuning::inward_roundings * numeric::epsilon<Real>() *
                 (width + (width > 0 ? abs(end->at) : -abs(end->at)));
  }
  view_.reach = std::max(abs(low_.at), abs(high_.at));
  view_.other_end = abs(low_.at) < abs(high_.at) ? low_.at : high_.at;
}

/// The panel with the most mass gives the scale on which N changes, but for its narrow features.
template <class Real>
void InnerLabel<Real>::set_cuts(const std::vector<numeric::Panel<Real>>& panels) {
  std::vector<Real> middles;
  std::vector<Real> widths;
  for (const auto& panel : panels) {
    middles.push_back((panel.low + panel.high) / 2);
    widths.push_back(panel.high - panel.low);
  }
  const auto masses = trees_.front().stretch().masses(weights(middles, widths)).first;
  view_.unit = widths[std::ranges::max_element(masses) - masses.begin()] / tuning::panel_units;
  for (std::size_t i = 1; i < panels.size(); ++i) {
    const Cut<Real>& cut = view_.cuts.emplace_back(Cut<Real>{panels[i].low, panels[i].left});
    if (cut.kind != End::smooth || std::min(widths[i - 1], widths[i]) < view_.unit)
      landmarks_.push_back(cut);
  }
}

/// A layout is kept for later radii, with room to spare once several have used it.
template <class Real>
void InnerLabel<Real>::lay_out() {
  // As a share of the range. More would find turns that no radius needs.
  constexpr int spare_divisor = 8;
  // Bisection must get from the range of the labels down to the scale of the function.
  constexpr double most_extra_bits = 1024.0;
  OuterLayout<Real>& kept = pass_.outer_layouts[component_];
  if (!kept.segments || low_.at < kept.low || high_.at > kept.high) {
    const Real spare =
        kept.segments && !is_bounded_ ? (high_.at - low_.at) / spare_divisor : Real(0);
    const Real low = low_.at - spare;
    const Real high = high_.at + spare;
    long precision = numeric::bits_of<Real>() + tuning::guard_bits;
    precision += static_cast<long>(
        std::clamp(numeric::to_ball(high - low, precision).log2_magnitude(), 0.0, most_extra_bits));
    kept = {low, high,
            std::make_shared<const std::vector<Segment>>(lay_out_outer(
                pass_.problem, component_, {precision}, numeric::to_ball(low, precision),
                numeric::to_ball(high, precision), pass_.budget))};
  }
  layout_ = kept.segments;
}

template <class Real>
std::vector<Stretch<Real>> InnerLabel<Real>::outer_stretches() {
  std::vector<Stretch<Real>> all;
  if (!layout_) return all;
  for (const auto& stretch : clip(*layout_, view_.reach, view_, pass_)) {
    const Cut<Real>& low = stretch.low().at > low_.at ? stretch.low() : low_;
    const Cut<Real>& high = stretch.high().at < high_.at ? stretch.high() : high_;
    if (low.at < high.at && !is_near(low.at, high.at))
      all.emplace_back(stretch.segment(), view_, pass_, low, high);
  }
  return all;
}

template class InnerLabel<double>;
template class InnerLabel<numeric::Triple>;
template class InnerLabel<numeric::Wide>;

}  // namespace gegen::expectation
