#pragma once

#include <cstdint>
#include <optional>

#include "model/model.hpp"

namespace gegen::analysis {

/// Throws InputError if a constant is undefined or past the limit, or if a search finds an input at
/// which a function is undefined, or a probability or rate is out of range.
/// Without a dimension, what depends on it is not checked.
void validate(const model::Model& model, std::optional<std::int64_t> d);

/// Throws InputError for a model of several indices, or on the hypercube.
void require_single_index(const model::Model& model);

/// Whether the input is Gaussian and the model is free of r and d.
[[nodiscard]] bool has_limit(const model::Model& model);

/// The model and its input law with the number d for the symbol.
[[nodiscard]] model::Model at_dimension(model::Model model, std::int64_t d);

}  // namespace gegen::analysis
