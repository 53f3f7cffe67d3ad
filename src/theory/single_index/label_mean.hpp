#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "enclosure/hermite_series.hpp"
#include "model/model.hpp"

namespace gegen::theory {

class TypedMoments;

/// μ_k = E[Y he_k(G)], for a model in the limit. They are enclosed where E[Y | g] is an expression,
/// or where the label is a damped link. For other noise inside a link the engine estimates them.
class LabelMean {
 public:
  /// The work of finding out whether the label has a mean is charged to the budget.
  LabelMean(const model::Model& model, Budget& budget);

  /// Why there are no μ_k, if there are none.
  [[nodiscard]] const std::optional<std::string>& why_none() const { return why_none_; }
  [[nodiscard]] bool is_proved_absent() const;
  /// Whether a coefficient that is not 0 can be proved not to be.
  [[nodiscard]] bool is_enclosed() const { return series_ && !why_none_; }

  /// These three are as in HermiteSeries.
  [[nodiscard]] Quantity coefficient(int k, int digits, int ahead, Budget& budget);
  [[nodiscard]] std::optional<std::string> zero_reason(int k);
  [[nodiscard]] bool ends_before(int k) const { return series_ && series_->ends_before(k); }

 private:
  void check_parts(const model::Model& model, Budget& budget);
  void check_through_outer(const model::Model& model, Budget& budget);
  [[nodiscard]] std::optional<std::string> zero_by_the_law(int k) const;
  [[nodiscard]] Quantity enclose(int k, int digits, int ahead, Budget& budget);
  [[nodiscard]] Quantity estimate(int k, int digits, int ahead, Budget& budget);

  std::optional<model::Model> with_outer_;  ///< The model, if it has noise inside a link.
  std::optional<std::string> why_none_;
  std::optional<enclosure::HermiteSeries> series_;
  syntax::Expr damping_;  ///< If set, coefficient k of the series lacks its k-th power.
  /// Null if there is a series, or if E Y² is not known to be finite.
  std::shared_ptr<TypedMoments> moments_;
  std::vector<Quantity> estimates_;
  int estimated_digits_ = 0;
  std::size_t attempts_ = 0;  ///< At those digits.
};

}  // namespace gegen::theory
