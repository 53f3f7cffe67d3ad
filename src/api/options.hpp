#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gegen/command.hpp"
#include "model/model.hpp"

/// The options that several commands share.
namespace gegen::api {

/// MODEL, --input and --no-norm, followed by `more`.
[[nodiscard]] std::vector<Option> with_model_options(std::vector<Option> more);
/// -d, named "dimension".
[[nodiscard]] Option dimension_option(bool required);
/// --digits, 10 by default.
[[nodiscard]] Option digits_option();
/// --max-degree, 8 by default.
[[nodiscard]] Option max_degree_option();
[[nodiscard]] Option certify_option();

/// Parses the model, and refuses one whose values leave their range.
[[nodiscard]] model::Model read_model(const Request& request);
[[nodiscard]] std::int64_t read_dimension(const Request& request);
[[nodiscard]] int read_digits(const Request& request, int most);

/// Sets `model`, `input` and `norm_seen` in the data.
void describe_model(const model::Model& model, Result& result);

/// Sets status 3, with a note, if `value` has fewer than `digits` right digits.
/// Sampled values and zeros never do.
void require_digits(const Value& value, int digits, const std::string& what, Result& result);

}  // namespace gegen::api
