#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace gegen::model {

/// Names, each with a value at which the model can be read if that has to be a whole number.
using OpenParameters = std::vector<std::pair<std::string, std::optional<int>>>;

/// The parameters that the text leaves without a value, in the order in which the parser asks for
/// them. Of a text with another fault, those that it asks for before that.
[[nodiscard]] OpenParameters open_parameters(const std::string& text);

}  // namespace gegen::model
