#pragma once

#include "command/options.hpp"
#include "gegen/algorithm.hpp"

namespace gegen::command {

/// Those that have the property, or all.
[[nodiscard]] std::vector<std::string> algorithm_names(bool AlgorithmInfo::*property = nullptr);
/// "a, b or c"
[[nodiscard]] std::string one_of(std::vector<std::string> names);
/// An option whose help begins with the algorithms that take it.
[[nodiscard]] Option option_of_some(const std::string& name, const std::string& help,
                                    Option::Kind kind, Takes takes = Takes::text,
                                    std::vector<std::string> words = {});

/// The options of an AlgorithmSpec, followed by `more`.
[[nodiscard]] std::vector<Option> with_algorithm_options(std::vector<Option> more);
[[nodiscard]] std::vector<std::string> with_algorithm_option_names(std::vector<std::string> more);
/// --seed and --threads, followed by `more`.
[[nodiscard]] std::vector<Option> with_random_options(std::vector<Option> more);

[[nodiscard]] Option boost_option();
[[nodiscard]] Option boost_degree_option();
/// Those two.
[[nodiscard]] std::pair<std::optional<int>, std::optional<int>> read_boost(const Request& request);

/// Reads "algorithm", one of `names`, and the options above.
[[nodiscard]] AlgorithmSpec read_algorithm_spec(const Request& request,
                                                const std::vector<std::string>& names);

/// Throws InputError if one of the options was given.
void refuse_options(const Request& request, const std::vector<std::string>& names,
                    const std::string& user);

}  // namespace gegen::command
