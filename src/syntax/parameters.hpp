#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gegen/errors.hpp"

namespace gegen::syntax {

/// Names, each with its value as text.
using Parameters = std::vector<std::pair<std::string, std::string>>;

/// The error for a name that a value would make a parameter.
struct MissingValue : InputError {
  MissingValue(const InputError& error, std::string typed)
      : InputError(error), name(std::move(typed)) {}
  std::string name;
};

/// Whether the text has the name, other than as a function or the keyword of an argument. A text
/// that cannot be read has it if it has its letters, so that the true fault is reported.
[[nodiscard]] bool uses_name(std::string_view text, std::string_view name);

/// The text, followed by "with sigma=0.5, b=1" for the parameters that it uses.
/// Throws InputError for a name that cannot be a parameter.
[[nodiscard]] std::string with_parameters(std::string_view text, const Parameters& parameters);

/// The value that the text gives a parameter after "with", as it was typed.
[[nodiscard]] std::optional<std::string> value_of_parameter(std::string_view text,
                                                            const std::string& name);

/// The text with this value for the parameter, if it uses it, in place of any that it gives.
[[nodiscard]] std::string with_value(std::string_view text, const std::string& name,
                                     const std::string& value);

/// Throws InputError unless it is one name, which the language leaves free.
void require_parameter_name(const std::string& name);

}  // namespace gegen::syntax
