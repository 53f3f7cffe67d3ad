#include "syntax/variables.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "syntax/parameters.hpp"
#include "syntax/phrase.hpp"
#include "syntax/tokens.hpp"

namespace gegen::syntax {
namespace {

const std::string free_mark = "?";

std::string as_typed(const FreeName& name) {
  if (!name.subscript) return name.stem;
  if (!name.is_in_brackets && !name.spelling.empty()) return name.spelling;
  const std::string digits = std::to_string(*name.subscript);
  return name.stem + (name.is_in_brackets ? "[" + digits + "]" : digits);
}

}  // namespace

Expr FreeNames::mark(FreeName name) {
  names_.push_back(std::move(name));
  return make(Op::symbol, {}, names_.back().column, static_cast<int>(names_.size()) - 1, free_mark);
}

const FreeName* FreeNames::behind(const Expr& expression) const {
  return expression && expression->op == Op::symbol && expression->text == free_mark
             ? &names_[expression->order]
             : nullptr;
}

void FreeNames::fail_unknown(const FreeName& name) const {
  std::vector<std::string> variables = vocabulary_.symbols;
  if (vocabulary_.indices) variables.insert(variables.begin(), "g");
  for (const auto& family : vocabulary_.families)
    variables.push_back(family + "1, " + family + "2, …");
  const std::string typed = as_typed(name);
  std::string cause = "unknown name " + typed + suggestion(typed, variables) +
                      (variables.empty() ? "; a number is needed here"
                                         : "; the variables are " + join(variables, ", "));
  if (is_index_name(name.stem) || name.is_in_brackets) fail_at(source_, name.column, cause);
  cause += ". Give a parameter its value with --set " + typed + "=VALUE";
  try {
    fail_at(source_, name.column, cause);
  } catch (const InputError& error) {
    throw MissingValue(error, typed);
  }
}

void FreeNames::require_values(const Expr& expression) const {
  const Expr unknown = find(expression, [&](const Expression& part) {
    return part.op == Op::symbol && part.text == free_mark &&
           names_[part.order].role != FreeName::Role::variable;
  });
  if (unknown) fail_unknown(*behind(unknown));
}

Expr FreeNames::resolved(const Expr& expression) const {
  std::vector<const FreeName*> used;
  std::ignore = rewrite(expression, [&](const Expr& part) {
    if (const FreeName* name = behind(part)) used.push_back(name);
    return nullptr;
  });
  if (used.empty()) return expression;
  const auto declared = std::ranges::find(names_, FreeName::Role::variable, &FreeName::role);
  const bool is_declared = declared != names_.end();
  const auto first = std::ranges::find(used, FreeName::Role::variable, &FreeName::role);
  const FreeName& chosen = **(first == used.end() ? used.begin() : first);
  for (const FreeName* name : used) {
    const bool is_alike =
        name->stem == chosen.stem && name->subscript.has_value() == chosen.subscript.has_value();
    if (!vocabulary_.indices || name->role == FreeName::Role::field ||
        (name->role == FreeName::Role::unknown && (is_declared || vocabulary_.refers_to_indices)))
      fail_unknown(*name);
    if (!is_alike && !is_declared)
      fail_at(source_, name->column,
              "unknown names " + as_typed(chosen) + " and " + as_typed(*name) +
                  ": only one can be the variable. Call several indices g1, g2, …, and give a "
                  "parameter its value with --set NAME=VALUE");
    if (!is_alike)
      fail_at(source_, name->column,
              "a model uses one name for its index, but this has both " + as_typed(chosen) +
                  " and " + as_typed(*name) + "; a parameter gets its value with --set");
    if (name->is_in_brackets != chosen.is_in_brackets)
      fail_at(source_, name->column,
              "ambiguous: write every subscript as in " + as_typed(chosen) + " or as in " +
                  as_typed(*name));
    if (vocabulary_.refers_to_indices && (name->is_in_brackets || name->subscript == 0))
      fail_at(source_, name->column, "ambiguous: here the indices are g1, g2, …, counted from 1");
  }
  const bool has_zero = std::ranges::any_of(names_, [&](const FreeName& name) {
    return name.stem == chosen.stem && name.subscript == 0;
  });
  const int origin = has_zero || counts_from_zero_ ? 0 : 1;
  return rewrite(expression, [&](const Expr& part) -> Expr {
    const FreeName* name = behind(part);
    if (name == nullptr) return nullptr;
    const auto order = name->subscript.value_or(origin) - origin;
    if (order >= vocabulary_.last_index)
      fail_at(
          source_, name->column,
          "indices are numbered from 1 to the limit of " + std::to_string(vocabulary_.last_index));
    return make(Op::index, {}, name->column, static_cast<int>(order));
  });
}

}  // namespace gegen::syntax
