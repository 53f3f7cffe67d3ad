#pragma once

#include <optional>
#include <string>

#include "model/model.hpp"

namespace gegen::theory {

/// The rule that proves λ_k = 0 from the closed forms of the model's parts, if one does.
[[nodiscard]] std::optional<std::string> closed_form_zero_reason(const model::Model& model, int k);

}  // namespace gegen::theory
