#pragma once

#include <functional>
#include <vector>

#include "core/budget.hpp"

namespace gegen::theory {

/// A value, whose sign is known only if it is larger than its noise.
struct Reading {
  double value;
  double noise;
};

struct SignChange {
  double at;
  bool rises;
};

struct Signs {
  int first = 0;  ///< The first sign that is known; 0 if none is.
  double first_known = 0;
  double last_known = 0;  ///< The points between which the changes were sought.
  std::vector<SignChange> changes = {};
};

/// Every change of sign of f between two points. An interval is halved until the bound on |f″| over
/// it shows that it has none or one, or that anything more would be lost in the noise.
[[nodiscard]] Signs sign_changes(const std::function<Reading(double)>& f,
                                 const std::function<double(double low, double high)>& curvature,
                                 double low, double high);

/// The zero of a function that changes sign between two points.
[[nodiscard]] double zero_between(const std::function<double(double)>& f, double low, double high);

}  // namespace gegen::theory
