#pragma once

#include <cstdint>
#include <vector>

#include "calculus/program.hpp"
#include "expectation/radial/bulk.hpp"

namespace gegen::expectation {

/// The law of t = log(r/reference), where the reference is the mode. In t the mass of a large
/// dimension, which r could not resolve, lies around 0.
template <class Real>
class RadialLaw {
 public:
  /// The panels hold all but a share `negligible` of the mass. They meet at the kinks of `watched`,
  /// which are functions of r. Throws InputError unless the density has a finite positive mass.
  RadialLaw(const model::InputLaw& input, std::int64_t d, const std::vector<syntax::Expr>& watched,
            double negligible, const numeric::PanelRule<Real>& rule, Budget& budget);

  [[nodiscard]] const std::vector<Cut<Real>>& cuts() const { return cuts_; }
  [[nodiscard]] std::vector<numeric::Panel<Real>> panels(std::vector<Cut<Real>> more = {}) const;
  [[nodiscard]] Real radius(const Real& t) const;
  /// The density of t, normalised nearly: divide a result by the rule's own total.
  [[nodiscard]] Real density(const Real& t);
  /// The logarithm of the density of r itself. It is quicker, but loses digits in a large
  /// dimension.
  [[nodiscard]] Real log_density_of(const Real& r, const Real& log_r) {
    return log_offset_ + log_density_(r, log_r);
  }
  [[nodiscard]] double log_density_cost() const { return log_density_.program().cost(); }

 private:
  calculus::Evaluator<Real> log_density_;
  Real log_offset_ = 0;
  calculus::Evaluator<Ball> density_;
  Ball reference_;
  Ball total_ = 1;
  std::vector<Cut<Real>> cuts_;  ///< Increasing; the first and the last are the ends.
};

template <class Real>
struct RadialNodes {
  std::vector<Real> radius;
  std::vector<Real> mass;
};

/// The n-point Gauss rule in r² for r ~ χ_d.
template <class Real>
[[nodiscard]] RadialNodes<Real> chi_rule(std::int64_t d, int n);

}  // namespace gegen::expectation
