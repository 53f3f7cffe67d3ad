#pragma once

#include "numeric/complex_ball.hpp"
#include "theory/deepsets/flow.hpp"

namespace gegen::theory {

/// θ₀ = (πn + φ)/s with a whole n and |φ| ≤ π/2. The lines with φ = 0 are those that a flow may be
/// unable to leave, so φ is exactly 0 on them, and keeps its own digits however near it is.
class StartAngle {
 public:
  StartAngle(const FlowRequest& request, long precision);

  /// From −π to π.
  [[nodiscard]] numeric::Ball angle() const;
  /// e^(ijθ₀)
  [[nodiscard]] numeric::ComplexBall turned(int j) const;

 private:
  int s_;
  long half_turns_ = 0;  ///< n
  numeric::Ball rest_;   ///< φ
};

}  // namespace gegen::theory
