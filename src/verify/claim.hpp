#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "verify/sample.hpp"

namespace gegen::verify {

/// The experiment that is said to have made some runs.
struct Claim {
  model::Model model;
  algorithms::Settings settings;
  double m_factor = 1;  ///< It had this many times the samples that the file gives.
  double rate_factor = 1;

  /// With every choice made, and the factor in the rate.
  [[nodiscard]] algorithms::Settings settings_at(double d) const;
  [[nodiscard]] std::vector<algorithms::Variant> variants() const;
};

/// What the theory's curve gives for runs at one d.
struct Prediction {
  std::vector<Quantity> values;  ///< One for each m; missing where there is none.
  std::string why_not = {};
  bool is_guide = true;  ///< False if the steps are too heavy for it.
};

[[nodiscard]] bool has_prediction(const Claim& claim);
/// Throws nothing for want of an answer, unless the time is up.
[[nodiscard]] Prediction predict(const Claim& claim, double d, const std::vector<double>& ms,
                                 int digits);

/// Runs that are wanted at one (d, m).
struct Order {
  double d;
  double m;
  std::int64_t trials;
};

/// The outcomes of each order. They are independent of each other and of any user's runs of
/// `simulate`. One seed draws the same data for like claims, whose difference is then smooth.
[[nodiscard]] std::vector<std::vector<double>> run_orders(const Claim& claim,
                                                          const std::vector<Order>& orders,
                                                          const sim::Trials& random);

}  // namespace gegen::verify
