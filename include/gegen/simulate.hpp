#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gegen/algorithm.hpp"
#include "gegen/answer.hpp"
#include "gegen/model.hpp"

namespace gegen {

struct SimulateRequest {
  ModelSpec model;
  AlgorithmSpec algorithm;
  std::vector<std::int64_t> dimensions = {};  ///< At least one, from 2 to 1e15.
  std::vector<std::int64_t> samples = {};     ///< Values of m, from 2 to 1e15.
  std::vector<double> alphas = {};            ///< Values of m/d, in place of `samples`.
  std::int64_t trials = 16;                   ///< At each point.
  std::int64_t first_trial = 0;               ///< To split a run among machines.
  Randomness randomness = {};
  bool full = false;              ///< Run an online method in R^d, not as the chain of its overlap.
  std::optional<int> boost = {};  ///< Follow the estimate with this many tensor power steps.
  std::optional<int> boost_degree = {};
  std::optional<double> level = {};  ///< The overlap of the hitting time; 0.5 by default.
  /// Search for the m at which the overlap crosses the level. The samples are then its limit.
  bool find_m = false;
  std::optional<std::string> out = {};  ///< A CSV file, to which each finished trial is appended.
  bool resume = false;                  ///< Go on with that file.
};

struct SimulateResult : Answer {
  struct Quantiles {
    std::optional<Value> q10;
    std::optional<Value> median;
    std::optional<Value> q90;
  };
  /// The trials at one (d, m). What the algorithm does not measure is empty.
  struct Point {
    std::int64_t d;
    std::int64_t m;
    std::int64_t trials;
    std::optional<Value> overlap2 = {};  ///< The mean.
    Quantiles overlap2_quantiles = {};
    std::optional<std::int64_t> reached = {};  ///< How many trials reached the level.
    Quantiles hitting_time = {};
    std::optional<Value> signal_to_noise = {};
    std::optional<Value> null_mean = {};
    std::optional<Value> null_variance = {};
    std::optional<Value> mse = {};  ///< On fresh labels.
    std::optional<Value> training_mse = {};
  };
  /// The options as they were completed at one d.
  struct Choices {
    std::int64_t d;
    std::optional<int> degree;
    std::optional<double> rate;
    std::optional<double> start;
    std::optional<int> boost;
    std::optional<int> boost_degree;
  };

  bool detects = false;  ///< Whether the trials measured a test statistic, and no overlap.
  std::vector<Point> points;
  std::vector<Choices> settings;
  std::optional<double> level;    ///< If hitting times were measured.
  std::optional<Value> exponent;  ///< Of the median hitting time in d, after a search at several d.
  CurveToDraw curve;              ///< Empty if the algorithm has no sharp curve.
  Setup setup = {};
  bool regresses = false;  ///< Whether the trials, and the curve, give an error and no overlap.
  ThresholdsToDraw thresholds = {};  ///< Of `curve`; it may be empty.
};

/// Runs an algorithm on sampled data, at each d and m. The overlap² is ⟨w, w*⟩², and the hitting
/// time is the number of samples until |⟨w, w*⟩| reaches the level.
///
/// Accuracy: sampled. An error allows for few trials, for skew, and for events that no trial met
/// (docs/simulation.md). After a timeout the finished trials are reported, with
/// Status::accuracy_not_reached.
/// Throws InputError for a bad model or option, a run too large for memory, or a file that exists
/// or was begun with other settings; TimedOut if no trial was finished.
[[nodiscard]] SimulateResult simulate(const SimulateRequest& request, const Context& context = {});

/// The values of m that simulate() runs at this d. Throws InputError as it does.
[[nodiscard]] std::vector<std::int64_t> sample_sizes(const SimulateRequest& request,
                                                     std::int64_t d);

struct SampledSpectrumRequest {
  ModelSpec model;
  std::int64_t d = 0;
  std::int64_t samples = 0;  ///< In each trial; at least 16.
  int max_degree = 4;        ///< Up to 40.
  std::int64_t trials = 16;  ///< At least 2.
  std::int64_t first_trial = 0;
  Randomness randomness = {};
};

struct SampledSpectrumResult : Answer {
  struct Degree {
    int degree;
    std::optional<Value> xi_norm2;
    double xi_norm2_bias;  ///< The part of its error that more trials do not lessen.
    /// These are defined for Gaussian input and a link of g alone.
    std::optional<Value> mu = {};
    std::optional<Value> lambda2 = {};
    std::optional<double> lambda2_bias = {};
  };
  std::vector<Degree> degrees;
};

/// From samples alone, with none of the theory's code:
///
///   ‖ξ_ℓ‖² = E[E(Q_ℓ(g/r) | y, r)²],   μ_k = E[y he_k(g)],   λ_k² = E[E(he_k(g) | y)²].
///
/// Accuracy: sampled, with the tails of g and r drawn on purpose and the bias inside the error. It
/// is blind to what doubles cannot tell apart, and to a large value on a sliver that no draw met.
/// Throws InputError for a bad model or option, or a model of several indices.
[[nodiscard]] SampledSpectrumResult sampled_spectrum(const SampledSpectrumRequest& request,
                                                     const Context& context = {});

}  // namespace gegen
