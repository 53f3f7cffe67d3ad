#include "sim/data/radial_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/control.hpp"
#include "gegen/errors.hpp"
#include "sim/data/translate.hpp"
#include "sim/kernels/circuit.hpp"

namespace gegen::sim {
namespace {

constexpr double log_reach = 100;
constexpr int most_rounds = 50;
constexpr std::size_t most_nodes = 1'000'000;

/// An even grid, and one that crowds towards each of r = 1 and r = sqrt(d), where a narrow law
/// lies.
std::vector<double> first_grid(double d) {
  constexpr int half = 20'000;
  std::vector<double> grid;
  for (int i = -half; i <= half; ++i) grid.push_back(log_reach * (i + 0.37) / half);
  for (int i = 0; i < 2000; ++i) {
    const double offset = std::exp(-i / 100.0);
    grid.insert(grid.end(), {offset, -offset, std::log(d) / 2 + offset, std::log(d) / 2 - offset});
  }
  return grid;
}

/// The density of log r on the grid, relative to its largest value.
std::vector<double> heights(const Circuit& formula, const std::vector<double>& grid) {
  std::vector<double> signs(grid.size());
  std::vector<double> logs(grid.size());
  formula.evaluate({grid.data()}, {signs.data(), logs.data()}, grid.size());
  for (std::size_t i = 0; i < grid.size(); ++i) {
    if (signs[i] == 0) logs[i] = -HUGE_VAL;
    if (!(signs[i] >= 0 && logs[i] < HUGE_VAL)) {
      throw InputError(fmt::format(
          "the density of the radius is negative or undefined at r = {:.6g}", std::exp(grid[i])));
    }
  }
  const double top = std::ranges::max(logs);
  if (top == -HUGE_VAL) throw InputError("the density of the radius is zero wherever it was tried");
  for (double& height : logs) height = std::exp(height - top);
  return logs;
}

/// The midpoints of the cells that hold much mass, or some mass under a density that changes by 2%.
std::vector<double> refinement(const std::vector<double>& grid, const std::vector<double>& height,
                               double total) {
  std::vector<double> midpoints;
  for (std::size_t i = 1; i < grid.size(); ++i) {
    const auto [low, high] = std::minmax(height[i - 1], height[i]);
    const double share = high * (grid[i] - grid[i - 1]) / total;
    if (share > 1e-3 || (share > 1e-10 && low < 0.98 * high))
      midpoints.push_back((grid[i - 1] + grid[i]) / 2);
  }
  return midpoints;
}

}  // namespace

RadialTable::RadialTable(const syntax::Expr& density, double d) {
  const Term t = Term::inputs(1)[0];
  const SignedLog value = to_signed_log(density, {.symbols = {{"r", exp(t)}, {"d", d}}});
  const Circuit formula(1, {value.sign, value.log_size + t});

  std::vector<double> height;
  std::vector<double> added = first_grid(d);
  for (int round = 0; round < most_rounds && !added.empty() && log_r_.size() < most_nodes;
       ++round) {
    checkpoint();
    std::ranges::sort(added);
    const auto middle = log_r_.insert(log_r_.end(), added.begin(), added.end());
    std::inplace_merge(log_r_.begin(), middle, log_r_.end());
    height = heights(formula, log_r_);
    mass_below_.assign(log_r_.size(), 0);
    for (std::size_t i = 1; i < log_r_.size(); ++i) {
      mass_below_[i] =
          mass_below_[i - 1] + (height[i - 1] + height[i]) / 2 * (log_r_[i] - log_r_[i - 1]);
    }
    added = refinement(log_r_, height, mass_below_.back());
  }
  if (std::max(height.front(), height.back()) > 1e-6 * mass_below_.back()) {
    throw InputError(
        "the density of the radius must be integrable, with its mass between 1e-43 and 1e43");
  }
}

void RadialTable::draw(Stream& stream, std::span<double> out) const {
  stream.uniforms(out);
  for (double& value : out) {
    const double mass = value * mass_below_.back();
    const auto cell = std::ranges::lower_bound(mass_below_, mass) - mass_below_.begin();
    const double fraction =
        (mass - mass_below_[cell - 1]) / (mass_below_[cell] - mass_below_[cell - 1]);
    value = std::exp(std::lerp(log_r_[cell - 1], log_r_[cell], fraction));
  }
}

}  // namespace gegen::sim
