// With normal noise of a constant scale σ, N(y) = ∫ φ(n) H(y − σn) dn, where H is the moment of the
// branch without noise. Away from the branch's last labels H is analytic in a disc far wider than
// σ, and so is N. The cells there need not be as short as the noise.

#include <cmath>
#include <numbers>

#include "enclosure/cells/branch.hpp"
#include "numeric/gauss.hpp"

namespace gegen::enclosure::cells {
namespace {

using numeric::BallMatrix;

class NoisyBranch final : public Source {
 public:
  NoisyBranch(const Setting& setting, const Span& g, int direction,
              const Site<syntax::Expr>& formulas)
      : setting_(setting),
        plain_(setting, g, direction, formulas.weight, formulas.location),
        smooth_(smooth_source(setting, g, LabelLaw::normal(), formulas)),
        sigma_(abs(calculus::constant_value(formulas.scale, setting.scope))) {}

  Survey survey(const Frame& frame, const Ball& negligible) override {
    Survey survey = smooth_->survey(frame, negligible);
    if (survey.split == along_labels) survey.split.reset();
    return survey;
  }

  void add_to(Portion& portion, const Frame& frame) override {
    // In σ. Up to this length a cell may do with an integral over g.
    constexpr int short_cell = 10;
    if (!(frame.labels.width() > short_cell * sigma_)) return smooth_->add_to(portion, frame);

    // Noise beyond ±reach is left loose. It is independent of g, and E Q_ℓ² is 1 at each radius.
    const double depth = ((2 + 2 * square(portion.xi)) / portion.allowed).log2_magnitude();
    const Ball reach(std::ceil(std::sqrt(2 * std::numbers::ln2 * std::max(depth, 8.0))),
                     setting_.scope.precision);
    const Ball beyond = 2 * exp(-reach * reach / 2);
    Frame wide = frame;
    wide.labels = {(frame.labels.low - reach * sigma_).lower(),
                   (frame.labels.high + reach * sigma_).upper()};
    Portion own{portion.allowed, portion.allowed_by_rule, portion.xi};
    plain_.add_to(own, wide);
    portion.split = own.split;
    if (own.split) return;

    MomentBounds& bounds = portion.bounds;
    bounds.loose += own.bounds.loose;
    bounds.loose += {beyond, beyond * square(1 + setting_.index.error())};
    if (own.terms.empty()) return;
    // A branch's bounds hold in the disc around an ellipse. That of the wide labels holds the
    // ellipse of the box's, shifted by any noise that is kept.
    for (const Axis axis : {along_labels, along_radii})
      for (std::size_t k = 0; k < ellipses.size(); ++k)
        bounds.continued[axis][k] += own.bounds.continued[axis][k];
    bounds.floor += own.bounds.floor * (1 - beyond);
    bounds.largest = std::max(bounds.largest, own.bounds.largest);

    // The first disc also holds each real label less σ times the first ellipse around the noise.
    const int rho = ellipses[0];
    const Size& in_disc = own.bounds.continued[along_labels][0];
    const Ball height = most(Span{-reach, reach}.ellipse(rho).imaginary());
    const Ball factor = 4 * reach * 0.4 * exp(height * height / 2);
    const Ball effect = factor * portion.xi * (2 * in_disc.moment + portion.xi * in_disc.mass);
    const double degree = degree_for(rho, effect * frame.labels.width(), portion.allowed_by_rule);
    const int count = static_cast<int>(degree / 2) + 2;
    const Ball error = factor * distance_to_degree(rho, 2L * count - 1);
    bounds.error += {error * in_disc.mass, error * in_disc.moment};
    portion.terms.emplace_back(
        [this, reach, count, term = own.terms[0]](const Grid& grid, BallMatrix& sums) {
          convolve(term, reach, count, grid, sums);
        });
  }

 private:
  void convolve(const Portion::Term& term, const Ball& reach, int count, const Grid& grid,
                BallMatrix& sums) const {
    const long precision = setting_.scope.precision;
    const auto& rule = numeric::gauss_legendre(count, precision);
    const std::size_t columns = grid.radii.size() * setting_.index.rows();
    for (int k = 0; k < count; ++k) {
      setting_.spend(static_cast<double>(grid.labels.size() * columns));
      const Ball noise = reach * rule.nodes[k];
      const Ball weight =
          reach * rule.weights[k] * exp(-noise * noise / 2) / sqrt(2 * Ball::pi(precision));
      Grid shifted = grid;
      for (Ball& label : shifted.labels) label -= sigma_ * noise;
      BallMatrix moments(grid.labels.size(), columns);
      term(shifted, moments);
      arb_mat_scalar_addmul_arb(sums.get(), moments.get(), weight.get(), precision);
    }
  }

  const Setting& setting_;
  Branch plain_;
  std::unique_ptr<Source> smooth_;
  Ball sigma_;
};

}  // namespace

std::unique_ptr<Source> noisy_branch(const Setting& setting, const Span& g, int direction,
                                     const Site<syntax::Expr>& formulas) {
  return std::make_unique<NoisyBranch>(setting, g, direction, formulas);
}

}  // namespace gegen::enclosure::cells
