#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/expression.hpp"

namespace gegen::syntax {

/// The names that an expression may use, beyond pi, e and the functions of the language.
struct Vocabulary {
  bool indices = false;                    ///< g, z or x; or g1, g_2, …
  std::vector<std::string> symbols = {};   ///< Such as "r" and "d".
  std::vector<std::string> families = {};  ///< "p" allows the symbols p1, p2, … (also typed p_1).
  std::vector<std::string> calls = {};     ///< Functions left to the caller, as Op::call.
};

/// Throws InputError, which points at the column and names the cause.
[[nodiscard]] Expr parse(std::string_view source, const Vocabulary& vocabulary);

/// The value of an expression that is plainly a whole number from 0 to the limit on degrees.
/// Throws InputError otherwise.
[[nodiscard]] int read_degree(std::string_view source, const Expr& expression);

}  // namespace gegen::syntax
