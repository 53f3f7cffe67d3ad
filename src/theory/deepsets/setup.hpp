#pragma once

#include <cstdint>
#include <map>

#include "numeric/exact.hpp"
#include "theory/deepsets/analytic.hpp"
#include "theory/deepsets/student.hpp"

namespace gegen::theory {

/// f = Σ α_j z^j/√j!, up to the last degree.
struct DeepSetsLink {
  static constexpr int last_degree = 40;

  /// Throws InputError unless it is analytic at 0 and has a term of such a degree.
  DeepSetsLink(syntax::Expr f, int digits);

  syntax::Expr formula;
  Taylor taylor;
  int s;  ///< The least degree that is proved to occur.

  [[nodiscard]] bool is_s_proved() const { return taylor.zeros_proved_below(s); }
  /// The decimals to which the coefficients below s are known to be 0, if s is not proved.
  [[nodiscard]] double zero_decimals() const;
  [[nodiscard]] numeric::Ball alpha(int j) const;
  /// j|α_j|², the weights of the flow of L̂.
  [[nodiscard]] std::map<int, numeric::Ball> weights() const;
  /// s|α_s|: a step of descent on L advances the flow's time by this much, times its rate.
  [[nodiscard]] double pace() const;
};

struct DeepSetsSetup {
  int n = 0;
  int width = 0;
  int rows = 0;
  syntax::Expr activation = {};  ///< Null for the experiment's, with c_k √k = (1 − 1/N)^k.
  std::vector<numeric::Exact> turns = {};    ///< Empty if they are drawn.
  std::vector<numeric::Exact> teacher = {};  ///< The same; up to a factor.

  /// c_k √k for k = 1, …, count.
  [[nodiscard]] std::vector<numeric::Ball> scales(int count, long precision) const;
  /// Random but for what the user gave, which is rounded.
  [[nodiscard]] model::DeepSetsInstance instance(std::uint64_t seed) const;
  /// The same without that rounding. The scales of a precision are computed once for all seeds.
  [[nodiscard]] InstanceAt enclosed(std::uint64_t seed) const;

  mutable std::map<long, std::vector<numeric::Ball>> known_scales = {};
};

[[nodiscard]] ComplexBalls complex_balls(const std::vector<numeric::Exact>& entries,
                                         long precision);

/// The working precision of what passes through Taylor series, which lose many bits.
[[nodiscard]] inline long series_precision(int digits) { return numeric::bits_for(digits) + 256; }

}  // namespace gegen::theory
