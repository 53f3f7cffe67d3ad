#include <cmath>
#include <limits>

#include "enclosure/cells/source.hpp"
#include "numeric/gauss.hpp"

namespace gegen::enclosure::cells {
namespace {

using numeric::BallMatrix;

/// An interval of the variable u of integration. Without a side, u is g. With one, g runs from
/// side × r at u = 0 to side × cut at u = 1, so that the integral is analytic in r.
struct Panel {
  Span u;
  int side = 0;
  Ball cut = {};

  [[nodiscard]] Panel over(Span part) const { return {std::move(part), side, cut}; }
  template <class Number>
  [[nodiscard]] Number index(const Number& u2, const Number& r) const {
    return (Number(cut) + (r - Number(cut)) * (Number(1) - u2)) * Number(side);
  }
  [[nodiscard]] Span indices(const Span& radii) const {
    if (side == 0) return u;
    const Ball near = index(square(u.high), radii.low);
    const Ball far = index(square(u.low), radii.high);
    return side > 0 ? Span{near.lower(), far.upper()} : Span{far.lower(), near.upper()};
  }
  /// The short interval at its middle, and how many of them make the panel.
  static constexpr int cores = 64;
  [[nodiscard]] Panel core() const {
    return over({u.at(-1.0 / cores).midpoint(), u.at(1.0 / cores).midpoint()});
  }
};

class SmoothSource final : public Source {
 public:
  SmoothSource(const Setting& setting, Span g, const LabelLaw& law,
               const Site<syntax::Expr>& formulas)
      : setting_(setting),
        index_(setting.index),
        g_(std::move(g)),
        law_(law),
        real_(
            calculus::Program({formulas.weight, formulas.location, formulas.scale}, setting.scope)),
        complex_(real_.program()),
        uses_radius_(!setting.scope.r &&
                     (uses_symbol(formulas.weight, "r") || uses_symbol(formulas.location, "r") ||
                      uses_symbol(formulas.scale, "r"))) {}

  Survey survey(const Frame& frame, const Ball& negligible) override {
    const auto [panels, stuck] = lay_out(frame);
    Survey survey;
    std::optional<Panel> heaviest;
    Ball most_energy = negligible;
    for (auto open = panels; !open.empty();) {
      const Panel panel = std::move(open.back());
      open.pop_back();
      const Load load = load_of(panel, frame);
      // A bound within this factor of the one at the middle is sharp enough.
      constexpr int slack = 16;
      const auto halves = panel.u.halves();
      if (halves && load.energy > negligible &&
          load.energy > load_of(panel.core(), frame).energy * (slack * Panel::cores)) {
        for (const Span& half : *halves) open.push_back(panel.over(half));
        continue;
      }
      survey.load += load;
      if (!(load.energy > most_energy)) continue;
      most_energy = load.energy;
      heaviest = panel;
    }
    if (stuck.energy > negligible && stuck.energy > survey.load.energy) {
      survey.split = along_radii;
    } else if (heaviest && frame.has_axis[along_labels] && frame.labels.is_bounded()) {
      survey.split = plainly_too_long(heaviest->core(), frame);
    }
    survey.load += stuck;
    if (heaviest) survey.typical = heaviest->indices(frame.radii).middle();
    return survey;
  }

  void add_to(Portion& portion, const Frame& frame) override {
    auto [open, stuck] = lay_out(frame);
    double patience = uses_radius_ ? -2 * portion.allowed.log2_magnitude() : 8;
    if (!portion.drops(stuck)) portion.split = along_radii;
    while (!open.empty() && !portion.split) {
      const Panel panel = std::move(open.back());
      open.pop_back();
      const Load load = load_of(panel, frame);
      if (portion.drops(load) || keep(panel, frame, portion)) continue;
      // Where g or the link moves with r, a panel far shorter than the radii gains nothing by
      // halving, unless it is one of the few beside a singular point.
      if (moves(panel) && frame.has_axis[along_radii] &&
          panel.u.width() < frame.radii.width() / (8 * frame.radii.high) && --patience < 0)
        portion.split = along_radii;
      if (const auto halves = panel.u.halves()) {
        for (const Span& half : *halves) open.push_back(panel.over(half));
      } else {
        portion.bounds.loose += load;
      }
    }
  }

