#include "theory/bayes/fixed_points.hpp"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>

namespace gegen::theory {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();
/// Of the prior's quadrature and of the arithmetic.
constexpr double alpha_rounding = 3e-14;
/// Between these, r, the mmse of any prior and their squares are normal doubles.
constexpr double least_log_r = -600;
constexpr double most_log_r = 300;
constexpr double most_r_of_signs = 600;

/// The root of a rising function, or the nearer end.
template <class Function>
double rising_root(const Function& f, double low, double high) {
  const double at_low = f(low);
  if (at_low >= 0) return low;
  const double at_high = f(high);
  if (at_high <= 0) return high;
  std::uintmax_t steps = 200;
  const auto [left, right] = boost::math::tools::toms748_solve(
      f, low, high, at_low, at_high,
      [](double a, double b) { return b - a <= 2e-15 * std::max(1.0, std::abs(a)); }, steps);
  return (left + right) / 2;
}

/// A local minimum of f, which is no lower at the ends than at the point between them. That stays
/// so as the bracket shrinks, which a search that may leave for an end would not ensure.
template <class Function>
double minimum_near(const Function& f, double low, double point, double high) {
  constexpr double golden_share = 0.381966;
  const double precision = 1e-7 * (high - low) + 1e-13;
  for (double least = f(point); high - low > precision;) {
    const double trial =
        point + golden_share * (high - point > point - low ? high - point : low - point);
    if (const double value = f(trial); value < least) {
      (trial > point ? low : high) = point;
      point = trial;
      least = value;
    } else {
      (trial > point ? high : low) = trial;
    }
  }
  return point;
}

bool is_surely_below(const Rough& a, const Rough& b) {
  return a.value + a.error < b.value - b.error;
}

}  // namespace

FixedPoints::FixedPoints(const OverlapTable& information, const model::Prior& prior, Rough weak,
                         std::optional<Rough> limit)
    : information_(information), prior_(prior) {
  const double open_below = information.open_below();
  const std::vector<double> blind =
      scan(open_below > 0 ? open_below : information.last_panel() * 1e-9);
  add_narrow_turns();
  if (weak.value < endless)
    for (const double x : blind) nodes_.push_back({x, {too_large}});
  std::ranges::sort(nodes_, {}, &Node::x);
  nodes_.insert(nodes_.begin(), {-endless, weak});
  // With a continuous prior the limit is known without F.
  const bool is_open = open_below > 0 || !limit;
  if (!is_open) nodes_.push_back({endless, *limit});
  find_branches(is_open);
  if (limit && limit->value < endless)
    branches_.push_back({{endless, *limit}, {endless, {endless}}});
}

Overlap FixedPoints::overlap(double x) const { return overlap_at(prior_, std::exp(x)); }

Rough FixedPoints::alpha(double x) const {
  const auto [value, error] = information_.at(overlap(x));
  if (!(value > 2 * error)) return {endless};
  const double alpha = std::exp(x) / value;
  return {alpha, alpha * (error / (value - error) + alpha_rounding)};
}

/// Each step moves r and the odds of the overlap by a small factor.
std::vector<double> FixedPoints::scan(double last_blur) {
  std::vector<double> blind;
  const auto log_odds = [](const Overlap& at) { return std::log(at.q / at.v); };
  // Below this both F and q/r are constant, or else F is a power of q.
  double x = std::log(1e-8 * prior_.density);
  const double at_zero = information_.at({0, 1}).value;
  const auto is_near_start = [&](const Rough& own) {
    return own.value + own.error < 1.01 * at_zero;
  };
  while (at_zero > 0 && x > least_log_r && !is_near_start(information_.at(overlap(x)))) --x;
  for (Overlap here = overlap(x);;) {
    if (const Rough own = alpha(x); own.value < endless) {
      nodes_.push_back({x, own});
    } else if (!information_.rises_to(here.q)) {
      // Where only F(0) is in doubt, α = r/F rises from 0 to its first node.
      blind.push_back(x);
    }
    if (here.v <= last_blur * last_blur * 1.01) return blind;
    const bool is_plain = std::sqrt(here.v) < information_.last_panel() * 1e-3 ||
                          (here.q < 1e-3 * prior_.density && !(at_zero > 0));
    const double change = is_plain ? 1 : 0.2;
    double step = change;
    Overlap next = overlap(x + step);
    while (!(log_odds(next) - log_odds(here) < 1.5 * change)) next = overlap(x + (step /= 2));
    if (next.v < last_blur * last_blur) {
      step =
          rising_root([&](double s) { return last_blur - std::sqrt(overlap(x + s).v); }, 0, step);
      next = overlap(x + step);
    }
    x += step;
    here = next;
  }
}

