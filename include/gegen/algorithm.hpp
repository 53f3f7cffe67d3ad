#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace gegen {

/// An algorithm and its options (docs/simulation.md). What is not set is chosen for the model. An
/// option that the algorithm has no use for is an InputError.
struct AlgorithmSpec {
  std::string name;                ///< One of known_algorithms() or known_curves().
  std::optional<int> degree = {};  ///< From 1 to 40.
  /// The weights: "optimal", which is the default, "xi", or an expression in y, r and d.
  std::optional<std::string> transform = {};
  std::optional<std::string> activation = {};  ///< An expression in g, r and d.
  std::optional<double> rate = {};             ///< The step size, from 1e-100 to 1e6.
  std::optional<double> start = {};            ///< The first overlap, from 1e-12 to 0.999999.
  std::optional<std::string> loss = {};  ///< "correlation", which is the default, or "squared".
  /// In place of `rate`: an expression in d, such as "0.05/d".
  std::optional<std::string> rate_formula = {};
  bool random_start = false;  ///< In place of `start`: a uniform direction.
  bool raw_x = false;         ///< Run the spectral method on x, and not on x/‖x‖.
  /// An expression in the cosine t and d; or "ntk", which is the default, or "random-features", for
  /// the activation, which is ReLU by default.
  std::optional<std::string> kernel = {};
  std::optional<double> ridge = {};  ///< From 0 to 1e30; by default 0.001.
  /// The law of the entries of √d w: "gaussian", which is the default, "rademacher" or
  /// "sparse:RHO".
  std::optional<std::string> prior = {};
};

/// What an algorithm was taken to be, in words: its "loss", "transform", "activation", "rate",
/// "start" and so on, as far as it has them.
using Setup = std::vector<std::pair<std::string, std::string>>;

/// Computes the sharp curve that belongs under some runs, at one d and these α = m/d, to the digits
/// of a figure. It gives NaN where the curve has no value, and nothing if it was not reached.
using CurveToDraw =
    std::function<std::vector<double>(std::int64_t d, const std::vector<double>& alphas)>;

/// Computes the α at which that curve leaves 0, returns to it or jumps, rising.
using ThresholdsToDraw = std::function<std::vector<double>(std::int64_t d)>;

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
  bool has_sample_law;           ///< Whether its samples have an order in d.
};

/// Every algorithm that simulate() runs.
[[nodiscard]] std::vector<AlgorithmInfo> known_algorithms();

/// Everything that curve() takes. That includes "bayes", which cannot be simulated.
[[nodiscard]] std::vector<AlgorithmInfo> known_curves();

}  // namespace gegen
