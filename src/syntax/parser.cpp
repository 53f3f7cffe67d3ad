#include "syntax/parser.hpp"

#include "core/limits.hpp"
#include "syntax/grammar.hpp"
#include "syntax/interpreter.hpp"
#include "syntax/whole.hpp"

namespace gegen::syntax {

Expr parse(std::string_view source, const Vocabulary& vocabulary) {
  const Script script = Grammar(source, vocabulary).script();
  return Interpreter(source, vocabulary).expression_of(script);
}

int read_degree(std::string_view source, const Expr& expression) {
  const auto degree = whole_value(expression);
  if (!degree || *degree < 0 || *degree > limits::polynomial_degree)
    fail_at(source, expression->column,
            "a degree is a whole number from 0 to the limit of " +
                std::to_string(limits::polynomial_degree));
  return static_cast<int>(*degree);
}

}  // namespace gegen::syntax
