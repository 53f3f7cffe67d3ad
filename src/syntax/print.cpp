#include "core/text.hpp"
#include "syntax/expression.hpp"
#include "syntax/functions.hpp"

namespace gegen::syntax {
namespace {

struct Infix {
  std::string_view text;
  int precedence;
};

constexpr int sign_precedence = 3;
constexpr int atom_precedence = 5;

Infix infix(Op op) {
  switch (op) {
    case Op::greater: return {" > ", 0};
    case Op::greater_equal: return {" >= ", 0};
    case Op::equal: return {" == ", 0};
    case Op::add: return {" + ", 1};
    case Op::subtract: return {" - ", 1};
    case Op::multiply: return {"*", 2};
    case Op::divide: return {"/", 2};
    case Op::negate: return {"", sign_precedence};
    case Op::power: return {"^", 4};
    default: return {"", atom_precedence};
  }
}

std::string operand(const Expr& expression, int least_precedence, bool numbered) {
  const std::string text = to_string(expression, numbered);
  return infix(expression->op).precedence < least_precedence ? "(" + text + ")" : text;
}

}  // namespace

std::string to_string(const Expr& expression, bool numbered) {
  const auto& [op, args, text, order, column, height, size] = *expression;
  if (op == Op::number || op == Op::symbol) return text;
  if (op == Op::index) return numbered || order > 0 ? "g" + std::to_string(order + 1) : "g";
  if (op == Op::negate) return "-" + operand(args[0], sign_precedence + 1, numbered);
  if (const auto [sign, precedence] = infix(op); !sign.empty()) {
    const bool chains = op != Op::power && precedence > 0;
    return operand(args[0], precedence + (chains ? 0 : 1), numbered) + std::string(sign) +
           operand(args[1], precedence + 1, numbered);
  }
  std::vector<std::string> parts;
  if (op >= Op::hermite) parts.push_back(std::to_string(order));
  for (const auto& arg : args) parts.push_back(to_string(arg, numbered));
  return (op == Op::call ? text : std::string(function_name(op))) + "(" + join(parts, ", ") + ")";
}

}  // namespace gegen::syntax
