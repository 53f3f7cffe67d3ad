#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/symmetry.hpp"
#include "enclosure/hermite_series.hpp"
#include "theory/single_index/label_mean.hpp"

namespace gegen::theory {

struct Exponent {
  std::optional<int> value;  ///< Nothing if there is none, or if none was found.
  bool proved = false;
  std::string reason;
  bool reached = true;    ///< False if the work ran out before the search came to an end.
  bool is_bound = false;  ///< Whether it may be lower, as a zero below it is not proved.
  std::vector<std::string> steps = {};  ///< A line for each degree that was searched.
};

/// μ_k and λ_k² in the model language, where they have a closed form other than 0.
struct ExactTerm {
  std::optional<std::string> mu = {};
  std::optional<std::string> lambda2 = {};
};

/// The Hermite side of a model with Gaussian input that is free of r and d.
class Exponents {
 public:
  /// The work of finding out whether the label has a mean is charged to the budget.
  Exponents(const model::Model& model, Budget& budget);

  /// Why there are no μ_k, if there are none.
  [[nodiscard]] const std::optional<std::string>& no_mean() const { return mean_.why_none(); }
  [[nodiscard]] const analysis::Symmetry& symmetry() const { return symmetry_; }
  [[nodiscard]] Quantity mu(int k, int digits, int ahead, Budget& budget);
  /// λ_k² for these degrees. What was not reached is not finite.
  [[nodiscard]] std::vector<Quantity> lambda2(const std::vector<int>& degrees, int digits,
                                              Budget& budget);

  /// For k from 0 to `last`, by exact integration of the label's mean. λ_k² needs two labels.
  [[nodiscard]] std::vector<ExactTerm> exact_terms(int last) const;

  /// The rule that proves λ_k = 0, if there is one.
  [[nodiscard]] std::optional<std::string> zero_reason(int k);

  [[nodiscard]] Exponent information(Budget& budget);
  [[nodiscard]] Exponent generative(Budget& budget);
  /// A proof that λ_k ≠ 0, however small it is, if one is found.
  [[nodiscard]] std::optional<std::string> nonzero_reason(int k, Budget& budget);

 private:
  [[nodiscard]] std::optional<int> polynomial_exponent() const;

  model::Model model_;    ///< For a damped link, the link alone.
  syntax::Expr damping_;  ///< Its correlation ρ, or null.
  analysis::Symmetry symmetry_;
  LabelMean mean_;
  std::vector<enclosure::HermiteSeries>
      value_probabilities_;  ///< Of a two-valued label, up to a factor.
  std::map<int, std::optional<std::string>> zero_reasons_;
};

}  // namespace gegen::theory
