#include "theory/single_index/typical_points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "channel/channel.hpp"
#include "core/text.hpp"
#include "theory/single_index/posterior.hpp"

namespace gegen::theory {
namespace {

/// Of up to this many atoms all are shown. More are counts, whose tail would fill the table.
constexpr std::size_t few_atoms = 8;
constexpr double rarest_count_shown = 1e-5;
/// The mass at each end of the other labels that the table leaves out.
constexpr double tail_not_shown = 0.002;
/// Under noise with power tails it ends this many interquartile ranges beyond the quartiles.
constexpr double quartile_ranges_shown = 3;
/// A rule holds the rarest counts only in part, so they look like labels that are no atoms. Beside
/// counts, so little mass gets no rows.
constexpr double least_mass_beside_counts = 1e-3;

double to_digits(double number, int digits) {
  return read_real_number(fmt::format("{:.{}g}", number, digits)).value_or(number);
}

double quantile_of(std::vector<Atom>& atoms, double Atom::*field, double level) {
  std::ranges::sort(atoms, {}, field);
  for (const auto& atom : atoms)
    if ((level -= atom.mass) <= 0) return atom.*field;
  return atoms.back().*field;
}

}  // namespace

std::vector<double> default_labels(const model::Model& model, Dimension d, int count) {
  // Two quadrature rules share a node only where it is an atom of the label.
  std::set<double> finer_nodes;
  for (const auto& atom : posterior_atoms(model, d, 0, 1)) finer_nodes.insert(atom.y);
  std::map<double, double> masses;
  std::vector<Atom> continuous;
  double continuous_mass = 0;
  for (const auto& atom : posterior_atoms(model, d, 0, 0)) {
    if (finer_nodes.contains(atom.y)) {
      masses[atom.y] += atom.mass;
    } else {
      continuous_mass += continuous.emplace_back(atom).mass;
    }
  }
  std::set<double> labels;
  const bool many = masses.size() >= few_atoms;
  for (const auto& [y, mass] : masses)
    if (!many || mass > rarest_count_shown) labels.insert(y);
  if (continuous_mass <= (many ? least_mass_beside_counts : 0))
    return {labels.begin(), labels.end()};
  const auto quantile = [&](double level) {
    return quantile_of(continuous, &Atom::y, level * continuous_mass);
  };
  double low = quantile(tail_not_shown);
  double high = quantile(1 - tail_not_shown);
  if (std::ranges::any_of(model.components, [](const model::Component& component) {
        return channel::of(component).shape().has_power_tails;
      })) {
    const double room = quartile_ranges_shown * (quantile(0.75) - quantile(0.25));
    low = std::max(low, quantile(0.25) - room);
    high = std::min(high, quantile(0.75) + room);
  }
  double step = std::pow(10.0, std::floor(std::log10((high - low) / count)));
  for (const double factor : {2.0, 2.5, 2.0})
    if ((high - low) / step > 1.5 * count) step *= factor;
  const bool counts = labels.size() > few_atoms && step >= 0.5;
  for (int i = 0; high > low && (std::ceil(low / step) + i) * step <= high && i < 2 * count; ++i) {
    const double y = to_digits((std::ceil(low / step) + i) * step, 15) + 0.0;
    labels.insert(counts ? std::round(y) : y);
  }
  return {labels.begin(), labels.end()};
}

std::vector<double> default_radii(const model::Model& model, std::int64_t d) {
  auto atoms = posterior_atoms(model, d, 0, 0);
  // The norm varies by a part in √d.
  const int digits = 3 + static_cast<int>(std::log10(static_cast<double>(d)) / 2);
  std::vector<double> radii;
  for (const double level : {0.05, 0.5, 0.95})
    radii.push_back(to_digits(quantile_of(atoms, &Atom::r, level), digits));
  radii.erase(std::unique(radii.begin(), radii.end()), radii.end());
  return radii;
}

}  // namespace gegen::theory
