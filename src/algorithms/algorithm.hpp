#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gegen/algorithm.hpp"
#include "sim/run/statistics.hpp"
#include "sim/run/sweep.hpp"
#include "theory/bayes/bayes.hpp"
#include "theory/kernel/kernel.hpp"
#include "theory/sgd/sgd.hpp"
#include "theory/single_index/growth.hpp"

/// The learning algorithms. Each is one file, which says all that the theory and the simulator know
/// of it, and one line in registry.cpp.
namespace gegen::algorithms {

struct Algorithm;

/// An algorithm and its options. What is not set is chosen for the model.
struct Settings {
  std::string name;
  std::optional<int> degree = {};
  theory::Transform transform = {};
  syntax::Expr activation = {};  ///< Of the index, r and d.
  std::optional<double> rate = {};
  std::optional<double> start = {};
  bool full = false;  ///< Run SGD in R^d, not as the chain of its overlap.
  std::optional<int> boost = {};
  std::optional<int> boost_degree = {};
  double level = 0.5;   ///< The overlap of the hitting time.
  bool search = false;  ///< Measure the hitting time alone; m is then its limit.
  theory::Loss loss = theory::Loss::correlation;
  syntax::Expr rate_formula = {};             ///< Of d, in place of `rate`.
  bool random_start = false;                  ///< In place of `start`.
  bool raw_x = false;                         ///< Weigh x itself, and not x/‖x‖.
  std::optional<theory::Kernel> kernel = {};  ///< Its formula is null if it is the activation.
  std::optional<double> ridge = {};
  model::Prior prior = {};
  bool raw_lengths = false;  ///< Leave a draw from the prior as it is, and not of length 1.

  /// Throws InputError if the registry has none of this name.
  [[nodiscard]] const Algorithm& algorithm() const;
  /// Whether it takes one sample a step.
  [[nodiscard]] bool is_online() const;
};

/// What the orders of growth follow from.
struct Signals {
  const model::Model& model;
  std::int64_t d;
  const std::map<int, Quantity>& xi_norm2;
  const std::map<int, theory::LargeDLaw>& laws;
  const theory::Exponent& information;
  const theory::Exponent& generative;
  const Quantity& first_mu;  ///< μ_k at the information exponent.
  int digits;
  Quantity mean = {};  ///< E y, if it came with μ_k.
};

/// A run needs of the order of d^power/‖ξ_degree‖² samples.
struct SampleLaw {
  int degree;
  double power;
};

/// A sharp curve, with what was chosen for it.
struct SharpCurve {
  /// The drift of an online method.
  struct Online {
    theory::SgdSetting setting;
    theory::SgdCurve drift;
  };
  std::string method;   ///< "the spectral method of degree 2"
  std::string weights;  ///< "the optimal weights"
  std::string caveat;   ///< A sentence on how the curve bears on a single run.
  theory::CurveQuestion question;
  theory::Curve curve = {};
  std::optional<int> degree = {};
  std::optional<Online> online = {};
  std::optional<theory::KernelCurve> kernel = {};
  std::optional<theory::BayesCurve> bayes = {};
  std::string warning = {};  ///< A few words, for the headline. A note has the rest.
  Setup setup = {};
};

/// What a trial gives, as its sim::Outcome.
enum class Measures {
  overlap,           ///< From all its samples at once.
  overlap_and_time,  ///< Online: also the step at which the overlap passed the level.
  statistic,         ///< A test statistic, on the data and under the null.
  error,             ///< The mean squared error on fresh samples, and on its own.
};

/// A way to run an algorithm, as a user would ask for it, that `predict` sets beside the others.
struct Candidate {
  std::string key;
  std::string name;
  AlgorithmSpec spec;
  std::string unavailable = {};  ///< Why this model has no such run.
  /// A factor on the limits on work. A row that is cut short so does not lower the plan's status.
  double effort = 1;
};

/// Other settings, which a user may have run in place of those that they name.
struct Variant {
  std::string words;  ///< "the squared loss (--loss squared)"
  Settings settings;
  bool is_same_method = false;  ///< Papers call both by one name.
};

/// A function that an algorithm lacks is null.
struct Algorithm {
  std::string name;
  /// The options that it takes beside the degree, as the command line spells them.
  std::vector<std::string> options;
  Measures measures = Measures::overlap;
  bool degree_is_hermite_order = false;
  bool has_degree = true;
  /// Its runs iterate until they settle. So its curve may jump, runs near a jump end on either
  /// side, and how near they come to an overlap of 0 or 1 depends on when they are stopped.
  bool seeks_fixed_point = false;

