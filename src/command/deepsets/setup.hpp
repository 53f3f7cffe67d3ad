#pragma once

#include "command/options.hpp"
#include "gegen/deepsets.hpp"

/// The options that the deepsets commands share.
namespace gegen::command {

[[nodiscard]] Option link_option();
/// --link, --activation, -N, -M, --rows, --weights, --teacher and --seed, followed by `more`.
/// `size` is what -N takes.
[[nodiscard]] std::vector<Option> with_setup_options(Takes size, std::vector<Option> more);
/// All of those but -N.
[[nodiscard]] DeepSetsSpec read_deepsets_spec(const Request& request);

/// A number in the closed range, as text in the model language, so that it is not rounded.
[[nodiscard]] std::string read_exact_number(const Request& request, const std::string& name,
                                            double least, double most);

}  // namespace gegen::command
