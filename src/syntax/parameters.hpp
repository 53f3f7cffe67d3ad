#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gegen::syntax {

/// Names, each with its value as text.
using Parameters = std::vector<std::pair<std::string, std::string>>;

/// Whether the text has the name, other than as a function or the keyword of an argument. A text
/// that cannot be read has it if it has its letters, so that the true fault is reported.
[[nodiscard]] bool uses_name(std::string_view text, std::string_view name);

/// The text, followed by "with sigma=0.5, b=1" for the parameters that it uses.
/// Throws InputError for a name that cannot be a parameter.
[[nodiscard]] std::string with_parameters(std::string_view text, const Parameters& parameters);

/// Throws InputError unless it is one name, which the language leaves free.
void require_parameter_name(const std::string& name);

}  // namespace gegen::syntax
