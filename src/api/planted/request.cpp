#include "api/planted/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "api/checks.hpp"
#include "calculus/exact_value.hpp"
#include "calculus/program.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "syntax/parser.hpp"

namespace gegen {
namespace {

struct PlantedKindEntry {
  std::string_view name;
  std::string_view other_names;
  std::string_view options;  ///< Those that it takes, of the ones that not every kind does.
};

/// In the order of PlantedKind.
constexpr auto planted_kinds = std::to_array<PlantedKindEntry>({
    {"wigner", "goe", "--strength -k"},
    {"wishart", "covariance", "--strength -k -m"},
    {"tensor", "tensor-pca", "--strength -k --order"},
    {"submatrix", "biclustering", "--strength -k --symmetric"},
    {"clique", "hidden-clique", "-k -q"},
    {"subgraph", "dense-subgraph", "-k -p -q"},
});

}  // namespace

std::string_view to_string(PlantedKind kind) {
  return planted_kinds.at(static_cast<std::size_t>(kind)).name;
}

PlantedKind read_planted_kind(std::string_view name) {
  std::string word = lower_case(trim(name));
  std::ranges::replace_if(
      word, [](char c) { return c == ' ' || c == '_'; }, '-');
  for (const std::string_view prefix : {"planted-", "spiked-"})
    if (word.starts_with(prefix)) word.erase(0, prefix.size());
  std::vector<std::string> names;
  for (const auto& kind : planted_kinds) {
    if (word == kind.name || is_one_of(word, kind.other_names))
      return static_cast<PlantedKind>(names.size());
    names.emplace_back(kind.name);
  }
  if (word == "pca" || word.starts_with("sparse") || word == "spca")
    throw InputError(
        "PCA has several models: type wishart -m M for samples, wigner for one matrix, or tensor "
        "--order P. With -k K each is sparse");
  throw InputError(fmt::format("the kind must be one of {}, not '{}'{}", join(names, ", "),
                               name.substr(0, 60), suggestion(word, names)));
}

namespace api {
namespace {

using numeric::Exact;

void require_planted_options(const PlantedRequest& request) {
  const auto& [kind, other_names, options] =
      planted_kinds.at(static_cast<std::size_t>(request.kind));
  const std::array given{std::pair("--strength", request.strength.has_value()),
                         std::pair("-m", request.m.has_value()),
                         std::pair("--order", request.order.has_value()),
                         std::pair("--symmetric", request.symmetric),
                         std::pair("-p", request.p.has_value()),
                         std::pair("-q", request.q.has_value())};
  for (const auto& [option, is_given] : given)
    if (is_given && !is_one_of(option, options))
      throw InputError(fmt::format("{} does not take {}; its own options are {}", kind, option,
                                   join(split(options, " "), ", ")));
  const auto require = [&](PlantedKind of, bool is_there, std::string_view what) {
    if (request.kind == of && !is_there)
      throw InputError(fmt::format("{} needs {}", to_string(of), what));
  };
  require(PlantedKind::wishart, request.m || request.strength,
          "-m, the number of samples, or --strength to find the least m");
  require(PlantedKind::tensor, request.order.has_value(), "--order, such as --order 3");
  require(PlantedKind::submatrix, request.k.has_value(), "-k, the number of planted rows");
  require(PlantedKind::subgraph, request.q.has_value(),
          "-q, the chance of an edge outside the planted set");
  require(PlantedKind::subgraph, request.k || request.p,
          "-k, the size of the planted set, or -p to find the least k");
}

void require_planted_sizes(const PlantedRequest& request, bool is_graph) {
  const auto require = [](std::string_view what, std::int64_t size, std::int64_t least,
                          std::int64_t most, std::string_view limit) {
    if (size < least || size > most)
      throw InputError(
          fmt::format("{} must be from {} to {} ({}), not {}", what, least, most, limit, size));
  };
  require("the dimension", request.d, 2, limits::dimension, "the limit");
  require("the degree", request.degree, 1, limits::planted_degree, "the limit");
  require_within("the digits", request.digits, 1, limits::digits);
  if (request.k) require("k", *request.k, is_graph ? 2 : 1, request.d, "the dimension");
  if (request.m) require("m", *request.m, 1, limits::dimension, "the limit");
  if (!request.order) return;
  require("the order", *request.order, 2, limits::planted_order, "the limit");
  require("the degree", request.degree, 1, limits::planted_moment / *request.order,
          "the limit at this order");
}

/// A real constant, which may use the sizes.
Exact planted_constant(const std::string& option, const std::string& text,
                       const PlantedRequest& request) {
  syntax::Expr constant = syntax::parse(text, {.symbols = {"d", "n", "k", "m"}});
  using Size = std::pair<const char*, std::optional<std::int64_t>>;
  for (const auto& [name, size] :
       {Size("d", request.d), Size("n", request.d), Size("k", request.k), Size("m", request.m)}) {
    if (size) {
      constant = substitute(constant, name, syntax::number(*size));
    } else if (uses_symbol(constant, name)) {
      throw InputError(fmt::format("{0} uses {1}, but there is no -{1}", option, name));
    }
  }
  // Enough for terms that cancel under a root or in a denominator.
  constexpr long bits = 4096;
  const numeric::Ball value = calculus::constant_value(constant, {.precision = bits});
  if (!value.is_finite())
    throw InputError(fmt::format("{} is not a finite real number: {}", option, text.substr(0, 60)));
  if (!value.contains_zero() &&
      std::abs(value.log2_magnitude()) * std::log10(2.0) > limits::decimal_exponent)
    throw InputError(
        fmt::format("{} must lie within 10^±{} (the limit)", option, limits::decimal_exponent));
  return calculus::exact_value(constant).value();
}

Exact planted_probability(const std::string& option, const std::string& text,
                          const PlantedRequest& request) {
  Exact chance = planted_constant(option, text, request);
  const int side_of_one = numeric::decided_sign(chance - 1);
  if (numeric::decided_sign(chance) <= 0 || side_of_one >= 0)
    throw InputError(
        fmt::format("{} must lie strictly between 0 and 1, not {}{}", option, text.substr(0, 60),
                    option == "-p" && side_of_one == 0 ? "; for p = 1 type clique" : ""));
  return chance;
}

theory::PlantedModel planted_model_of(const PlantedRequest& request) {
  using theory::OverlapLaw;
  using theory::PlantedModel;
  const std::int64_t n = request.d;
  const std::int64_t k = request.k.value_or(n);
  const OverlapLaw spike = request.k ? OverlapLaw::sparse_signs(n, k) : OverlapLaw::sphere(n);
  switch (request.kind) {
    case PlantedKind::wigner: return PlantedModel::wigner(spike);
    case PlantedKind::wishart:
      return PlantedModel::wishart(spike, static_cast<long>(request.m.value_or(1)));
    case PlantedKind::tensor: return PlantedModel::tensor(spike, *request.order);
    case PlantedKind::submatrix: return PlantedModel::submatrix(n, k, request.symmetric);
    default: return PlantedModel::subgraph(n, k);
  }
}

}  // namespace

PlantedCase checked_planted_case(const PlantedRequest& request) {
  const bool is_clique = request.kind == PlantedKind::clique;
  const bool is_graph = is_clique || request.kind == PlantedKind::subgraph;
  const bool is_wishart = request.kind == PlantedKind::wishart;
  require_planted_options(request);
  require_planted_sizes(request, is_graph);
  PlantedCase checked{planted_model_of(request),
                      is_graph ? request.k.has_value() : !is_wishart || request.m.has_value()};
  if (is_graph) {
    checked.q = planted_probability("-q", request.q.value_or("1/2"), request);
    if (is_clique) checked.strength = 1;
    if (request.p) checked.strength = planted_probability("-p", *request.p, request);
    if (checked.strength) checked.signal = theory::edge_signal(*checked.strength, *checked.q);
  } else if (request.strength) {
    const Exact strength = planted_constant("--strength", *request.strength, request);
    if (is_wishart && numeric::decided_sign(strength + 1) <= 0)
      throw InputError("--strength must exceed −1, so that I + β x⊗x is a covariance, not " +
                       request.strength->substr(0, 60));
    checked.strength = strength;
    checked.signal = strength * strength;
  }
  return checked;
}

}  // namespace api
}  // namespace gegen
