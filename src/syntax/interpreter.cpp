#include "syntax/interpreter.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "syntax/conditions.hpp"
#include "syntax/tokens.hpp"
#include "syntax/whole.hpp"

namespace gegen::syntax {

Interpreter::Interpreter(std::string_view source, const Vocabulary& vocabulary)
    : source_(source), vocabulary_(vocabulary), free_names_(source, vocabulary) {
  if (looks_like_matlab(source)) libraries_.insert("matlab");
  // Annotations are skipped, but they show that the input is an array.
  for (const auto* type : {"ndarray", "NDArray", "Tensor"})
    if (source.find(type) != std::string_view::npos)
      libraries_.insert(type[0] == 'T' ? "torch" : "numpy");
}

void Interpreter::fail(int column, const std::string& cause) const {
  fail_at(source_, column, cause);
}

void Interpreter::count_step(int column) {
  if (++steps_ > limits::reading_steps)
    fail(column, "the expression is too long: the limit is " +
                     std::to_string(limits::reading_steps) + " steps to write it out");
}

Expr Interpreter::scalar(const Meaning& meaning, int column) const {
  if (meaning.has_items() && meaning.items.size() == 1) return scalar(meaning.items[0], column);
  switch (meaning.type) {
    case Type::number:
    case Type::truth: return meaning.value;
    case Type::infinity: fail(column, "infinity can only be a bound of clip, min or max");
    case Type::function: {
      const std::string name = meaning.text.empty() ? "f" : meaning.text;
      fail(column, name + " is a function: write " + name +
                       "(…), or give a parameter of that name its value with --set");
    }
    case Type::list:
    case Type::array:
      fail(
          column,
          "one number is needed here, not a list (decimals are written with a point, not a comma)");
    case Type::sample:
      fail(column, "a loop over the samples can use its counter only as a subscript");
    default: fail(column, "a number is needed here");
  }
}

std::int64_t Interpreter::whole(const Meaning& meaning, int column, const std::string& what) const {
  const Expr value = scalar(meaning, column);
  if (const auto known = whole_value(value)) return *known;
  free_names_.require_values(value);
  fail(column,
       what + " must be a whole number" +
           (uses_symbol(value, "d") ? "; if d is a function's argument, give it with --set" : ""));
}

bool Interpreter::is_constant(const Meaning& meaning) {
  const auto varies = [](const Expression& part) {
    return part.op == Op::call || (part.op == Op::symbol && !is_one_of(part.text, "pi e d"));
  };
  return (!meaning.value || !find(meaning.value, varies)) &&
         std::ranges::all_of(meaning.items, is_constant);
}

/// A user's text keeps its form. A shorthand loses what its defaults make idle.
Expr Interpreter::built(Op op, std::vector<Expr> args, int column) const {
  if (op == Op::power && args[0]->op == Op::symbol && args[0]->text == "e")
    return make(Op::exp, {args[1]}, column);
  if (op == Op::power && whole_value(args[0]) == -1 && !whole_value(args[1]) &&
      is_whole_valued(args[1])) {
    const Expr two = number(2);
    return number(1) - two * (args[1] - two * make(Op::floor, {args[1] / two}, column));
  }
  const Expr operation = make(op, std::move(args), column);
  const Expr shorter = site_ > 0 ? without_idle_terms(operation) : nullptr;
  return shorter ? shorter : operation;
}

auto Interpreter::meaning(const Phrase& phrase, Scope& scope) -> Meaning {
  const int column = column_of(phrase);
  count_step(column);
  if (++depth_ > 3 * limits::nesting)
    fail(column, "the nesting is too deep, or a function calls itself: the limit is " +
                     std::to_string(limits::nesting));
  const auto& parts = phrase.parts;
  Meaning result;
  switch (phrase.kind) {
    case Kind::number: result = of(make(Op::number, {}, column, 0, phrase.text)); break;
    case Kind::text: result = {.type = Type::text, .text = phrase.text}; break;
    case Kind::name: result = named(phrase, scope); break;
    case Kind::chain: result = chain(phrase, scope); break;
    case Kind::prefix: result = prefixed(phrase.text, meaning(parts[0], scope), column); break;
    case Kind::call: result = call(phrase, scope); break;
    case Kind::member: result = member(phrase, scope); break;
    case Kind::subscript: result = subscripted(phrase, scope); break;
    case Kind::choice: result = choice(phrase, scope); break;
    case Kind::function:
      result = {.type = Type::function, .definition = &phrase, .scope = &scope};
      break;
    case Kind::range: {
      const auto end = [&](std::size_t i) {
        return whole(meaning(parts[i], scope), column, "the end of a range");
      };
      result = counted(end(0), std::min(end(1), limits::dimension) + 1, 1, column);
      break;
    }
    case Kind::list:
      result.type = Type::list;
      result.axis = libraries_.contains("matlab") ? 1 : 0;
      for (const Phrase& part : parts) result.items.push_back(meaning(part, scope));
      break;
    case Kind::loop:
      result.type = Type::list;
      bound_names_.insert(phrase.text);
      for (Meaning& item : items_of(meaning(parts[1], scope), column))
        result.items.push_back(meaning(
            parts[0], scopes_.emplace_back(Scope{&scope, {{phrase.text, {std::move(item)}}}})));
      break;
    default: break;
  }
  --depth_;
  // A list may hold itself twice over, again and again.
  const auto weigh = [&](const auto& self, const Meaning& part, int level) -> void {
    if (level > limits::nesting) fail(column, "the nesting is too deep");
    for (const Meaning& item : part.items) count_step(column), self(self, item, level + 1);
  };
  weigh(weigh, result, 0);
  // What is done with a value may take as long as a pass over it.
  constexpr std::size_t operations_a_step = 32;
  if (result.value) steps_ += result.value->size / operations_a_step;
  return result;
}

auto Interpreter::chain(const Phrase& phrase, Scope& scope) -> Meaning {
  Meaning left = meaning(phrase.parts[0], scope);
  std::optional<Meaning> all_hold;
  for (std::size_t i = 1; i < phrase.parts.size(); ++i) {
    const Phrase& link = phrase.parts[i];
    const Phrase& operand = link.parts[0];
    const int column = column_of(link);
    Meaning right = meaning(operand, scope);
    if (is_one_of(link.text, "< > <= >= == !=")) {
      const Meaning holds = compared(link.text, left, right, column);
      all_hold = all_hold ? logical("&", *all_hold, holds, column) : holds;
      left = std::move(right);
      continue;
    }
    if (link.text.empty() && operand.kind == Kind::prefix && operand.text == "|" &&
        right.type == Type::truth)
      fail(column, "ambiguous: write 'or' between conditions, or abs(…) for their size");
    if (link.text == "^" && is_exclusive_or(left, right, link)) {
      left = logical("xor", left, right, column);
      continue;
    }
    left = is_one_of(link.text, "& | && || and or") ? logical(link.text, left, right, column)
                                                    : combined(link.text, left, right, column);
  }
  return all_hold.value_or(left);
}

/// In Python ^ is the exclusive or of conditions and of whole numbers, and an error otherwise.
bool Interpreter::is_exclusive_or(const Meaning& a, const Meaning& b, const Phrase& link) const {
  if (!a.value || !b.value || is_constant(a) || libraries_.contains("matlab")) return false;
  const bool are_conditions = is_condition(a.value) && is_condition(b.value);
  // A plain 0 or 1 on the right may as well be an exponent.
  if (are_conditions && link.is_bracketed && (!is_constant(b) || b.type == Type::truth))
    return true;
  // Outside pasted code it is one, as in (g > 0)^p with p = 1.
  const bool is_code = !libraries_.empty() || has_cast_to_whole_ || axis_.has_value();
  if (is_constant(b) && !is_code) return false;
  const auto may_be_whole = [&](const Meaning& x) {
    const FreeName* name = free_names_.behind(x.value);
    return is_whole_valued(x.value) || (name != nullptr && name->is_in_brackets);
  };
  if (are_conditions || (may_be_whole(a) && may_be_whole(b) &&
                         (!is_constant(b) || is_literal(b.value, "1") || has_cast_to_whole_)))
    fail(link.column, "ambiguous: here ^ may be Python's exclusive or; write xor(a, b) or a**b");
  return false;
}

/// A constant condition leaves the other branch unread.
auto Interpreter::choice(const Phrase& phrase, Scope& scope) -> Meaning {
  const int column = column_of(phrase);
  const Meaning condition = meaning(phrase.parts[0], scope);
  const auto known =
      condition.type == Type::none ? 0 : whole_value(truth_of(scalar(condition, column), column));
  if (known) return meaning(phrase.parts[*known != 0 ? 1 : 2], scope);
  const Meaning first = meaning(phrase.parts[1], scope);
  return chosen(condition, first, meaning(phrase.parts[2], scope), column);
}

auto Interpreter::chosen(const Meaning& condition, const Meaning& a, const Meaning& b, int column)
    -> Meaning {
  return each({condition, a, b}, column, [&](const std::vector<Meaning>& x) -> Meaning {
    return {x[1].type == Type::truth && x[2].type == Type::truth ? Type::truth : Type::number,
            chosen_by(truth_of(scalar(x[0], column), column), scalar(x[1], column),
                      scalar(x[2], column))};
  });
}

auto Interpreter::prefixed(const std::string& sign, const Meaning& operand, int column) -> Meaning {
  if (sign == "+") return operand;
  if (operand.type == Type::infinity && sign == "-") return {Type::infinity, -operand.value};
  if (operand.type == Type::none && sign == "not") return {Type::truth, number(1)};
  return each({operand}, column, [&](const std::vector<Meaning>& x) -> Meaning {
    const Expr value = scalar(x[0], column);
    if (sign == "|" && x[0].type == Type::truth) return x[0];
    if (sign == "-" || sign == "√" || sign == "|")
      return of(make(sign == "-" ? Op::negate : sign == "|" ? Op::abs : Op::sqrt, {value}, column));
    if (sign == "~" && x[0].type != Type::truth && !libraries_.contains("matlab"))
      fail(column, "~ needs a condition, as in ~(g > 0)");
    return {Type::truth, opposite_of(truth_of(value, column))};
  });
}

auto Interpreter::combined(const std::string& sign, const Meaning& a, const Meaning& b, int column)
    -> Meaning {
  if (sign == "@") {
    const auto array = [&](const Meaning& x) {
      return Meaning{.type = Type::array, .items = items_of(x, column)};
    };
    if (array(a).items.size() != array(b).items.size()) fail(column, "the lists differ in length");
    const auto terms = combined("*", array(a), array(b), column).items;
    if (!terms.empty() &&
        std::ranges::all_of(terms, [](const Meaning& x) { return x.type == Type::truth; }))
      fail(column,
           "ambiguous: between arrays of conditions @ means 'any'; write any(a & b), or (1*a) @ b");
    return folded("sum", terms, column);
  }
  const auto is_plain_list = [](const Meaning& x) {
    return x.type == Type::list && x.items.size() > 1;
  };
  if ((is_plain_list(a) || is_plain_list(b)) && a.type != Type::array && b.type != Type::array &&
      site_ == 0)
    fail(
        column,
        "arithmetic needs array([…]), not a list (decimals are written with a point, not a comma)");
  return each({a, b}, column, [&](const std::vector<Meaning>& x) -> Meaning {
    const Expr left = scalar(x[0], column);
    const Expr right = scalar(x[1], column);
    const bool are_truths = x[0].type == Type::truth && x[1].type == Type::truth;
    const bool has_arrays = libraries_.contains("numpy") || libraries_.contains("torch") ||
                            libraries_.contains("jax") ||
                            (axis_ && axis_->second > 1 && !libraries_.contains("matlab"));
    if (sign == "+" && are_truths && has_arrays)
      fail(column,
           "ambiguous: between arrays of conditions + means 'or'; write a | b, or 1*a + 1*b");
    if (sign == "//" || sign == "%") {
      const Expr whole_part = make(Op::floor, {make(Op::divide, {left, right}, column)}, column);
      return of(sign == "//" ? whole_part : left - right * whole_part);
    }
    const Op op = sign == "+"                   ? Op::add
                  : sign == "-"                 ? Op::subtract
                  : sign == "/"                 ? Op::divide
                  : sign == "*" || sign.empty() ? Op::multiply
                                                : Op::power;
    return {are_truths && op == Op::multiply ? Type::truth : Type::number,
            built(op, {left, right}, column)};
  });
}

auto Interpreter::compared(const std::string& sign, const Meaning& a, const Meaning& b, int column)
    -> Meaning {
  const bool asks_equality = sign == "==" || sign == "!=";
  const auto is_word = [](const Meaning& x) {
    return x.type == Type::none || x.type == Type::text;
  };
  if (asks_equality && (is_word(a) || is_word(b))) {
    for (const Meaning* side : {&a, &b})
      if (side->value) free_names_.require_values(side->value);
    return {Type::truth, number((a.type == b.type && a.text == b.text) == (sign == "==") ? 1 : 0)};
  }
  return each({a, b}, column, [&](const std::vector<Meaning>& x) -> Meaning {
    std::vector<Expr> sides{scalar(x[0], column), scalar(x[1], column)};
    if (sign[0] == '<') std::swap(sides[0], sides[1]);
    const Op op = asks_equality ? Op::equal : sign.size() == 1 ? Op::greater : Op::greater_equal;
    const Expr holds = make(op, std::move(sides), column);
    return {Type::truth, sign == "!=" ? opposite_of(holds) : holds};
  });
}

auto Interpreter::logical(const std::string& sign, const Meaning& a, const Meaning& b, int column)
    -> Meaning {
  return each({a, b}, column, [&](const std::vector<Meaning>& x) -> Meaning {
    const bool are_conditions =
        is_condition(scalar(x[0], column)) && is_condition(scalar(x[1], column));
    // Python's words give one of their operands.
    if (!are_conditions && sign == "and") return chosen(x[0], x[1], x[0], column);
    if (!are_conditions && sign == "or") return chosen(x[0], x[0], x[1], column);
    if (!are_conditions && sign.size() == 1 && !libraries_.contains("matlab"))
      fail(column, sign + " needs a condition on each side, as in (g > 0) " + sign + " (g < 1)" +
                       (sign == "|" ? ", or a bar is never closed" : ""));
    const Expr left = truth_of(scalar(x[0], column), column);
    const Expr right = truth_of(scalar(x[1], column), column);
    if (sign == "xor") return {Type::truth, opposite_of(make(Op::equal, {left, right}, column))};
    if (sign == "&") return {Type::truth, left * right};
    if (sign == "|") return {Type::truth, opposite_of(opposite_of(left) * opposite_of(right))};
    // The second operand need only be defined where the first does not decide.
    return {Type::truth, sign == "and" || sign == "&&"
                             ? chosen_by(left, right, number(0))
                             : opposite_of(chosen_by(left, number(0), opposite_of(right)))};
  });
}

}  // namespace gegen::syntax
