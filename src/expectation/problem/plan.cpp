#include "expectation/problem/plan.hpp"

namespace gegen::expectation {
namespace {

const char* name_of(Route route) {
  switch (route) {
    case Route::zero_rules: return "zero rules";
    case Route::relabelled: return "relabelled";
    case Route::folded: return "folded";
    case Route::mirrored: return "mirrored";
    case Route::one_wave: return "one wave";
    case Route::one_grid: return "one grid";
    case Route::gauss_radii: return "Gauss radii";
    case Route::fixed_radii: return "fixed radii";
    case Route::weight_table: return "weight table";
    case Route::radius_innermost: return "radius innermost";
    case Route::radial_panels: return "radial panels";
    case Route::radius_for_each_g: return "radius for each g";
    case Route::one_radius: return "one radius";
    case Route::limit: return "limit";
    case Route::pooled_branches: return "pooled branches";
    case Route::exponential_tails: return "exponential tails";
    case Route::atoms: return "atoms";
    case Route::counts: return "counts";
    case Route::densities: return "densities";
    case Route::branches: return "branches";
    case Route::inner_labels: return "inner labels";
    case Route::sources: return "sources";
    case Route::nested_bands: return "nested bands";
    case Route::characteristic_functions: return "characteristic functions";
    case Route::smoothed_profiles: return "smoothed profiles";
    case Route::matrix_quadrature: return "matrix quadrature";
    case Route::slow_waves: return "slow waves";
  }
  return "";
}

}  // namespace

std::vector<std::string> Plan::routes() const {
  std::vector<std::string> names;
  for (const Route route : *taken_) names.emplace_back(name_of(route));
  return names;
}

}  // namespace gegen::expectation
