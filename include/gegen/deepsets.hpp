#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gegen/answer.hpp"

/// Zweig and Bruna's symmetric single-index model. The teacher is F(x) = f(⟨h*, p(x)⟩), where p has
/// the normalised power sums of a set of N points. The student has the vector Aw in place of h*,
/// with A_km = c_k √k a_m^k for an activation Σ c_k z^k and M frozen weights a_m on the unit
/// circle. Its state is r e^(iθ) = ⟨Aw, h*⟩ and v = ‖Aw‖² − r². Also δ = 1 − ‖P_A h*‖², the link is
/// f = Σ α_j z^j/√j!, and s is the least j ≥ 1 with α_j ≠ 0.
///
/// A number that is given as text is a constant of the model language, such as "1e-30" or "1/3",
/// and is taken exactly. Every function throws InputError for a field outside its range, and
/// NotReached past the limit on work.
namespace gegen {

inline constexpr const char* deepsets_default_link = "z^3/sqrt(18) + z^4/sqrt(72) + z^5/sqrt(360)";

enum class DeepSetsLoss {
  correlation,  ///< L = |α_s| (‖Aw‖^(2s)/2 − Re ⟨Aw, h*⟩^s)
  full,         ///< L̂ = Σ |α_j|² (‖Aw‖^(2j)/2 − Re ⟨Aw, h*⟩^j)
};

/// A hypothesis of the paper.
struct DeepSetsCondition {
  std::string source;  ///< Its number there.
  std::string statement;
  std::optional<bool> holds;  ///< Empty if that is not decided.
};

struct DeepSetsState {
  std::optional<Value> t;
  std::optional<Value> r;
  std::optional<Value> cos;  ///< Of sθ.
  std::optional<Value> v;
};

struct DeepSetsFlowRequest {
  enum class Method { both, quadrature, ode };

  std::string r0;
  std::optional<int> exponent = {};  ///< s, from 1 to 100; by default the link's.
  std::string delta = "0";
  std::optional<std::string> cos0 = {};    ///< 1/2, unless theta0 is given instead.
  std::optional<std::string> theta0 = {};  ///< θ itself, on which the full loss depends.
  std::optional<std::string> v0 = {};      ///< By default 1 − r₀².
  /// Stop once r ≥ 1 − ε, cos sθ ≥ 1 − ε and v ≤ ε. It is 0.01, unless `until` is given instead.
  std::optional<std::string> epsilon = {};
  std::optional<std::string> until = {};  ///< Stop at this time.
  DeepSetsLoss loss = DeepSetsLoss::correlation;
  std::optional<std::string> link = {};  ///< By default deepsets_default_link.
  Method method = Method::both;
  int points = 200;                ///< The most points of the trajectory, from 2 to 100,000.
  std::optional<int> digits = {};  ///< 10 by default. Giving them raises the limit on work.
  bool certify = false;            ///< Refuse what has no quadrature, and raise that limit too.
};

/// Theorem 4.2, with the constant 1.
struct DeepSetsTheorem {
  struct Escape {
    Value r0;
    std::optional<Value> time;
    std::optional<Value> bound;  ///< 2^(s²) r₀^(−4s) + log(1/ε); only the logarithm for s = 1.
  };
  std::vector<DeepSetsCondition> conditions;
  Value growth_exponent;       ///< The time grows like this power of r₀ as r₀ → 0.
  int bound_exponent = 0;      ///< The bound grows like this one.
  std::vector<Escape> growth;  ///< From r₀, r₀/10 and r₀/100, to 3 digits.
};

struct DeepSetsFlowResult : Answer {
  enum class Ending { global_minimum, local_minimum, saddle };

  int s = 0;
  DeepSetsState start;
  std::optional<DeepSetsState> dip;    ///< The first minimum of r.
  std::optional<DeepSetsState> end;    ///< At the goal.
  std::string never;                   ///< Why there is no end.
  std::optional<DeepSetsState> limit;  ///< As t → ∞.
  std::optional<bool> methods_agree;   ///< If both ran.
  std::optional<Value> time_by_ode;
  std::optional<Ending> ends_in;  ///< For the full loss, as is limit_theta.
  std::optional<Value> limit_theta;
  std::optional<DeepSetsTheorem> theorem;  ///< For the loss L and an accuracy.
  std::vector<DeepSetsState> trajectory;
  std::vector<std::array<double, 4>> curve;  ///< Its t, r, cos and v unrounded, to draw it.
};

/// The gradient flow of Theorem 4.1. With m = r e^(iθ) and u = v + r², the loss L gives
///
///   dm/dt = (1 − δ) conj(m)^(s−1) − u^(s−1) m.
///
/// Accuracy: for L the end is certified, by a quadrature of the first integral, if r₀ > 0 and
/// cos sθ₀ > −1. The trajectory and the full loss are estimated by Runge–Kutta steps.
[[nodiscard]] DeepSetsFlowResult deepsets_flow(const DeepSetsFlowRequest& request,
                                               const Context& context = {});

/// A teacher and a student. What is not given is drawn from the seed.
struct DeepSetsSpec {
  std::string link = deepsets_default_link;  ///< Analytic in z. It is cut off after degree 40.
  /// "experiment" (section 5), "arctan" (Corollary 4.7), or a formula in z and N.
  std::string activation = "experiment";
  std::optional<int> width = {};          ///< M, up to 1000; by default 4N.
  std::optional<int> rows = {};           ///< Of A, up to 2000; by default 3M/2, and at least 6N.
  std::vector<std::string> weights = {};  ///< The angles of the a_m in turns, from 0 to 1.
  std::vector<std::string> teacher = {};  ///< h* up to a factor. The entries may use i.
  std::int64_t seed = 0;                  ///< From 0 to 2^53.
};

/// The information exponent s. It is estimated if a lower coefficient is not proved to be 0.
struct DeepSetsExponent {
  int s = 0;
  Grade grade = Grade::estimated;
  std::string reason;
};

/// Sampled. One that lies among the trials that never reach the accuracy is empty.
struct DeepSetsQuantiles {
  std::optional<Value> q10;
  std::optional<Value> median;
  std::optional<Value> q90;
};

struct DeepSetsModelRequest {
  DeepSetsSpec model = {};
  int n = 25;                    ///< From 2 to 250.
  std::string epsilon = "0.01";  ///< From 1e-9 to 0.999.
  /// The flow time allowed; by default that of 20,000 steps at the rate 0.0025.
  std::optional<double> time = {};
  std::vector<std::string> student = {};  ///< The Aw whose losses are wanted; else the start.
  std::optional<int> digits = {};         ///< Up to 100; by default 10, and 6 for the time.
};

struct DeepSetsModelResult : Answer {
  DeepSetsExponent exponent;
  double epsilon = 0;
  int width = 0;
  int rows = 0;
  std::vector<double> weights;
  std::vector<std::complex<double>> teacher;
  std::vector<std::optional<Value>> row_scales;  ///< c_k √k
  std::optional<Value> delta;
  std::optional<Value> condition_number;  ///< Of A.

