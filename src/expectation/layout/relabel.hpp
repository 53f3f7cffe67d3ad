#pragma once

#include "model/model.hpp"

namespace gegen::expectation {

/// The model with a one-to-one function of its label, which changes no ‖ξ‖². It is chosen to keep
/// apart the labels that would be rounded together: a link without noise loses the monotone
/// functions around it, so does noise inside a link,
/// and labels far from 0 lose their offset.
[[nodiscard]] model::Model relabelled(model::Model model);

}  // namespace gegen::expectation
