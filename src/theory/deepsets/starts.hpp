#pragma once

#include <optional>
#include <string>
#include <vector>

#include "theory/deepsets/flow.hpp"
#include "theory/deepsets/setup.hpp"

/// Where the flow of L starts, at ‖Aw‖ = 1, and how long it takes from there.
namespace gegen::theory {

/// The start with this r and cos sθ.
[[nodiscard]] FlowStart unit_start(int s, double delta, double r, double cos);

/// The time to an accuracy.
struct Arrival {
  Quantity time;  ///< Missing, with the reason, if it never comes or that is not decided.
  bool never = false;
};

struct SeedStart {
  ComplexBalls student;  ///< Aw
  Quantity r;
  Quantity cos;
  Arrival arrival;
};

/// δ needs this many digits more than the time, which is sensitive to it near ε.
inline constexpr int guard_digits_for_time = 8;

/// The start that the seed draws, certified.
[[nodiscard]] SeedStart start_of_seed(const DeepSetsLink& link, const EnclosedInstance& instance,
                                      const std::vector<model::Complex>& w, const Quantity& delta,
                                      const numeric::Exact& epsilon, int time_digits,
                                      Budget& budget);

/// That cos sθ₀ ≥ 1/2 for a Gaussian w₀, whose θ₀ is uniform (Lemma 4.6).
[[nodiscard]] inline numeric::Rational chance_of_phase() { return {1, 3}; }

/// Whether almost every start reaches the accuracy, or none does; nothing if neither is proved.
[[nodiscard]] std::optional<bool> is_accuracy_reached(const Quantity& delta,
                                                      const numeric::Exact& epsilon);

/// One draw, estimated.
struct StartTrial {
  Quantity delta;
  Quantity r;
  Arrival arrival;
};

/// Over Gaussian w₀, with the A and h* of the seed.
[[nodiscard]] std::vector<StartTrial> over_starts(int s, const DeepSetsSetup& setup,
                                                  std::uint64_t seed, const Quantity& delta,
                                                  const numeric::Exact& epsilon, Budget& budget);

/// Over the instances of `count` seeds.
[[nodiscard]] std::vector<StartTrial> over_seeds(int s, const DeepSetsSetup& setup,
                                                 std::uint64_t first, int count,
                                                 const numeric::Exact& epsilon, Budget& budget);

}  // namespace gegen::theory
