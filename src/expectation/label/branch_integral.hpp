#pragma once

#include <functional>
#include <vector>

#include "expectation/label/label_cuts.hpp"
#include "expectation/label/level_sets.hpp"
#include "expectation/label/tally.hpp"

namespace gegen::expectation {

/// The part of the integrals whose labels come from the noise-free branches of a link.
template <class Real>
class BranchIntegral {
 public:
  using Sample = numeric::PanelSample<Real, Tally<Real>>;
  using Roots = std::vector<Crossings<Real>>;
  using BranchTest = std::function<bool(const Branch<Real>&)>;
  /// Gives the terms of labels that come from their own roots, on the branches that pass the test.
  /// The last argument gets the size of each label's own roots.
  using Weigh = std::function<Sample(const LabelNodes<Real>&, const Roots& own,
                                     const BranchTest& is_own, std::vector<Real>& sizes)>;

  /// The densities are those of the noisy stretches, which can give the same labels.
  BranchIntegral(std::vector<Branch<Real>>& branches, std::vector<PanelTree<Real>>& densities,
                 Weigh weigh, Pass<Real>& pass, const Loss<Real>& loss)
      : branches_(branches),
        densities_(densities),
        weigh_(std::move(weigh)),
        pass_(pass),
        loss_(loss) {}

  /// A branch is integrated over g, unless it is one of many that are lighter than the given size.
  /// Its panels also meet at the labels of `cuts`.
  void add_to(Tally<Real>& tally, double heaviest_pooled, std::vector<Cut<Real>> cuts);

 private:
  [[nodiscard]] Sample sample_branch(Branch<Real>& branch, const numeric::Nodes<Real>& nodes);
  void add_pooled(const BranchTest& is_pooled, const Landmarks<Real>& landmarks,
                  Tally<Real>& tally);

  std::vector<Branch<Real>>& branches_;
  std::vector<PanelTree<Real>>& densities_;
  Weigh weigh_;
  Pass<Real>& pass_;
  const Loss<Real>& loss_;
};

}  // namespace gegen::expectation
