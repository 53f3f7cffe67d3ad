// Statements, and which of a script's definitions is the model.

#include <algorithm>
#include <utility>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "syntax/conditions.hpp"
#include "syntax/interpreter.hpp"
#include "syntax/parameters.hpp"
#include "syntax/whole.hpp"

namespace gegen::syntax {
namespace {

std::vector<const Phrase*> statements_of(const Phrase& block) {
  std::vector<const Phrase*> all;
  for (const Phrase& statement : block.parts) all.push_back(&statement);
  return all;
}

/// Whether the names of two arguments show them to be of one kind, as x1 and x2, or x and y.
bool are_alike(const std::string& first, const std::string& other) {
  const SplitName a = split_subscript(first);
  const SplitName b = split_subscript(other);
  if (a.subscript && b.subscript) return a.stem == b.stem;
  return std::ranges::any_of(
      std::array{"x y z", "X Y Z", "u v w", "a b c", "g h"},
      [&](auto names) { return is_one_of(first, names) && is_one_of(other, names); });
}

}  // namespace

Expr Interpreter::expression_of(const Script& script) {
  survey(script.body);
  Scope& scope = scopes_.emplace_back();
  for (const Phrase& parameter : script.parameters) {
    require_parameter_name(parameter.text);
    Meaning value = meaning(parameter.parts[0], scope);
    if (value.value) free_names_.require_values(value.value);
    if (!is_constant(value)) fail(parameter.column, "the value of a parameter must be a constant");
    if (!parameters_.emplace(parameter.text, std::move(value)).second)
      fail(parameter.column, parameter.text + " is given twice");
    unread_parameters_.insert(parameter.text);
  }
  const Meaning result = run(statements_of(script.body), scope, true).value_or(Meaning{});
  for (const Phrase& parameter : script.parameters)
    if (unread_parameters_.contains(parameter.text) && bound_names_.contains(parameter.text))
      fail(parameter.column, parameter.text + " has a value in the text, so it cannot be set");
  return free_names_.resolved(scalar(result, script.body.column));
}

auto Interpreter::run(Statements statements, Scope& scope, bool is_whole_text)
    -> std::optional<Meaning> {
  for (std::size_t i = 0; i < statements.size(); ++i) {
    const Phrase& statement = *statements[i];
    const auto& parts = statement.parts;
    const int column = column_of(statement);
    count_step(column);
    if (statement.kind == Kind::assignment) assign(statement, scope);
    if (statement.kind == Kind::result) {
      if (statement.text == "bare" && i + 1 < statements.size())
        fail(statements[i + 1]->column,
             "an operator is missing: only the last line can be a bare value");
      // Its arguments cannot be read again, unless the caller holds them.
      if (site_ == 0 &&
          std::ranges::none_of(scope.names, [](const auto& name) { return name.second.is_shared; }))
        last_call_ = parts.data();
      const Meaning value = meaning(parts[0], scope);
      return is_whole_text ? on_the_input(value) : value;
    }
    if (statement.kind == Kind::repetition) {
      for (Meaning& item : items_of(meaning(parts[1], scope), column)) {
        bind_name({Kind::name, statement.text}, std::move(item), scope);
        scope.names[statement.text].is_assigned = false;
        if (run(statements_of(parts[0]), scope, false)) fail(column, "a loop cannot return");
      }
    }
    if (statement.kind != Kind::branch) continue;
    // Each branch goes on with the statements after it.
    const Meaning condition = meaning(parts[0], scope);
    const auto known =
        condition.type == Type::none ? 0 : whole_value(truth_of(scalar(condition, column), column));
    const auto onwards = [&](std::size_t block) {
      Statements rest = statements_of(parts[block]);
      rest.insert(rest.end(), statements.begin() + static_cast<long>(i) + 1, statements.end());
      if (++depth_ > 3 * limits::nesting) fail(column, "the nesting is too deep");
      auto result =
          run(std::move(rest), known ? scope : scopes_.emplace_back(Scope{&scope}), is_whole_text);
      --depth_;
      return result;
    };
    if (known) return onwards(*known != 0 ? 1 : 2);
    const auto first = onwards(1);
    const auto second = onwards(2);
    if (!first || !second) fail(column, "each case of this if must end in a value");
    return chosen(condition, *first, *second, column);
  }
  return is_whole_text ? std::optional(on_the_input(last_definition(scope))) : std::nullopt;
}

void Interpreter::bind_name(const Phrase& name, Meaning meaning, Scope& scope) {
  if (name.kind != Kind::name) fail(name.column, "only a name can be given a value; == compares");
  bound_names_.insert(name.text);
  const Phrase* definition = meaning.definition;
  scope.names[name.text] = {std::move(meaning), false, true};
  // A class keeps its settings where its other methods find them.
  if (name.text != "__init__" || definition == nullptr) return;
  scope.names.erase(name.text);
  Scope& own = *with_defaults(*definition, scope, 0).scope;
  run(statements_of(definition->parts.back()), own, false);
  for (const auto& [field, bound] : own.names)
    if (field.starts_with("self.")) scope.names[field] = {bound.meaning};
}

void Interpreter::assign(const Phrase& statement, Scope& scope) {
  const Phrase& target = statement.parts[0];
  const int column = column_of(statement);
  const bool is_masked = target.kind == Kind::subscript && target.parts.size() == 2;
  const Phrase& name = is_masked ? target.parts[0] : target;
  const Meaning mask = is_masked ? meaning(target.parts[1], scope) : Meaning{};
  if (is_masked && mask.type != Type::truth)
    fail(column, "only a condition can choose what is assigned");
  if (is_masked) mask_ = free_names_.resolved(mask.value);
  if (statement.parts[1].kind == Kind::call && statement.parts[1].parts.size() > 1 &&
      statement.parts[1].parts[1].kind == Kind::name &&
      statement.parts[1].parts[1].text == name.text)
    last_call_ = &statement.parts[1];
  Meaning value = meaning(statement.parts[1], scope);
  mask_ = nullptr;
  if (is_masked || statement.text != "=") {
    const Meaning before = meaning(name, scope);
    if (const Binding* bound = find_binding(name.text, scope);
        bound != nullptr && bound->is_shared && !is_constant(before))
      fail(column, "ambiguous: this would also change another name for the same array");
    if (statement.text != "=")
      value = combined(statement.text.substr(0, statement.text.size() - 1), before, value, column);
    if (is_masked) value = chosen(mask, value, before, column);
  }
  bind_name(name, std::move(value), scope);
  if (statement.text != "=" || is_masked || statement.parts[1].kind != Kind::name) return;
  Binding& held = scope.names[name.text];
  held.is_shared = held.meaning.type != Type::function;
  if (Binding* other = find_binding(statement.parts[1].text, scope))
    other->is_shared |= held.is_shared;
}

/// The one definition that no other uses.
auto Interpreter::last_definition(Scope& scope) -> Meaning {
  std::map<std::string, const Binding*> unused;
  std::set<std::string> seen;
  for (const Scope* outer = &scope; outer != nullptr; outer = outer->outer)
    for (const auto& [name, bound] : outer->names)
      if (seen.insert(name).second && bound.is_assigned && !bound.is_read) unused[name] = &bound;
  for (const auto* method : {"forward", "__call__", "call"})
    if (unused.contains(method)) return unused.at(method)->meaning;
  const auto drop_used = [&](const auto& self, const Phrase& phrase) -> void {
    if (phrase.kind == Kind::name) unused.erase(phrase.text);
    for (const Phrase& part : phrase.parts) self(self, part);
  };
  for (const auto& entry : std::map(unused))
    if (const Phrase* definition = entry.second->meaning.definition)
      drop_used(drop_used, *definition);
  if (unused.size() == 1) return unused.begin()->second->meaning;
  std::vector<std::string> names;
  for (const auto& entry : unused) names.push_back(entry.first);
  fail(0, unused.empty() ? "the text defines no value"
                         : "ambiguous: the text defines " + join(names, " and ") +
                               "; end it with the one that is meant");
}

auto Interpreter::input(const Phrase& parameter, std::optional<std::int64_t> position) -> Meaning {
  if (vocabulary_.indices)
    return of(free_names_.mark({position ? "g" : parameter.text, FreeName::Role::variable, position,
                                false, parameter.column}));
  if (vocabulary_.symbols.empty() || position)
    fail(parameter.column,
         position ? "this function takes one variable" : "a number is needed here, not a function");
  return of(make(Op::symbol, {}, parameter.column, 0, vocabulary_.symbols[0]));
}

/// A scope for a function's body, in which its first parameters are the input.
auto Interpreter::with_defaults(const Phrase& definition, Scope& scope, std::size_t inputs)
    -> Meaning {
  Scope& own = scopes_.emplace_back(Scope{&scope});
  std::size_t position = 0;
  for (const Phrase& parameter : definition.parts) {
    if (parameter.kind != Kind::keyword || parameter.text.empty()) continue;
    const std::string& name = parameter.text;
    Meaning& value = own.names[name].meaning;
    if (++position <= inputs) {
      if (parameters_.contains(name))
        fail(parameter.column, name + " is the variable, so it cannot be set");
      value = input(parameter, inputs > 1 ? std::optional<std::int64_t>(position) : std::nullopt);
    } else if (parameters_.contains(name) ||
               (parameter.parts.empty() && std::ranges::count(vocabulary_.symbols, name) > 0)) {
      value = given(name, parameter.column).value_or(Meaning{});
    } else if (!parameter.parts.empty()) {
      value = meaning(parameter.parts[0], scope);
    } else {
      value = of(free_names_.mark({name, FreeName::Role::field, {}, false, parameter.column}));
    }
  }
  return {.type = Type::function, .definition = &definition, .scope = &own};
}

/// A text that is a function stands for its value at the input.
auto Interpreter::on_the_input(const Meaning& function) -> Meaning {
  if (function.type != Type::function) return function;
  if (function.definition == nullptr)
    return applied(function, {{input({Kind::keyword, "g", 1}, std::nullopt)}, {}, 1});
  const Phrase* first = nullptr;
  std::size_t inputs = 0;
  for (const Phrase& parameter : function.definition->parts) {
    if (parameter.kind != Kind::keyword || parameter.text.empty()) continue;
    if (first != nullptr && (!parameter.parts.empty() || parameters_.contains(parameter.text) ||
                             !are_alike(first->text, parameter.text)))
      break;
    if (inputs++ == 0) first = &parameter;
  }
  Scope& own = *with_defaults(*function.definition, *function.scope, inputs).scope;
  const auto value = run(statements_of(function.definition->parts.back()), own, false);
  if (!value) fail(function.definition->column, "the function does not always return a value");
  if (++depth_ > 3 * limits::nesting) fail(function.definition->column, "the nesting is too deep");
  if (value->type == Type::function && inputs > 0 && value->definition != nullptr)
    fail(function.definition->column, "this function returns another; give the inner one");
  return inputs == 0 ? on_the_input(*value) : *value;
}

}  // namespace gegen::syntax
