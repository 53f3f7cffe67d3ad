#pragma once

#include <functional>
#include <span>

#include "sim/data/sampler.hpp"
#include "sim/run/sweep.hpp"

namespace gegen::sim {

/// Replaces each cosine t between two inputs by h(t). Safe to share between threads.
using KernelFunction = std::function<void(std::span<double> cosines)>;

[[nodiscard]] KernelFunction formula_kernel(const std::function<Term(const Term&)>& h);

/// E σ(u) σ(v) for standard normals of correlation t, as a table. The tangent kernel adds
/// t E σ′(u) σ′(v).
[[nodiscard]] KernelFunction network_kernel(const std::function<Term(const Term&)>& activation,
                                            bool tangent);

/// Fits k(x)ᵀ(K + ridge·I)⁻¹y to m samples. The outcome is its mean squared error on fresh samples,
/// and that on its own.
[[nodiscard]] Procedure kernel_ridge(const Sampler& sampler, const KernelFunction& kernel,
                                     double ridge);
[[nodiscard]] double kernel_ridge_bytes(double d, double m);
/// About how many nanoseconds a trial takes; infinite past the limit on m.
[[nodiscard]] double kernel_ridge_work(double d, double m);

}  // namespace gegen::sim
