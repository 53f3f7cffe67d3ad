#include "syntax/functions.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "core/text.hpp"
#include "syntax/phrase.hpp"
#include "syntax/shorthands.hpp"

namespace gegen::syntax {
namespace {

struct NamedOperation {
  std::string_view names;  ///< The first is the one that is printed.
  Op op;
};

constexpr auto operations = std::to_array<NamedOperation>({{"exp", Op::exp},
                                                           {"log", Op::log},
                                                           {"log1p", Op::log1p},
                                                           {"sqrt", Op::sqrt},
                                                           {"sin", Op::sin},
                                                           {"cos", Op::cos},
                                                           {"tanh", Op::tanh},
                                                           {"atan arctan", Op::atan},
                                                           {"erf", Op::erf},
                                                           {"abs fabs absolute", Op::abs},
                                                           {"sign sgn", Op::sign},
                                                           {"floor", Op::floor},
                                                           {"round", Op::round},
                                                           {"sigmoid expit logistic", Op::sigmoid},
                                                           {"softplus", Op::softplus},
                                                           {"ndtr", Op::normal_cdf}});
constexpr auto polynomials = std::to_array<NamedOperation>(
    {{"He hermitenorm eval_hermitenorm hermite_prob hermite_polynomial_he", Op::hermite},
     {"he", Op::hermite_normalised},
     {"H hermite eval_hermite hermiteH HermiteH hermite_polynomial_h", Op::hermite_physicists},
     {"Q", Op::gegenbauer}});

// The first that has a part of the prefix counts: tf.math is TensorFlow's.
constexpr auto libraries = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"jax", "jax jnp jnn jsp flax linen nnx lax stax jr"},
     {"keras", "tf tensorflow keras K tfa layers"},
     {"torch", "torch F th functional"},
     {"numpy", "np numpy onp cp cupy scipy special stats"},
     {"sympy", "sympy sym sy smp mpmath mp"},
     {"c", "std"},
     {"js", "Math"},
     {"math", "math"},
     {"sp", "sp"},
     {"nn", "nn"}});

/// Slips of the fingers only. A changed, first or last letter may well name another function.
bool misspells(const std::string& word, const std::string& name) {
  constexpr std::size_t long_name = 6;
  for (std::size_t i = 0; i < name.size(); ++i) {
    std::string swapped = name;
    if (i > 0) std::swap(swapped[i - 1], swapped[i]);
    const bool may_be_dropped = name.size() >= long_name && i > 0 && i + 1 < name.size();
    if (word == swapped || word == std::string(name).insert(i, 1, name[i]) ||
        (may_be_dropped && word == std::string(name).erase(i, 1)))
      return true;
  }
  return false;
}

}  // namespace

std::string library_of(std::string_view prefix) {
  const auto parts = split(prefix, ".");
  for (const auto& [library, names] : libraries)
    for (const auto& part : parts)
      if (is_one_of(part, names)) return std::string(library);
  return "";
}

const Shorthand* find_shorthand(std::string_view name, const std::string& library) {
  static const auto by_name = [] {
    std::unordered_map<std::string, const Shorthand*> all;
    for (const Shorthand& shorthand : shorthands())
      for (std::string& key : split(shorthand.names, " "))
        all.try_emplace(std::move(key), &shorthand);
    return all;
  }();
  const std::string lower = lower_case(name);
  for (const std::string& key :
       {library + "." + std::string(name), library + "." + lower, lower, std::string(name)})
    if (const auto found = by_name.find(key); found != by_name.end()) return found->second;
  return nullptr;
}

std::optional<Op> find_operation(std::string_view name) {
  const std::string lower = lower_case(name);
  for (const auto& [names, op] : operations)
    if (is_one_of(lower, names)) return op;
  return std::nullopt;
}

std::optional<Op> find_polynomial(std::string_view name) {
  for (const auto& [names, op] : polynomials)
    if (is_one_of(name, names)) return op;
  return std::nullopt;
}

bool is_function(const std::string& name) {
  using namespace special;
  return find_operation(name) || find_shorthand(name, "") != nullptr ||
         find_polynomial(split_subscript(name).stem) ||
         std::ranges::any_of(std::array{reductions, casts, fillers, reshapers, others},
                             [&](auto list) { return is_one_of(lower_case(name), list); });
}

std::string advice_on_function(const std::string& name) {
  std::string hint;
  const auto consider = [&](std::string_view names) {
    for (const auto& known : split(names, " "))
      if (hint.empty() && misspells(lower_case(name), known))
        hint = " (did you mean " + known + "?)";
  };
  for (const auto& operation : operations) consider(operation.names);
  consider(special::reductions);
  for (const Shorthand& shorthand : shorthands()) consider(shorthand.names);
  return hint +
         "; the functions include exp, log, sqrt, sin, cos, tanh, atan, erf, Phi, abs, sign, min, "
         "max, clip, where, floor, round, mod, sum, prod, argmax, He, and the activations of "
         "PyTorch and JAX, such as relu, sigmoid and gelu";
}

std::string_view function_name(Op op) {
  if (op == Op::min || op == Op::max) return op == Op::min ? "min" : "max";
  for (const auto& table : {std::span<const NamedOperation>(operations), {polynomials}})
    for (const auto& named : table)
      if (named.op == op) return named.names.substr(0, named.names.find(' '));
  return {};
}

}  // namespace gegen::syntax
