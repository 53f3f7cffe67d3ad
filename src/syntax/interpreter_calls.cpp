// Calls: functions, methods and layers, and their arguments.

#include <algorithm>
#include <span>
#include <utility>

#include "core/ascii.hpp"
#include "core/text.hpp"
#include "syntax/conditions.hpp"
#include "syntax/grammar.hpp"
#include "syntax/interpreter.hpp"
#include "syntax/whole.hpp"

namespace gegen::syntax {
namespace {

/// Other libraries' keywords for a parameter of a shorthand.
bool is_keyword_for(const std::string& keyword, const std::string& parameter) {
  static const std::map<std::string, std::string_view> others{
      {"x", "input a features t self tensor x1"},
      {"other", "y x2"},
      {"min", "a_min min_val clip_value_min min_value lower"},
      {"max", "a_max max_val clip_value_max max_value upper"},
      {"negative_slope", "alpha"},
      {"axis", "dim"},
      {"ord", "p"},
      {"decimals", "ndigits"}};
  return keyword == parameter ||
         (others.contains(parameter) && is_one_of(keyword, others.at(parameter)));
}

/// The type that a cast names, as the function that converts to it. A device changes nothing.
std::string conversion_of(const Phrase& type) {
  if (type.kind == Phrase::Kind::keyword) return conversion_of(type.parts[0]);
  const std::string name = lower_case(type.text);
  if (name.find("bool") != std::string::npos) return "bool";
  if (name.starts_with("uint") || name == "byte") return "unsigned";
  if (is_one_of(name, "int8 int16 short")) return "narrow";
  return name.starts_with("int") || name.starts_with("long") ? "int" : "float";
}

}  // namespace

void Interpreter::require_count(const std::string& name, const Arguments& arguments,
                                std::size_t least, std::size_t most) const {
  if (!arguments.keywords.empty())
    fail(arguments.column, name + " has no argument " + arguments.keywords[0].first);
  const std::size_t count = arguments.values.size();
  const std::size_t bound = count < least ? least : most;
  if (count < least || count > most)
    fail(arguments.column, name + " takes " +
                               (least == most   ? ""
                                : count < least ? "at least "
                                                : "at most ") +
                               std::to_string(bound) + (bound == 1 ? " argument" : " arguments") +
                               ", not " + std::to_string(count));
}

void Interpreter::drop_idle_keywords(Arguments& arguments) const {
  std::erase_if(arguments.keywords, [&](const auto& keyword) {
    if (keyword.first == "out" && keyword.second.type != Type::none)
      fail(arguments.column, "out= changes another array; assign the result instead");
    return keyword.first == "out";
  });
}

void Interpreter::require_real(const Meaning& array, int column) const {
  if (array.value && !whole_value(array.value) && is_whole_valued(array.value))
    fail(column, "ambiguous: for an array of whole numbers this result would be rounded");
}

auto Interpreter::converted(const Meaning& value, const Phrase& type) -> Meaning {
  const int column = column_of(type);
  const std::string conversion = conversion_of(type);
  if (conversion == "unsigned" || (conversion == "narrow" && value.type != Type::truth))
    fail(column, "this type wraps around; write int");
  if (conversion == "float" && value.type == Type::number) return value;
  return built_in(conversion == "narrow" ? "int" : conversion, "", {{value}, {}, column});
}

/// Calls whose arguments are shapes and types, which are not read as values.
auto Interpreter::shape_call(const Phrase& phrase, const std::optional<Meaning>& owner,
                             Scope& scope) -> std::optional<Meaning> {
  const std::string& name = phrase.parts[0].text;
  const int column = column_of(phrase);
  for (const Phrase& part : phrase.parts)
    if (is_one_of(name, special::fillers) && part.text == "dtype" && conversion_of(part) != "float")
      fail(column, "ambiguous: what is stored in this array would be rounded; drop its dtype");
  if (is_one_of(name, special::fillers)) {
    if (name.ends_with("_like") && phrase.parts.size() == 2)
      require_real(meaning(phrase.parts[1], scope), column);
    if (name.starts_with("empty")) return of(undefined_value(column));
    return Meaning{Type::number, number(name.starts_with("ones") ? 1 : 0), {}, "tensor"};
  }
  const bool is_cast = is_one_of(name, special::casts);
  if ((!is_cast && !is_one_of(name, special::reshapers)) || (!owner && phrase.parts.size() < 2))
    return std::nullopt;
  Meaning value = owner ? *owner : meaning(phrase.parts[1], scope);
  for (std::size_t i = owner ? 1 : 2; is_cast && i < phrase.parts.size(); ++i)
    value = converted(value, phrase.parts[i]);
  return value;
}

/// The function that is called. For a method, its prefix is "." and `owner` is set.
auto Interpreter::callee_of(const Phrase& callee, Scope& scope, std::optional<Meaning>& owner)
    -> Meaning {
  const std::string& name = callee.text;
  if (callee.kind == Kind::member) {
    const auto prefix = module_of(callee.parts[0], scope);
    if (!prefix) owner = meaning(callee.parts[0], scope);
    return {.type = Type::function, .text = name, .prefix = prefix.value_or(".")};
  }
  const Binding* bound = callee.kind == Kind::name ? find_binding(name, scope) : nullptr;
  if (callee.kind != Kind::name || (bound != nullptr && bound->meaning.type == Type::function)) {
    Meaning function = meaning(callee, scope);
    if (function.type != Type::function)
      fail(column_of(callee), "this is no function; write * for a product");
    return function;
  }
  if (site_ > 0) return {.type = Type::function, .text = name};
  if (bound != nullptr && !is_function(name))
    fail(callee.column,
         "ambiguous: write " + name + "[1] for a subscript, or " + name + "*(…) for a product");
  std::string path = name;
  if (imports_.contains(name)) {
    path = imports_.at(name);
  } else if (imports_.contains("*") && !name.starts_with("self.")) {
    path = split(imports_.at("*"), "*")[0] + name;
  }
  const auto dot = path.rfind('.');
  if (dot == std::string::npos) return {.type = Type::function, .text = path};
  return {.type = Type::function, .text = path.substr(dot + 1), .prefix = path.substr(0, dot)};
}

auto Interpreter::arguments_of(const Phrase& call, const std::optional<Meaning>& owner,
                               const Meaning& function, Scope& scope) -> Arguments {
  constexpr std::string_view idle =
      "dtype device name requires_grad keepdim keepdims size copy evaluate";
  // The arguments after those of the law are a shape.
  const std::size_t most =
      is_one_of(function.text, "standard_t poisson") && !function.prefix.empty() ? 1
      : is_one_of(function.text, "normal laplace uniform binomial") && !function.prefix.empty()
          ? 2
          : call.parts.size();
  Arguments arguments{{}, {}, column_of(call.parts[0])};
  if (owner) arguments.values.push_back(*owner);
  for (const Phrase& part : std::span(call.parts).subspan(1)) {
    if (part.kind != Kind::keyword) {
      if (arguments.values.size() < most) arguments.values.push_back(meaning(part, scope));
    } else if (function.definition != nullptr || !is_one_of(part.text, idle)) {
      arguments.keywords.emplace_back(part.text, meaning(part.parts[0], scope));
    }
  }
  if (arguments.values.empty() || site_ > 0 || &call == last_call_) return arguments;
  const Kind first = owner ? call.parts[0].parts[0].kind : call.parts[1].kind;
  arguments.first_is_shared = first == Kind::name || first == Kind::subscript;
  return arguments;
}

auto Interpreter::call(const Phrase& phrase, Scope& scope) -> Meaning {
  const Phrase& callee = phrase.parts[0];
  const int column = column_of(callee);
  std::optional<Meaning> owner;
  Meaning function = callee_of(callee, scope, owner);
  if (function.definition != nullptr || function.settings)
    return applied(function, arguments_of(phrase, owner, function, scope));
  if (auto shaped = shape_call(phrase, owner, scope)) return *shaped;
  std::string& name = function.text;
  const std::string inner = split(function.prefix, ".").back();
  // The arguments of these are a shape, or JAX's key.
  if (is_one_of(name, "randn randn_like rand rand_like standard_normal") ||
      (is_one_of(inner, "random jr") &&
       (library_of(function.prefix) == "jax" ||
        (phrase.parts.size() > 1 && phrase.parts[1].text.ends_with("key")))))
    return law(name, name.starts_with("rand") || name == "standard_normal" ? "numpy" : "jax",
               {{}, {}, column});

  Arguments arguments = arguments_of(phrase, owner, function, scope);
  if (name.ends_with('_') && is_function(name.substr(0, name.size() - 1))) {
    if (arguments.first_is_shared) fail(column, "this changes a variable in place; drop the _");
    name.pop_back();
  }
  const std::size_t count = arguments.values.size();
  if (std::ranges::all_of(arguments.values, is_constant) && is_function(name)) {
    const bool is_capital = ascii::is_upper(name[0]);
    if ((is_capital && name != "Parameter" && (is_one_of(inner, "nn layers") || count == 0)) ||
        (is_one_of(name, "hermite hermitenorm") && count == 1)) {
      function.settings = std::make_shared<const Arguments>(std::move(arguments));
      return function;
    }
    // In u.pow(2) and u.tanh(), u is a variable. In xp.sqrt(2), xp is a module.
    const bool is_complete =
        count == 1 && (find_operation(name) || is_one_of(name, "array asarray log factorial"));
    if (callee.kind == Kind::member && callee.parts[0].kind == Kind::name && !owner &&
        !is_capital && !is_complete && library_of(function.prefix).empty()) {
      arguments.values.insert(arguments.values.begin(), free_name(function.prefix, column));
      function.prefix = ".";
    }
  }
  Meaning value = applied(function, std::move(arguments));
  for (const Phrase& part : phrase.parts)
    if (part.kind == Kind::keyword && part.text == "dtype") return converted(value, part);
  return value;
}

auto Interpreter::applied(const Meaning& function, Arguments arguments) -> Meaning {
  if (function.definition != nullptr)
    return defined_call(*function.definition, function.scope, "the function", std::move(arguments));
  if (const auto& settings = function.settings) {
    auto& values = arguments.values;
    values.insert(find_polynomial(function.text) ? values.begin() : values.end(),
                  settings->values.begin(), settings->values.end());
    arguments.keywords.insert(arguments.keywords.end(), settings->keywords.begin(),
                              settings->keywords.end());
    if (lower_case(function.text) == "prelu")
      fail(arguments.column, "PReLU learns its slope; write prelu(x, slope)");
  }
  drop_idle_keywords(arguments);
  return built_in(function.text, function.prefix, std::move(arguments));
}

auto Interpreter::defined_call(const Phrase& definition, Scope* outer, const std::string& name,
                               Arguments arguments) -> Meaning {
  const int column = arguments.column;
  Scope& scope = scopes_.emplace_back(Scope{outer});
  std::vector<const Phrase*> parameters;
  for (const Phrase& part : definition.parts)
    if (part.kind == Kind::keyword && !part.text.empty()) parameters.push_back(&part);
  if (arguments.values.size() > parameters.size()) {
    const auto least =
        std::ranges::count_if(parameters, [](const Phrase* p) { return p->parts.empty(); });
    require_count(name, {arguments.values, {}, column}, least, parameters.size());
  }
  for (std::size_t i = 0; i < arguments.values.size(); ++i)
    scope.names[parameters[i]->text] = {arguments.values[i], false, false,
                                        i == 0 && arguments.first_is_shared};
  for (auto& keyword : arguments.keywords) {
    const auto known = std::ranges::find_if(parameters, [&](const Phrase* parameter) {
      return site_ > 0 ? is_keyword_for(keyword.first, parameter->text)
                       : keyword.first == parameter->text;
    });
    if (known == parameters.end()) fail(column, name + " has no argument " + keyword.first);
    if (!scope.names.emplace((*known)->text, Binding{std::move(keyword.second)}).second)
      fail(column, "the argument " + keyword.first + " is given twice");
  }
  for (const Phrase* parameter : parameters) {
    if (site_ == 0) bound_names_.insert(parameter->text);
    if (scope.names.contains(parameter->text)) continue;
    if (parameter->parts.empty())
      fail(column,
           name + " lacks its argument " + parameter->text +
               (parameter->text == "approximate" ? ", which is True in Flax and False elsewhere"
                                                 : ""));
    scope.names[parameter->text] = {
        meaning(parameter->parts[0], outer != nullptr ? *outer : scope)};
  }
  if (site_ > 0) {
    for (auto& [parameter, bound] : scope.names) {
      Meaning& value = bound.meaning;
      if (parameter == "approximate" && value.type == Type::text &&
          is_one_of(value.text, "tanh none"))
        value = {Type::truth, number(value.text == "tanh" ? 1 : 0)};
      if (!is_one_of(parameter, "inplace training")) continue;
      // TensorFlow has a name in that place.
      if (parameter == "inplace" && (value.type == Type::none || value.type == Type::text))
        continue;
      if (value.type != Type::truth || !whole_value(value.value))
        fail(column,
             name + " has too many arguments: this one is " + parameter + ", True or False");
      if (whole_value(value.value) != 0 && (parameter == "training" || arguments.first_is_shared))
        fail(column, parameter == "training" ? "in training, " + name + " draws its slope at random"
                                             : "this changes a variable in place; drop inplace");
    }
  }
  Statements body;
  for (const Phrase& statement : definition.parts.back().parts) body.push_back(&statement);
  // A call takes as much of the stack as this many brackets.
  constexpr int depth_of_a_call = 10;
  depth_ += depth_of_a_call;
  const auto result = run(std::move(body), scope, false);
  depth_ -= depth_of_a_call;
  if (!result) fail(column, "the function does not always return a value");
  return *result;
}

auto Interpreter::shorthand_call(const Shorthand& shorthand, const std::string& name,
                                 Arguments arguments) -> Meaning {
  if (shorthand.parameters.empty())
    fail(arguments.column, "this " + name + " cannot be read: " + std::string(shorthand.body));
  if (!parsed_.contains(&shorthand)) {
    const std::string text =
        "lambda " + std::string(shorthand.parameters) + ": " + std::string(shorthand.body);
    parsed_[&shorthand] = Grammar(text, {}).script().body.parts[0].parts[0];
  }
  const int outer = std::exchange(site_, std::max(arguments.column, 1));
  Meaning result = defined_call(parsed_.at(&shorthand), nullptr, name, std::move(arguments));
  site_ = outer;
  return result;
}

}  // namespace gegen::syntax
