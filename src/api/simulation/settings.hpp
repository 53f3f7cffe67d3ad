#pragma once

#include "algorithms/algorithm.hpp"
#include "gegen/algorithm.hpp"

namespace gegen::api {

/// Parses the options, and refuses one that is out of range or of no use to the algorithm.
[[nodiscard]] algorithms::Settings checked_settings(const AlgorithmSpec& spec);

/// Checks them as checked_settings() does the others.
void set_boost(std::optional<int> steps, std::optional<int> degree, algorithms::Settings& settings);

[[nodiscard]] sim::Trials checked_trials(const Randomness& randomness, std::int64_t count,
                                         std::int64_t first = 0);

/// Empty unless the algorithm has a sharp curve.
[[nodiscard]] CurveToDraw curve_under(const model::Model& model,
                                      const algorithms::Settings& settings,
                                      std::optional<double> target2 = {});

/// The thresholds of that curve. Empty if it can have none.
[[nodiscard]] ThresholdsToDraw thresholds_under(const model::Model& model,
                                                const algorithms::Settings& settings);

/// Joins the setup at one d to that of the others. What differs is "chosen for each d".
void add_setup_of(const model::Model& model, const algorithms::Settings& settings, Setup& all);

/// Throws InputError if the option is given and the algorithm does not take it.
void require_use(const algorithms::Algorithm& algorithm, const std::string& option, bool given);

/// Throws InputError if the simulator cannot run it.
void require_procedure(const algorithms::Algorithm& algorithm);

/// Throws InputError unless the algorithm has a theory for this kind of model.
void require_prediction(const model::Model& model, const algorithms::Settings& settings);

}  // namespace gegen::api
