#pragma once

#include "api/checks.hpp"
#include "theory/groups/registry.hpp"
#include "theory/single_index/complexity.hpp"

/// What align() and leap() share.
namespace gegen::api {

/// The group that was named, or else the first that acts on this input.
[[nodiscard]] theory::Group checked_group(const std::optional<std::string>& name,
                                          const model::Model& model);

/// Notes it if the search was not complete, or if the errors leave the winner open.
void note_open_search(const theory::Optimum& optimum, const std::string& what, Answer& answer);

}  // namespace gegen::api
