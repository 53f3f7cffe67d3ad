#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "expectation/label/label_integral.hpp"
#include "expectation/radial/radial_mean.hpp"

namespace gegen::expectation {

/// Radii are many, so one is left out only below a negligible share divided by this.
inline constexpr int light_radius_divisor = 100;

/// Which labels an integral takes.
enum class Labels { none, discrete, all };

[[nodiscard]] inline bool is_continuous(const Segment& segment) {
  using enum Segment::Kind;
  return segment.kind == branch || segment.kind == density;
}

/// Sets up the integrals over the label in one pass, and keeps what the radii share: the law of r
/// and the layout of g.
template <class Real>
class Observer {
 public:
  /// Both must outlive it.
  Observer(Pass<Real>& pass, const Views<Real>& views)
      : problem_(pass.problem), pass_(pass), views_(views) {}

  [[nodiscard]] static long precision() { return numeric::bits_of<Real>() + tuning::guard_bits; }

  [[nodiscard]] bool has_one_radius() const;
  [[nodiscard]] std::optional<RadialNodes<Real>> gauss_radii();
  [[nodiscard]] RadialLaw<Real>& radial_law();
  /// The first passes for a spectrum take rules in double, with no more nodes than they need. If
  /// those do not agree, the later ones take full panels.
  [[nodiscard]] bool suits_weighted_rules() const;
  [[nodiscard]] RadialMeasure radial_measure();
  /// In a small dimension the integrand is singular where ±r passes a kink of the link.
  [[nodiscard]] std::vector<Cut<Real>> cuts_at_kinks(const RadialLaw<Real>& law);
  /// For a rule in the radial law's variable.
  [[nodiscard]] RadialNodes<Real> radii_at(const numeric::Nodes<Real>& nodes);

  /// The labels at one radius, or with the norm hidden, or in the limit. It is valid until the next
  /// call.
  [[nodiscard]] LabelIntegral<Real> observe(const std::optional<Real>& radius);
  [[nodiscard]] LabelIntegral<Real> observe(View<Real> fresh, Labels labels = Labels::all);

  /// A layout that is free of r is kept, with room to spare once several radii have used it.
  [[nodiscard]] const std::vector<Segment>& layout_for(const Real& reach,
                                                       const std::optional<Real>& radius);
  [[nodiscard]] const Real& layout_reach() const { return layout_reach_; }
  /// The link may be undefined just beyond the largest radius, which Real has rounded.
  [[nodiscard]] Ball inside_layout() const;

 private:
  /// Whether a function of r in the model has a kink or a narrow feature within the law's range.
  [[nodiscard]] bool has_radial_features();
  /// A fixed rule in r for sums inside the square, where no error can be estimated on the way.
  [[nodiscard]] RadialNodes<Real> fixed_radii();

  const Problem& problem_;
  Pass<Real>& pass_;
  const Views<Real>& views_;
  std::optional<RadialLaw<Real>> law_;
  std::deque<View<Real>> in_use_;
  std::deque<std::vector<Segment>> layouts_;
  Real layout_reach_ = 0;
};

}  // namespace gegen::expectation
