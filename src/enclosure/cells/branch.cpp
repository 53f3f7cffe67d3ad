#include "enclosure/cells/branch.hpp"

#include "calculus/algebra.hpp"
#include "calculus/derivative.hpp"

namespace gegen::enclosure::cells {

Branch::Branch(const Setting& setting, Span g, int direction, const syntax::Expr& weight,
               const syntax::Expr& f)
    : setting_(setting), g_(std::move(g)), direction_(direction), f_(f) {
  const syntax::Expr rising = direction > 0 ? f : -f;
  const syntax::Expr slope = calculus::derivative(rising);
  real_ = calculus::Evaluator<Ball>(calculus::Program({rising, slope, weight}, setting.scope));
  complex_ = calculus::Evaluator<ComplexBall>(
      calculus::Program({rising, slope, weight, calculus::derivative(slope)}, setting.scope));
  end_heights_ = {height(g_.low), height(g_.high)};
}

Ball Branch::height(const Ball& g) {
  setting_.spend(real_.program().cost() + 12);
  return real_(g);
}

// An end of a bracket moves only to a point whose side is proved.
Span Branch::close_around(const Ball& x, const Ball& target, Span bracket) {
  const Ball finest = ldexp(Ball(1), -setting_.scope.precision);
  const Ball gap = height(x) - target;
  const Ball blur = 2 * most(gap) / least(real_.output(1));
  const Ball first = most((blur.is_finite() ? blur : Ball()) + 4 * finest * (most(x) + finest));
  for (const int side : {-1, 1}) {
    Ball& end = side < 0 ? bracket.low : bracket.high;
    for (Ball reach = first;; reach = ldexp(reach, 4)) {
      const Ball probe = (x + reach * side).midpoint();
      if (!(side < 0 ? probe > end : probe < end)) break;
      if (((height(probe) - target) * side).is_positive()) end = probe;
    }
  }
  return bracket;
}

// Newton's method, with a bisection whenever it leaves the bracket or stops gaining.
Span Branch::narrow(const Ball& target, Span bracket) {
  const Ball finest = ldexp(Ball(1), -setting_.scope.precision);
  Ball x = bracket.middle();
  Ball last_step = bracket.width();
  while (bracket.low < x && x < bracket.high && bracket.width() > finest) {
    const Ball gap = height(x) - target;
    const Ball next = (x - gap.midpoint() / real_.output(1).midpoint()).midpoint();
    const Ball step = most(next - x);
    if (gap.contains_zero() || step.is_zero()) return close_around(x, target, std::move(bracket));
    (gap.is_positive() ? bracket.high : bracket.low) = x;
    const bool gains = bracket.low < next && next < bracket.high && step < 0.75 * last_step;
    last_step = gains ? step : bracket.width();
    x = gains ? next : bracket.middle();
  }
  return bracket;
}

Span Branch::solve(const Ball& label) {
  const Ball target = direction_ > 0 ? label : -label;
  if (target < end_heights_[0]) return {g_.low, g_.low};
  if (target > end_heights_[1]) return {g_.high, g_.high};
  const bool is_point = arb_is_exact(target.get()) != 0;
  if (const auto known = is_point ? solved_.find(target) : solved_.end(); known != solved_.end())
    return known->second;
  Span bracket = g_;
  if (const auto above = solved_.lower_bound(target.upper()); above != solved_.end())
    bracket.high = above->second.high;
  if (const auto next = solved_.upper_bound(target.lower()); next != solved_.begin())
    bracket.low = std::prev(next)->second.low;
  bracket = narrow(target, std::move(bracket));
  if (is_point) solved_.emplace(target, bracket);
  return bracket;
}

Span Branch::preimage(const Span& labels) {
  const Ball& first = direction_ > 0 ? labels.low : labels.high;
  const Ball& last = direction_ > 0 ? labels.high : labels.low;
  return {first.is_finite() ? solve(first).low : g_.low,
          last.is_finite() ? solve(last).high : g_.high};
}

Ball Branch::weight_bound(const Span& g) {
  height(g.ball());
  return better(real_.output(2), 1);
}

bool Branch::mirrors(const Branch& other, const Span& labels) {
  const Span g = preimage(labels);
  if (!(-g.high > other.g_.low && -g.low < other.g_.high)) return false;
  setting_.spend(100 * static_cast<double>(f_->size));
  return calculus::is_zero(calculus::with_index(f_, -syntax::index()) - other.f_);
}

Branch::Point Branch::at(const Ball& label) {
  const Ball g = solve(label).ball();
  height(g);
  return {g, real_.output(2) / real_.output(1)};
}

// Let |f′ − s| ≤ κs in the disc of radius R around c, with κ < 1. For |y − f(c)| ≤ (1 − κ)sR, the
// map g − (f(g) − y)/s contracts the disc into itself. So f has one inverse there, which is
// analytic. It continues the branch's, as the two agree at the middle label and f′ has no zero.
std::optional<Branch::Inverse> Branch::continued(const Span& labels, int rho) {
  const Span real = preimage(labels);
  if (!(real.low > g_.low && real.high < g_.high)) return std::nullopt;
  const Ball middle = labels.middle();
  const Span root = solve(middle);
  const Ball centre = root.middle();
  const Ball miss = most(height(centre) * direction_ - middle);
  const Ball slope = real_.output(1);
  const Ball reach = most(labels.ellipse(rho).real() - middle) + miss;
  if (!slope.is_positive() || !reach.is_finite()) return std::nullopt;
  for (const double room : {1.1, 1.5, 2.2}) {
    setting_.spend(5 * complex_.program().cost() + 30);
    const Ball radius = most(room * reach / slope);
    const ComplexBall disc(centre + plus_or_minus(radius), plus_or_minus(radius));
    if (!complex_(disc).is_finite() || !complex_.output(1).is_finite() ||
        !complex_.output(2).is_finite() || !(root.width() < radius))
      break;
    const Ball change = better(most(complex_.output(3)) * radius, most(complex_.output(1) - slope));
    if (!((slope - change) * radius > reach)) continue;
    const Ball stretch = most(most(complex_.output(2)) / (slope - change));
    // The mean of f′ along the way from the centre is within the same κs of s.
    const Ball near = most(reach / (slope - change));
    height(real.ball());
    return Inverse{{centre + plus_or_minus(near), plus_or_minus(near)},
                   stretch,
                   least(least(real_.output(2)) / (slope + change))};
  }
  return std::nullopt;
}

Load Branch::load_of(const Span& g, const Frame& frame) {
  if (!(g.low < g.high)) return {};
  setting_.spend(50);
  const Ball mass = most(frame.probability(g) * weight_bound(g));
  return {mass, most(mass * square(setting_.index.harmonic_bound(g, frame.radii)))};
}

Survey Branch::survey(const Frame& frame, const Ball& /*negligible*/) {
  const Span g = preimage(frame.labels);
  return {load_of(g, frame), std::nullopt, g.middle()};
}

void Branch::add_to(Portion& portion, const Frame& frame) {
  const IndexLaw& index = setting_.index;
  const Span g = preimage(frame.labels);
  if (portion.drops(load_of(g, frame))) return;
  // Near a pole the box is cut across the side that moves g/r more.
  const Axis longer = g.width() / g.farthest() < frame.radii.width() / frame.radii.high
                          ? along_radii
                          : along_labels;
  const auto add = [&](Size& size, const Ball& stretch, const ComplexBall& at, const Radii& radii) {
    setting_.spend(frame.tilt ? 140 : 70);
    const Ball density = frame.density_bound(at, radii);
    size.add(density.is_finite() ? stretch * density : density,
             index.harmonic_bound(at, radii.inverse));
  };
  const auto nearest = continued(frame.labels, ellipses[0]);
  if (!nearest) {
    portion.split = along_labels;
    return;
  }
  MomentBounds& bounds = portion.bounds;
  for (std::size_t k = 0; k < ellipses.size(); ++k) {
    if (frame.has_axis[along_radii])
      add(bounds.continued[along_radii][k], nearest->stretch, g.ball(), frame.complex_radii[k]);
    Size& in_label = bounds.continued[along_labels][k];
    const bool may_exist = k == 0 || bounds.continued[along_labels][k - 1].mass.is_finite();
    const auto inverse = k == 0      ? nearest
                         : may_exist ? continued(frame.labels, ellipses[k])
                                     : std::nullopt;
    if (inverse) add(in_label, inverse->stretch, inverse->g, frame.real_radii);
    if (!inverse) in_label.add(Ball::whole_line(), 1);
  }
  for (const auto& sizes : bounds.continued)
    if (!sizes[0].mass.is_finite()) portion.split = longer;
  bounds.floor += nearest->least_stretch * frame.least_density(g);
  bounds.largest = std::max(bounds.largest, most(index.harmonic_bound(g, frame.radii)));
  portion.terms.emplace_back([this, &index](const Grid& grid, numeric::BallMatrix& sums) {
    const std::size_t rows = index.rows();
    numeric::BallMatrix harmonics(rows, 1);
    for (std::size_t i = 0; i < grid.labels.size(); ++i) {
      const auto [root, stretch] = at(grid.labels[i]);
      setting_.spend(static_cast<double>(grid.radii.size()) * (index.cost() + rows));
      for (std::size_t j = 0; j < grid.radii.size(); ++j) {
        const Ball& inverse = grid.radii[j].inverse;
        index.write_rows(root, inverse, stretch * index.density(root, inverse), harmonics, 0);
        for (std::size_t row = 0; row < rows; ++row)
          arb_add(sums(i, j * rows + row), sums(i, j * rows + row), harmonics(row, 0),
                  setting_.scope.precision);
      }
    }
  });
}

}  // namespace gegen::enclosure::cells