 private:
  /// The integrand over a rectangle, but for the label's law.
  struct Place {
    Site<ComplexBall> site;
    Ball density;
    Ball harmonic;
  };

  [[nodiscard]] bool moves(const Panel& panel) const { return uses_radius_ || panel.side != 0; }

  /// The panels that cover the source, and the load of what none can: the g near a pole that passes
  /// an end of the source within the box.
  std::pair<std::vector<Panel>, Load> lay_out(const Frame& frame) {
    if (!index_.has_poles()) return {std::vector{Panel{g_}}, Load{}};
    // Plain panels are cheaper, but converge slowly close to a pole.
    constexpr double plain_share = 0.8;
    const long precision = setting_.scope.precision;
    std::vector<Panel> panels;
    Load stuck;
    Span plain = g_;
    for (const int side : {1, -1}) {
      const auto turned = [&](const Ball& g) { return side > 0 ? g : -g; };
      const Ball near = turned(side > 0 ? g_.low : g_.high);
      const Ball far = turned(side > 0 ? g_.high : g_.low);
      if (!(far > frame.clear)) continue;
      if (!(near < frame.radii.high)) return {};
      Ball stop = frame.clear;
      if (near < frame.clear && !(far < frame.radii.high)) {
        // An end of the source may be singular, so a plain panel lies next to it.
        stop = std::min(
            stop, std::max(Span{near, stop}.middle(), (frame.radii.low * plain_share).midpoint()));
        stop = std::max(stop, near);
        panels.push_back({{Ball(0, precision), Ball(1, precision)}, side, stop});
      } else {
        const Ball from = turned(std::max(stop, near));
        const Ball to = turned(std::min(far, frame.radii.high));
        stuck += load_of({side > 0 ? Span{from, to} : Span{to, from}}, frame);
      }
      (side > 0 ? plain.high : plain.low) = turned(stop);
    }
    if (plain.low < plain.high) panels.push_back({plain});
    return {panels, stuck};
  }

  Site<Ball> site_at(const Ball& g, const Ball& r) {
    real_(g, r);
    return {real_.output(0), real_.output(1), real_.output(2)};
  }

  /// The bound from above or from below on the density of u in a panel with a side.
  [[nodiscard]] Ball polar_bound(const Panel& panel, const Span& radii, bool is_upper) const {
    const Span h{least(1 - panel.cut / radii.low), most(1 - panel.cut / radii.high)};
    const Ball rest = is_upper == index_.vanishes_at_poles() ? 2 - h.low * square(panel.u.low)
                                                             : 2 - h.high * square(panel.u.high);
    return is_upper ? most(index_.polar_density(h.high, panel.u.high, rest))
                    : least(index_.polar_density(h.low, panel.u.low, rest));
  }

  Load load_of(const Panel& panel, const Frame& frame) {
    setting_.spend(2 * real_.program().cost() + 70);
    const Span g = panel.indices(frame.radii);
    Ball mass = frame.probability(g);
    if (panel.side != 0)
      mass = better(mass, polar_bound(panel, frame.radii, true) * panel.u.width());
    mass = most(mass * law_.chance(frame.labels, site_at(g.ball(), frame.radii.ball())));
    return {mass, most(mass * square(index_.harmonic_bound(g, frame.radii)))};
  }

