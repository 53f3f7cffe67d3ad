#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gegen/answer.hpp"
#include "gegen/model.hpp"

namespace gegen {

/// A label or a norm stands for the shortest decimal that reads back as it: 0.1 is 1/10.
struct TransformRequest {
  ModelSpec model;
  std::optional<std::int64_t> d = {};  ///< Without it, the limit d → ∞.
  int degree = 0;                      ///< From 1 to 200.
  std::vector<double> labels = {};     ///< If empty, they span the label's law.
  /// If empty, three typical norms. They need d, and a norm that is seen and can vary.
  std::vector<double> radii = {};
  bool pairs = false;  ///< Take the labels and the norms side by side, not as a grid.
  int points = 30;     ///< About how many labels are chosen, from 2 to 10000.
  /// From 1 to 50, and 10 if not set. Setting it raises the limits on work.
  std::optional<int> digits = {};
  /// Empty, or each label as it was typed: a constant such as 1/3 or 1.0000000000000123. It stands
  /// for its exact value, unless it is its double printed with 17 to 20 digits.
  std::vector<std::string> typed_labels = {};
  /// Also give the weights that the spectral method and unfolding take by default. They go with
  /// x/‖x‖. At degree 2 they are 1 − 1/u, where u = E[d Z² | y, r], and at any other degree ξ.
  bool optimal_weights = false;
};

struct TransformPoint {
  double y = 0;
  std::optional<double> r = {};      ///< Nothing if ξ does not depend on the norm.
  std::optional<Value> xi = {};      ///< Nothing for a label that cannot occur.
  std::optional<Value> weight = {};  ///< If asked for. Nothing also where it is −∞.
};

struct TransformResult : Answer {
  std::vector<double> labels = {};
  /// For each label, its text if no double stands for it, and otherwise nothing.
  std::vector<std::string> exact_labels = {};
  std::vector<double> radii = {};           ///< Empty if ξ does not depend on the norm.
  std::vector<TransformPoint> points = {};  ///< On a grid, all the labels for each norm in turn.
};

/// The best transformation of the label for degree ℓ:
///
///   ξ_ℓ(y, r) = E[Q_ℓ(G/R) | y, r],   or in the limit ζ_ℓ(y) = E[he_ℓ(G) | y].
///
/// Accuracy: estimated, but for zeros that a rule proves. Each value is computed, not interpolated.
/// Throws InputError for a bad model, a field out of range or more than 100000 points, and
/// NotReached if no value fits in the limit on work.
[[nodiscard]] TransformResult transform(const TransformRequest& request,
                                        const Context& context = {});

}  // namespace gegen
