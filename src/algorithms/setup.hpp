#pragma once

#include "algorithms/algorithm.hpp"

/// The words in which an output names what an algorithm was taken to be.
namespace gegen::algorithms {

/// The typed transform, or else these words for the weights that were chosen.
[[nodiscard]] std::string transform_words(const Settings& settings, const std::string& chosen);
/// "ξ_2(y, r)", or with `hermite` "ζ_2(y)". The degree may be left open.
[[nodiscard]] std::string posterior_words(std::optional<int> degree, bool hermite = false);
/// Names weights that are typed, or else ξ or ζ as the algorithm counts its degree.
[[nodiscard]] Setup posterior_setup(const model::Model& model, const Settings& settings);
/// The same for a method whose best weights of degree 2 are 1 − 1/u.
[[nodiscard]] Setup harmonic_setup(const model::Model& model, const Settings& settings);
/// The loss, the rate and the start of an online method, around its weights and activation.
[[nodiscard]] Setup online_setup(const Settings& settings, const std::string& transform,
                                 const std::string& activation);

}  // namespace gegen::algorithms
