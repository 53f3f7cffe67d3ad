#pragma once

#include <array>
#include <optional>
#include <vector>

#include "calculus/closed_form.hpp"
#include "core/budget.hpp"
#include "numeric/quantity.hpp"

namespace gegen::enclosure {

/// The coefficients E[f(G) he_k(G)] of one integrable function, by the cheapest sound route: an
/// identity, a closed form, or an enclosure at rising precision.
class HermiteSeries {
 public:
  explicit HermiteSeries(syntax::Expr f);

  /// Coefficient k to `digits`, or as near as the budget allows. The quadrature takes in all
  /// degrees up to `ahead` at once. A ball that holds 0 is a zero that is not proved.
  [[nodiscard]] Quantity coefficient(int k, int digits, int ahead, Budget& budget);
  /// The rule that proves coefficient k to be 0, if one does without any quadrature.
  [[nodiscard]] std::optional<std::string> zero_reason(int k);
  /// Whether all coefficients from k on are zero, as f is a polynomial.
  [[nodiscard]] bool ends_before(int k) const;

 private:
  [[nodiscard]] std::optional<Quantity> from_closed_form(int k, int digits);
  /// A coefficient that is lost beside the rest of f, from the part of f that has its parity.
  [[nodiscard]] std::optional<Quantity> from_parts(int k, int digits, int ahead, Budget& budget);
  [[nodiscard]] std::optional<int> degree_of_part(int k) const { return part_degrees_.at(k % 2); }

  syntax::Expr f_;
  std::array<std::optional<int>, 2> part_degrees_;
  bool tried_closed_form_ = false;
  std::optional<calculus::HermiteIntegrals> closed_form_;
  std::vector<Quantity> enclosed_;
  long enclosed_bits_ = 0;
  /// For the precision that tiny constants call for, which a true zero would never stop asking for.
  Budget for_depth_ = Budget::to_try(work::side);
  std::array<bool, 2> tried_parts_ = {};  ///< By parity. A part is not split again.
  std::array<std::vector<HermiteSeries>, 2> parts_;
};

}  // namespace gegen::enclosure
