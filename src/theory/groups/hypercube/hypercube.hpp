#pragma once

#include "theory/equivariant/stabiliser.hpp"
#include "theory/groups/hypercube/cube_labels.hpp"

namespace gegen::theory {

/// Calls `compute` on the likelihoods: once if they are exact, and else on ever finer grids.
[[nodiscard]] GammaNorms on_label_grid(
    const CubeLabels& labels, int digits,
    const std::function<GammaNorms(const LabelGrid&, Budget&)>& compute, Budget& budget);

/// What the groups of the hypercube share: their steps come from the label's Fourier support.
class CubeStabiliser : public Stabiliser {
 public:
  CubeStabiliser(const GroupProblem& problem, Budget& budget);

  [[nodiscard]] int hidden() const override;
  [[nodiscard]] int last_order() const override { return hidden(); }
  [[nodiscard]] numeric::Integer rank(int degree) const override {
    return numeric::binomial(hidden(), degree);
  }
  [[nodiscard]] GammaNorms gamma(int degree, int digits, Budget& budget) override;
  [[nodiscard]] Finding step(const std::vector<Probe>& probes, Budget& budget) override;

  /// The largest, over relevant coordinates, of the least size of a set of the support that has it.
  [[nodiscard]] std::optional<int> cover() const override;

 protected:
  [[nodiscard]] virtual std::shared_ptr<CubeStabiliser> copy() const = 0;
  /// Whether Γ of this degree can see a set of the support with `size` hidden coordinates.
  [[nodiscard]] virtual bool sees(int degree, int size) const = 0;
  [[nodiscard]] virtual GammaNorms gamma_of(const std::vector<Likelihood>& outcomes, int degree,
                                            int digits, long precision, Budget& budget) const = 0;

  /// d′, the number of coordinates that are not known.
  [[nodiscard]] std::int64_t free_coordinates() const { return free_; }
  /// The subsets of the hidden coordinates that have this size.
  [[nodiscard]] std::vector<std::uint32_t> hidden_sets(int size) const;

 private:
  struct Link {
    std::vector<int> orders;
    std::optional<CubeLabels> labels;
    std::vector<std::uint32_t> support;
    std::uint32_t relevant = 0;
  };

  std::shared_ptr<const Link> link_;
  std::uint32_t known_ = 0;
  std::int64_t free_;
  /// By the digits, the depth and the bits of the grid, and the precision.
  std::map<std::tuple<double, double, long, long>, std::vector<Likelihood>> likelihoods_;
};

}  // namespace gegen::theory
