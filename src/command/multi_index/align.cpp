#include <fmt/core.h>

#include "calculus/algebra.hpp"
#include "calculus/derivative.hpp"
#include "calculus/exact_value.hpp"
#include "calculus/program.hpp"
#include "command/commands.hpp"
#include "command/multi_index/group_options.hpp"
#include "command/single_index/degree_table.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "syntax/parser.hpp"

namespace gegen::command {
namespace {

using theory::Cost;

/// "g1, g2 + g3", or "1,3" for coordinates.
std::vector<numeric::ExactVector> read_given(const std::string& text, int indices) {
  std::vector<syntax::Expr> forms;
  for (const auto& item : split(text, ",")) {
    const auto number = read_whole_number(trim(item));
    forms.push_back(
        syntax::parse(number ? "g" + std::to_string(*number) : item, {.indices = true}));
    indices = std::max(indices, count_indices(forms.back()));
  }
  std::vector<numeric::ExactVector> directions;
  for (const auto& form : forms) {
    directions.emplace_back();
    for (int j = 0; j < indices; ++j) {
      const auto slope = calculus::exact_value(calculus::derivative(form, j));
      if (!slope || !slope->real(64).is_finite())
        throw InputError("--given takes linear forms, such as \"g1, g2 + g3\", not " +
                         to_string(form, true));
      directions.back().push_back(*slope);
    }
    if (numeric::ExactSpace({directions.back()}).dimension() == 0)
      throw InputError("--given has no direction in " + to_string(form, true));
  }
  return directions;
}

Result run_align(const Request& request) {
  const std::int64_t d = read_dimension(request);
  const int digits = read_digits(request, limits::spectrum_digits);
  const int shown = static_cast<int>(request.integer("max-degree", 1, limits::spectrum_degree));
  const auto model = read_model(request, d);
  const auto group = read_group(
      request.given("group") ? std::optional(request.text("group")) : std::nullopt, model);
  theory::GroupProblem problem{model, d};
  if (request.given("given")) problem.given = read_given(request.text("given"), model.indices);
  if (!problem.given.empty() && std::ssize(problem.given[0]) > d)
    throw InputError("--given names a coordinate beyond the dimension");
  Budget budget = group_budget(request);
  const auto stabiliser = group.start(problem, budget);
  const auto alignment = theory::align(*stabiliser, shown, digits, budget);

  Result result;
  describe_model(model, result);
  result.data.set("d", d).set("group", group.name).set("hidden", stabiliser->hidden());
  Table best{.title = "Alignment complexities", .columns = {"", "degree", "value"}};
  for (const auto& [which, key, name] :
       {std::tuple(Cost::samples, "samples", "Align_m = min √n/‖Γ‖_F"),
        {Cost::runtime, "runtime", "Align_T = min n/‖Γ‖_op"}}) {
    const auto& optimum = alignment.optimum(which);
    result.data.set(key, cell(alignment.complexity(which), digits));
    result.data.set(
        which == Cost::samples ? "sample_optimal" : "runtime_optimal",
        Node()
            .set("degree", optimum.degree)
            .set("search_complete", optimum.complete)
            .set("within_error", Node::List(optimum.rivals.begin(), optimum.rivals.end())));
    best.rows.push_back({name, optimum.degree, cell(alignment.complexity(which), digits)});
    if (stabiliser->hidden() == 0) continue;
    note_open_search(optimum, key, result);
    require_digits(alignment.complexity(which), digits, std::string("The alignment in ") + key,
                   result);
  }
  if (stabiliser->hidden() == 0)
    result.notes.emplace_back(
        "Nothing is left to learn: the label depends on no unknown direction.");
  Table table{
      .title = "Γ by irreducible",
      .columns = {"degree", "dimension", "trace", "Frobenius", "operator", "samples", "runtime"},
      .keys = {"degree", "dimension", "trace", "frobenius", "operator", "samples", "runtime"}};
  Node list = Node::List();
  Plot& plot = result.plots.emplace_back(
      Plot{model.text,
           "degree",
           "cost",
           false,
           true,
           {{"samples", Series::Style::line_points}, {"runtime", Series::Style::line_points}}});
  std::map<std::string, std::vector<int>> missing;
  for (const auto& row : alignment.irreducibles) {
    const auto& [trace, frobenius, operator_norm] = row.gamma;
    add_row(table, list,
            {row.degree, Value::integer(row.dimension.get_str()), cell(trace, digits),
             cell(frobenius, digits), cell(operator_norm, digits),
             cell(row.cost(Cost::samples), digits), cell(row.cost(Cost::runtime), digits)});
    if (!trace.ball().is_finite()) missing[trace.reason()].push_back(row.degree);
    for (const Cost which : {Cost::samples, Cost::runtime}) {
      Series& series = plot.series[which == Cost::samples ? 0 : 1];
      if (row.cost(which).ball().is_finite())
        series.x.push_back(row.degree), series.y.push_back(row.cost(which).ball().to_double());
    }
  }
  for (const auto& [reason, degrees] : missing)
    result.notes.push_back(
        fmt::format("Γ was not reached at degree {}: {}.", listed(degrees), reason));
  result.data.set("irreps", list);
  result.csv = table;
  result.blocks = {
      Heading{fmt::format("{}, {} group{}", model_title(model, d), group.name,
                          request.given("given") ? ", given " + request.text("given") : "")},
      best, table};
  return result;
}

}  // namespace

Option group_option() {
  return {.name = "group",
          .help = "orthogonal; on the hypercube permutation (default) or signed-permutation"};
}

theory::Group read_group(const std::optional<std::string>& name, const model::Model& model) {
  const bool cube = model.input.kind == model::InputLaw::Kind::hypercube;
  std::vector<std::string> names;
  for (const auto& group : theory::groups()) {
    if (group.on_hypercube != cube) continue;
    if (!name || *name == group.name) return group;
    names.push_back(group.name);
  }
  throw InputError(fmt::format("with --input {}, the group must be {}, not '{}'", model.input.text,
                               join(names, " or "), name.value_or("")));
}

Budget group_budget(const Request& /*request*/) { return Budget::of(work::hard_answer); }

void note_open_search(const theory::Optimum& optimum, const std::string& what, Result& result) {
  if (!optimum.complete)
    result.notes.push_back("The search for the " + what +
                           " is not complete: a degree that was not reached may be better.");
  if (optimum.degree && !optimum.rivals.empty())
    result.notes.push_back(fmt::format("Within the errors, degree {} may be as good in {}.",
                                       listed(optimum.rivals), what));
}

Command align_command() {
  return {"align", "the alignment complexities over a group, irreducible by irreducible",
          "\"sign(g1*g2)\" -d 100",
          with_model_options({dimension_option(true),
                              group_option(),
                              {.name = "given", .help = "what is known already: \"g1, g2 + g3\""},
                              max_degree_option(),
                              digits_option()}),
          run_align};
}

}  // namespace gegen::command
