#pragma once

#include "command/options.hpp"
#include "sim/run/statistics.hpp"
#include "verify/procedures.hpp"

namespace gegen::command {

/// --degree, --transform, --activation, --rate and --start, followed by `more`.
[[nodiscard]] std::vector<Option> with_algorithm_options(std::vector<Option> more);
/// --seed and --threads, followed by `more`.
[[nodiscard]] std::vector<Option> with_random_options(std::vector<Option> more);

/// Reads "algorithm", one of `names`, and the options above. Refuses those that it has no use for.
[[nodiscard]] verify::Algorithm read_algorithm(const Request& request,
                                               const std::vector<std::string>& names);
[[nodiscard]] sim::Trials read_trials(const Request& request, std::int64_t count);

/// Throws InputError if one of the options was given.
void refuse_options(const Request& request, const std::vector<std::string>& names,
                    const std::string& user);

/// Null without an estimate. A single trial has no standard error, and gets `spread` for one.
[[nodiscard]] Node sampled(const std::optional<sim::Estimate>& estimate, double spread = HUGE_VAL);

}  // namespace gegen::command