/// Between two nodes the curve may turn twice, where its slope has an extremum near 0.
void FixedPoints::add_narrow_turns() {
  const auto secant = [&](std::size_t i) {
    return std::log(nodes_[i + 1].alpha.value / nodes_[i].alpha.value) /
           (nodes_[i + 1].x - nodes_[i].x);
  };
  std::vector<Node> more;
  for (std::size_t i = 1; i + 2 < nodes_.size(); ++i) {
    const double sign = secant(i) > 0 ? 1 : -1;
    const double own = sign * secant(i);
    const auto [less, greater] = std::minmax({sign * secant(i - 1), sign * secant(i + 1)});
    const double low = nodes_[i - 1].x;
    const double high = nodes_[i + 2].x;
    const double noise = nodes_[i].alpha.error / nodes_[i].alpha.value / (high - low);
    if (own > less || own > greater - own || greater < 10 * noise) continue;
    const double step = 1e-3 * (high - low);
    const auto slope = [&](double x) {
      return sign * std::log(alpha(x + step).value / alpha(x - step).value) / (2 * step);
    };
    const double centre = minimum_near(slope, low, (nodes_[i].x + nodes_[i + 1].x) / 2, high);
    if (!(slope(centre) < 0)) continue;
    for (const double x : {rising_root([&](double at) { return -slope(at); }, low, centre), centre,
                           rising_root(slope, centre, high)})
      more.push_back({x, alpha(x)});
  }
  nodes_.insert(nodes_.end(), more.begin(), more.end());
}

/// The true maximum (sign 1) or minimum near a node.
auto FixedPoints::sharpened(std::size_t i, double sign) const -> Node {
  if (std::isinf(nodes_[i].x) || i + 1 == nodes_.size() || nodes_[i].alpha.value == too_large)
    return nodes_[i];
  const auto beside = [&](std::size_t j, double step) {
    return std::isinf(nodes_[j].x) ? nodes_[i].x + step : nodes_[j].x;
  };
  const double x = minimum_near([&](double at) { return -sign * alpha(at).value; },
                                beside(i - 1, -1), nodes_[i].x, beside(i + 1, 0));
  return {x, alpha(x)};
}

/// A turn counts once the curve has come back by more than its errors.
void FixedPoints::find_branches(bool is_open) {
  const Node start = nodes_[0];
  if (start.alpha.value > 0) branches_.push_back({{-endless, {0}}, start});
  int direction = 0;
  std::size_t extreme = 0;
  Node first = start;
  for (std::size_t i = 1; i < nodes_.size(); ++i) {
    const Rough& own = nodes_[i].alpha;
    const Rough& record = nodes_[extreme].alpha;
    if (direction <= 0 && is_surely_below(record, own)) {
      first = sharpened(extreme, -1);
      direction = 1;
    } else if (direction >= 0 && is_surely_below(own, record)) {
      if (direction > 0) branches_.push_back({first, sharpened(extreme, 1)});
      direction = -1;
    } else if (!(direction * (own.value - record.value) > 0) &&
               !(direction > 0 && own.value == too_large)) {
      continue;
    }
    extreme = i;
  }
  const Node& last = nodes_.back();
  if (direction >= 0) branches_.push_back({first, last});
  if (!is_open) return;
  // Past a falling end, the next stable state exists from some lower α on.
  const double half = last.alpha.value / 2;
  branches_.push_back(
      {direction >= 0 ? last : Node{last.x + 1e-9, {half, half}}, {endless, {endless}}, true});
}

