// The functions that no shorthand can spell out.

#include <algorithm>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "syntax/conditions.hpp"
#include "syntax/interpreter.hpp"

namespace gegen::syntax {

auto Interpreter::built_in(const std::string& name, const std::string& prefix, Arguments arguments)
    -> Meaning {
  const int column = arguments.column;
  const std::string lower = lower_case(name);
  const std::string inner = split(prefix, ".").back();
  // In SymPy and mpmath, binomial is the coefficient.
  if (auto& values = arguments.values;
      name == "binomial" && is_one_of(inner, "random rng") && !values.empty()) {
    if (const Expr trials = scalar(values[0], column);
        trials->op == Op::number && trials->text == "1") {
      values.erase(values.begin());
      return law("bernoulli", prefix, std::move(arguments));
    }
  }
  if (std::ranges::count(vocabulary_.calls, lower) > 0 ||
      (inner == "random" && name != "standard_t"))
    return law(lower, prefix, std::move(arguments));
  const auto unary = [&](const std::function<Meaning(const Expr&)>& apply) {
    require_count(name, arguments, 1, 1);
    return each(arguments.values, column,
                [&](const auto& x) { return apply(scalar(x[0], column)); });
  };
  has_cast_to_whole_ |= is_one_of(lower, "int long int32 int64");
  const bool is_internal = site_ > 0 && name.starts_with('_');
  if (is_internal && name == "_truth")
    return unary([&](const Expr& x) { return Meaning{Type::truth, truth_of(x, column)}; });
  if (is_internal && name == "_is_condition")
    return of(number(arguments.values[0].type == Type::truth ? 1 : 0));
  if (is_internal && name == "_real") {
    require_real(arguments.values[0], column);
    return arguments.values[0];
  }
  if (name == "standard_t" && arguments.values.size() == 1) {
    arguments.values.insert(arguments.values.end(), {of(number(0)), of(number(1))});
    return law("student", "", std::move(arguments));
  }
  if (is_one_of(lower, "abs absolute") && arguments.values.size() == 1 &&
      arguments.values[0].type == Type::truth)
    return arguments.values[0];
  if (const auto op = find_polynomial(split_subscript(name).stem))
    return polynomial(*op, name, std::move(arguments));

  std::string library = library_of(prefix);
  if (prefix == ".")
    library = libraries_.contains("numpy") && !libraries_.contains("torch") ? "numpy" : "torch";
  if (prefix.empty() && site_ == 0 && libraries_.contains("matlab")) library = "matlab";
  // Only PyTorch has the layer nn.GELU.
  if (library == "nn" && name != lower) library = "torch";
  const Shorthand* shorthand = find_shorthand(name, library);
  if (const Shorthand* own = find_shorthand(name, inner);
      own != find_shorthand(name, "") && !is_one_of(inner, "nn math"))
    shorthand = own;
  if (shorthand != nullptr) {
    const std::string_view parameters = shorthand->parameters;
    const bool has_settings =
        parameters.substr(0, parameters.find("inplace")).find('=') != std::string_view::npos;
    if (prefix == "self" && has_settings)
      fail(column, "self." + name + " may have settings that are not here; write " + name + "(…)");
    const auto& values = arguments.values;
    if (lower == "log" && values.size() == 2 && is_constant(values[0]) && !is_constant(values[1]))
      fail(column,
           "ambiguous: the base comes last in Python and first in Julia; write log(x)/log(b)");
    if (is_one_of(lower, "clip clamp") && values.size() + arguments.keywords.size() == 1)
      fail(column, name + " needs a bound");
    if (lower == "float" && values.size() == 1 && values[0].type == Type::text &&
        is_one_of(values[0].text, "inf -inf"))
      return {Type::infinity, number(values[0].text == "inf" ? 1 : -1)};
    if (lower == "polyval" && values.size() == 2 && !values[0].has_items() && prefix != "np")
      shorthand = find_shorthand(name, "polynomial");
    if (const auto at = parameters.find("axis"); at != std::string_view::npos && !values.empty()) {
      const bool takes_the_last = library != "numpy" && (lower.find("softm") != std::string::npos ||
                                                         lower == "standardize");
      const auto position =
          static_cast<std::size_t>(std::ranges::count(parameters.substr(0, at), ','));
      require_axis_of_entries(
          name, arguments, axis_in(arguments, position).value_or(takes_the_last ? -1 : all_axes));
      const int axis = values[0].axis;
      Meaning result = shorthand_call(*shorthand, name, std::move(arguments));
      result.axis = result.has_items() ? axis : 0;
      return result;
    }
    return shorthand_call(*shorthand, name, std::move(arguments));
  }
  if (const auto op = find_operation(is_internal ? name.substr(1) : name))
    return unary([&](const Expr& x) { return of(make(*op, {x}, column)); });
  if (is_one_of(lower, special::reductions)) return reduced(lower, prefix, std::move(arguments));
  // PyTorch's and pandas' x.where(c, y) is where(c, x, y).
  if (lower == "where" && prefix == "." && arguments.values.size() > 1)
    std::swap(arguments.values[0], arguments.values[1]);
  if (lower == "select" && arguments.values.size() == 3 && !arguments.values[0].has_items())
    return built_in("where", "", std::move(arguments));
  if (lower == "select" || lower == "piecewise") return by_cases(lower, arguments);
  if (auto result = special_call(lower, arguments)) return *result;
  fail(column,
       "unknown function " + name + advice_on_function(name) +
           (vocabulary_.calls.empty() ? ""
                                      : "; the label laws are " + join(vocabulary_.calls, ", ")));
}

auto Interpreter::special_call(const std::string& name, const Arguments& all)
    -> std::optional<Meaning> {
  Arguments arguments = all;
  const int column = arguments.column;
  const auto& values = arguments.values;
  if (name == "where" || name == "ifelse") {
    require_count(name, arguments, 3, 3);
    return chosen(values[0], values[1], values[2], column);
  }
  if (is_one_of(name, "minimum maximum fmin fmax")) {
    require_count(name, arguments, 2, 2);
    const bool is_least = name.find("min") != std::string::npos;
    return each(values, column, [&](const std::vector<Meaning>& x) {
      for (const std::size_t i : {0, 1})
        if (x[i].type == Type::none ||
            (x[i].type == Type::infinity && is_literal(x[i].value, "1") == is_least))
          return x[1 - i];
      return Meaning{
          x[0].type == Type::truth && x[1].type == Type::truth ? Type::truth : Type::number,
          make(is_least ? Op::min : Op::max, {scalar(x[0], column), scalar(x[1], column)}, column)};
    });
  }
  if (name == "range" || name == "arange") {
    require_count(name, arguments, 1, 3);
    const auto at = [&](std::size_t i) {
      return whole(values[i], column, "an argument of " + name);
    };
    return values.size() == 1 ? counted(0, at(0), 1, column)
                              : counted(at(0), at(1), values.size() == 3 ? at(2) : 1, column);
  }
  if (name == "factorial") {
    require_count(name, arguments, 1, 1);
    return each(values, column, [&](const std::vector<Meaning>& x) {
      const auto n = whole(x[0], column, "the argument of factorial");
      if (n < 0) fail(column, "the argument of factorial must not be negative");
      return folded("prod", counted(1, std::min(n, limits::samples) + 1, 1, column).items, column);
    });
  }
  if (!is_one_of(name, special::others)) return std::nullopt;
  if (name == "vectorize" && !values.empty() && values[0].type == Type::function) return values[0];
  if (name.starts_with("symbol") && !values.empty() && values[0].type == Type::text) {
    Meaning symbols{.type = Type::list};
    for (const auto& one : split(join(split(values[0].text, ","), " "), " ")) {
      if (one.empty()) continue;
      if (one.find(':') != std::string::npos) fail(column, "name the symbols one by one");
      symbols.items.push_back(parameters_.contains(one) ? given(one, column).value_or(Meaning{})
                                                        : free_name(one, column));
    }
    return symbols.items.size() == 1 ? symbols.items[0] : symbols;
  }
  const auto axis = axis_in(arguments, 1);
  std::erase_if(arguments.keywords,
                [](const auto& keyword) { return is_one_of(keyword.first, "axis dim"); });
  const bool is_wrapper = is_one_of(name, "array asarray tensor as_tensor floattensor constant");
  require_count(name, arguments, 1, is_wrapper || name == "len" ? 1 : 2);
  if (is_wrapper && !values[0].has_items()) {
    Meaning same_value = values[0];
    if (same_value.type == Type::number) same_value.text = "tensor";
    return same_value;
  }
  const auto items = items_of(values[0], column);
  if (name == "len") return of(number(std::ssize(items)));
  Meaning array{.type = Type::array, .axis = values[0].axis};
  if (name == "column_stack" || name == "hstack" || axis.value_or(0) != 0) array.axis = 1;
  if (name == "glu") {
    if (items.size() % 2 != 0) fail(column, "glu needs a list of even length");
    for (std::size_t i = 0, half = items.size() / 2; i < half; ++i)
      array.items.push_back(combined(
          "*", items[i], built_in("sigmoid", "", {{items[half + i]}, {}, column}), column));
    return array;
  }
  for (const Meaning& item : items) {
    const bool is_joined =
        item.has_items() && is_one_of(name, "concatenate cat hstack column_stack");
    for (const Meaning& part : is_joined ? item.items : std::vector{item})
      array.items.push_back(part);
  }
  return array;
}

auto Interpreter::polynomial(Op op, const std::string& name, Arguments arguments) -> Meaning {
  const int column = arguments.column;
  const auto subscript = split_subscript(name).subscript;
  const std::size_t least = subscript ? 1 : 2;
  require_count(name, arguments, least, op == Op::gegenbauer ? least + 1 : least);
  auto& values = arguments.values;
  if (subscript)
    values.insert(values.begin(), of(make(Op::number, {}, column, 0, std::to_string(*subscript))));
  if (name.starts_with("hermite_polynomial")) std::swap(values[0], values[1]);
  if (op == Op::gegenbauer && values.size() == 2) values.push_back(of(symbol("d")));
  return each(values, column, [&](const std::vector<Meaning>& x) {
    std::vector<Expr> args;
    for (std::size_t i = 1; i < x.size(); ++i) args.push_back(scalar(x[i], column));
    free_names_.require_values(scalar(x[0], column));
    return of(make(op, std::move(args), column, read_degree(source_, scalar(x[0], column))));
  });
}

/// A label law, by its own name or as a library draws from it.
auto Interpreter::law(const std::string& name, const std::string& prefix, Arguments arguments)
    -> Meaning {
  const int column = arguments.column;
  const std::string kind = is_one_of(name, "randn randn_like standard_normal gauss") ? "normal"
                           : is_one_of(name, "rand rand_like")                       ? "uniform"
                                                                                     : name;
  if (library_of(prefix) == "jax" && kind != "normal" && kind != "laplace")
    fail(column, "write this draw without its key and shape, as in uniform(low, high)");
  if (std::ranges::count(vocabulary_.calls, kind) == 0)
    fail(column, vocabulary_.calls.empty() ? "nothing random can stand here"
                                           : "unknown law " + name + "; the label laws are " +
                                                 join(vocabulary_.calls, ", "));
  const bool is_drawn = kind != "mix" && !kind.starts_with("hard");
  if (is_drawn && !drawn_.insert(column).second)
    fail(column, "this is drawn several times, and a label has one source of noise");
  auto& values = arguments.values;
  const bool has_defaults = is_one_of(kind, "normal laplace uniform") &&
                            (!prefix.empty() || kind != name || !arguments.keywords.empty());
  const std::size_t typed = values.size();
  for (std::size_t i = typed; has_defaults && i < 2; ++i)
    values.push_back(of(number(static_cast<long long>(i))));
  std::erase_if(arguments.keywords, [&](const auto& keyword) {
    const std::size_t i = is_one_of(keyword.first, "loc mean mu low lam rate p") ? 0 : 1;
    if (i < typed || kind == "student" ||
        (i == 1 && !is_one_of(keyword.first, "scale std sd sigma high")))
      return false;
    values.resize(std::max(values.size(), i + 1));
    values[i] = keyword.second;
    return true;
  });
  require_count(name, arguments, 1, limits::indices);
  std::vector<Expr> args;
  for (const Meaning& value : values) args.push_back(scalar(value, column));
  return of(make(Op::call, std::move(args), column, 0, kind));
}

/// SymPy's Piecewise and NumPy's select take the first case that holds, and NumPy's piecewise the
/// last.
auto Interpreter::by_cases(const std::string& name, const Arguments& all) -> Meaning {
  Arguments arguments = all;
  const int column = arguments.column;
  auto& values = arguments.values;
  if (arguments.keywords.size() == 1 && arguments.keywords[0].first == "default") {
    values.push_back(arguments.keywords[0].second);
    arguments.keywords.clear();
  }
  require_count(name, arguments, 1, limits::indices);
  std::vector<Meaning> conditions;
  std::vector<Meaning> results;
  const bool is_sympy = name == "piecewise" && values[0].has_items();
  if (is_sympy) {
    for (const Meaning& pair : values) {
      if (pair.items.size() != 2) fail(column, "Piecewise takes pairs (value, condition)");
      results.push_back(pair.items[0]);
      conditions.push_back(pair.items[1]);
    }
    // Without a last case for all, SymPy has no value there.
    Meaning value = of(undefined_value(column));
    for (std::size_t i = conditions.size(); i-- > 0;)
      value = chosen(conditions[i], results[i], value, column);
    return value;
  }
  const std::size_t first = name == "select" ? 0 : 1;
  require_count(name, arguments, first + 2, 3);
  if (first == 1) require_real(values[0], column);
  conditions = values[first].has_items() ? values[first].items : std::vector{values[first]};
  results = items_of(values[first + 1], column);
  if (name == "select" && values.size() == 3) results.push_back(values[2]);
  if (results.size() == conditions.size()) results.push_back(of(number(0)));
  if (results.size() != conditions.size() + 1) fail(column, "the lists differ in length");
  for (Meaning& result : results)
    if (result.type == Type::function && first == 1)
      result = applied(result, {{values[0]}, {}, column});
  Meaning value = results.back();
  for (std::size_t k = 0; k < conditions.size(); ++k) {
    const std::size_t i = first == 1 ? k : conditions.size() - 1 - k;
    value = chosen(conditions[i], results[i], value, column);
  }
  return value;
}

}  // namespace gegen::syntax