  std::optional<Value> sigma_plus;   ///< The largest |c_k| √k for k ≤ N.
  std::optional<Value> sigma_minus;  ///< The least for k ≤ √N.
  std::optional<Value> tail;         ///< Σ k|c_k|² over k > N, if a bound on it is found.
  std::vector<DeepSetsCondition> assumptions;

  std::optional<Value> r0;  ///< Of the start that the seed draws, with ‖Aw‖ = 1.
  std::optional<Value> cos0;
  std::optional<Value> time;  ///< From there to the accuracy.
  std::optional<Value> loss;
  std::optional<Value> full_loss;
  std::optional<Value> squared_loss;  ///< E|F − F_w|² over U(N).

  Value chance_of_phase;  ///< That cos sθ₀ ≥ 1/2. These are over Gaussian starts.
  std::optional<Value> chance_of_success;
  double time_limit = 0;
  std::optional<Value> chance_in_time;
  DeepSetsQuantiles r0_quantiles;
  DeepSetsQuantiles time_quantiles;
};

/// δ, the paper's assumptions, the losses and the time of the flow of L, for one instance.
///
/// Accuracy: certified in ball arithmetic, for A cut to its rows. The condition number is
/// estimated, as is the full loss of a link that is cut off. The quantiles and the chance in time
/// are sampled from 400 starts.
[[nodiscard]] DeepSetsModelResult deepsets_model(const DeepSetsModelRequest& request,
                                                 const Context& context = {});

struct DeepSetsSurveyRequest {
  DeepSetsSpec model = {};
  std::vector<int> sizes = {25};  ///< The N, from 2 to 250.
  int seeds = 100;                ///< From 2 to 100,000, counted from the model's.
  std::string epsilon = "0.01";
  std::optional<double> time = {};
};

struct DeepSetsSurveyResult : Answer {
  struct Trial {
    std::int64_t seed = 0;
    std::optional<Value> delta;
    std::optional<Value> r0;
    std::optional<Value> time;
  };
  struct Size {
    int n = 0;
    int width = 0;
    std::vector<Trial> trials;
    int never = 0;  ///< The trials that do not reach the accuracy.
    std::optional<Value> chance_in_time;
    DeepSetsQuantiles delta;
    DeepSetsQuantiles r0;
    DeepSetsQuantiles time;
  };
  DeepSetsExponent exponent;
  double epsilon = 0;
  std::vector<Size> sizes;
  std::optional<Value> time_exponent;  ///< The median time as a power of N, fitted.
  int bound_exponent = 0;              ///< That of Corollary 4.7.
};

/// δ, r₀ and the time over many seeds, at each N. A trial's numbers are estimated.
[[nodiscard]] DeepSetsSurveyResult deepsets_survey(const DeepSetsSurveyRequest& request,
                                                   const Context& context = {});

struct DeepSetsSimulateRequest {
  DeepSetsSpec model = {};
  int n = 25;
  std::int64_t samples = 50'000;
  std::int64_t steps = 20'000;
  double rate = 0.0025;
  int runs = 10;                          ///< With the seeds from the model's on.
  std::optional<DeepSetsLoss> loss = {};  ///< By default each in turn.
  double tolerance = 1e-4;  ///< Of the gradient between passes over the data, up to 0.01.
  int points = 200;         ///< Recorded in a run.
  int threads = 0;          ///< 0 for all.
};

struct DeepSetsSimulateResult : Answer {
  /// The doubles are data: one random outcome, in single precision.
  struct Point {
    std::int64_t step = 0;
    double r = 0;
    double cos = 0;
    double v = 0;
    DeepSetsState flow;  ///< The population flow from the same start, estimated to 5 digits.
  };
  struct Run {
    int number = 0;
    DeepSetsLoss loss = DeepSetsLoss::correlation;
    double delta = 0;
    bool diverged = false;  ///< Then the trajectory ends early.
    std::vector<Point> trajectory;
  };
  int s = 0;
  int width = 0;
  int rows = 0;
  std::vector<Run> runs;
};

/// The experiment of section 5: preconditioned descent on Haar samples, beside the flow. The result
/// does not depend on the threads. Throws InputError if the samples do not fit in memory.
[[nodiscard]] DeepSetsSimulateResult deepsets_simulate(const DeepSetsSimulateRequest& request,
                                                       const Context& context = {});

}  // namespace gegen
