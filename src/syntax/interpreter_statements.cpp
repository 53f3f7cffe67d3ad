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

/// The name of the array of which the phrase may be a view, or nothing.
std::string viewed_by(const Phrase& phrase) {
  using Kind = Phrase::Kind;
  if (phrase.kind == Kind::name) return phrase.text;
  if (phrase.kind == Kind::subscript || phrase.kind == Kind::member)
    return viewed_by(phrase.parts[0]);
  if (phrase.kind != Kind::call) return "";
  const Phrase& callee = phrase.parts[0];
  if (!is_one_of(callee.text, special::reshapers) &&
      !is_one_of(callee.text,
                 "asarray as_tensor atleast_1d detach numpy cpu cuda to float double contiguous"))
    return "";
  const std::string owner = callee.kind == Kind::member ? viewed_by(callee) : "";
  const bool is_method = !owner.empty() && library_of(owner).empty();
  return is_method ? owner : phrase.parts.size() > 1 ? viewed_by(phrase.parts[1]) : "";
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
  for (const Phrase& parameter : script.parameters) {
    const std::string& name = parameter.text;
    const bool is_unread = unread_parameters_.contains(name);
    if (is_unread && bound_names_.contains(name))
      fail(parameter.column, name + " has a value in the text, so it cannot be set");
    // Pasted code may have its own d, or call the size of its own draws noise.
    if (name == "noise" ? drawn_.empty() : is_unread && is_one_of(name, "d r e"))
      fail(parameter.column, name + " cannot be a parameter here: it has a meaning of its own" +
                                 (name == "d" ? "; give the dimension with -d" : ""));
  }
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
    if (statement.kind == Kind::repetition && begins_loop_over_samples(statement, scope)) {
      // For one sample, its body runs once.
      const auto body = statements_of(parts[0]);
      statements.insert(statements.begin() + static_cast<long>(i) + 1, body.begin(), body.end());
    } else if (statement.kind == Kind::repetition) {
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

/// for i in range(len(x)): y[i] = f(x[i]). Nothing may pass from one turn to the next.
bool Interpreter::begins_loop_over_samples(const Phrase& loop, Scope& scope) {
  const Phrase& range = loop.parts[1];
  const bool is_python =
      range.kind == Kind::call && range.parts.size() == 2 && range.parts[0].text == "range";
  if (!is_python && (range.kind != Kind::range || range.parts[0].text != "1")) return false;
  const Phrase& count = range.parts[1];
  const bool is_length = count.kind == Kind::call && count.parts.size() == 2 &&
                         is_one_of(count.parts[0].text, "len length numel");
  const bool is_rows = count.kind == Kind::subscript && count.parts.size() == 2 &&
                       count.parts[0].text == "shape" && count.parts[1].text == "0";
  if (!is_rows && (!is_length || meaning(count.parts[1], scope).has_items())) return false;
  const auto check = [&](const auto& self, const Phrase& phrase) -> void {
    const bool carries =
        phrase.kind == Kind::assignment && phrase.parts[0].kind != Kind::subscript &&
        (phrase.text != "=" || find_binding(phrase.parts[0].text, scope) != nullptr);
    if (carries || phrase.kind == Kind::result)
      fail(phrase.column,
           "this loop runs over a length that is not known; give its range a number");
    for (const Phrase& part : phrase.parts) self(self, part);
  };
  check(check, loop.parts[0]);
  scope.names[loop.text] = {{.type = Type::sample}};
  return true;
}

void Interpreter::bind_name(const Phrase& name, Meaning meaning, Scope& scope) {
  if (name.kind != Kind::name) fail(name.column, "only a name can be given a value; == compares");
  bound_names_.insert(name.text);
  spoiled_.erase(name.text);
  const Phrase* definition = meaning.definition;
  scope.names[name.text] = {std::move(meaning), false, true};
  // A class keeps its settings where its other methods find them.
  if (name.text != "__init__" || definition == nullptr) return;
  scope.names.erase(name.text);
  Scope& own = *with_defaults(*definition, scope, {}).scope;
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
  if (mask.type == Type::sample) {
    Meaning value = meaning(statement.parts[1], scope);
    if (statement.text != "=")
      value = combined(statement.text.substr(0, statement.text.size() - 1), meaning(name, scope),
                       value, column);
    if (const Binding* bound = find_binding(name.text, scope)) require_real(bound->meaning, column);
    spoil_views_of(name.text);
    return bind_name(name, std::move(value), scope);
  }
  if (is_masked && mask.type != Type::truth)
    fail(column, "only a condition can choose what is assigned");
  const Expr outer_mask = mask_;
  if (is_masked) mask_ = free_names_.resolved(mask.value);
  const bool was_assigning =
      std::exchange(is_assigning_, statement.text == "=" && target.kind == Kind::name);
  if (statement.parts[1].kind == Kind::call && statement.parts[1].parts.size() > 1 &&
      statement.parts[1].parts[1].kind == Kind::name &&
      statement.parts[1].parts[1].text == name.text)
    last_call_ = &statement.parts[1];
  Meaning value = meaning(statement.parts[1], scope);
  is_assigning_ = was_assigning;
  const Expr own_mask = std::exchange(mask_, outer_mask);
  if (is_masked || statement.text != "=") {
    const Meaning before = meaning(name, scope);
    if (const Binding* bound = find_binding(name.text, scope);
        bound != nullptr && bound->is_shared && !is_constant(before))
      fail(column, "ambiguous: this would also change another name for the same array");
    if (statement.text != "=")
      value = combined(statement.text.substr(0, statement.text.size() - 1), before, value, column);
    if (is_masked && before.value && value.value && !is_constant(before) &&
        (before.type == Type::truth
             ? !is_condition(value.value)
             : is_whole_valued(before.value) && !is_whole_valued(value.value)))
      fail(column, "ambiguous: an array of whole numbers would round this; write where(…)");
    if (is_masked) value = chosen(mask, value, before, column);
    if (!is_constant(before) || is_masked) spoil_views_of(name.text);
    return bind_name(name, std::move(value), scope);
  }
  if (target.kind == Kind::list) {
    for (std::size_t i = 0; i < target.parts.size(); ++i) {
      if (value.has_items() && value.items.size() != target.parts.size())
        fail(column, "the lists differ in length");
      if (value.axis == 1 && !libraries_.contains("matlab"))
        fail(column, "this would unpack the samples");
      bind_name(target.parts[i], entry(value, static_cast<std::int64_t>(i), column), scope);
    }
    return;
  }
  const std::string viewed =
      libraries_.contains("matlab") || own_mask ? "" : viewed_by(statement.parts[1]);
  const Binding* other = find_binding(viewed, scope);
  const bool is_callers = other != nullptr && other->is_shared;
  const std::string array = arrays_.contains(viewed) ? arrays_.at(viewed) : viewed;
  bind_name(name, std::move(value), scope);
  arrays_.erase(name.text);
  if (own_mask) scope.names[name.text].mask = own_mask;
  if (viewed.empty() || !scope.names.contains(name.text)) return;
  arrays_[name.text] = arrays_[viewed] = array;
  scope.names[name.text].is_shared = is_callers;
}

void Interpreter::spoil_views_of(const std::string& name) {
  if (!arrays_.contains(name)) return;
  for (const auto& [other, array] : arrays_)
    if (other != name && array == arrays_.at(name)) spoiled_.insert(other);
}

/// The one definition that no other uses.
auto Interpreter::last_definition(Scope& scope) -> Meaning {
  std::map<std::string, const Binding*> unused;
  std::set<std::string> seen;
  for (const Scope* outer = &scope; outer != nullptr; outer = outer->outer)
    for (const auto& [name, bound] : outer->names)
      if (seen.insert(name).second && bound.is_assigned && !bound.is_read && !bound.mask)
        unused[name] = &bound;
  for (const auto* method : {"forward", "__call__", "call"})
    if (unused.contains(method)) return unused.at(method)->meaning;
  const auto drop_used = [&](const auto& self, const Phrase& phrase) -> void {
    if (phrase.kind == Kind::name) unused.erase(phrase.text);
    for (const Phrase& part : phrase.parts) self(self, part);
  };
  for (const auto& entry : std::map(unused))
    if (const Phrase* definition = entry.second->meaning.definition) {
      // A function may have a variable of its own name.
      const bool was_unused = unused.contains(entry.first);
      drop_used(drop_used, *definition);
      if (was_unused) unused.insert(entry);
    }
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

/// A scope for a function's body, in which these parameters are the input.
auto Interpreter::with_defaults(const Phrase& definition, Scope& scope,
                                const std::vector<const Phrase*>& inputs) -> Meaning {
  Scope& own = scopes_.emplace_back(Scope{&scope});
  for (const Phrase& parameter : definition.parts) {
    if (parameter.kind != Kind::keyword || parameter.text.empty()) continue;
    const std::string& name = parameter.text;
    Meaning& value = own.names[name].meaning;
    if (const auto place = std::ranges::find(inputs, &parameter); place != inputs.end()) {
      value = input(parameter, inputs.size() > 1
                                   ? std::optional<std::int64_t>(place - inputs.begin() + 1)
                                   : std::nullopt);
    } else if (parameters_.contains(name)) {
      unread_parameters_.erase(name);
      value = parameters_.at(name);
    } else if (!parameter.parts.empty()) {
      value = meaning(parameter.parts[0], scope);
    } else if (std::ranges::count(vocabulary_.symbols, name) > 0) {
      value = of(make(Op::symbol, {}, parameter.column, 0, name));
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
  std::vector<const Phrase*> open;
  for (const Phrase& parameter : function.definition->parts)
    if (parameter.kind == Kind::keyword && !parameter.text.empty() &&
        !parameters_.contains(parameter.text))
      open.push_back(&parameter);
  // In f(a, x), the name shows which is the input.
  auto first =
      std::ranges::find_if(open, [](const Phrase* one) { return is_index_name(one->text); });
  if (first == open.end() || are_alike(open[0]->text, (*first)->text)) first = open.begin();
  std::vector<const Phrase*> inputs;
  for (auto next = first; next != open.end(); ++next) {
    if (next != first && (!(*next)->parts.empty() || !are_alike((*first)->text, (*next)->text)))
      break;
    inputs.push_back(*next);
  }
  Scope& own = *with_defaults(*function.definition, *function.scope, inputs).scope;
  const auto value = run(statements_of(function.definition->parts.back()), own, false);
  if (!value) fail(function.definition->column, "the function does not always return a value");
  if (++depth_ > 3 * limits::nesting) fail(function.definition->column, "the nesting is too deep");
  if (value->type == Type::function && !inputs.empty() && value->definition != nullptr)
    fail(function.definition->column, "this function returns another; give the inner one");
  return inputs.empty() ? on_the_input(*value) : *value;
}

}  // namespace gegen::syntax
