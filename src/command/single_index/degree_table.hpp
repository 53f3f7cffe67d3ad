#pragma once

#include <map>
#include <optional>
#include <vector>

#include "command/options.hpp"
#include "theory/single_index/certify.hpp"
#include "theory/single_index/large_d.hpp"

/// What `spectrum`, `predict` and `exponents` share.
namespace gegen::command {

struct DegreeTable {
  std::int64_t d;
  int digits;
  std::map<int, Quantity> xi_norm2 = {};
  std::map<int, theory::LargeDLaw> laws = {};
  std::map<int, Value> lower_bounds = {};
};

/// With --certify, encloses or bounds the values, and notes which. Returns the lower bounds.
std::map<int, Value> certify_if_asked(const Request& request, const model::Model& model,
                                      Dimension d, std::map<int, Quantity>& values, Result& result);

/// The Hermite side of the link under Gaussian input, if the link is free of r and d.
[[nodiscard]] std::optional<theory::Exponents> gaussian_side(const model::Model& model,
                                                             Budget& budget);

/// Finds the large-d law of each row, from the Hermite side if the formula applies.
void add_laws(const Request& request, const model::Model& model,
              std::optional<theory::Exponents>& hermite, DegreeTable& table, Result& result);

/// Sets `degrees` in the data, the CSV table, the plots and the status. Returns the table to show,
/// with at most `shown_digits` digits, and without the rows of proved zeros if `compact`.
[[nodiscard]] Table report_degrees(const DegreeTable& table, int shown_digits, bool compact,
                                   Result& result);

/// Sets the exponent under `key`, with its grade and reason under `key`_proof. Returns it in words.
std::string report_exponent(const std::string& key, const theory::Exponent& exponent,
                            Result& result);

/// A quantity for display: a dash if it does not exist.
[[nodiscard]] Node cell(const Quantity& quantity, int digits);

[[nodiscard]] std::string listed(const std::vector<int>& degrees);

}  // namespace gegen::command