  /// The site is not evaluated again if it is given.
  Place place(const Panel& panel, const ComplexBall& u, const Frame& frame, const Radii& radius,
              const Site<ComplexBall>* known = nullptr) {
    setting_.spend((known ? 0 : 5 * real_.program().cost()) + (frame.tilt ? 160 : 90));
    const ComplexBall u2 = squared(u);
    const ComplexBall g = panel.side == 0 ? u : panel.index(u2, radius.r);
    if (!known) complex_(g, radius.r);
    Place result{
        known ? *known
              : Site<ComplexBall>{complex_.output(0), complex_.output(1), complex_.output(2)},
        Ball::whole_line(), index_.harmonic_bound(g, radius.inverse)};
    if (panel.side == 0) {
      result.density = frame.density_bound(g, radius);
      return result;
    }
    const ComplexBall h = ComplexBall(1) - radius.inverse * panel.cut;
    const ComplexBall rest = ComplexBall(2) - h * u2;
    if (h.real().is_positive() && rest.real().is_positive())
      result.density = radius.untilt.high *
                       index_.polar_density(most(h), most(u),
                                            index_.vanishes_at_poles() ? most(rest) : least(rest));
    return result;
  }

  /// Real balls give a tighter site than rectangles do.
  Place real_place(const Panel& panel, const Frame& frame) {
    const auto [weight, location, scale] =
        site_at(panel.indices(frame.radii).ball(), frame.radii.ball());
    const Site<ComplexBall> site{weight, location, scale};
    return place(panel, panel.u.ball(), frame, frame.real_radii, &site);
  }

  /// A bound on the integrand of N_0.
  Ball integrand_bound(const ComplexBall& label, const Place& at) {
    setting_.spend(40);
    const Ball law = law_.bound(label, at.site);
    const bool is_analytic = law.is_finite() && at.density.is_finite() && at.harmonic.is_finite();
    return is_analytic ? most(law * at.density) : Ball::whole_line();
  }

  std::optional<Axis> plainly_too_long(const Panel& panel, const Frame& frame) {
    // No rule of an allowed size makes up for this much growth in the smallest ellipse.
    constexpr int hopeless_bits = 40;
    const Place real = real_place(panel, frame);
    const Ball limit = ldexp(integrand_bound(frame.labels.ball(), real), hopeless_bits);
    if (integrand_bound(frame.complex_labels[0], real) > limit) return along_labels;
    return std::nullopt;
  }

  /// Gives the panel a Gauss rule, if one of a modest size is enough, and says whether.
  bool keep(const Panel& panel, const Frame& frame, Portion& portion) {
    const ComplexBall labels = frame.labels.ball();
    const Ball width = panel.u.width();
    const Ball allowed =
        portion.allowed_by_rule / (frame.has_axis[along_labels] ? frame.labels.width() : 1);
    const double most_nodes = 10 - 0.4 * std::min(portion.allowed.log2_magnitude(), 0.0);
    double nodes = std::numeric_limits<double>::infinity();
    Size error;
    for (const int rho : ellipses) {
      const Place at = place(panel, panel.u.ellipse(rho), frame, frame.real_radii);
      const Ball size = 2 * width * integrand_bound(labels, at);
      const Ball effect = size * portion.xi * (2 * at.harmonic + portion.xi);
      const double needed = std::ceil((degree_for(rho, effect, allowed) + 1) / 2);
      if (!(needed < std::min(nodes, 3 * most_nodes))) break;
      nodes = needed;
      error = {};
      error.add(size * distance_to_degree(rho, 2 * static_cast<long>(nodes) - 1), at.harmonic);
    }
    if (nodes > most_nodes) return false;

    MomentBounds& bounds = portion.bounds;
    bounds.error += error;
    bounds.largest = std::max(bounds.largest,
                              most(index_.harmonic_bound(panel.indices(frame.radii), frame.radii)));
    const Place real = real_place(panel, frame);
    for (std::size_t k = 0; k < ellipses.size(); ++k) {
      if (frame.has_axis[along_labels])
        bounds.continued[along_labels][k].add(
            width * integrand_bound(frame.complex_labels[k], real), real.harmonic);
      Size& in_radius = bounds.continued[along_radii][k];
      if (!frame.has_axis[along_radii] || !in_radius.mass.is_finite()) continue;
      const Place at = place(panel, panel.u.ball(), frame, frame.complex_radii[k],
                             moves(panel) ? nullptr : &real.site);
      in_radius.add(width * integrand_bound(labels, at), at.harmonic);
    }
    const int count = static_cast<int>(nodes);
    bounds.floor += floor_of(panel, frame, 1 + count / 3);
    portion.terms.emplace_back([this, panel, count](const Grid& grid, BallMatrix& sums) {
      add(panel, count, grid, sums);
    });
    return true;
  }

