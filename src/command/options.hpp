#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/budget.hpp"
#include "gegen/command.hpp"
#include "gegen/model.hpp"
#include "model/model.hpp"
#include "numeric/quantity.hpp"
#include "present/tables.hpp"

/// The options that several commands share.
namespace gegen::command {

using present::add_row;
using present::without_empty_columns;

/// MODEL, --input and --no-norm, followed by `more`.
[[nodiscard]] std::vector<Option> with_model_options(std::vector<Option> more);
/// -d, named "dimension".
[[nodiscard]] Option dimension_option(bool required);
/// --digits, 10 by default.
[[nodiscard]] Option digits_option();
/// --max-degree, 8 by default.
[[nodiscard]] Option max_degree_option();
[[nodiscard]] Option certify_option();

[[nodiscard]] ModelSpec read_model_spec(const Request& request);
/// Parses the model, and refuses one whose values leave their range at this dimension.
[[nodiscard]] model::Model read_model(const Request& request, std::optional<std::int64_t> d);
[[nodiscard]] std::int64_t read_dimension(const Request& request);
[[nodiscard]] std::optional<std::int64_t> read_optional_dimension(const Request& request);
[[nodiscard]] int read_digits(const Request& request, int most);

/// A constant typed in the model language, such as 1/2 or d^(1/4). It may use `symbols`.
[[nodiscard]] syntax::Expr read_constant(const Request& request, const std::string& name,
                                         const std::vector<std::string>& symbols = {});

/// The work allowed for the answer. --digits and --certify raise it, and --timeout replaces it.
[[nodiscard]] Budget main_budget(const Request& request);
/// The same for a spectrum, with overtime while a value other than 0 lacks digits.
[[nodiscard]] Budget spectrum_budget(const Request& request);
/// The work allowed for a side column, which is little unless --digits is given.
[[nodiscard]] Budget side_budget(const Request& request);

/// "model, Gaussian input, d = 100, norm hidden"
[[nodiscard]] std::string model_title(const model::Model& model, std::optional<std::int64_t> d);

/// Sets `model`, `input` and `norm_seen` in the data.
void describe_model(const model::Model& model, Result& result);

/// Sets status 3, with a note, if `value` has fewer than `digits` right digits.
/// Sampled values and zeros never do.
void require_digits(const Value& value, int digits, const std::string& what, Result& result);

/// The same for a quantity, which falls short too if it was not reached or not resolved at all.
void require_digits(const Quantity& quantity, int digits, const std::string& what, Result& result);

}  // namespace gegen::command
