#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/expression.hpp"

namespace gegen::syntax {

/// A function of the language: an operation, or shorthand for a combination of them.
struct Function {
  std::string name;
  std::size_t least_arguments;
  std::size_t most_arguments;
  bool has_degree;  ///< Whether the first argument is a whole number, passed on as `order`.
  std::function<Expr(const std::vector<Expr>& args, int column, int order)> build;
};

[[nodiscard]] const std::vector<Function>& functions();

/// Letter case counts only among the polynomials: He, he, H and Q.
[[nodiscard]] const Function* find_function(std::string_view name);

/// The name under which an operation is typed as a function.
[[nodiscard]] std::string_view function_name(Op op);

}  // namespace gegen::syntax
