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

/// The grades in a table, by column: "Exact: n. Estimated: samples, runtime." May be empty.
[[nodiscard]] std::string grade_legend(const Table& table);

/// Text that LaTeX prints as it stands.
[[nodiscard]] std::string escape_latex(std::string_view text);
/// Text that Markdown, and the HTML made from it, print as it stands.
[[nodiscard]] std::string escape_markdown(std::string_view text);

}  // namespace gegen::report
