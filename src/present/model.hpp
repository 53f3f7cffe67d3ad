#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gegen/answer.hpp"
#include "gegen/model.hpp"

namespace gegen::present {

/// A result with the answer's status and notes.
[[nodiscard]] Result result_of(const Answer& answer);
/// The same, with `model`, `input` and `norm_seen` in the data.
[[nodiscard]] Result result_of(const Answer& answer, const ModelSpec& model);

/// Adds those that are new.
void add_quotations(const Quotations& more, Quotations& all);

/// "model, Gaussian input, d = 100, norm hidden"
[[nodiscard]] std::string model_title(const ModelSpec& model, std::optional<std::int64_t> d);

}  // namespace gegen::present