double FixedPoints::solve(const Branch& branch, double alpha, int side) const {
  const auto bound_at = [&](double x) {
    const auto [value, error] = information_.at(overlap(x));
    return std::exp(x) / std::max(value + side * (error + alpha_rounding * value), 1e-300);
  };
  const auto bound_of = [&](const Node& node) {
    return node.alpha.value == too_large ? bound_at(node.x)
                                         : node.alpha.value - side * node.alpha.error;
  };
  if (branch.is_open) return side > 0 ? branch.last.x : branch.first.x;
  if (branch.first.x == branch.last.x || alpha <= bound_of(branch.first)) return branch.first.x;
  if (alpha >= bound_of(branch.last)) return branch.last.x;
  const double most = prior_.continuous_mass() > 0 ? most_log_r : std::log(most_r_of_signs);
  double low = std::max(branch.first.x, least_log_r);
  double high = std::min(branch.last.x, most);
  for (const Node& node : nodes_)
    if (node.x > low && node.x < high) (bound_of(node) < alpha ? low : high) = node.x;
  const double x = rising_root(
      [&](double at) { return std::min(std::log(bound_at(at) / alpha), 1e3); }, low, high);
  // Beyond the range of the search only a bound is known.
  return side < 0 && x == least_log_r ? branch.first.x : side > 0 && x == most ? branch.last.x : x;
}

double FixedPoints::least_end(const Branch& branch) const {
  double least = 0;
  for (const Node& node : nodes_) {
    if (std::isinf(node.x) || node.x < branch.first.x || node.x > branch.last.x) continue;
    const auto [value, error] = information_.at(overlap(node.x));
    least = std::max(least, std::exp(node.x) / (value + error));
  }
  return least;
}

double FixedPoints::position_of(double q) const {
  return rising_root([&](double x) { return q < 0.5 ? overlap(x).q - q : 1 - q - overlap(x).v; },
                     least_log_r, 60);
}

// Between two fixed points, 2 ΔΦ = α ∫ F dq − ∫ r dq. Its derivative in α is the first integral.
std::optional<Rough> FixedPoints::overtaking(const Branch& lower, const Branch& higher,
                                             double least) const {
  const Rough& first = higher.first.alpha;
  double low = std::max({least, lower.first.alpha.value, higher.is_open ? 0 : first.value});
  double high = std::min(lower.last.alpha.value, higher.last.alpha.value);
  if (!(low < high)) return std::nullopt;
  // Where labels pin the index, the exact state has an infinite potential.
  if (higher.is_exact() && information_.pole() == 2)
    return low == first.value ? first : Rough{low, first.error};
  const auto balance_at = [&](double alpha) {
    const double from = solve(lower, alpha);
    const double to = solve(higher, alpha);
    auto [gain, error] = information_.integral(overlap(from), overlap(to));
    // F is at most 1/v, and is not known further. The allowance is for a power of v above that.
    if (higher.is_open) error += 10 * information_.at(overlap(to)).value * overlap(to).v;
    const double balance = information_between(prior_, std::exp(from), std::exp(to)) / gain;
    return Rough{balance, balance * (error / gain + 10 * alpha_rounding)};
  };
  // Newton's step leads to the α that balances the two integrals.
  double alpha = std::min(high, 1e100);
  Rough balance = balance_at(alpha);
  if (!(balance.value < alpha)) return std::nullopt;
  for (int step = 0; step < 200; ++step) {
    (balance.value < alpha ? high : low) = alpha;
    if (std::abs(balance.value - alpha) <= balance.error / 8) break;
    if (high - low <= alpha_rounding * high) return Rough{alpha, balance.error};
    alpha = balance.value > low && balance.value < high ? balance.value
            : low > 0                                   ? std::sqrt(low * high)
                                                        : high / 2;
    balance = balance_at(alpha);
  }
  return Rough{balance.value, balance.error + std::abs(balance.value - alpha)};
}

}  // namespace gegen::theory
