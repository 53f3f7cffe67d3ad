#pragma once

#include "model/model.hpp"
#include "theory/groups/orthogonal/frame.hpp"

namespace gegen::theory {

/// Index j becomes sign[j] × index image[j].
struct SignedPermutation {
  Powers image;
  Powers sign;
  auto operator<=>(const SignedPermutation&) const = default;
};

/// Whether the model is unchanged when index j is multiplied by a positive number, by its form.
[[nodiscard]] bool depends_on_sign_only(const model::Model& model, int j);

/// The proved symmetries of a model that fix the known directions, and what they rule out.
class Invariants {
 public:
  /// The model is the frame's, or its essence.
  Invariants(const Frame& frame, const model::Model& model, const ExactSpace& known);

  /// A space, in the coordinates of the orthonormal `hidden`, that holds the span of the trace of
  /// every conditional tensor. `gaussian` adds that E[He_k(G) | sign G] = 0 for even k > 0.
  [[nodiscard]] ExactSpace allowed_span(const std::vector<ExactVector>& hidden, int order,
                                        int traces, bool gaussian, Budget& budget) const;

 private:
  /// The signed sum over a monomial's orbit, and whether that is invariant.
  [[nodiscard]] std::pair<std::map<Powers, int>, bool> orbit_of(const Powers& monomial) const;

  std::size_t size_;
  std::vector<SignedPermutation> generators_;
  std::vector<std::size_t> sign_only_;
};

}  // namespace gegen::theory
