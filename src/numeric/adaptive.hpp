#pragma once

#include <functional>
#include <vector>

#include "numeric/matrix.hpp"
#include "numeric/panel.hpp"

namespace gegen::numeric {

/// What an integrand reports for the nodes of one panel.
template <class Real, class Payload>
struct PanelSample {
  /// One row for each function whose integral must converge: weight × value at each node.
  Matrix<Real> terms;
  /// The rounding error of their sums, below which splitting cannot help.
  Real noise = 0;
  Payload payload;
  /// A further rounding error, as a share of the terms.
  Real relative_noise = 0;
};

template <class Real, class Payload>
struct Refined {
  std::vector<Payload> payloads;  ///< Of the final panels.
  std::vector<Real> shortfall;  ///< For each row, the estimated error if it is over the tolerance.
};

/// Splits panels until the estimated error of each row is within tolerance(row, the integral of its
/// absolute value).
template <class Real, class Payload>
[[nodiscard]] Refined<Real, Payload> refine_panels(
    std::vector<Panel<Real>> fresh, const PanelRule<Real>& rule,
    const std::function<PanelSample<Real, Payload>(const Nodes<Real>&)>& sample,
    const std::function<Real(std::size_t, const Real&)>& tolerance) {
  using std::abs;
  struct Entry {
    Panel<Real> panel;
    std::vector<Real> sums;
    std::vector<Real> errors;
    Real noise;
    Real relative_noise;
    Payload payload;
  };
  std::vector<Entry> entries;
  Refined<Real, Payload> refined;
  while (!fresh.empty()) {
    for (const auto& panel : std::exchange(fresh, {})) {
      auto [terms, noise, payload, relative_noise] = sample(rule.place(panel));
      Entry entry{
          panel, std::vector<Real>(terms.rows()), {}, noise, relative_noise, std::move(payload)};
      for (std::size_t row = 0; row < terms.rows(); ++row) {
        for (const Real& term : terms.row(row)) entry.sums[row] += abs(term);
        entry.errors.push_back(rule.error(terms.row(row)));
      }
      entries.push_back(std::move(entry));
    }
    const std::size_t rows = entries[0].sums.size();
    std::vector<bool> to_split(entries.size());
    refined.shortfall.assign(rows, Real(0));
    for (std::size_t row = 0; row < rows; ++row) {
      Real sum = 0;
      Real error = 0;
      for (const auto& entry : entries) {
        sum += entry.sums[row];
        error += entry.errors[row];
      }
      const Real allowed = tolerance(row, sum);
      if (!(error > allowed)) continue;
      refined.shortfall[row] = error;
      for (std::size_t i = 0; i < entries.size(); ++i) {
        const Entry& entry = entries[i];
        const Real noise =
            entry.noise + entry.sums[row] * (entry.relative_noise + entry.panel.node_rounding());
        if (entry.errors[row] > std::max<Real>(allowed / entries.size(), noise) &&
            !entry.panel.is_tiny())
          to_split[i] = true;
      }
    }
    std::vector<Entry> kept;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (to_split[i]) {
        for (const auto& half : entries[i].panel.split()) fresh.push_back(half);
      } else {
        kept.push_back(std::move(entries[i]));
      }
    }
    entries = std::move(kept);
  }
  for (auto& entry : entries) refined.payloads.push_back(std::move(entry.payload));
  return refined;
}

}  // namespace gegen::numeric
