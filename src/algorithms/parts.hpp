#pragma once

#include "algorithms/algorithm.hpp"
#include "sim/data/dataset.hpp"
#include "sim/data/weights.hpp"
#include "sim/estimators/sgd.hpp"

/// What several algorithms are made of.
namespace gegen::algorithms {

/// The degree from `first` on with the least d^power(ℓ)/‖ξ_ℓ‖². By default, the power is ℓ/2.
[[nodiscard]] int cheapest_degree(
    const model::Model& model, std::int64_t d, int first,
    double (*power)(int) = [](int degree) { return degree / 2.0; });
/// Under Gaussian input. Throws InputError if there is none.
[[nodiscard]] int generative_exponent(const model::Model& model);

/// The theory has weights for one index only. For any other model this throws InputError unless
/// they are typed, and has SGD run in R^d.
void require_weights(const model::Model& model, Settings& settings);
/// Completes the boost and its degree, if either is set.
void choose_boost(const model::Model& model, std::int64_t d, Settings& settings);
/// The first overlap is `starts`/√d, and the rate suits a pull that is weakest at the overlap
/// `weakest`, by default that start.
void choose_step(std::int64_t d, int starts, std::optional<double> weakest, Settings& settings);

/// The rate at d, if one was given. In the limit it is the c of c/d. Throws InputError if that is
/// out of range or does not exist.
[[nodiscard]] std::optional<double> rate_at(const Settings& settings, Dimension d);

/// The typed transform, or else ξ_degree(y, r) at d, or with `hermite` ζ_degree(y).
[[nodiscard]] sim::Weights weights_for(const model::Model& model, std::int64_t d, int degree,
                                       const theory::Transform& transform, bool hermite = false);
[[nodiscard]] std::vector<double> weigh(const sim::Weights& weights, const sim::Dataset& data);

/// Unfolds Σ T H_degree(z), and boosts the estimate if the settings say so.
[[nodiscard]] sim::Procedure unfolding_procedure(const model::Model& model, std::int64_t d,
                                                 const Settings& settings, int degree,
                                                 const sim::Weights& weights);
/// The same at the settings' degree, with their weights.
[[nodiscard]] sim::Procedure harmonic_procedure(const model::Model& model, std::int64_t d,
                                                const Settings& settings);
/// The nanoseconds of such a trial at this degree, and of one at the settings' degree.
[[nodiscard]] double unfolding_work(double d, double m, int degree, const Settings& settings);
[[nodiscard]] double harmonic_work(const model::Model& model, double d, double m,
                                   const Settings& settings);
/// The weights, one sample and a step.
[[nodiscard]] inline double online_bytes(double d) { return 24 * d; }
/// Online SGD on T(y, r) σ(⟨w, x⟩, r).
[[nodiscard]] sim::Procedure online_procedure(const model::Model& model, std::int64_t d,
                                              const Settings& settings,
                                              const sim::Activation& activation,
                                              const sim::Weights& weights);
[[nodiscard]] double online_work(const model::Model& model, double d, double m,
                                 const Settings& settings);

/// Adds the weights y, unless some are typed.
void add_plain_labels(const Settings& settings, std::vector<Variant>& variants);

/// The law of an unfolding of this degree. Without boosting, the weighted mean needs d/‖ξ‖² samples
/// to recover.
[[nodiscard]] SampleLaw unfolding_law(int degree, const Settings& settings);
/// The law of the methods that bring the Hermite order down to degree 1 or 2.
[[nodiscard]] SampleLaw traced_law(const model::Model& model, std::int64_t d,
                                   const Settings& settings);
/// Their row of costs, if the model has Hermite coefficients. The function gives the logarithms in
/// the samples and in the time, at the generative exponent.
[[nodiscard]] std::vector<theory::AlgorithmCost> traced_costs(
    const theory::AlgorithmCost& line, const Signals& signals,
    std::pair<int, int> (*logarithms)(int));

/// Round multiples of a scale, or of 1 if it is missing.
[[nodiscard]] std::vector<double> alphas_around(const Quantity& scale,
                                                const std::vector<double>& factors);

}  // namespace gegen::algorithms
