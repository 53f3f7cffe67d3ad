#pragma once

#include <functional>
#include <vector>

#include "expectation/problem/problem.hpp"
#include "numeric/matrix.hpp"
#include "numeric/panel.hpp"

namespace gegen::expectation {

/// The law of t = log r.
struct RadialMeasure {
  /// They meet wherever the density or a function that is averaged is not smooth.
  std::vector<numeric::Panel<double>> panels;
  /// Panels may share a rule up to this length in all.
  double longest_join;
  std::function<double(double t)> density;
};

/// Some costly functions of t, with values between 0 and 1. The first is a probability.
struct RadialIntegrand {
  struct Sample {
    numeric::Matrix<double> terms;  ///< Mass × value, with a row for each function.
    double noise;                   ///< The rounding error of their sums.
  };

  std::function<Sample(const numeric::Nodes<double>&)> sample;
  std::function<double(double mean)> tolerance;
};

struct RadialMean {
  std::vector<std::size_t> samples;  ///< The calls of `sample` that count, numbered from 0.
  std::vector<double> shortfall;     ///< For each row, what was left out or did not converge.
  double mass = 0;
};

/// By Gauss rules for the density itself, each with as many nodes as its share of the means needs.
/// Passes in a row share no rule.
[[nodiscard]] RadialMean mean_over_radii(const RadialMeasure& measure,
                                         const RadialIntegrand& integrand,
                                         const Accuracy& accuracy);

/// The rule with which that would start for a function of size 1. Its masses add up to 1.
[[nodiscard]] numeric::Nodes<double> rule_over_radii(const RadialMeasure& measure,
                                                     const Accuracy& accuracy);

}  // namespace gegen::expectation
