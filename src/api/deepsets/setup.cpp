#include "api/deepsets/setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "api/checks.hpp"
#include "calculus/exact_value.hpp"
#include "syntax/parser.hpp"

namespace gegen::api {
namespace {

constexpr int most_frozen_weights = 1000;

syntax::Expr function_of_z(const std::string& text, const std::vector<std::string>& symbols) {
  syntax::Expr f = syntax::parse(text, {.indices = true, .symbols = symbols});
  if (count_indices(f) != 1)
    throw InputError("'" + text + "' must be a function of one variable, z");
  return f;
}

std::vector<numeric::Exact> checked_turns(const std::vector<std::string>& weights) {
  std::vector<numeric::Exact> turns;
  std::set<double> distinct;
  for (const std::string& weight : weights) {
    const double turn = turns.emplace_back(exact_constant(weight)).real(128).to_double();
    require_within("a weight", turn, 0, 1);
    if (!distinct.insert(std::fmod(turn, 1)).second || distinct.size() > most_frozen_weights)
      throw InputError(
          fmt::format("the weights must be distinct, and are limited to {}", most_frozen_weights));
  }
  return turns;
}

}  // namespace

theory::DeepSetsLink checked_deepsets_link(const std::string& text, int digits, Answer& answer) {
  theory::DeepSetsLink link(function_of_z(text, {}), digits);
  if (!link.taylor.is_polynomial)
    answer.notes.push_back(
        fmt::format("The link is cut off after degree {}.", theory::DeepSetsLink::last_degree));
  return link;
}

theory::DeepSetsSetup checked_deepsets_setup(const DeepSetsSpec& spec, int n) {
  require_within("N", n, 2, 250);
  if (spec.seed < 0 || spec.seed > std::int64_t{1} << 53)
    throw InputError("the seed must be from 0 to 2^53");
  theory::DeepSetsSetup setup{.n = n, .width = spec.width.value_or(4 * n)};
  require_within("the width", setup.width, 1, most_frozen_weights);
  if (!spec.weights.empty()) {
    if (spec.width && std::ssize(spec.weights) != setup.width)
      throw InputError("-M must be the number of --weights");
    setup.turns = checked_turns(spec.weights);
    setup.width = static_cast<int>(setup.turns.size());
  }
  setup.rows = spec.rows.value_or(std::max(6 * n, 3 * setup.width / 2));
  require_within("the rows", setup.rows, 1, 2000);
  if (spec.activation != "experiment")
    setup.activation =
        substitute(function_of_z(spec.activation == "arctan"
                                     ? "atan((1 - 1/sqrt(N))*z)*(1 + (1 - 1/sqrt(N))*z)"
                                     : spec.activation,
                                 {"N"}),
                   "N", syntax::number(n));
  setup.teacher = exact_complex_list(spec.teacher, "teacher");
  if (!setup.teacher.empty() &&
      !theory::squared_length(theory::complex_balls(setup.teacher, 128)).is_positive())
    throw InputError("the teacher must not be zero");
  if (std::ssize(setup.instance(0).teacher) > setup.rows)
    throw InputError("--rows must cover the teacher's power sums");
  return setup;
}

numeric::Exact exact_constant(const std::string& text) {
  return calculus::exact_value(checked_constant(text)).value();
}

std::vector<numeric::Exact> exact_complex_list(const std::vector<std::string>& items,
                                               const std::string& name) {
  std::vector<numeric::Exact> entries;
  for (const std::string& item : items) {
    entries.push_back(
        calculus::exact_value(syntax::parse(item, {.symbols = {"i"}}), {{"i", numeric::Exact::i()}})
            .value());
    if (!(theory::complex_balls({entries.back()}, 64)[0].modulus() < 1e100))
      throw InputError("--" + name + " has an entry that is undefined or too large: " + item);
  }
  return entries;
}

DeepSetsState deepsets_state(const theory::FlowPoint& point, int digits) {
  return {point.t.value(digits), point.r.value(digits), point.cos.value(digits),
          point.v.value(digits)};
}

}  // namespace gegen::api
