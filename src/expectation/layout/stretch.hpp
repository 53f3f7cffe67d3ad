#pragma once

#include <map>
#include <memory>
#include <vector>

#include "channel/kernel.hpp"
#include "expectation/layout/segment_evaluator.hpp"
#include "expectation/problem/tuning.hpp"
#include "expectation/radial/view.hpp"
#include "numeric/expansion.hpp"

namespace gegen::expectation {

/// What rounding and truncation may have cost. Each part of the range of g has a size, its share of
/// E(1 + Q_L²), and a relative error δ ≤ 1 in its weights.
template <class Real>
struct Loss {
  Real linear = 0;     ///< Σ size × δ.
  Real quadratic = 0;  ///< Σ size × δ², over the parts that are not lost.
  Real lost = 0;       ///< The size of the parts with δ = 1.
  Real dropped = 0;    ///< The size of what was left out on purpose.

  /// The largest share of a stretch that the rounding of its ends may take. Large weights can make
  /// that stretch all that counts.
  Real narrowest = 0;

  void add(const Real& size, const Real& delta) {
    linear += delta < 1 ? size * delta : size;
    if (delta < 1) {
      quadratic += size * delta * delta;
    } else {
      lost += size;
    }
  }
  Loss& operator+=(const Loss& other) {
    linear += other.linear;
    quadratic += other.quadratic;
    lost += other.lost;
    dropped += other.dropped;
    narrowest = std::max(narrowest, other.narrowest);
    return *this;
  }
  /// The error that rounding may cause in a value of ‖ξ‖².
  [[nodiscard]] Real rounding(const Real& value) const {
    using std::sqrt;
    return std::min<Real>(2 * linear, 2 * sqrt(value * quadratic) + quadratic + 2 * lost);
  }
};

/// The layout of an outer function between two inner labels.
template <class Real>
struct OuterLayout {
  Real low = 0;
  Real high = 0;
  std::shared_ptr<const std::vector<Segment>> segments = nullptr;
};

/// What the parts of one pass of the quadrature share.
template <class Real>
struct Pass {
  Pass(const Problem& of, const Accuracy& aim, Budget& work)
      : problem(of),
        accuracy(aim),
        budget(work),
        inner(numeric::PanelRule<Real>::of(aim.inner_nodes())),
        outer(numeric::PanelRule<Real>::for_digits(aim.outer_nodes(), aim.digits)) {}

  /// The error allowed in a row with this sum of absolute values, or in a part of it.
  [[nodiscard]] Real tolerance(const Real& value) const {
    return accuracy.relative() * value + tuning::tolerance_floor * accuracy.negligible();
  }

  /// The error that rounding may cause in a row with this sum of absolute values.
  [[nodiscard]] Real rounding(const Loss<Real>& loss, const Real& size) const {
    return problem.is_squares()
               ? loss.rounding(size)
               : (loss.linear + loss.narrowest + tuning::row_roundings * numeric::epsilon<Real>()) *
                     size;
  }
  /// The further error allowed in a row that is no square. Its terms may be nothing but the
  /// rounding of larger ones, so `sizes` has the sums of absolute values of all rows up to this
  /// one.
  [[nodiscard]] Real tolerance_in_block(std::size_t row, const std::vector<Real>& sizes) const {
    if (row == 0 || problem.is_squares()) return 0;
    const Functional& functional = problem.functional;
    const Real& first = sizes[row - (row - 1) % functional.block];
    return accuracy.relative() / tuning::block_tolerance_divisor * first +
           tuning::row_roundings * numeric::epsilon<Real>() * first +
           (functional.noise.empty() ? 0 : functional.noise[row - 1]) * sizes[row];
  }
  /// Series on the nodes of the inner rule.
  [[nodiscard]] const numeric::Expansion<Real>& expansion() {
    return series ? *series : series.emplace(inner);
  }

  const Problem& problem;
  Accuracy accuracy;
  Budget& budget;
  numeric::PanelRule<Real> inner;
  numeric::PanelRule<Real> outer;
  bool keep_atoms = false;
  std::optional<numeric::Expansion<Real>> series;  ///< Made when it is first needed.
  std::map<int, OuterLayout<Real>> outer_layouts;  ///< By component. All radii share them.
};

using channel::Spread;
using channel::Values;

/// The part of a segment that a view reaches, in one number type. Both must outlive it.
template <class Real>
class Stretch {
 public:
  Stretch(const Segment& segment, const View<Real>& view, Pass<Real>& pass, const Cut<Real>& low,
          const Cut<Real>& high);

