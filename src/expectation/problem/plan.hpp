#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

namespace gegen::expectation {

/// The ways in which the engine takes an integral, or a part of one (docs/architecture.md).
enum class Route {
  // Before any quadrature. Each can be barred.
  zero_rules,
  relabelled,
  folded,
  mirrored,
  one_wave,
  one_grid,
  // Over the radius. The first three can be barred, and the fourth forced too.
  gauss_radii,
  fixed_radii,
  weight_table,
  radius_innermost,
  radial_panels,
  radius_for_each_g,
  one_radius,
  limit,
  // Over the label. The first two can be barred.
  pooled_branches,
  exponential_tails,
  atoms,
  counts,
  densities,
  branches,
  inner_labels,
  sources,
  // For several indices.
  nested_bands,
  characteristic_functions,
  // For state evolution.
  smoothed_profiles,
  matrix_quadrature,
  // In each pass of a spectrum. It can be barred.
  slow_waves,
};

/// Which routes may be taken, and which were. By default the engine chooses. Copies of a plan share
/// the record of what was taken.
class Plan {
 public:
  Plan() = default;
  /// A forced route is taken wherever it is valid, even where it is not the cheapest.
  explicit Plan(std::set<Route> barred, std::set<Route> forced = {}, long least_bits = 0)
      : barred_(std::move(barred)), forced_(std::move(forced)), least_bits_(least_bits) {}

  [[nodiscard]] bool allows(Route route) const { return !barred_.contains(route); }
  [[nodiscard]] bool forces(Route route) const { return forced_.contains(route); }
  [[nodiscard]] long least_bits() const { return least_bits_; }

  /// Records the route, unless it is barred. Returns whether it may be taken.
  bool take(Route route) const {  // NOLINT(modernize-use-nodiscard)
    if (allows(route)) taken_->insert(route);
    return allows(route);
  }
  [[nodiscard]] bool took(Route route) const { return taken_->contains(route); }
  /// The names of the routes that were taken.
  [[nodiscard]] std::vector<std::string> routes() const;

 private:
  std::set<Route> barred_;
  std::set<Route> forced_;
  long least_bits_ = 0;
  std::shared_ptr<std::set<Route>> taken_ = std::make_shared<std::set<Route>>();
};

}  // namespace gegen::expectation
