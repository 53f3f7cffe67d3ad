#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "numeric/gauss.hpp"
#include "numeric/real.hpp"

namespace gegen::numeric {

/// What an integrand may do at one end of a panel.
enum class End : std::uint8_t {
  smooth,
  edge,  ///< Anything integrable: panels shrink towards it faster than by halves.
  root,  ///< The same, but a function of √distance is expected, and a substitution removes it.
};

template <class Real>
struct Panel {
  Real low;
  Real high;
  End left = End::smooth;
  End right = End::smooth;
  int depth = 0;

  [[nodiscard]] bool touches_edge() const { return left != End::smooth || right != End::smooth; }

  /// Whether its nodes would run into each other if it were split.
  [[nodiscard]] bool is_tiny() const {
    using std::abs;
    return high - low <= 512 * epsilon<Real>() * std::max(abs(low), abs(high)) ||
           depth > 4 * bits_of<Real>();
  }

  /// The share of its width by which rounding moves a node.
  [[nodiscard]] Real node_rounding() const {
    using std::abs;
    return epsilon<Real>() * abs(high) / (high - low);
  }

  [[nodiscard]] std::array<Panel, 2> split_at(const Real& x) const {
    return {Panel{low, x, left, End::smooth, depth + 1},
            Panel{x, high, End::smooth, right, depth + 1}};
  }

  [[nodiscard]] std::array<Panel, 2> split() const {
    const bool one_edge = (left == End::smooth) != (right == End::smooth);
    const double share = !one_edge || depth < 2 ? 0.5 : left == End::smooth ? 0.75 : 0.25;
    return split_at(low + (high - low) * share);
  }
};

/// A point at which panels must meet.
template <class Real>
struct Cut {
  Real at;
  End kind = End::smooth;
};

/// The panels from `first` to `last`, divided at those `cuts` that lie between them.
template <class Real>
[[nodiscard]] std::vector<Panel<Real>> panels_between(Cut<Real> first, Cut<Real> last,
                                                      std::vector<Cut<Real>> cuts) {
  using std::abs;
  std::erase_if(cuts,
                [&](const Cut<Real>& cut) { return !(cut.at > first.at && cut.at < last.at); });
  std::ranges::sort(cuts, {}, &Cut<Real>::at);
  cuts.push_back(last);
  std::vector<Cut<Real>> kept{first};
  for (const auto& cut : cuts) {
    Cut<Real>& previous = kept.back();
    if (cut.at - previous.at > 16 * epsilon<Real>() * abs(cut.at)) {
      kept.push_back(cut);
    } else if (cut.kind > previous.kind) {
      previous = cut;
    }
  }
  std::vector<Panel<Real>> panels;
  for (std::size_t i = 0; i + 1 < kept.size(); ++i) {
    const Panel<Real> panel{kept[i].at, kept[i + 1].at, kept[i].kind, kept[i + 1].kind};
    if (panel.left == End::root && panel.right == End::root) {
      for (const auto& half : panel.split()) panels.push_back(half);
    } else {
      panels.push_back(panel);
    }
  }
  return panels;
}

template <class Real>
struct Nodes {
  std::vector<Real> x;  ///< Increasing.
  std::vector<Real> weight;
};

/// A Gauss–Legendre rule that estimates its own error.
template <class Real>
class PanelRule {
 public:
  /// The rules in double are constants, and each thread converts them once.
  [[nodiscard]] static PanelRule of(int n) {
    if constexpr (std::is_same_v<Real, double>) {
      thread_local std::map<int, PanelRule> rules;
      return rules.try_emplace(n, n).first->second;
    }
    return PanelRule(n);
  }

  /// For a sum whose terms do not cancel. If double holds its digits, errors are estimated in that.
  [[nodiscard]] static PanelRule for_digits(int n, double digits) {
    PanelRule rule = of(n);
    if (!is_double<Real> && digits < 14)
      rule.rounded_ = std::make_shared<PanelRule<double>>(PanelRule<double>::of(n));
    return rule;
  }

