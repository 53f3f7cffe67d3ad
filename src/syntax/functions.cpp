#include "syntax/functions.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace gegen::syntax {
namespace {

using Args = const std::vector<Expr>&;

struct Named {
  std::string_view name;
  Op op;
};

// An operation's first name is the one that is printed.
constexpr auto unary = std::to_array<Named>(
    {{"exp", Op::exp},           {"log", Op::log},        {"ln", Op::log},
     {"log1p", Op::log1p},       {"sqrt", Op::sqrt},      {"sin", Op::sin},
     {"cos", Op::cos},           {"tanh", Op::tanh},      {"atan", Op::atan},
     {"arctan", Op::atan},       {"erf", Op::erf},        {"abs", Op::abs},
     {"fabs", Op::abs},          {"sign", Op::sign},      {"sgn", Op::sign},
     {"sigmoid", Op::sigmoid},   {"expit", Op::sigmoid},  {"logistic", Op::sigmoid},
     {"softplus", Op::softplus}, {"ndtr", Op::normal_cdf}});
constexpr auto extrema = std::to_array<Named>(
    {{"min", Op::min}, {"minimum", Op::min}, {"max", Op::max}, {"maximum", Op::max}});
constexpr auto polynomials = std::to_array<Named>({{"He", Op::hermite},
                                                   {"he", Op::hermite_normalised},
                                                   {"H", Op::hermite_physicists},
                                                   {"Q", Op::gegenbauer}});

Expr apply(Op op, const Expr& x, int column) { return make(op, {x}, column); }

Expr relu(const Expr& x, int column) { return make(Op::max, {x, number(0)}, column); }

void add_shorthands(std::vector<Function>& all) {
  const auto add = [&](const char* name, std::size_t least, std::size_t most,
                       Expr (*build)(Args, int)) {
    all.push_back({name, least, most, false, [=](Args a, int at, int) { return build(a, at); }});
  };
  add("relu", 1, 1, [](Args a, int at) { return relu(a[0], at); });
  add("gelu", 1, 1, [](Args a, int at) { return a[0] * apply(Op::normal_cdf, a[0], at); });
  for (const auto* name : {"silu", "swish"})
    add(name, 1, 1, [](Args a, int at) { return a[0] * apply(Op::sigmoid, a[0], at); });
  add("leaky_relu", 1, 2, [](Args a, int at) {
    return relu(a[0], at) - (a.size() == 2 ? a[1] : number("0.01")) * relu(-a[0], at);
  });
  add("elu", 1, 1, [](Args a, int at) {
    return relu(a[0], at) + apply(Op::exp, -relu(-a[0], at), at) - number(1);
  });
  for (const auto* name : {"step", "heaviside"})
    add(name, 1, 1, [](Args a, int at) { return make(Op::greater, {a[0], number(0)}, at); });
  for (const auto* name : {"clip", "clamp"})
    add(name, 3, 3, [](Args a, int at) {
      return make(Op::min, {make(Op::max, {a[0], a[1]}, at), a[2]}, at);
    });
  add("where", 3, 3, [](Args a, int) { return a[0] * a[1] + (number(1) - a[0]) * a[2]; });
  add("tan", 1, 1, [](Args a, int at) {
    return make(Op::divide, {apply(Op::sin, a[0], at), apply(Op::cos, a[0], at)}, at);
  });
  add("sinh", 1, 1, [](Args a, int at) {
    return (apply(Op::exp, a[0], at) - apply(Op::exp, -a[0], at)) / number(2);
  });
  add("cosh", 1, 1, [](Args a, int at) {
    return (apply(Op::exp, a[0], at) + apply(Op::exp, -a[0], at)) / number(2);
  });
  add("square", 1, 1, [](Args a, int) { return power(a[0], number(2)); });
  for (const auto* name : {"pow", "power"})
    add(name, 2, 2, [](Args a, int at) { return make(Op::power, a, at); });
}

std::vector<Function> all_functions() {
  std::vector<Function> all;
  for (const auto& named : unary)
    all.push_back({std::string(named.name), 1, 1, false,
                   [op = named.op](Args a, int at, int) { return make(op, a, at); }});
  for (const auto& named : extrema)
    all.push_back({std::string(named.name), 2, 64, false, [op = named.op](Args a, int at, int) {
                     Expr folded = a[0];
                     for (std::size_t i = 1; i < a.size(); ++i)
                       folded = make(op, {folded, a[i]}, at);
                     return folded;
                   }});
  for (const auto& named : polynomials) {
    const bool has_dimension = named.op == Op::gegenbauer;
    all.push_back({std::string(named.name), 1, has_dimension ? 2U : 1U, true,
                   [op = named.op, has_dimension](std::vector<Expr> a, int at, int order) {
                     if (has_dimension && a.size() == 1) a.push_back(symbol("d"));
                     return make(op, std::move(a), at, order);
                   }});
  }
  add_shorthands(all);
  return all;
}

}  // namespace

const std::vector<Function>& functions() {
  static const std::vector<Function> all = all_functions();
  return all;
}

const Function* find_function(std::string_view name) {
  const std::string lower = lower_case(name);
  const auto found = std::ranges::find_if(functions(), [&](const Function& function) {
    return function.name == (function.has_degree ? name : lower);
  });
  return found == functions().end() ? nullptr : &*found;
}

std::string_view function_name(Op op) {
  for (const auto& named : unary)
    if (named.op == op) return named.name;
  for (const auto& named : extrema)
    if (named.op == op) return named.name;
  for (const auto& named : polynomials)
    if (named.op == op) return named.name;
  return {};
}

}  // namespace gegen::syntax
