#pragma once

#include "theory/equivariant/stabiliser.hpp"
#include "theory/single_index/complexity.hpp"

namespace gegen::theory {

struct Irreducible {
  int degree;
  numeric::Integer dimension;
  GammaNorms gamma;
  int digits;

  /// √n/‖Γ‖_F or n/‖Γ‖_op; not finite if Γ may be 0.
  [[nodiscard]] Quantity cost(Cost which) const;
};

struct Alignment {
  std::vector<Irreducible> irreducibles;  ///< Those shown, and those that could have won.
  Optimum samples;
  Optimum runtime;

  [[nodiscard]] const Optimum& optimum(Cost which) const {
    return which == Cost::samples ? samples : runtime;
  }
  /// Align_m or Align_T.
  [[nodiscard]] Quantity complexity(Cost which) const;
};

/// Searches every degree that could win. Those up to `shown` are computed even if they cannot.
[[nodiscard]] Alignment align(Stabiliser& group, int shown, int digits, Budget& budget);

}  // namespace gegen::theory