  explicit PanelRule(int n) {
    const GaussRule& rule = gauss_legendre(n, bits_of<Real>() + 8);
    const std::array degrees{n / 2 - 1, n / 2, n - 2, n - 1};
    for (int i = 0; i < n; ++i) {
      const Real x = to_real<Real>(rule.nodes[i]);
      fractions_.push_back(to_real<Real>(ldexp(rule.nodes[i] + 1, -1)));
      weights_.push_back(to_real<Real>(rule.weights[i]) / 2);
      Real previous = 0;
      Real legendre = 1;
      for (int k = 0, next = 0; k < n; ++k) {
        if (k == degrees.at(next)) probes_.at(next++).push_back(legendre * std::sqrt(2.0 * k + 1));
        previous = std::exchange(legendre, ((2 * k + 1) * x * legendre - k * previous) / (k + 1));
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return weights_.size(); }

  /// At a root end, x = end ± width × u². The weight takes u from the rounded x, so that it cancels
  /// an inverse square root in the integrand to full precision.
  void place(const Panel<Real>& panel, std::span<Real> x, std::span<Real> weight) const {
    using std::sqrt;
    const Real width = panel.high - panel.low;
    for (std::size_t i = 0; i < size(); ++i) {
      const Real& u =
          fractions_[panel.left != End::root && panel.right == End::root ? size() - 1 - i : i];
      if (panel.left == End::root) {
        x[i] = panel.low + width * u * u;
        weight[i] = 2 * weights_[i] * width * sqrt((x[i] - panel.low) / width);
      } else if (panel.right == End::root) {
        x[i] = panel.high - width * u * u;
        weight[i] = 2 * weights_[i] * width * sqrt((panel.high - x[i]) / width);
      } else {
        x[i] = panel.low + width * u;
        weight[i] = weights_[i] * width;
      }
    }
  }

  [[nodiscard]] Nodes<Real> place(const Panel<Real>& panel) const {
    Nodes<Real> nodes{std::vector<Real>(size()), std::vector<Real>(size())};
    place(panel, nodes.x, nodes.weight);
    return nodes;
  }

  /// The error of the sum of `terms`, each a weight times a value. The Legendre coefficients at
  /// degrees n/2 and n give a rate of decay, which is followed most of the way to degree 2n.
  [[nodiscard]] Real error(std::span<const Real> terms) const {
    if (rounded_) {
      std::vector<double> nearest(terms.size());
      std::ranges::transform(terms, nearest.begin(),
                             [](const Real& term) { return static_cast<double>(term); });
      return rounded_->error(nearest);
    }
    using std::sqrt;
    const auto [middle, last] = coefficient_sizes(terms);
    if (!(last < middle)) return last;
    const Real decay = last / middle;
    return last * decay * sqrt(decay);
  }

  /// The same for an integral that stops within the panel, and so gains nothing past degree n.
  [[nodiscard]] Real partial_error(std::span<const Real> terms) const {
    return coefficient_sizes(terms).second / static_cast<double>(size());
  }

 private:
  [[nodiscard]] std::pair<Real, Real> coefficient_sizes(std::span<const Real> terms) const {
    using std::abs;
    std::array<Real, 4> c{};
    for (std::size_t i = 0; i < size(); ++i) {
      // Written out, so that the four sums stay in registers.
      c[0] += probes_[0][i] * terms[i];
      c[1] += probes_[1][i] * terms[i];
      c[2] += probes_[2][i] * terms[i];
      c[3] += probes_[3][i] * terms[i];
    }
    return {abs(c[0]) + abs(c[1]), abs(c[2]) + abs(c[3])};
  }

  std::vector<Real> fractions_;  ///< The nodes on [0, 1].
  std::vector<Real> weights_;
  std::array<std::vector<Real>, 4> probes_;
  std::shared_ptr<const PanelRule<double>> rounded_;
};

}  // namespace gegen::numeric
