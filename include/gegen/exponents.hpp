#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gegen/answer.hpp"
#include "gegen/model.hpp"

namespace gegen {

struct ExponentsRequest {
  ModelSpec model;                     ///< With Gaussian input, and free of r.
  std::optional<std::int64_t> d = {};  ///< Needed only if the model uses d.
  int max_degree = 8;                  ///< The last k in the table, from 0 to 200.
  /// From 1 to 1000, and 10 if not set. Setting it raises the limits on work.
  std::optional<int> digits = {};
  bool certify = false;  ///< Give enclosures of λ_k², or else certified lower bounds.
};

struct LinkExponent {
  std::optional<int> value = {};  ///< Nothing if there is none, or if none was found.
  bool proved = false;
  std::string reason = {};  ///< The proof, or what is missing from one.
  bool reached = false;     ///< Whether the search came to its end within the limit on work.
  std::vector<std::string> steps = {};  ///< What was found at each degree from 1, a line each.
};

struct HermiteTerm {
  int degree = 0;
  std::optional<Value> mu = {};
  std::optional<Value> lambda2 = {};
  std::optional<Value> lower_bound = {};  ///< With `certify`, for infinitely many labels.
  /// Closed forms in the model language, such as "1/(2*sqrt(pi))", where exact integration gives a
  /// short one that is not 0.
  std::optional<std::string> mu_exact = {};
  std::optional<std::string> lambda2_exact = {};
};

struct ExponentsResult : Answer {
  LinkExponent information = {};
  LinkExponent generative = {};
  std::vector<HermiteTerm> hermite = {};  ///< From k = 0.
};

/// The first k ≥ 1 with μ_k ≠ 0, the information exponent, and with λ_k ≠ 0, the generative one:
///
///   μ_k = E[Y he_k(G)],   λ_k² = E[E[he_k(G) | Y]²],   he_k = He_k/√k!.
///
/// Accuracy: an exponent is proved if a rule proves each zero below it and an enclosure excludes 0
/// at it. μ_k is exact or certified where its tails can be bounded. λ_k² is estimated, to at most
/// 50 digits, unless the label has two values.
/// Throws InputError for a bad model or a field out of range.
[[nodiscard]] ExponentsResult exponents(const ExponentsRequest& request,
                                        const Context& context = {});

}  // namespace gegen
