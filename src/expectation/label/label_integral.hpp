#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "expectation/label/branch_integral.hpp"
#include "expectation/label/inner_label.hpp"
#include "expectation/label/radial_average.hpp"
#include "expectation/label/weights.hpp"
#include "expectation/problem/label_map.hpp"

namespace gegen::expectation {

/// The integral of the functional over the label, at the radii of one view.
///
/// Every integrand is a probability times a function of ξ(y): a sum over the atoms, an integral
/// over y for the random laws, and one over g for each noise-free branch. Noise inside a link gives
/// atoms and branches too, over the inner label in place of g.
template <class Real>
class LabelIntegral {
 public:
  /// The stretches' views have these radii. The learner cannot tell from which one a label came.
  LabelIntegral(std::vector<Stretch<Real>> stretches, RadialNodes<Real> radii, Pass<Real>& pass);
  LabelIntegral(const LabelIntegral&) = delete;
  LabelIntegral& operator=(const LabelIntegral&) = delete;

  [[nodiscard]] Tally<Real> integrate();
  /// The same with the norm seen, for continuous labels alone, whose view has it hidden. Their
  /// noise must be as Likelihood needs it.
  [[nodiscard]] Tally<Real> integrate_with(RadialAverage<Real>& over_radii);
  struct AtLabel {
    /// N_ℓ(y) for each degree and radius; all zero if the label cannot occur.
    std::vector<Real> moments;
    std::vector<Hole<Real>> holes;
    Real rounding = 0;  ///< Of N_0, where the scale of the noise varies.
    /// What a unit of mass that was left out may add to N_0: 1 for a probability.
    Real sharpness = 1;
  };
  [[nodiscard]] AtLabel moments_at(const Real& y, std::optional<std::size_t> atom = {},
                                   bool may_be_count = true);
  /// The atom that is this label, or else, if the label is a double or its shortest decimal, the
  /// only one that rounds to that double.
  [[nodiscard]] std::optional<std::size_t> atom_named(const Ball& label) const;
  /// The labels of positive probability, other than counts.
  [[nodiscard]] std::vector<Real> atom_labels() const;
  /// How far rounding may move the label y against the noise-free links that give it, and against
  /// the edges of flat laws.
  [[nodiscard]] Real label_error(const Real& y);
  [[nodiscard]] LabelMap map();
  [[nodiscard]] const Loss<Real>& loss() const { return loss_; }

 private:
  using Trees = std::vector<PanelTree<Real>>;
  using Sample = typename BranchIntegral<Real>::Sample;
  using Roots = typename BranchIntegral<Real>::Roots;
  using BranchTest = typename BranchIntegral<Real>::BranchTest;

  void add_loss_at_ends(Stretch<Real>& stretch);
  /// The label's position in `atoms_`, to which it is added if it is new.
  std::size_t atom_for(const Label& label);
  void add_to_atoms(Stretch<Real> stretch);
  /// Adds the waiting stretches of one atom, or of all.
  void complete_atoms(std::optional<std::size_t> only);
  /// The stretches, with those of outer functions in place of the densities of inner labels.
  [[nodiscard]] std::vector<Stretch<Real>> through_outer_functions(
      std::vector<Stretch<Real>> stretches);
  /// The labels at which an inner label's density is singular or has a narrow feature.
  [[nodiscard]] std::vector<Cut<Real>> inner_landmarks();
  /// Calls visit(tree, u, |h′(u)|) for the trees of each inner label u with h(u) = y.
  void visit_inner_roots(
      const Real& y, const std::function<void(PanelTree<Real>&, const Real&, const Real&)>& visit);
  [[nodiscard]] static Real sharpness_of(Stretch<Real> stretch, const Real& y);
  [[nodiscard]] Real sharpness_at(const Real& y);
  [[nodiscard]] Matrix<Real> moments(Trees& trees, std::span<const Real> y) const;
  [[nodiscard]] Sample weigh(std::span<const Real> y, const Matrix<Real>& total,
                             const Matrix<Real>& own, std::span<const Real> factor);
  [[nodiscard]] Sample squares_in_double(const Matrix<Real>& total, const Matrix<Real>& own,
                                         std::span<const Real> factor) const;
  [[nodiscard]] Sample weigh_nodes(std::span<const Real> y, const Matrix<Real>& total,
                                   const Matrix<Real>& own, std::span<const Real> factor);
  [[nodiscard]] std::vector<numeric::Panel<Real>> label_panels(Trees& trees,
                                                               std::vector<Cut<Real>> cuts,
                                                               const std::optional<Real>& from);
  /// The count from which the summand is smooth on a scale above 1.
  [[nodiscard]] double first_smooth_count();
  void add_counts(std::vector<bool>& atom_counted, Tally<Real>& tally);
  /// The spread of all densities, if they have exponential sides of one scale.
  [[nodiscard]] std::optional<Spread<Real>> exponential_tails() const;
  /// Takes the panels far from all locations out of the list, and adds their labels.
  void add_power_tails(std::vector<numeric::Panel<Real>>& panels, Tally<Real>& tally);
  [[nodiscard]] Sample weigh_densities(const numeric::Nodes<Real>& nodes);
  void add_densities(Tally<Real>& tally);
  void add_branches(Tally<Real>& tally);
  /// As BranchIntegral::Weigh. Without roots of their own, the labels come from the noisy
  /// stretches.
  [[nodiscard]] Sample weigh_sources(const LabelNodes<Real>& labels, const Roots& own,
                                     const BranchTest& is_own, std::vector<Real>& sizes);
  [[nodiscard]] Sample weigh_at_radii(const LabelNodes<Real>& labels, const Roots& own,
                                      const Roots& others, std::vector<Real>& sizes);
  [[nodiscard]] Sample weigh_over_radii(const LabelNodes<Real>& labels, const Roots& own,
                                        const Roots& others, std::vector<Real>& sizes);

  RadialNodes<Real> radii_;
  Pass<Real>& pass_;
  std::size_t columns_;
  Weights<Real> weights_;
  Loss<Real> loss_;
  std::deque<InnerLabel<Real>> inner_labels_;
  std::vector<Label> atoms_;
  std::map<numeric::Rational, std::size_t> rational_atoms_;  ///< Positions in `atoms_`.
  std::vector<std::vector<Real>> atom_moments_;
  /// The flat pieces of outer functions. Each is a double integral, which a single label may not
  /// need.
  std::vector<Stretch<Real>> waiting_atoms_;
  Trees counts_;
  Trees densities_;
  std::vector<Branch<Real>> branches_;
  RadialAverage<Real>* over_radii_ = nullptr;
  std::optional<Likelihood<Real>> likelihood_;
};

}  // namespace gegen::expectation