  [[nodiscard]] const Segment& segment() const { return *segment_; }
  [[nodiscard]] const channel::Kernel<Real>& kernel() const {
    return channel::kernel_of<Real>(*segment_->channel);
  }
  [[nodiscard]] Stretch with_segment(const Segment& other) const {
    return {other, *view_, *pass_, low_, high_};
  }
  [[nodiscard]] const View<Real>& view() const { return *view_; }
  [[nodiscard]] const Cut<Real>& low() const { return low_; }
  [[nodiscard]] const Cut<Real>& high() const { return high_; }
  /// Whether this end is only where the view stops following the tail of g.
  [[nodiscard]] bool is_truncation(const Cut<Real>& end) const {
    return view_->ends_at(end.at) && end.kind == End::smooth;
  }
  [[nodiscard]] bool has_varying_scale() const {
    return segment_->kind == Segment::Kind::density &&
           uses_index(segment_->piece.formulas[Segment::scale]);
  }
  /// A first division, at the segment's features and on the scale of the density.
  [[nodiscard]] std::vector<numeric::Panel<Real>> panels(std::vector<Cut<Real>> cuts = {}) const;

  /// Throws OutOfRange if a value is not finite, and InputError if one is out of its range.
  [[nodiscard]] Values<Real> values(std::span<const Real> g);
  /// The same at the nodes g of the inner rule on a panel, with residues if they are kept there.
  [[nodiscard]] Values<Real> values_on(const numeric::Panel<Real>& panel, std::span<const Real> g);
  /// For double, where the noise is so narrow that the rounding of the location shows.
  void keep_residues() { keeps_residues_ = true; }
  [[nodiscard]] bool keeps_residues_on(const numeric::Panel<Real>& panel) const {
    // At a root end the weights belong to the rounded nodes.
    return keeps_residues_ && panel.left != End::root && panel.right != End::root;
  }
  /// What is left of the kernel's sensitivity with residues: a kink is still misplaced.
  [[nodiscard]] Real with_residues(const Real& sensitivity) const {
    // A misplaced kink errs to second order: by the squared sensitivity, divided by this.
    constexpr int kink_divisor = 4;
    // A residue is a double itself, and so removes all but a small share. This leaves it four
    // digits of room.
    constexpr double smooth_remainder = 1e-12;
    return sensitivity * (segment_->channel->shape().has_kink ? sensitivity / kink_divisor
                                                              : Real(smooth_remainder));
  }
  /// The location and the scale, which may not be finite.
  [[nodiscard]] std::pair<Real, Real> at(const Real& g);
  /// Bounds on the rounding errors of those two and of the weight.
  [[nodiscard]] std::array<Real, 3> rounding_errors(const Real& g);
  /// The g at which a monotone location is y, between two at which it is on either side.
  [[nodiscard]] Real invert(const Real& y, Real below, Real above, Real guess);

  /// For each node, Σ mass × w_0 and Σ mass × w_L²/w_0 over the radii, from the view's weights.
  [[nodiscard]] std::pair<std::vector<Real>, std::vector<Real>> masses(
      const Matrix<Real>& weights) const;
  /// The size of what lies between its ends and the true ones, which are known only as balls.
  [[nodiscard]] Real size_in_fences();
  /// That of the layers of labels at its ends which Real does not resolve.
  [[nodiscard]] Real size_in_ties();

 private:
  [[nodiscard]] Real size_beside(const Real& end, const Real& width);
  /// These two are made when they are first needed, as most stretches are short-lived.
  [[nodiscard]] calculus::Evaluator<Ball>& enclosure();
  [[nodiscard]] calculus::Evaluator<double>& in_double();
  /// Plain Newton steps from g, as a cheap first guess for a wider type. It may be far off.
  [[nodiscard]] double root_in_double(double y, double g);

  const Segment* segment_;
  const View<Real>* view_;
  Pass<Real>* pass_;
  Cut<Real> low_;
  Cut<Real> high_;
  bool keeps_residues_ = false;
  SegmentEvaluator<Real> evaluate_;
  calculus::Evaluator<Ball> enclose_;
  calculus::Evaluator<double> roughly_;
};

/// The stretches of a layout within the view's reach.
template <class Real>
[[nodiscard]] std::vector<Stretch<Real>> clip(const std::vector<Segment>& layout,
                                              const Real& layout_reach, const View<Real>& view,
                                              Pass<Real>& pass);

}  // namespace gegen::expectation
