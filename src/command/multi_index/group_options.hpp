#pragma once

#include "command/options.hpp"
#include "theory/equivariant/leap.hpp"
#include "theory/groups/registry.hpp"

/// What `align`, `leap` and `predict` share.
namespace gegen::command {

[[nodiscard]] Option group_option();
/// The group that was named, or else the first that acts on this input.
[[nodiscard]] theory::Group read_group(const std::optional<std::string>& name,
                                       const model::Model& model);
[[nodiscard]] Budget group_budget(const Request& request);

/// Notes it if the search was not complete, or if the errors leave the winner open.
void note_open_search(const theory::Optimum& optimum, const std::string& what, Result& result);

/// The result of `leap`.
[[nodiscard]] Result leap_result(const Request& request, const model::Model& model,
                                 const theory::Group& group, Dimension d);

}  // namespace gegen::command