  /// A lower sum, over parts that are drawn in so that they cannot overlap.
  Ball floor_of(const Panel& panel, const Frame& frame, int parts) {
    Ball sum;
    for (int i = 0; i < parts; ++i) {
      setting_.spend(2 * real_.program().cost() + 60);
      const auto end = [&](int k) { return panel.u.low + panel.u.width() * k / parts; };
      const Panel part = panel.over({end(i).upper(), end(i + 1).lower()});
      if (!(part.u.low < part.u.high)) continue;
      const Span g = part.indices(frame.radii);
      const Ball density =
          panel.side == 0 ? frame.least_density(g)
                          : polar_bound(part, frame.radii, false) * frame.real_radii.untilt.low;
      sum += part.u.width() * density *
             law_.floor(frame.labels, site_at(g.ball(), frame.radii.ball()));
    }
    return least(sum);
  }

  void add(const Panel& panel, int count, const Grid& grid, BallMatrix& sums) {
    const long precision = setting_.scope.precision;
    const auto& rule = numeric::gauss_legendre(count, precision);
    const std::size_t rows = index_.rows();
    const auto labels = static_cast<double>(grid.labels.size());
    BallMatrix kernel(grid.labels.size(), count);
    BallMatrix harmonics(rows, count);
    std::vector<Ball> nodes;
    std::vector<Ball> weights;
    for (int k = 0; k < count; ++k) {
      nodes.push_back(panel.u.at(rule.nodes[k]));
      weights.push_back(ldexp(rule.weights[k] * panel.u.width(), -1));
    }
    for (std::size_t j = 0; j < grid.radii.size(); ++j) {
      const auto& [r, inverse] = grid.radii[j];
      const bool is_new = j == 0 || moves(panel);
      setting_.spend(count * (index_.cost() + 0.25 * labels * static_cast<double>(rows) +
                              (is_new ? real_.program().cost() + 10 + 8 * labels : 0)));
      for (int k = 0; k < count; ++k) {
        const Ball& u = nodes[k];
        const Ball g = panel.side == 0 ? u : panel.index(u * u, r);
        if (is_new) law_.write(grid.labels, site_at(g, r), kernel, k);
        const Ball h = panel.side == 0 ? Ball() : 1 - panel.cut * inverse;
        const Ball density = panel.side == 0 ? index_.density(g, inverse)
                                             : index_.polar_density(h, u, 2 - h * u * u);
        index_.write_rows(g, inverse, density * weights[k], harmonics, k);
      }
      for (std::size_t i = 0; i < grid.labels.size(); ++i)
        for (std::size_t row = 0; row < rows; ++row)
          arb_dot(sums(i, j * rows + row), sums(i, j * rows + row), 0, kernel(i, 0), 1,
                  harmonics(row, 0), 1, count, precision);
    }
  }

  const Setting& setting_;
  const IndexLaw& index_;
  Span g_;
  const LabelLaw& law_;
  calculus::Evaluator<Ball> real_;
  calculus::Evaluator<ComplexBall> complex_;
  bool uses_radius_;
};

}  // namespace

std::unique_ptr<Source> smooth_source(const Setting& setting, const Span& g, const LabelLaw& law,
                                      const Site<syntax::Expr>& formulas) {
  return std::make_unique<SmoothSource>(setting, g, law, formulas);
}

}  // namespace gegen::enclosure::cells
