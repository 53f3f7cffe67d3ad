#pragma once

#include <optional>
#include <span>
#include <vector>

#include "api/single_index/degrees.hpp"
#include "expectation/problem/label_map.hpp"
#include "gegen/transform.hpp"

namespace gegen::api {

/// What transform() tabulates, in doubles and for many labels. The request's points are not read.
class TransformFunction {
 public:
  struct Values {
    std::vector<double> values;  ///< NaN where the table would have none.
    std::vector<double> errors;  ///< Infinite where the work ran out.
  };

  explicit TransformFunction(const TransformRequest& request);

  /// r is ignored where ξ does not depend on it.
  [[nodiscard]] Values at(std::span<const double> labels, double r) const;
  [[nodiscard]] expectation::LabelMap map(double r) const;

 private:
  TransformRequest request_;
  AskedAccuracy asked_;
  model::Model model_;
};

}  // namespace gegen::api
