#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "calculus/program.hpp"
#include "core/budget.hpp"
#include "model/model.hpp"
#include "numeric/panel.hpp"

namespace gegen::expectation {

using numeric::Ball;
using numeric::Cut;
using numeric::End;

/// The density of r up to a factor, with the index standing for r. The input is not the sphere,
/// and the number d stands for the symbol in it.
[[nodiscard]] syntax::Expr radial_density(const model::InputLaw& input, std::int64_t d);

/// The logarithm of a density, taken through its products and powers so that it does not overflow.
[[nodiscard]] syntax::Expr logarithm_of(const syntax::Expr& density);

/// The largest r, if the named law has one.
[[nodiscard]] std::optional<Ball> largest_radius(const model::InputLaw& input, std::int64_t d,
                                                 long precision);

/// The same for a typed law, whose density is 0 from there on.
[[nodiscard]] std::optional<Ball> end_of_typed_law(const model::InputLaw& input, std::int64_t d,
                                                   long precision, Budget& budget);

struct RadiusRange {
  double low;
  double typical;  ///< The mode of log r.
  double high;
};

/// The radii between which lies all but this share of the mass.
[[nodiscard]] RadiusRange radii_within(const model::InputLaw& input, std::int64_t d,
                                       double negligible, Budget& budget);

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
