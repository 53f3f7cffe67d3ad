#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gegen/algorithm.hpp"
#include "gegen/result.hpp"

namespace gegen::report {

[[nodiscard]] std::string to_text(const Result& result);
[[nodiscard]] std::string to_json(const Result& result);
[[nodiscard]] std::string to_csv(const Result& result);
[[nodiscard]] std::string to_markdown(const Result& result);
[[nodiscard]] std::string to_latex(const Result& result);
[[nodiscard]] std::string to_html(const Result& result);

/// The table of the CSV output, with its keys as column names.
[[nodiscard]] Table main_table(const Result& result);

/// The place among these names of the table that only_table() chooses.
[[nodiscard]] std::size_t place_of_table(const std::vector<std::string>& names,
                                         std::string_view which);

/// Throws InputError unless gnuplot is installed, and can make a file of this name.
void check_figure_path(const std::string& path);

/// A number as people read it: "0.5817616185", "0.83 ± 0.01", "0 ± 3e-40".
[[nodiscard]] std::string value_text(const Value& value);
[[nodiscard]] std::string cell_text(const Node& cell);

/// "loss squared; transform y; …"
[[nodiscard]] std::string setup_words(const Setup& setup);
[[nodiscard]] Paragraph setup_paragraph(const Setup& setup);

/// Whether a column is aligned to the right.
[[nodiscard]] bool is_numeric(const Table& table, std::size_t column);

/// The grades in a table, by column, and what its ± means: "[exact: n; estimated: samples]". May be
/// empty.
[[nodiscard]] std::string grade_legend(const Table& table);

/// What ± and a figure's bars are, for sampled values.
inline constexpr const char* sampled_error_words = "the whole error, at least 4 standard errors";

/// The number of characters in UTF-8.
[[nodiscard]] std::size_t character_count(std::string_view text);

/// Text that Markdown, and the HTML made from it, print as it stands.
[[nodiscard]] std::string escape_markdown(std::string_view text);

}  // namespace gegen::report
