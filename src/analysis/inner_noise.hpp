#pragma once

#include <optional>

#include "model/model.hpp"

/// Models without an outer function that tell as much as one with noise inside its link.
namespace gegen::analysis {

/// Whether an identity of the outer function that holds almost everywhere holds almost surely: it
/// has no jump, or the inner label has no atom.
[[nodiscard]] bool ignores_single_points(const model::Component& component);

/// A model with the same posterior of x, and so the same spectrum, whose labels have no outer
/// function. A one-to-one function is dropped. One of |u| alone becomes a random sign on u,
/// and a threshold becomes a two-valued law.
/// Nothing if no such model is known; a model without an outer function is returned as it is.
[[nodiscard]] std::optional<model::Model> without_outer(model::Model model);

/// y = h(a·G + b + s·N) is the noise-free label h(b + σ·G′), where σ² = a² + s² and the standard
/// normal G′ has the correlation ρ = a/σ with G. Since E[he_k(G) | G′] = ρ^k he_k(G′), its μ_k and
/// ζ_k are ρ^k times those of that link.
struct DampedLink {
  model::Model link;
  syntax::Expr correlation;  ///< ρ, which is proved not to be 0.
};
/// For a model in the limit that has this form, with an outer function.
[[nodiscard]] std::optional<DampedLink> as_damped_link(const model::Model& model);

}  // namespace gegen::analysis
