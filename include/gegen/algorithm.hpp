#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gegen {

/// An algorithm and its options (docs/simulation.md). What is not set is chosen for the model. An
/// option that the algorithm has no use for is an InputError.
struct AlgorithmSpec {
  std::string name;                ///< One of known_algorithms().
  std::optional<int> degree = {};  ///< From 1 to 40.
  /// The weights: "optimal", which is the default, "xi", or an expression in y, r and d.
  std::optional<std::string> transform = {};
  std::optional<std::string> activation = {};  ///< An expression in g, r and d.
  std::optional<double> rate = {};             ///< The step size, from 1e-100 to 1e6.
  std::optional<double> start = {};            ///< The first overlap, from 1e-12 to 0.999999.
};

struct AlgorithmInfo {
  std::string name;
  /// The options that it takes beside the degree, as the command line spells them.
  std::vector<std::string> options;
  bool degree_is_hermite_order;  ///< If not, it is a harmonic degree.
  bool has_curve;                ///< Whether curve() takes it.
  bool has_sample_law;           ///< Whether verify_runs() takes it.
};

/// Every algorithm that simulate() runs.
[[nodiscard]] std::vector<AlgorithmInfo> known_algorithms();

}  // namespace gegen
