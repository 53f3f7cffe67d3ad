#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gegen/command.hpp"

/// Lists and ranges of formulas and of exact numbers.
namespace gegen::command {

/// A sweep holds every result until it is printed, and one of predict takes about 100 kB.
inline constexpr std::size_t most_rows = 10'000;

struct ListEntry {
  std::string text;  ///< As the command gets it: 1/3 stays 1/3.
  std::optional<double> number = {};

  /// A number if it is one, and else the text.
  [[nodiscard]] Node datum() const;
  /// A number only if that shows all that was typed.
  [[nodiscard]] Node cell() const;
};

struct List {
  std::vector<ListEntry> entries;
  bool is_swept = false;  ///< Whether a comma or a range was typed, if only for one entry.
};

/// The parts between the separators that lie outside all brackets.
[[nodiscard]] std::vector<std::string> split_outside_brackets(std::string_view text,
                                                              std::string_view separator);

/// The formulas of a list. A comma within brackets, among the arguments of a lambda, or among the
/// parameters after "with" belongs to its formula.
[[nodiscard]] std::vector<std::string> split_formulas(std::string_view text);

/// Whether it begins as "sigma = …" does.
[[nodiscard]] bool is_assignment(std::string_view text);

/// Constants and ranges of them, in exact arithmetic: "1/3, 0:2:0.1, 1e-3:1:x10".
/// Throws InputError, which calls the list `name`.
[[nodiscard]] List read_constants(const std::string& name, std::string_view text,
                                  std::size_t most = most_rows);

/// The values of an option, by what it takes. Throws InputError for a bad range.
[[nodiscard]] List read_list(const Option& option, const std::string& text);

/// A constant formula as a plain number: exact if it is rational, and else rounded if that is
/// allowed. Any other text is returned as it is.
[[nodiscard]] std::string evaluated(const std::string& text, bool may_round = true);

}  // namespace gegen::command
