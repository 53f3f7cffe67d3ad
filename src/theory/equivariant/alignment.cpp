#include "theory/equivariant/alignment.hpp"

#include <algorithm>

#include "core/limits.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

const Quantity& norm_for(Cost which, const GammaNorms& gamma) {
  return which == Cost::samples ? gamma.frobenius : gamma.operator_norm;
}

/// Whether a degree is sure to lose. Without its Γ, that is taken to be a projector of full rank.
bool loses(Cost which, const Stabiliser& group, int degree, const Alignment& alignment) {
  const Ball n(group.dimension(degree), 128);
  Ball norm = which == Cost::samples ? sqrt(Ball(group.rank(degree), 128)) : Ball(1);
  const auto row = std::ranges::find(alignment.irreducibles, degree, &Irreducible::degree);
  if (row != alignment.irreducibles.end() && norm_for(which, row->gamma).ball() < norm)
    norm = norm_for(which, row->gamma).ball().upper();
  return !norm.is_positive() ||
         (which == Cost::samples ? sqrt(n) : n) / norm > alignment.complexity(which).ball();
}

void add_irreducible(Stabiliser& group, int degree, int digits, Budget& budget,
                     Alignment& alignment) {
  Irreducible row{degree, group.dimension(degree), {}, digits};
  try {
    row.gamma = group.gamma(degree, digits, budget);
  } catch (const NotReached& error) {
    row.gamma = GammaNorms::all(Quantity::missing(error.what()));
  }
  alignment.irreducibles.push_back(row);
  for (const Cost which : {Cost::samples, Cost::runtime}) {
    auto& best = (which == Cost::samples ? alignment.samples : alignment.runtime).degree;
    const Ball cost = row.cost(which).ball();
    if (cost.is_finite() && (!best || cost.upper() < alignment.complexity(which).ball().upper()))
      best = degree;
  }
}

}  // namespace

Quantity Irreducible::cost(Cost which) const {
  const Quantity& norm = norm_for(which, gamma);
  if (!norm.ball().is_positive()) return {};
  const Ball n(dimension, numeric::bits_for(digits) + 16);
  return Enclosure{which == Cost::samples ? sqrt(n) : n} / norm;
}

Quantity Alignment::complexity(Cost which) const {
  const auto& best = optimum(which).degree;
  return best ? std::ranges::find(irreducibles, *best, &Irreducible::degree)->cost(which)
              : Quantity();
}

Alignment align(Stabiliser& group, int shown, int digits, Budget& budget) {
  Alignment alignment;
  const int last = group.last_degree().value_or(limits::spectrum_degree);
  bool gave_up = false;
  for (int degree = 1; degree <= last; ++degree) {
    const bool matters = !loses(Cost::samples, group, degree, alignment) ||
                         !loses(Cost::runtime, group, degree, alignment);
    if (degree > shown && (!matters || gave_up)) continue;
    add_irreducible(group, degree, digits, budget, alignment);
    gave_up = !alignment.irreducibles.back().gamma.trace.ball().is_finite();
  }
  for (const Cost which : {Cost::samples, Cost::runtime}) {
    Optimum& optimum = which == Cost::samples ? alignment.samples : alignment.runtime;
    // Where the degrees have no end, the bound in loses() grows with them.
    optimum.complete =
        group.last_degree() ||
        (optimum.degree && sqrt(Ball(group.dimension(last), 128) / Ball(group.rank(last), 128)) >
                               alignment.complexity(Cost::samples).ball());
    for (int degree = 1; degree <= last; ++degree) {
      if (degree == optimum.degree || loses(which, group, degree, alignment)) continue;
      const auto row = std::ranges::find(alignment.irreducibles, degree, &Irreducible::degree);
      const bool computed =
          row != alignment.irreducibles.end() && row->gamma.trace.ball().is_finite();
      optimum.complete &= computed;
      if (computed) optimum.rivals.push_back(degree);
    }
  }
  return alignment;
}

}  // namespace gegen::theory
