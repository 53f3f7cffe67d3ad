#include "theory/groups/orthogonal/label_bins.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace gegen::theory {

LabelBins::LabelBins(std::vector<double> pilot, std::size_t count)
    : pilot_(std::move(pilot)), count_(count) {
  std::ranges::sort(pilot_);
  cut_up({});
}

void LabelBins::merge_small(const std::vector<bool>& is_false_tie) {
  std::vector<double> spurious;
  for (std::size_t i = 0; i < ties_.size(); ++i)
    if (is_false_tie[ties_[i]]) spurious.push_back(first_of_tie_[i]);
  cut_up(spurious);
}

void LabelBins::cut_up(const std::vector<double>& spurious) {
  edges_.clear();
  coarse_.assign(1, 0);
  ties_.clear();
  first_of_tie_.clear();
  // Labels that differ by rounding alone are equal, or the rounding would be a signal.
  const double typical =
      std::max(std::abs(pilot_[pilot_.size() / 4]), std::abs(pilot_[3 * pilot_.size() / 4]));
  const auto margin = [&](double y) { return 1e-12 * std::abs(y) + 1e-13 * typical + 1e-300; };
  // The harmonics are largest at extreme labels, so the first and the last bin are halved again and
  // again towards the ends.
  const auto halves_tail = [&](std::size_t rank) {
    const std::size_t beyond = std::min(rank, pilot_.size() - rank);
    return beyond > 1 && std::has_single_bit(beyond) && beyond * count_ < pilot_.size();
  };
  std::size_t filled = 0;
  std::size_t merged = 0;
  const auto cut = [&](double edge, bool always) {
    if (!edges_.empty() && edge <= edges_.back()) return;
    edges_.push_back(edge);
    filled = 0;
    merged = always ? 0 : (merged + 1) % 4;
    coarse_.push_back(coarse_.back() + (merged == 0 ? 1 : 0));
  };
  for (std::size_t first = 0, end = 0; first < pilot_.size(); first = end) {
    const double y = pilot_[first];
    while (end < pilot_.size() && pilot_[end] <= y + margin(y)) ++end;
    filled += end - first;
    const bool is_tie = end - first > 2 && ((end - first) * count_ >= pilot_.size() ||
                                            !std::ranges::binary_search(spurious, y));
    if (is_tie) {
      cut(y - margin(y), true);
      ties_.push_back(edges_.size());
      first_of_tie_.push_back(y);
    }
    if (is_tie || (filled * count_ >= pilot_.size() && end < pilot_.size()))
      cut(y + margin(y), is_tie);
    else if (halves_tail(end) && (edges_.empty() || y + margin(y) > edges_.back()))
      edges_.push_back(y + margin(y)), coarse_.push_back(coarse_.back());
  }
}

// The bisections advance together and without branches, since the processor cannot guess a random
// label's bin.
void LabelBins::find(std::span<const channel::Draw> labels, std::vector<std::size_t>& bins) const {
  bins.assign(labels.size(), 0);
  for (std::size_t count = edges_.size() + 1; count > 1; count -= count / 2)
    for (std::size_t i = 0; i < labels.size(); ++i)
      bins[i] +=
          static_cast<std::size_t>(edges_[bins[i] + count / 2 - 1] <= labels[i].y) * (count / 2);
}

}  // namespace gegen::theory
