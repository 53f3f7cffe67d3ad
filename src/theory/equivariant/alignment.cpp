#include "theory/equivariant/alignment.hpp"

#include <algorithm>

#include "core/limits.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

const Quantity& norm_for(Cost which, const GammaNorms& gamma) {
  return which == Cost::samples ? gamma.frobenius : gamma.operator_norm;
}

/// Without the degree's Γ, that is taken to be the largest possible. Nothing if it has no signal.
std::optional<Ball> least_cost(Cost which, const Stabiliser& group, int degree,
                               const Alignment& alignment) {
  const Ball n(group.dimension(degree), 128);
  Ball norm = group.eigenvalue_bound() *
              (which == Cost::samples ? sqrt(Ball(group.rank(degree), 128)) : Ball(1));
  const auto row = std::ranges::find(alignment.irreducibles, degree, &Irreducible::degree);
  if (row != alignment.irreducibles.end() && norm_for(which, row->gamma).ball() < norm)
    norm = norm_for(which, row->gamma).ball().upper();
  if (!norm.is_positive()) return std::nullopt;
  return (which == Cost::samples ? sqrt(n) : n) / norm;
}

/// Whether a degree is sure to lose.
bool loses(Cost which, const Stabiliser& group, int degree, const Alignment& alignment) {
  const auto least = least_cost(which, group, degree, alignment);
  return !least || *least > alignment.complexity(which).ball();
}

bool matters(const Stabiliser& group, int degree, const Alignment& alignment) {
  return !loses(Cost::samples, group, degree, alignment) ||
         !loses(Cost::runtime, group, degree, alignment);
}

/// Adds the degree with a rough Γ, if that shows it to lose.
bool add_as_loser(Stabiliser& group, int degree, int digits, Budget& budget, Alignment& alignment) {
  const auto gamma = group.rough_gamma(degree, budget);
  if (!gamma) return false;
  alignment.irreducibles.push_back({degree, group.dimension(degree), *gamma, digits});
  if (!matters(group, degree, alignment)) return true;
  alignment.irreducibles.pop_back();
  return false;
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

/// A bound on ‖Γ‖_F²/n at one degree.
Ball most_of_degree(const Stabiliser& group, int degree) {
  return square(Ball(group.eigenvalue_bound())) * Ball(group.rank(degree), 128) /
         Ball(group.dimension(degree), 128);
}

/// The same for this degree and all later ones. Under O(d) with h hidden directions the terms are
/// at most t_ℓ = C(ℓ + h − 1, ℓ)/C(ℓ + d − 2, ℓ), whose sum is t_ℓ (ℓ + d − 2)/(d − h − 2) (Gauss).
Ball most_from_degree(const Stabiliser& group, int degree) {
  if (const auto last = group.last_degree()) {
    Ball sum;
    for (; degree <= *last; ++degree) sum += most_of_degree(group, degree);
    return sum;
  }
  const numeric::Integer d = group.dimension(1);
  const int h = group.rank(degree) == 1 ? 1 : group.hidden();
  if (d <= h + 2) return Ball::whole_line();
  return {numeric::fraction(numeric::binomial(degree + h - 1, degree) * (degree + d - 2),
                            numeric::binomial(degree + d - 2, degree) * (d - h - 2)),
          128};
}

}  // namespace

Quantity pair_samples(Stabiliser& group, const Alignment& alignment,
                      const Quantity& invariant_signal, int digits) {
  Budget budget = Budget::to_try(group.last_degree() ? work::side : work::attempt);
  Quantity sum = invariant_signal * invariant_signal;
  Ball rest;
  int degree = 1;
  for (; degree <= group.last_degree().value_or(limits::spectrum_degree); ++degree) {
    Quantity norm;
    const auto row = std::ranges::find(alignment.irreducibles, degree, &Irreducible::degree);
    if (row != alignment.irreducibles.end()) {
      norm = row->gamma.frobenius;
    } else if (most_from_degree(group, degree) <
               ldexp(sum.ball(), 24 - numeric::bits_for(digits))) {
      break;
    } else if (budget.seconds_left() > 0) {
      try {
        norm = group.gamma(degree, digits, budget).frobenius;
      } catch (const NotReached&) {
        checkpoint();
        budget = budget.share(0);
      }
    }
    const Ball n(group.dimension(degree), numeric::bits_for(digits) + 16);
    const Quantity term = norm.map([&](const Ball& x) { return square(x) / n; });
    if (term.ball().radius() < most_of_degree(group, degree) && term.ball().is_finite()) {
      sum = sum + term;
    } else {
      rest += most_of_degree(group, degree);
    }
  }
  rest += most_from_degree(group, degree);
  sum = sum + Enclosure{hull(0, rest)};
  return sum.map([](const Ball& x) { return hull(1 / sqrt(x.upper()), 1 / sqrt(x.lower())); });
}

Quantity Irreducible::cost(Cost which) const {
  const Quantity& norm = norm_for(which, gamma);
  if (!norm.ball().is_positive()) return {};
  const Ball n(dimension, numeric::bits_for(digits) + 16);
  return Enclosure{which == Cost::samples ? sqrt(n) : n} / norm;
}

Quantity Alignment::complexity(Cost which) const {
  const auto& best = optimum(which).degree;
  if (best) {
    // Another degree that may be as good, within a wider error, lowers the least possible cost.
    Quantity least = std::ranges::find(irreducibles, *best, &Irreducible::degree)->cost(which);
    for (const Irreducible& row : irreducibles)
      if (const Quantity cost = row.cost(which);
          cost.ball().is_finite() && cost.ball().lower() < least.ball().lower())
        least = max(least, cost).map([&](const Ball&) {
          return hull(cost.ball().lower(), least.ball().upper());
        });
    if (const auto missed = least_if_missed.find(which); missed != least_if_missed.end())
      least = least.map([&](const Ball& x) { return hull(missed->second, x); });
    return least;
  }
  const bool is_silent =
      optimum(which).complete && std::ranges::all_of(irreducibles, [](const Irreducible& row) {
        return row.gamma.trace.ball().contains_zero();
      });
  return Quantity::missing(is_silent ? "no irreducible shows a signal at this d" : "");
}

Alignment align(Stabiliser& group, int shown, int digits, Budget& budget) {
  Alignment alignment;
  const int last = group.last_degree().value_or(limits::spectrum_degree);
  group.expect_degrees(shown);
  bool gave_up = false;
  bool is_dear = false;
  for (int degree = 1; degree <= last; ++degree) {
    if (degree > shown && (gave_up || !matters(group, degree, alignment))) continue;
    if (degree > shown && is_dear && add_as_loser(group, degree, digits, budget, alignment))
      continue;
    const double before = budget.seconds_spent();
    add_irreducible(group, degree, digits, budget, alignment);
    is_dear |= budget.seconds_spent() - before > work::attempt;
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
      if (computed || !group.last_degree()) continue;
      const Ball least = least_cost(which, group, degree, alignment).value().lower();
      Ball& missed = alignment.least_if_missed.try_emplace(which, least).first->second;
      missed = min(missed, least);
    }
  }
  return alignment;
}

}  // namespace gegen::theory
