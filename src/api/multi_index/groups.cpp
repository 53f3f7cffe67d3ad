#include "api/multi_index/groups.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "sim/kernels/threads.hpp"

namespace gegen::api {
namespace {

/// O(d) does not keep the cube, but it keeps a Gaussian input, whose signs are a corner of it.
/// Positions do not matter to it, so the coordinates that the label reads move to the front.
void read_on_signs(GroupSetting& setting) {
  model::Model& model = setting.problem.model;
  if (const Dimension d = setting.problem.d; d && *d < model.indices)
    throw InputError(
        fmt::format("the dimension must be at least {} for this model", model.indices));
  setting.positions = model.used_indices();
  if (std::ssize(setting.positions) > limits::indices)
    throw InputError(fmt::format("the orthogonal group takes {} coordinates", limits::indices));
  setting.reads_signs = true;
  model.indices = static_cast<int>(setting.positions.size());
  model.input = {};
  model.typed_scales.clear();
  model = mapped(model, [&](const syntax::Expr& part) {
    const syntax::Expr radius = syntax::make(syntax::Op::sqrt, {syntax::symbol("d")});
    return rewrite(substitute(part, "r", radius), [&](const syntax::Expr& leaf) -> syntax::Expr {
      if (leaf->op != syntax::Op::index) return nullptr;
      return syntax::make(syntax::Op::sign, {syntax::index(setting.index_at(leaf->order))});
    });
  });
}

}  // namespace

int GroupSetting::index_at(int position) {
  if (!reads_signs) return position;
  if (std::ranges::count(positions, position) == 0) positions.push_back(position);
  return static_cast<int>(std::ranges::find(positions, position) - positions.begin());
}

GroupSetting checked_setting(const ModelSpec& model, Dimension d,
                             const std::optional<std::string>& group, const std::string& null,
                             Answer& answer) {
  require_known_null(null);
  GroupSetting setting{{checked_model(model, d, limits::cube_position), d}, ""};
  theory::GroupProblem& problem = setting.problem;
  const bool cube = problem.model.input.kind == model::InputLaw::Kind::hypercube;
  setting.name = group ? trim(*group) : cube ? "permutation" : "orthogonal";
  std::vector<std::string> names = split(theory::finite::finite_group_stems, " ");
  for (const theory::Group& graded : theory::groups()) {
    if (lower_case(setting.name) == graded.name)
      setting.graded = graded, setting.name = graded.name;
    names.push_back(graded.name);
  }
  if (!setting.graded && !theory::finite::names_finite_group(setting.name))
    throw InputError(
        fmt::format("the group must be orthogonal, or with --input hypercube permutation, "
                    "signed-permutation, {}; not '{}'{}",
                    theory::finite::finite_group_forms, setting.name.substr(0, 60),
                    suggestion(split(setting.name, ":")[0], names)));
  if (setting.on_hypercube()) {
    if (!cube)
      throw InputError(fmt::format(
          "with --input {}, the group must be orthogonal, not '{}', which needs --input hypercube",
          problem.model.input.text, setting.name.substr(0, 60)));
    if (!d && !setting.graded) throw InputError("this group needs the dimension, as -d");
    if (d) setting.finite = theory::finite::read_finite_group(setting.name, *d);
    if (null == "independent") problem.null = theory::Null::independent;
    return setting;
  }
  if (null == "independent" && !cube)
    throw InputError(
        "under the orthogonal group, alignments take the average null; the independent one is for "
        "--input hypercube, and for lowdegree");
  if (null == "independent")
    answer.notes.emplace_back(
        "The orthogonal group takes the average null. For a label of signs that is the independent "
        "one, as long as no direction is known.");
  if (cube) read_on_signs(setting);
  return setting;
}

std::optional<Value> finite_cost(const Quantity& cost, int digits, const std::string& what,
                                 Answer& answer) {
  if (cost.is_undecided()) {
    answer.notes.push_back(what + " is not given: " + cost.reason() +
                           ". It lies between the pair samples and the runtime.");
  } else {
    require_digits(cost, digits, what, answer);
  }
  return cost.ball().is_positive() ? cost.value(digits) : std::nullopt;
}

theory::Sampling checked_sampling(const Randomness& randomness) {
  require_within("the seed", static_cast<double>(randomness.seed), 0, limits::seed);
  require_within("threads", randomness.threads, 0, limits::threads);
  return {randomness.seed, [threads = randomness.threads](std::size_t count, const auto& body) {
            sim::parallel_for(count, threads, body);
          }};
}

int required_digits(const theory::GroupProblem& problem, int digits) {
  const bool is_several =
      problem.model.indices > 1 && problem.model.input.kind != model::InputLaw::Kind::hypercube;
  return is_several && !problem.insists_on_digits ? 1 : digits;
}

void note_open_search(const theory::Optimum& optimum, const std::string& what, Answer& answer) {
  if (!optimum.complete)
    answer.notes.push_back("The search for the " + what +
                           " is not complete: a degree that was not reached may be better.");
  if (optimum.degree && !optimum.rivals.empty())
    answer.notes.push_back(fmt::format("Within the errors, degree {} may be as good in {}.",
                                       listed(optimum.rivals), what));
}

}  // namespace gegen::api
