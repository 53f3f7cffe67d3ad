// What a name, or a name after a dot, stands for.

#include <algorithm>

#include "core/text.hpp"
#include "syntax/interpreter.hpp"

namespace gegen::syntax {
namespace {

constexpr std::string_view infinities = "inf Inf oo Infinity infty";

}  // namespace

auto Interpreter::find_binding(const std::string& name, Scope& scope) -> Binding* {
  for (Scope* outer = &scope; outer != nullptr; outer = outer->outer)
    if (const auto found = outer->names.find(name); found != outer->names.end())
      return &found->second;
  return nullptr;
}

void Interpreter::survey(const Phrase& phrase) {
  if (phrase.kind == Kind::name) bare_names_.insert(phrase.text);
  if (phrase.kind == Kind::import) {
    imports_[phrase.text] = phrase.parts[0].text;
    libraries_.insert(library_of(phrase.parts[0].text));
  }
  if (phrase.kind == Kind::member && phrase.parts[0].kind == Kind::name) {
    libraries_.insert(library_of(phrase.parts[0].text));
    return;
  }
  for (const Phrase& part : phrase.parts) survey(part);
}

/// A parameter, a symbol of the vocabulary, or a constant.
auto Interpreter::given(const std::string& name, int column) -> std::optional<Meaning> {
  if (const auto found = parameters_.find(name);
      found != parameters_.end() && site_ == 0 && !is_one_of(name, "d r e")) {
    unread_parameters_.erase(name);
    return found->second;
  }
  const auto symbol_named = [&](std::string text) {
    return of(make(Op::symbol, {}, column, 0, std::move(text)));
  };
  if (std::ranges::count(vocabulary_.symbols, name) > 0) return symbol_named(name);
  if (name == "e" || name == "E" || name == "M_E") return symbol_named("e");
  if (lower_case(name) == "pi" || name == "M_PI") return symbol_named("pi");
  if (is_one_of(name, "True true False false"))
    return Meaning{Type::truth, number(lower_case(name) == "true" ? 1 : 0)};
  if (name == "None" || name == "newaxis") return Meaning{};
  if (is_one_of(name, infinities)) return Meaning{Type::infinity, number(1)};
  const auto [stem, subscript] = split_subscript(name);
  if (!subscript || std::ranges::count(vocabulary_.families, stem) == 0) return std::nullopt;
  if (*subscript < 1) fail(column, "subscripts start at 1");
  return symbol_named(stem + std::to_string(*subscript));
}

auto Interpreter::free_name(const std::string& name, int column) -> Meaning {
  using Role = FreeName::Role;
  auto [stem, subscript] = split_subscript(name);
  if (is_index_name(name))
    return of(free_names_.mark({lower_case(stem), Role::variable, subscript, false, column}));
  // Elsewhere these are constants, which a model does not have.
  const bool is_reserved = is_one_of(name, "I i j J nan NaN eps zoo EulerGamma GoldenRatio");
  return of(free_names_.mark(
      {stem, is_reserved ? Role::field : Role::unknown, subscript, false, column, name}));
}

auto Interpreter::named(const Phrase& phrase, Scope& scope) -> Meaning {
  const int column = column_of(phrase);
  const bool is_field = phrase.text.starts_with("self.");
  std::string name = phrase.text;
  if (is_field && find_binding(name, scope) == nullptr) {
    name = name.substr(name.find('.') + 1);
    if (parameters_.contains(name)) return given(name, column).value_or(Meaning{});
    return of(free_names_.mark({name, FreeName::Role::field, {}, false, column}));
  }
  // In g_i, the i of a sum is a subscript.
  if (const auto line = name.rfind('_');
      line != std::string::npos && line > 0 && !is_field && find_binding(name, scope) == nullptr)
    if (const Binding* counter = find_binding(name.substr(line + 1), scope);
        counter != nullptr && is_constant(counter->meaning)) {
      const auto subscript = whole(counter->meaning, column, "a subscript");
      if (subscript < 0) fail(column, "a subscript must not be negative");
      name = name.substr(0, line) + std::to_string(subscript);
    }
  if (site_ == 0 && spoiled_.contains(name))
    fail(column, "ambiguous: if " + name + " is an array, it was changed through another name");
  if (Binding* bound = find_binding(name, scope)) {
    bound->is_read = true;
    if (bound->mask) require_mask(bound->mask, column);
    return bound->meaning;
  }
  if (auto known = given(name, column)) return *known;
  const bool is_law = std::ranges::count(vocabulary_.calls, lower_case(name)) > 0;
  if (is_law || (is_function(name) && name.size() > 1))
    return {.type = Type::function, .text = name};
  return free_name(name, column);
}

/// The path of a module, such as jax.nn; nothing if the phrase is a value.
std::optional<std::string> Interpreter::module_of(const Phrase& phrase, Scope& scope) {
  if (phrase.kind == Kind::member) {
    const auto outer = module_of(phrase.parts[0], scope);
    return outer && !given(phrase.text, 0) ? std::optional(*outer + "." + phrase.text)
                                           : std::nullopt;
  }
  const std::string& name = phrase.text;
  if (phrase.kind != Kind::name || find_binding(name, scope) != nullptr) return std::nullopt;
  if (imports_.contains(name)) return imports_.at(name);
  if (is_index_name(name) || name.starts_with("self.") || given(name, 0) ||
      (bare_names_.contains(name) && library_of(name).empty()))
    return std::nullopt;
  return name;
}

auto Interpreter::member(const Phrase& phrase, Scope& scope) -> Meaning {
  const int column = column_of(phrase);
  const std::string& name = phrase.text;
  if (const auto prefix = module_of(phrase.parts[0], scope)) {
    if (std::ranges::count(vocabulary_.symbols, name) == 0)
      if (auto known = given(name, column)) return *known;
    if (is_function(name) || find_shorthand(name, split(*prefix, ".").back()) != nullptr)
      return {.type = Type::function, .text = name, .prefix = *prefix};
    return of(free_names_.mark({name, FreeName::Role::field, {}, false, column}));
  }
  Meaning owner = meaning(phrase.parts[0], scope);
  if (owner.type == Type::list && is_one_of(name, owner.text))
    return owner.items[name == "values" ? 0 : 1];
  if (name == "T" && owner.has_items()) owner.axis = 1 - owner.axis;
  if (is_one_of(name, "data real values T")) return owner;
  fail(column, "." + name + " has no meaning for one value of the index");
}

}  // namespace gegen::syntax
