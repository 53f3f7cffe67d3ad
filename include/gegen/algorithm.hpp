#pragma once

#include <cstdint>
#include <functional>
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

/// Computes the sharp curve that belongs under some runs, at one d and these α = m/d, to the digits
/// of a figure. It gives NaN where the curve has no value, and nothing if it was not reached.
using CurveToDraw =
    std::function<std::vector<double>(std::int64_t d, const std::vector<double>& alphas)>;

struct Randomness {
  std::uint64_t seed = 0;  ///< Up to 2^53. One seed gives one result, on any number of threads.
  int threads = 0;         ///< Up to 4096; 0 is all.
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
