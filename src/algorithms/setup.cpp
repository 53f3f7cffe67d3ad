#include "algorithms/setup.hpp"

#include <fmt/format.h>

namespace gegen::algorithms {

std::string transform_words(const Settings& settings, const std::string& chosen) {
  return settings.transform.formula ? to_string(settings.transform.formula) : chosen;
}

std::string posterior_words(std::optional<int> degree, bool hermite) {
  const std::string l = degree ? std::to_string(*degree) : "ℓ";
  return hermite ? fmt::format("ζ_{0}(y) = E[he_{0}(g) | y]", l)
                 : fmt::format("ξ_{0}(y, r) = E[Q_{0}(g/r) | y, r]", l);
}

Setup posterior_setup(const model::Model& /*model*/, const Settings& settings) {
  const bool hermite = settings.algorithm().degree_is_hermite_order;
  return {{"transform", transform_words(settings, posterior_words(settings.degree, hermite))}};
}

Setup harmonic_setup(const model::Model& model, const Settings& settings) {
  if (settings.degree == 2 && settings.transform.kind == theory::Transform::Kind::optimal)
    return {{"transform", "1 − 1/E[d g²/r² | y, r]"}};
  return posterior_setup(model, settings);
}

Setup online_setup(const Settings& settings, const std::string& transform,
                   const std::string& activation) {
  const auto in_words = [](std::optional<double> number, const char* otherwise) {
    return number ? fmt::format("{:.10g}", *number) : otherwise;
  };
  return {{"loss", settings.loss == theory::Loss::squared ? "squared" : "correlation"},
          {"transform", transform_words(settings, transform)},
          {"activation", settings.activation ? to_string(settings.activation) : activation},
          {"rate", settings.rate_formula ? to_string(settings.rate_formula)
                                         : in_words(settings.rate, "not given")},
          {"start", settings.random_start ? "random" : in_words(settings.start, "1/√d")}};
}

}  // namespace gegen::algorithms
