#pragma once

#include <optional>
#include <string>
#include <vector>

#include "theory/single_index/refine.hpp"

namespace gegen::theory {

/// A number with its error, and how far to trust that.
struct Quantity {
  numeric::Ball ball = numeric::Ball::whole_line();  ///< Not finite if it was not reached.
  Grade grade = Grade::estimated;
  std::string reason = {};  ///< The rule behind a zero.
  std::string exact = {};   ///< A closed form, if the grade is exact.

  [[nodiscard]] static Quantity zero(std::string reason) {
    return {0, Grade::certified, std::move(reason)};
  }
  [[nodiscard]] bool is_proved_zero() const { return ball.is_zero() && grade != Grade::estimated; }
  /// Nothing if it was not reached.
  [[nodiscard]] std::optional<Value> value(int digits) const;
};

/// ‖ξ_ℓ‖² for each of `degrees` (positive, increasing), or λ_ℓ² in the limit.
/// If `uninteresting_below` is given, a value under its entry there is not refined.
[[nodiscard]] std::vector<Quantity> spectrum(const model::Model& model, Dimension d,
                                             const std::vector<int>& degrees, int digits, Budget& budget,
                                             const std::vector<numeric::Ball>& uninteresting_below = {});

/// first, first + 1, …, last.
[[nodiscard]] std::vector<int> degrees_from(int first, int last);

}  // namespace gegen::theory
