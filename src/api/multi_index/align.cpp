#include "gegen/align.hpp"

#include <fmt/format.h>

#include "api/multi_index/groups.hpp"
#include "api/single_index/degrees.hpp"
#include "calculus/derivative.hpp"
#include "calculus/exact_value.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "syntax/parser.hpp"
#include "theory/groups/finite/kernel/sites.hpp"
#include "theory/groups/finite/kernel_moments.hpp"

namespace gegen {
namespace {

using theory::Cost;

/// The slopes other than 0 of each of "g1, g2 + g3", or of "1,3" for coordinates.
std::vector<std::map<int, numeric::Exact>> checked_forms(const std::string& text, int last_index) {
  std::vector<std::map<int, numeric::Exact>> forms;
  for (const auto& item : split(text, ",")) {
    const auto number = read_whole_number(trim(item));
    const syntax::Expr form =
        syntax::parse(number ? "g" + std::to_string(*number) : item,
                      {.indices = true, .refers_to_indices = true, .last_index = last_index});
    auto& slopes = forms.emplace_back();
    for (const int j : indices_in(form)) {
      const auto slope = calculus::exact_value(calculus::derivative(form, j));
      if (!slope || !slope->real(64).is_finite())
        throw InputError("--given takes linear forms, such as \"g1, g2 + g3\", not " +
                         to_string(form, true));
      if (decided_sign(*slope) != 0) slopes.emplace(j, *slope);
    }
    if (slopes.empty()) throw InputError("--given has no direction in " + to_string(form, true));
  }
  return forms;
}

void set_given(const AlignRequest& request, api::GroupSetting& setting) {
  if (!request.given) return;
  theory::GroupProblem& problem = setting.problem;
  const bool cube = setting.on_hypercube();
  const auto forms = checked_forms(
      *request.given, cube || setting.reads_signs ? limits::cube_position : limits::indices);
  int indices = problem.model.indices;
  for (const auto& slopes : forms) {
    if (slopes.rbegin()->first >= request.d)
      throw InputError("--given names a coordinate beyond the dimension");
    for (const auto& [j, slope] : slopes) indices = std::max(indices, setting.index_at(j) + 1);
  }
  for (const auto& slopes : forms) {
    if (!cube) {
      auto& direction = problem.given.emplace_back(indices);
      for (const auto& [j, slope] : slopes) direction[setting.index_at(j)] = slope;
    } else if (slopes.size() > 1) {
      throw InputError("on the hypercube, --given takes coordinates, such as x1,x3");
    } else if (std::ranges::count(problem.known, slopes.begin()->first) == 0) {
      problem.known.push_back(slopes.begin()->first);
    }
  }
}

IrreducibleSignal signal_of(const theory::Irreducible& row) {
  const auto& [trace, frobenius, operator_norm] = row.gamma;
  return {row.degree,
          Value::integer(row.dimension.get_str()),
          trace.value(row.digits),
          frobenius.value(row.digits),
          operator_norm.value(row.digits),
          row.cost(Cost::samples).value(row.digits),
          row.cost(Cost::runtime).value(row.digits),
          row.name.empty() ? std::nullopt : std::optional(row.name),
          row.is_pair ? 2 : 1};
}

void align_by_names(const api::GroupSetting& setting, const AlignRequest& request, Budget& budget,
                    AlignResult& result) {
  const int digits = request.digits;
  const theory::GroupProblem& problem = setting.problem;
  const theory::finite::CubeModel model(problem, budget);
  const auto alignment =
      theory::finite::finite_alignment({model, setting.finite.value(), problem.null, digits},
                                       problem.known, request.max_degree, budget);
  if (!alignment) {
    result.notes.emplace_back(api::fixed_model_note);
    result.sample_optimal = result.runtime_optimal = {.search_complete = true};
    // K is then constant, as it is for the trivial group.
    const Quantity signal = theory::finite::kernel_moments(
                                model, {theory::finite::FiniteGroup::Kind::generators, request.d},
                                problem.null, digits, 2, budget)
                                .moments[0]
                                .whole();
    result.invariant_signal = signal.value(digits);
    result.pair_samples = (Enclosure{1} / signal).value(digits);
    return;
  }
  for (const int coordinate : model.coordinates())
    result.hidden += std::ranges::count(problem.known, coordinate) == 0 ? 1 : 0;
  result.method = alignment->method;
  result.samples = api::finite_cost(alignment->samples, digits, "The alignment in samples", result);
  result.runtime = api::finite_cost(alignment->runtime, digits, "The alignment in runtime", result);
  result.pair_samples =
      api::finite_cost(alignment->pair_samples, digits, "The pair samples", result);
  result.invariant_signal = alignment->invariant_signal.value(digits);
  for (const auto& row : alignment->irreducibles) result.irreducibles.push_back(signal_of(row));
  const auto best_of = [&](const std::optional<std::size_t>& row) {
    return BestDegree{.search_complete = true,
                      .irreducible = row ? result.irreducibles[*row].name : std::nullopt};
  };
  result.sample_optimal = best_of(alignment->sample_optimal);
  result.runtime_optimal = best_of(alignment->runtime_optimal);
}

void set_pair_samples(theory::Stabiliser& group, const theory::Alignment& alignment, int digits,
                      Budget& budget, AlignResult& result) {
  Quantity invariant;
  try {
    invariant = group.invariant_signal(digits, budget);
  } catch (const NotReached& error) {
    invariant = Quantity::missing(error.what());
  }
  result.invariant_signal = invariant.value(digits);
  if (!result.samples && invariant.ball().contains_zero()) return;
  const Quantity pairs = theory::pair_samples(group, alignment, invariant, digits);
  if (const auto value = pairs.value(digits);
      value && (value->reaches(1) || value->grade() == Grade::sampled)) {
    result.pair_samples = value;
  } else {
    result.notes.push_back("The pair samples lie " +
                           (value ? numeric::range_words(pairs.ball()) : "below Align_m") +
                           ", as the degrees that were not computed have only a bound.");
  }
}

void align_by_degrees(const api::GroupSetting& setting, const AlignRequest& request, Budget& budget,
                      AlignResult& result) {
  const int digits = request.digits;
  const theory::GroupProblem& problem = setting.problem;
  const auto stabiliser = setting.graded.value().start(problem, budget);
  const auto alignment = theory::align(*stabiliser, request.max_degree, digits, budget);
  result.hidden = stabiliser->hidden();
  result.samples = alignment.complexity(Cost::samples).value(digits);
  result.runtime = alignment.complexity(Cost::runtime).value(digits);
  result.sample_optimal = api::best_degree_of(alignment.samples);
  result.runtime_optimal = api::best_degree_of(alignment.runtime);
  if (result.hidden == 0) {
    result.notes.emplace_back(
        "Nothing is left to learn: the label depends on no unknown direction.");
  } else if (!result.samples && setting.finite &&
             request.d - std::ssize(problem.known) == result.hidden &&
             fixes_model(theory::finite::CubeModel(problem, budget), *setting.finite, problem.known,
                         budget)) {
    result.notes.emplace_back(api::fixed_model_note);
    result.sample_optimal = result.runtime_optimal = {.search_complete = true};
  } else {
    for (const Cost which : {Cost::samples, Cost::runtime}) {
      const std::string noun = which == Cost::samples ? "samples" : "runtime";
      api::note_open_search(alignment.optimum(which), noun, result);
      api::require_digits(alignment.complexity(which), api::required_digits(problem, digits),
                          "The alignment in " + noun, result);
    }
  }
  std::map<std::string, std::vector<int>> missing;
  for (const auto& row : alignment.irreducibles) {
    result.irreducibles.push_back(signal_of(row));
    if (!row.gamma.trace.ball().is_finite())
      missing[row.gamma.trace.reason()].push_back(row.degree);
  }
  for (const auto& [reason, degrees] : missing)
    result.notes.push_back(
        fmt::format("Γ was not reached at degree {}: {}.", listed(degrees), reason));
  set_pair_samples(*stabiliser, alignment, digits, budget, result);
}

}  // namespace

AlignResult align(const AlignRequest& request, const Context& context) {
  const Call call(context);
  api::require_within("the digits", request.digits, 1, limits::spectrum_digits);
  api::require_within("the last degree", request.max_degree, 1, limits::spectrum_degree);
  AlignResult result;
  api::GroupSetting setting = api::checked_setting(request, result);
  set_given(request, setting);
  result.group = setting.name;
  result.null = setting.null();
  result.reads_signs = setting.reads_signs;
  Budget budget = Budget::of(work::hard_answer);
  (setting.graded ? align_by_degrees : align_by_names)(setting, request, budget, result);
  return result;
}

}  // namespace gegen
