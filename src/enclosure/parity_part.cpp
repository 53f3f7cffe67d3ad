#include "enclosure/parity_part.hpp"

#include "calculus/canonical.hpp"
#include "calculus/closed_form.hpp"
#include "core/control.hpp"
#include "gegen/errors.hpp"

namespace gegen::enclosure {
using calculus::Canonical;
using syntax::Expr;

std::vector<Expr> split_parity_part(const Expr& f, calculus::Parity parity) {
  try {
    const Expr mirrored = calculus::with_index(f, -syntax::index());
    Canonical canonical;
    const auto sum = canonical.expand(
        (parity == calculus::Parity::even ? f + mirrored : f - mirrored) / syntax::number(2));
    if (!sum) return {};
    calculus::Sum closed;
    calculus::Sum others;
    for (const auto& term : *sum) {
      checkpoint();
      (calculus::closed_form(canonical.spelled_out(calculus::Sum{term})) ? closed : others)
          .insert(term);
    }
    std::vector<Expr> parts;
    for (const auto* part : {&closed, &others})
      if (!part->empty()) parts.push_back(canonical.spelled_out(*part));
    return parts;
  } catch (const InputError&) {
    return {};  // The sum is past the limits on a tree.
  }
}

}  // namespace gegen::enclosure
