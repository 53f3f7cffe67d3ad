#include "theory/groups/orthogonal/label_draws.hpp"

#include <algorithm>
#include <numbers>

#include "core/limits.hpp"
#include "expectation/radial/radial_law.hpp"

namespace gegen::theory {
namespace {

/// Γ(x + 1/2)/Γ(x). In double the difference of the logarithms would cancel at large x.
double half_step_of_gamma(double x) {
  constexpr long precision = 160;
  numeric::Ball above = numeric::Ball(x, precision) + 0.5;
  numeric::Ball below(x, precision);
  arb_lgamma(above.get(), above.get(), precision);
  arb_lgamma(below.get(), below.get(), precision);
  return exp(above - below).to_double();
}

}  // namespace

LabelDraws::LabelDraws(const model::Model& model, Dimension d, Split split, Budget& budget)
    : d_(d),
      split_(std::move(split)),
      evaluate_(calculus::Program(model.expressions(), {})),
      t_(split_.known.cols() + split_.hidden.cols()) {
  for (const auto& component : model.components) laws_.push_back(&channel::of(component));
  for (std::size_t j = 0; j < t_.size(); ++j) {
    // In dimension n, x = √(n − 1) artanh(Z) has a density proportional to sech^(n−1)(x/√(n − 1)).
    const double freedom = d ? static_cast<double>(*d - j) - 1 : 1;
    const double root = std::sqrt(freedom);
    const double height = d ? half_step_of_gamma(freedom / 2) / root : 1 / std::numbers::sqrt2;
    axes_.push_back(
        {d ? std::max(0.75, 1.3 / root) : 0.75, height * std::numbers::inv_sqrtpi, root});
  }
  if (!d) return;
  radius_ = std::sqrt(*d);
  if (model.input.kind == model::InputLaw::Kind::sphere) return;
  norm_is_outer_ = model.norm_seen;
  const numeric::PanelRule<double> rule(64);
  expectation::RadialLaw<double> law(model.input, *d, {}, 1e-12, rule, budget);
  for (const auto& panel : law.panels()) {
    const auto [x, weight] = rule.place(panel);
    for (std::size_t i = 0; i < x.size(); ++i) {
      radii_.push_back(law.radius(x[i]));
      mass_below_.push_back((mass_below_.empty() ? 0 : mass_below_.back()) +
                            weight[i] * law.density(x[i]));
    }
  }
}

double LabelDraws::nanoseconds() const {
  return 60 + (d_ ? 45.0 : 25.0) * split_.hidden.cols() + 3 * evaluate_.program().cost();
}

double LabelDraws::radius_at(double u) const {
  return radii_[std::ranges::lower_bound(mass_below_, u * mass_below_.back()) -
                mass_below_.begin()];
}

double LabelDraws::place(std::size_t j, double u) {
  const auto& [spread, height, root] = axes_[j];
  const double x = spread * std::log(u / (1 - u));
  t_[j] = d_ ? std::tanh(x / root) : x;
  return std::exp(d_ ? root * root / 2 * std::log1p(-t_[j] * t_[j]) : -x * x / 2) * height *
         spread / (u * (1 - u));
}

double LabelDraws::condition(const numeric::Sobol& cube, std::size_t point) {
  double weight = 1;
  for (long j = 0; j < split_.known.cols(); ++j) weight *= place(j, cube(point, j));
  if (norm_is_outer_) radius_ = radius_at(cube(point, split_.known.cols()));
  return weight;
}

const std::vector<LabelDraws::Label>& LabelDraws::draw(const numeric::Sobol& cube,
                                                       std::size_t point) {
  const long known = split_.known.cols();
  const long h = split_.hidden.cols();
  double weight = 1;
  for (long j = 0; j < h; ++j) weight *= place(known + j, cube(point, j));
  if (!radii_.empty() && !norm_is_outer_) radius_ = radius_at(cube(point, h + 1));
  std::array<double, limits::leap_indices> g{};
  double length = radius_;
  for (long j = 0; j < known + h; ++j) {
    double coordinate = length * t_[j];
    if (d_) length *= std::sqrt(1 - t_[j] * t_[j]);
    if (j < known && split_.blur > 0)
      coordinate += split_.blur * channel::normal_quantile(cube(point, h + 2 + j)) *
                    (d_ ? radius_ / std::sqrt(*d_) : 1);
    const double* axis = j < known ? &split_.known(0, j) : &split_.hidden(0, j - known);
    for (long i = 0; i < split_.hidden.rows(); ++i) g[i] += coordinate * axis[i];
  }
  evaluate_.run([&](long order) { return order < 0 ? radius_ : g[order]; });

  labels_.clear();
  const double u = cube(point, h);
  for (std::size_t c = 0; c < laws_.size() && weight > 1e-100; ++c) {
    const double share = weight * evaluate_.output(3 * c);
    const double location = evaluate_.output(3 * c + 1);
    const double scale = evaluate_.output(3 * c + 2);
    if (!std::isfinite(share + location + scale))
      throw NotReached(
          "the model is undefined, or too large for double precision, at a sampled input");
    laws_[c]->draw(location, scale, u, share, labels_);
  }
  return labels_;
}

}  // namespace gegen::theory