  /// Throws InputError for options that do not suit it, whatever the model.
  void (*check)(const Settings&) = nullptr;
  /// Makes every choice that the procedure needs.
  void (*choose)(const model::Model&, std::int64_t d, Settings&) = nullptr;
  sim::Procedure (*procedure)(const model::Model&, std::int64_t d, const Settings&) = nullptr;
  /// About how many nanoseconds a trial takes, for completed settings. Every procedure has it.
  double (*work)(const model::Model&, double d, double m, const Settings&) = nullptr;
  std::vector<Variant> (*variants)(const model::Model&, const Settings&) = nullptr;
  /// A note on what the procedure knows beside its samples; it may be empty.
  std::string (*knowledge)(const model::Model&, const Settings&) = nullptr;
  /// What runs with these settings use, as the simulator takes them.
  Setup (*setup)(const model::Model&, const Settings&) = nullptr;
  /// Marks its run files, if its procedure has changed since a release.
  std::string revision = {};
  /// Whether, with these choices, no rare turn of a run moves its overlap more than one sample can.
  bool (*concentrates)(std::int64_t d, const Settings&) = nullptr;

  /// Its rows in the table of docs/mathematics.md.
  std::vector<theory::AlgorithmCost> (*costs)(const Signals&) = nullptr;
  /// The law that runs with these options are held to.
  SampleLaw (*sample_law)(const model::Model&, std::int64_t d, const Settings&) = nullptr;

  /// If the question has no α, some are chosen where the curve rises.
  SharpCurve (*curve)(const model::Model&, Dimension, const Settings&,
                      theory::CurveQuestion) = nullptr;
  /// Whether it takes a model of several indices.
  bool predicts_several_indices = false;
  std::vector<Candidate> (*candidates)(const model::Model&) = nullptr;
  /// The bytes of a run of a candidate in R^d.
  double (*memory)(double d, double m) = nullptr;
};

[[nodiscard]] const std::vector<Algorithm>& registry();

/// The settings with every choice made.
[[nodiscard]] Settings completed(const model::Model& model, std::int64_t d, Settings settings);

/// The simulator's procedure for completed settings. The theory gives it the weights, as a table.
[[nodiscard]] sim::Procedure procedure_for(const model::Model& model, std::int64_t d,
                                           const Settings& settings);

/// The share by which a hitting time may be late.
[[nodiscard]] double resolution_of_times(const Settings& settings);

/// Whether the algorithm has a theory for this kind of model.
[[nodiscard]] bool is_predicted(const model::Model& model, const Algorithm& algorithm);

/// Boosting leaves the curve of the first estimate behind.
[[nodiscard]] bool has_curve(const Settings& settings);

/// The sharp curve at these α alone, for the settings as the simulator completes them.
[[nodiscard]] SharpCurve curve_of_runs(const model::Model& model, std::int64_t d,
                                       const Settings& settings, const std::vector<double>& alphas,
                                       int digits, std::optional<double> target2 = {});

/// The sharp curve at these α, to the digits of a figure: NaN where it has no value, and empty if
/// the theory has no answer. It is the overlap², or the error if that is what runs measure and no
/// overlap² is the target.
[[nodiscard]] std::vector<double> curve_to_draw(const model::Model& model, std::int64_t d,
                                                const Settings& settings,
                                                const std::vector<double>& alphas,
                                                std::optional<double> target2 = {});

/// The same for a curve that was computed already, with the rate or the ridge that was chosen for
/// it.
[[nodiscard]] std::vector<double> curve_to_draw(const model::Model& model, Dimension d,
                                                Settings settings, const SharpCurve& known,
                                                const std::vector<double>& alphas);

/// The α at which the curve under the runs leaves 0, returns to it or jumps, rising.
[[nodiscard]] std::vector<double> thresholds_to_draw(const model::Model& model, std::int64_t d,
                                                     const Settings& settings);

/// The orders of growth of every algorithm that applies to the model.
[[nodiscard]] std::vector<theory::AlgorithmCost> costs(const Signals& signals);

}  // namespace gegen::algorithms
