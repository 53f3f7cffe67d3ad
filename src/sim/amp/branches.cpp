#include "sim/amp/branches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gegen/errors.hpp"

namespace gegen::sim {
namespace {

constexpr std::size_t most_branches = 2000;
/// A cut is located to this share of its place, or of 1.
constexpr double cut_width = 1e-13;
/// A root that rounding leaves more uncertain than this counts as an interval.
constexpr double widest_root = 1e-6;
constexpr int undefined_direction = 2;

}  // namespace

int Branches::Node::direction() const {
  if (!std::isfinite(value)) return undefined_direction;
  if (!(std::abs(slope) > label_rounding * std::abs(value))) return 0;
  return slope > 0 ? 1 : -1;
}

Branches::Node Branches::node_at(double x, Circuit::Workspace& space) {
  space.input(0)[0] = x;
  space.run();
  return {x, space.output(0)[0], space.output(1)[0]};
}

Branches::Branches(const std::function<Term(const Term&)>& function,
                   const std::vector<double>& grid) {
  const Term x = Term::inputs(1)[0];
  const Term value = function(x);
  formula_ = Circuit(1, {value, value.derivative(x)});
  Circuit::Workspace space(formula_, 1);
  std::vector<Node> nodes;
  std::vector<double> sizes;
  for (const double at : grid) {
    nodes.push_back(node_at(at, space));
    sizes.push_back(std::fmin(std::abs(nodes.back().value), 1));
  }
  // Where terms cancel, rounding makes steps that are small beside the function's usual size.
  std::ranges::sort(sizes);
  const double least_jump = 100 * label_rounding * sizes[sizes.size() / 2];
  branches_.push_back({nodes[0]});
  for (std::size_t k = 1; k < nodes.size(); ++k) {
    scan(nodes[k - 1], nodes[k], least_jump, space);
    branches_.back().push_back(nodes[k]);
  }
  if (branches_.front().front().direction() == 0) branches_.front().front().at = -HUGE_VAL;
  if (branches_.back().back().direction() == 0) branches_.back().back().at = HUGE_VAL;
  std::erase_if(branches_,
                [](const Branch& branch) { return branch[0].direction() == undefined_direction; });
}

// A cell is halved while its ends differ in direction, or their slopes do not explain its rise.
void Branches::scan(const Node& left, const Node& right, double least_jump,
                    Circuit::Workspace& space) {
  const double width = right.at - left.at;
  if (left.direction() == right.direction()) {
    const double rise = right.value - left.value;
    const double unexplained = std::abs(rise - width * (left.slope + right.slope) / 2);
    const double rounding = std::max(least_jump, 100 * label_rounding * std::abs(left.value));
    if (left.direction() == undefined_direction || !(unexplained > 0.1 * std::abs(rise) + rounding))
      return;
  }
  if (width > cut_width * std::max(1.0, std::abs(left.at))) {
    const Node middle = node_at(left.at + width / 2, space);
    scan(left, middle, least_jump, space);
    scan(middle, right, least_jump, space);
    return;
  }
  if (branches_.size() == most_branches)
    throw InputError(
        fmt::format("the simulator's AMP cannot invert a link with more than {} jumps and turns",
                    most_branches));
  branches_.back().push_back(left);
  branches_.push_back({right});
  cuts_.push_back(right.at);
}

// Newton's method, with a bisection wherever it would leave the bracket.
Branches::Node Branches::solve(const Branch& branch, double value, Circuit::Workspace& space) {
  const int direction = branch[0].direction();
  const auto is_before = [&](const Node& node) { return direction * (node.value - value) < 0; };
  const auto after = std::ranges::partition_point(branch, is_before);
  if (after == branch.begin()) return branch.front();
  if (after == branch.end()) return branch.back();
  double low = std::prev(after)->at;
  double high = after->at;
  Node node = *after;
  constexpr int most_steps = 60;
  for (int step = 0; step < most_steps; ++step) {
    const double newton = node.at + (value - node.value) / node.slope;
    if (std::min(std::abs(newton - node.at), high - low) <= cut_width * std::abs(node.at)) break;
    node = node_at(newton > low && newton < high ? newton : (low + high) / 2, space);
    (is_before(node) ? low : high) = node.at;
  }
  return node;
}

LevelSet Branches::level_set(double value) const {
  const double blur = label_rounding * std::abs(value);
  Circuit::Workspace space(formula_, 1);
  LevelSet set;
  for (const Branch& branch : branches_) {
    const auto [least, most] = std::minmax(branch.front().value, branch.back().value);
    if (value < least - blur || value > most + blur) continue;
    if (branch[0].direction() == 0) {
      set.intervals.push_back({branch.front().at, branch.back().at});
    } else if (const Node root = solve(branch, value, space);
               blur < widest_root * std::abs(root.slope)) {
      set.roots.push_back({root.at, root.slope});
    } else {
      const double first = solve(branch, value - blur, space).at;
      const double second = solve(branch, value + blur, space).at;
      set.intervals.push_back({std::min(first, second), std::max(first, second)});
    }
  }
  return set;
}

std::vector<double> graded_grid(double centre, double core, double reach, int count) {
  // An irrational offset keeps the nodes, and the midpoints of a bisection, off round numbers.
  const double offset = std::sqrt(0.2);
  const double last = std::asinh(reach / core);
  std::vector<double> grid;
  for (int k = 0; k < count; ++k)
    grid.push_back(centre + core * std::sinh(last * (2 * (k + offset) / count - 1)));
  return grid;
}

}  // namespace gegen::sim
