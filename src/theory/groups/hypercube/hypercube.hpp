#pragma once

#include "theory/equivariant/stabiliser.hpp"
#include "theory/groups/hypercube/cube_labels.hpp"

namespace gegen::theory {

/// Calls `compute` on the likelihoods: once if they are exact, and else on ever finer grids. Its
/// values are mean squares of conditional means, or products of such.
[[nodiscard]] std::vector<Quantity> squares_on_label_grid(
    const CubeLabels& labels, const std::string& what, int digits,
    const std::function<std::vector<numeric::Ball>(const LabelGrid&, Budget&)>& compute,
    Budget& budget);
/// The same for the norms of a Γ.
[[nodiscard]] GammaNorms on_label_grid(
    const CubeLabels& labels, int digits,
    const std::function<GammaNorms(const LabelGrid&, Budget&)>& compute, Budget& budget);

/// A model on the hypercube. Bit j stands for the coordinate orders[j].
struct CubeLink {
  std::vector<int> orders;
  std::optional<CubeLabels> labels;    ///< Nothing for correlations.
  std::vector<std::uint32_t> support;  ///< The non-empty sets with a signal, in rising order.
  std::uint32_t relevant = 0;
};

/// Throws InputError past a limit.
[[nodiscard]] CubeLink cube_link(const GroupProblem& problem, Budget& budget);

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
  [[nodiscard]] double eigenvalue_bound() const override;
  [[nodiscard]] Quantity invariant_signal(int digits, Budget& budget) override;
  [[nodiscard]] Finding step(const std::vector<Probe>& probes, Budget& budget) override;

  /// The largest, over relevant coordinates, of the least size of a set of the support that has it.
  [[nodiscard]] std::optional<int> cover() const override;

 protected:
  [[nodiscard]] virtual std::shared_ptr<CubeStabiliser> copy() const = 0;
  /// Whether Γ of this degree can see a set of the support with `size` hidden coordinates.
  [[nodiscard]] virtual bool sees(int degree, int size) const = 0;
  [[nodiscard]] virtual GammaNorms gamma_of(const Likelihoods& outcomes, int degree, int digits,
                                            long precision, Budget& budget) const = 0;

  [[nodiscard]] Null null() const { return null_; }
  /// d′, the number of coordinates that are not known.
  [[nodiscard]] std::int64_t free_coordinates() const { return free_; }
  /// Whether the label's law stays under every exchange of the hidden coordinates.
  [[nodiscard]] bool has_only_twins(Budget& budget) const;
  /// The subsets of the hidden coordinates that have this size.
  [[nodiscard]] std::vector<std::uint32_t> hidden_sets(int size) const;

 private:
  std::shared_ptr<const CubeLink> link_;
  Null null_;
  std::uint32_t known_ = 0;
  std::int64_t free_;
  /// By the digits, the depth and the bits of the grid, and the precision.
  std::map<std::tuple<double, double, long, long>, Likelihoods> likelihoods_;
};

}  // namespace gegen::theory
