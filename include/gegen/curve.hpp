#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gegen/algorithm.hpp"
#include "gegen/answer.hpp"
#include "gegen/model.hpp"

namespace gegen {

struct CurveRequest {
  ModelSpec model;
  AlgorithmSpec algorithm;
  std::optional<std::int64_t> d = {};  ///< A kernel needs it. Without it, the limit d → ∞.
  /// Values of α = m/d, from 1e-12 to 1e15. By default, some where the curve rises.
  std::vector<double> alphas = {};
  std::vector<std::int64_t> samples = {};  ///< Values of m, in place of `alphas`. They need d.
  std::optional<double> overlap2 = {};     ///< A target, from 1e-6 to 0.999999.
  /// By default 6 must be right, and up to 10 are given; from a random start 3, and up to 4.
  std::optional<int> digits = {};
};

struct CurveResult : Answer {
  struct Point {
    double alpha;
    /// From a random start, the mean over runs. A kernel has one only beside a target: that of a
    /// direction that predicts as well.
    std::optional<Value> overlap2;
    std::optional<Value> failure =
        {};  ///< From a random start: the chance that the target was not met.
    std::optional<Value> mse = {};  ///< On a fresh label: of a kernel, AMP or the Bayes estimate.
    /// Of the last two, where the labels are classes.
    std::optional<Value> misclassification = {};
    /// Of those, with several indices: the eigenvalues of the matrix of overlaps, falling.
    std::vector<std::optional<Value>> overlaps = {};
  };
  /// An α at which the overlap leaves 0 or, as α grows further, returns to it.
  struct Transition {
    std::optional<Value> alpha;
    bool gains_overlap;
  };
  /// The mean change of the overlap in one step.
  struct Drift {
    double overlap;
    std::optional<Value> drift;
  };
  /// The law of the samples until a run from a random start meets the target.
  struct Escape {
    std::optional<Value> q10;
    std::optional<Value> median;
    std::optional<Value> q90;
    std::optional<Value> best_rate;  ///< Of the least median.
  };
  /// In the limit, a rate is the c of c/d, and a drift is that of d steps.
  struct Online {
    std::string activation;
    std::optional<double> rate;          ///< Nothing if none was given and none could be chosen.
    double start;                        ///< 0 if it is random.
    std::optional<Value> largest_rate;   ///< That makes progress from the start to the target.
    std::optional<Value> final_overlap;  ///< At which the drift ends.
    std::vector<Drift> drift = {};
    bool has_random_start = false;
    bool has_heavy_steps = false;       ///< Then the curve is a poor guide.
    std::optional<Escape> escape = {};  ///< For a random start at a finite d.
  };
  struct Kernel {
    struct Degree {
      int degree;
      std::optional<Value> dimension;
      std::optional<Value> eigenvalue;
      std::optional<Value> energy;  ///< The label's part at this degree.
    };
    std::optional<double> ridge;
    std::optional<Value> target_mse;  ///< What a direction of the target overlap leaves.
    std::vector<Degree> degrees = {};
  };
  /// Values of α, for "amp" and "bayes" alike (docs/bayes.md). One that is infinite is empty.
  struct Thresholds {
    /// From `information` to `algorithmic` the best overlap is above AMP's. The better state
    /// exists from `spinodal` on.
    struct HardPhase {
      std::optional<Value> spinodal = {};
      std::optional<Value> information = {};
      std::optional<Value> algorithmic = {};
      bool ends_in_exact_recovery = false;
    };
    /// Where AMP finds so many further directions.
    struct Onset {
      std::optional<Value> alpha;
      int directions;
    };
    std::optional<Value> weak;              ///< Above it AMP has some overlap.
    std::optional<Value> weak_information;  ///< Above it the best estimate has some.
    std::optional<Value> exact_information;
    std::optional<Value> exact_amp;
    std::vector<HardPhase> hard_phases = {};
    std::vector<Onset> onsets = {};
    /// If not, an empty one may also have been left open, and a note says why.
    bool are_complete = true;
  };

  std::string method;   ///< In words: "the spectral method of degree 2".
  std::string weights;  ///< In words: "the optimal weights".
  std::optional<int> degree;
  std::vector<Point> points;
  std::optional<Value> threshold;  ///< The first transition.
  std::vector<Transition> transitions;
  std::optional<double> target_overlap2;  ///< SGD has one by default.
  std::optional<Value> alpha_needed;      ///< For the target; from a random start, the median.
  std::optional<Value> samples_needed;
  std::optional<Online> online;  ///< For SGD.
  std::optional<Kernel> kernel = {};
  Setup setup = {};
  std::string warning = {};  ///< A few words for the headline, on which a note says more.
  std::optional<Thresholds> thresholds = {};
  bool has_classes = false;  ///< Whether the points have a rate of misclassification.
  std::optional<Thresholds> threshold_samples = {};  ///< With d: the same in samples, α·d.
  CurveToDraw overlap2_to_draw = {};  ///< At the d of the request, whatever d it gets.
  CurveToDraw mse_to_draw = {};       ///< The same for a kernel, in its place.
};

/// The squared overlap of an algorithm's estimate with the hidden direction, as d → ∞ at α = m/d.
/// For the weighted mean with weights T it is αc/(1 + αc), where c = (E T ξ_1)²/E T². For the
/// spectral method of degree 2 it is that of the outlier of Σ T z zᵀ, and 0 where there is none.
/// For SGD it is a², where da/dm is the mean drift, or from a random start the mean of a² under the
/// Fokker–Planck equation. For a kernel it is the error of ridge regression. For "amp" and "bayes"
/// it is a fixed point of state evolution. docs/mathematics.md, docs/dynamics.md and docs/bayes.md
/// have the equations.
///
/// Accuracy: estimated. What does not exist is empty, with a note. What could not be decided or
/// lacks digits also sets Status::accuracy_not_reached.
/// Throws InputError for a bad model or option, or an algorithm without a sharp curve for
/// it (SGD and kernels take one index); NotReached if nothing was computed within
/// the limits.
[[nodiscard]] CurveResult curve(const CurveRequest& request, const Context& context = {});

}  // namespace gegen
