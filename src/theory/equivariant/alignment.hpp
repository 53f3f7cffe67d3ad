#pragma once

#include <map>

#include "theory/equivariant/stabiliser.hpp"
#include "theory/single_index/complexity.hpp"

namespace gegen::theory {

struct Irreducible {
  int degree;  ///< 0 where the group's irreducibles have no degree, but a name.
  numeric::Integer dimension;
  GammaNorms gamma;
  int digits;
  std::string name = {};
  bool is_pair = false;  ///< Whether it also stands for its conjugate, whose norms are the same.

  /// √n/‖Γ‖_F or n/‖Γ‖_op; not finite if Γ may be 0.
  [[nodiscard]] Quantity cost(Cost which) const;
};

struct Alignment {
  std::vector<Irreducible> irreducibles;  ///< Those shown, and those that could have won.
  Optimum samples;
  Optimum runtime;
  /// Where the degrees have an end: the least that one which was not reached may cost.
  std::map<Cost, numeric::Ball> least_if_missed;

  [[nodiscard]] const Optimum& optimum(Cost which) const {
    return which == Cost::samples ? samples : runtime;
  }
  /// Align_m or Align_T.
  [[nodiscard]] Quantity complexity(Cost which) const;
};

/// Searches every degree that could win. Those up to `shown` are computed even if they cannot.
[[nodiscard]] Alignment align(Stabiliser& group, int shown, int digits, Budget& budget);

/// M = (E K²)^(−1/2) = (Σ ‖Γ‖_F²/n)^(−1/2), the trivial irreducible included. The degrees that the
/// alignment lacks are added while that is quick, and the error bounds the rest.
[[nodiscard]] Quantity pair_samples(Stabiliser& group, const Alignment& alignment,
                                    const Quantity& invariant_signal, int digits);

}  // namespace gegen::theory
