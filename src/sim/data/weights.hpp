#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sim/data/sampler.hpp"
#include "sim/kernels/term.hpp"

namespace gegen::sim {

/// A transform of the labels: out[i] = T(y[i], r[i]). Safe to share between threads.
using Weights = std::function<void(std::span<const double> y, std::span<const double> r,
                                   std::span<double> out)>;

/// Weights from a term in (y, r). They throw InputError where it is not finite.
[[nodiscard]] Weights formula_weights(
    const std::function<Term(const Term&, const Term&)>& transform);

/// The weights outer(T(y, r), r).
[[nodiscard]] Weights composed(Weights inner,
                               const std::function<Term(const Term&, const Term&)>& outer);

/// A costly function of (y, r), for one r and many y; NaN for a label that cannot occur there.
using LabelFunction =
    std::function<std::vector<double>(double r, const std::vector<double>& labels)>;

/// Interpolates the function between quantiles of y and of r, with every atom of y a node. Where
/// that misses it on test samples by over 1% of its mean square, it is called for each sample.
[[nodiscard]] Weights tabulated_weights(const Sampler& sampler, const LabelFunction& function);

}  // namespace gegen::sim
