#pragma once

#include "theory/groups/hypercube/permutations.hpp"
#include "theory/groups/orthogonal/orthogonal.hpp"

namespace gegen::theory {

struct Group {
  std::string name;
  std::string symbol;  ///< As it stands in a chain of subgroups.
  bool on_hypercube;
  /// Throws InputError past a limit.
  std::shared_ptr<Stabiliser> (*start)(const GroupProblem&, Budget&);
};

/// The first that suits an input law is its default.
[[nodiscard]] inline std::vector<Group> groups() {
  return {{"orthogonal", "O", false, orthogonal_group},
          {"permutation", "S", true, permutation_group},
          {"signed-permutation", "B", true, signed_permutation_group}};
}

}  // namespace gegen::theory
