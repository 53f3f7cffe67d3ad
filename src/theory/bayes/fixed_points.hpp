#pragma once

#include <optional>
#include <vector>

#include "theory/bayes/overlap_table.hpp"
#include "theory/bayes/prior_channel.hpp"

namespace gegen::theory {

/// The fixed points of state evolution. The signal-to-noise ratio r is one at α(r) = r/F(q(r)), and
/// is stable where that rises. Below, x is log r: −∞ is the state without an overlap, and ∞ is
/// exact recovery.
class FixedPoints {
 public:
  /// Stands for an α that is finite, where F is too small to tell it.
  static constexpr double too_large = 1e200;

  struct Node {
    double x;
    Rough alpha;
  };
  /// A family of stable fixed points, for α from that of `first` to that of `last`.
  struct Branch {
    Node first;
    Node last;
    /// Whether it is all that lies beyond the last overlap at which F is known.
    bool is_open = false;

    [[nodiscard]] bool is_exact() const { return first.x == INFINITY; }
  };

  /// `weak` and `limit` are α(0+) and α(∞), and may be infinite. Without a limit, or where the
  /// table has not settled, the curve is left open. The table must outlive it.
  FixedPoints(const OverlapTable& information, const model::Prior& prior, Rough weak,
              std::optional<Rough> limit);

  /// By rising overlap. One that begins where the one before ends continues it without a jump.
  [[nodiscard]] const std::vector<Branch>& branches() const { return branches_; }

  [[nodiscard]] Overlap overlap(double x) const;
  [[nodiscard]] Rough alpha(double x) const;
  /// The x of the branch at this α, or its nearer end. The side −1 or 1 gives the least or the
  /// largest x that the error of F allows.
  [[nodiscard]] double solve(const Branch& branch, double alpha, int side = 0) const;
  /// An α up to which the branch surely goes, for one that ends at `too_large`.
  [[nodiscard]] double least_end(const Branch& branch) const;
  /// The x of this overlap², which is below 1.
  [[nodiscard]] double position_of(double q) const;
  /// The α at which a higher branch overtakes a lower one in potential, if it does so from `least`
  /// on while both exist.
  [[nodiscard]] std::optional<Rough> overtaking(const Branch& lower, const Branch& higher,
                                                double least) const;

 private:
  /// Returns the x at which F was too small.
  std::vector<double> scan(double last_blur);
  void add_narrow_turns();
  void find_branches(bool is_open);
  [[nodiscard]] Node sharpened(std::size_t i, double sign) const;

  const OverlapTable& information_;
  model::Prior prior_;
  std::vector<Node> nodes_;  ///< By rising x.
  std::vector<Branch> branches_;
};

}  // namespace gegen::theory
