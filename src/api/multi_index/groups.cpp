#include "api/multi_index/groups.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace gegen::api {

theory::Group checked_group(const std::optional<std::string>& name, const model::Model& model) {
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

void note_open_search(const theory::Optimum& optimum, const std::string& what, Answer& answer) {
  if (!optimum.complete)
    answer.notes.push_back("The search for the " + what +
                           " is not complete: a degree that was not reached may be better.");
  if (optimum.degree && !optimum.rivals.empty())
    answer.notes.push_back(fmt::format("Within the errors, degree {} may be as good in {}.",
                                       listed(optimum.rivals), what));
}

}  // namespace gegen::api
