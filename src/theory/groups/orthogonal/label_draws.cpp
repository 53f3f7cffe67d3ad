#include "theory/groups/orthogonal/label_draws.hpp"

#include <algorithm>
#include <bit>
#include <boost/math/special_functions/gamma.hpp>
#include <numbers>

#include "calculus/pieces.hpp"
#include "channel/noise.hpp"
#include "expectation/radial/radial_law.hpp"
#include "numeric/batch.hpp"

namespace gegen::theory {
namespace {

using numeric::block_size;
using numeric::SampleBlock;

/// Labels that agree to so many bits count as equal.
constexpr long comparison_bits = 1024;

/// Γ(x + 1/2)/Γ(x). In double the difference of the logarithms would cancel at large x.
double half_step_of_gamma(double x) {
  constexpr long precision = 160;
  numeric::Ball above = numeric::Ball(x, precision) + 0.5;
  numeric::Ball below(x, precision);
  arb_lgamma(above.get(), above.get(), precision);
  arb_lgamma(below.get(), below.get(), precision);
  return exp(above - below).to_double();
}

/// The arguments of the switches that use r or an index, and no index that fails the test.
std::vector<syntax::Expr> switches_of(const model::Model& model,
                                      const std::function<bool(long)>& is_allowed) {
  using namespace syntax;
  std::vector<Expr> arguments;
  const auto is_barred = [&](const Expression& part) {
    return part.op == Op::index && !is_allowed(part.order);
  };
  for (const Expr& expression : model.expressions()) {
    std::ignore = rewrite(expression, [&](const Expr& part) -> Expr {
      if (calculus::is_switch(part->op) && (uses_index(part) || uses_symbol(part, "r")) &&
          !find(part, is_barred))
        arguments.push_back(calculus::critical_argument(part));
      return nullptr;
    });
  }
  return arguments;
}

/// The switches of r alone, but for those that are undefined at radii which the law may not reach.
std::vector<syntax::Expr> switches_in_r(const model::Model& model, Budget& budget) {
  std::vector<syntax::Expr> switches;
  for (const auto& argument : switches_of(model, [](long /*k*/) { return false; })) {
    const syntax::Expr side = syntax::make(syntax::Op::sign, {argument});
    try {
      std::ignore = expectation::pieces_in_r(substitute(side, "r", syntax::index()), 128, budget);
      switches.push_back(side);
    } catch (const InputError&) {
      // A draw at which the model is undefined is reported when it is met.
    }
  }
  return switches;
}

/// A quantile of Student's law is found by iteration, and one of Cauchy's is a tangent. That can
/// stand in, with bounded weights, for a law whose tails are no heavier.
bool is_drawn_from_cauchy(const channel::Channel& law) {
  if (!law.shape().has_power_tails) return false;
  constexpr double far = 1e6;
  const auto& kernel = channel::noise_kernel_of<double>(law);
  return kernel.log_shape(far * std::numbers::e) - kernel.log_shape(far) < -1.99;
}

}  // namespace

LabelDraws::LabelDraws(const model::Model& model, Dimension d, Split split, Budget& budget)
    : d_(d),
      split_(std::move(split)),
      evaluate_(calculus::Program(model.expressions(), {})),
      enclose_(calculus::Program(model.expressions(), {comparison_bits})),
      t_(split_.known.cols() + split_.hidden.cols()),
      coordinates_(t_.size()),
      g_(split_.hidden.rows()) {
  for (const auto& component : model.components) {
    if (component.outer)
      outers_[laws_.size()] = {
          calculus::Evaluator<double>(calculus::Program({component.outer}, {})),
          calculus::Evaluator<numeric::Ball>(
              calculus::Program({component.outer}, {comparison_bits}))};
    laws_.push_back(&channel::of(component));
  }
  for (std::size_t j = 0; j < t_.size(); ++j) {
    // In dimension n, x = √(n − 1) artanh(Z) has a density proportional to sech^(n−1)(x/√(n − 1)).
    const double freedom = d ? static_cast<double>(*d - j) - 1 : 1;
    const double root = std::sqrt(freedom);
    const double height = d ? half_step_of_gamma(freedom / 2) / root : 1 / std::numbers::sqrt2;
    axes_.push_back(
        {d ? std::max(0.75, 1.3 / root) : 0.75, height * std::numbers::inv_sqrtpi, root});
  }
  if (d) typical_radius_ = std::sqrt(*d);
  radius_.fill(typical_radius_);
  norm_is_outer_ = d && model.input.kind != model::InputLaw::Kind::sphere && model.norm_seen;
  // Any choice of regimes is unbiased, so an index counts as seen if its direction nearly is.
  const auto switches = switches_of(model, [&](long k) {
    constexpr double most_hidden_square = 0.01;
    double square = 0;
    for (long j = 0; j < split_.hidden.cols(); ++j)
      square += split_.hidden(k, j) * split_.hidden(k, j);
    return square < most_hidden_square;
  });
  switches_ = calculus::Evaluator<double>(calculus::Program(switches, {}));
  if (outer_axes() > 0) switch_count_ = switches.size();
  if (!d || model.input.kind == model::InputLaw::Kind::sphere) return;
  // The panels meet at the switches in r, so that each side has its exact mass.
  const auto watched = switches_in_r(model, budget);
  const numeric::PanelRule<double> rule(64);
  expectation::RadialLaw<double> law(model.input, *d, watched, 1e-12, rule, budget);
  for (const auto& panel : law.panels()) {
    const auto [x, weight] = rule.place(panel);
    for (std::size_t i = 0; i < x.size(); ++i) {
      radii_.push_back(law.radius(x[i]));
      mass_below_.push_back((mass_below_.empty() ? 0 : mass_below_.back()) +
                            weight[i] * law.density(x[i]));
    }
  }
  typical_radius_ = radius_at(0.5);
}

double LabelDraws::nanoseconds() const {
  // A quantile of Student's law is found by iteration.
  constexpr double student_quantile = 1500;
  double of_labels = 0;
  constexpr double cauchy_quantile = 50;
  for (const auto* law : laws_)
    if (law->shape().has_power_tails)
      of_labels +=
          outers_.empty() && is_drawn_from_cauchy(*law) ? cauchy_quantile : student_quantile;
  for (const auto& entry : outers_) of_labels += 3 * entry.second.evaluate.program().cost();
  return 30 + (d_ ? 22.0 : 12.0) * split_.hidden.cols() + 0.3 * split_.hidden.all().size() +
         1.5 * evaluate_.program().cost() + of_labels;
}

double LabelDraws::radius_at(double u) const {
  return radii_[std::ranges::lower_bound(mass_below_, u * mass_below_.back()) -
                mass_below_.begin()];
}

void LabelDraws::place(std::size_t j, const SampleBlock& u, SampleBlock& weights) {
  const auto [spread, height, root] = axes_[j];
  SampleBlock x;
  SampleBlock slope;
  for (std::size_t i = 0; i < block_size; ++i) {
    slope[i] = 1 / (u[i] * (1 - u[i]));
    x[i] = u[i] * u[i] * slope[i];
  }
  numeric::take_log(x);
  SampleBlock density;
  if (d_) {
    // With s = sinh(x/root), t = s/√(1 + s²), and the density is (1 + s²)^(−root²/2).
    for (double& value : x) value *= spread / root;
    numeric::take_sinh(x);
    for (std::size_t i = 0; i < block_size; ++i) {
      density[i] = x[i] * x[i];
      x[i] /= std::sqrt(1 + density[i]);
    }
    numeric::take_log1p(density);
    for (double& value : density) value *= -root * root / 2;
  } else {
    for (std::size_t i = 0; i < block_size; ++i) x[i] *= spread, density[i] = -x[i] * x[i] / 2;
  }
  numeric::exponentiate(density);
  t_[j] = x;
  for (std::size_t i = 0; i < block_size; ++i)
    weights[i] *= density[i] * slope[i] * (height * spread);
}

void LabelDraws::place_plainly(const numeric::Sobol& cube, std::size_t first) {
  const long known = split_.known.cols();
  const long h = split_.hidden.cols();
  for (long j = 0; j < h; ++j)
    std::ranges::transform(cube.block(first, j), t_[known + j].begin(), channel::normal_quantile);
  if (!d_) return;
  // t_j is a normal coordinate over the length of it and all later ones.
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const double half_freedom = static_cast<double>(*d_ - known - h) / 2;
  SampleBlock squares = cube.block(first, h + 2);
  for (double& u : squares) {
    // Wilson and Hilferty's cube is off by a share of 1e-7 from here on.
    const double ninth = 1 / (9 * half_freedom);
    u = 2 * (half_freedom > 5e3
                 ? half_freedom *
                       std::pow(1 - ninth + channel::normal_quantile(u) * std::sqrt(ninth), 3)
                 : boost::math::gamma_p_inv(half_freedom, u, InDouble()));
  }
  for (long j = known + h; j-- > known;)
    for (std::size_t i = 0; i < block_size; ++i)
      t_[j][i] /= std::sqrt(squares[i] += t_[j][i] * t_[j][i]);
}

double LabelDraws::condition(const numeric::Sobol& cube, std::size_t point) {
  SampleBlock weights;
  weights.fill(1);
  for (long j = 0; j < split_.known.cols(); ++j) {
    SampleBlock u;
    u.fill(cube(point, j));
    place(j, u, weights);
  }
  if (!norm_is_outer_) return weights[0];
  // The norms are few. Crowding them into both tails keeps a replicate's error from being skewed.
  const double u = cube(point, split_.known.cols());
  radius_.fill(radius_at(u * u * (3 - 2 * u)));
  return weights[0] * 6 * u * (1 - u);
}

std::uint64_t LabelDraws::regime() {
  const double radius = norm_is_outer_ ? radius_[0] : typical_radius_;
  switches_.run([&](long order) {
    if (order < 0) return radius;
    double index = 0;
    double length = radius;
    for (long j = 0; j < split_.known.cols(); ++j) {
      index += length * t_[j][0] * cosine(order, j);
      if (d_) length *= std::sqrt(1 - t_[j][0] * t_[j][0]);
    }
    return index;
  });
  std::uint64_t signs = 0;
  for (std::size_t k = 0; k < switch_count_; ++k)
    signs = std::rotl(signs, 1) ^ (switches_.output(k) > 0 ? 1U : 0U);
  return signs;
}

double LabelDraws::cosine(long k, long j) const {
  const long known = split_.known.cols();
  return j < known ? split_.known(k, j) : split_.hidden(k, j - known);
}

void LabelDraws::set_indices(const numeric::Sobol& cube, std::size_t first) {
  const long known = split_.known.cols();
  const long h = split_.hidden.cols();
  for (SampleBlock& index : g_) index.fill(0);
  SampleBlock length = radius_;
  for (long j = 0; j < known + h; ++j) {
    const SampleBlock& t = t_[j];
    SampleBlock& coordinate = coordinates_[j];
    for (std::size_t i = 0; i < block_size; ++i) coordinate[i] = length[i] * t[i];
    if (d_)
      for (std::size_t i = 0; i < block_size; ++i) length[i] *= std::sqrt(1 - t[i] * t[i]);
    if (j < known && split_.blur > 0) {
      const SampleBlock u = cube.block(first, h + 3 + j);
      for (std::size_t i = 0; i < block_size; ++i)
        coordinate[i] +=
            split_.blur * channel::normal_quantile(u[i]) * (d_ ? radius_[i] / std::sqrt(*d_) : 1);
    }
    for (long k = 0; k < std::ssize(g_); ++k) {
      const double share = cosine(k, j);
      if (share == 0) continue;
      for (std::size_t i = 0; i < block_size; ++i) g_[k][i] += coordinate[i] * share;
    }
  }
}

const LabelDraws::Labels& LabelDraws::draw(const numeric::Sobol& cube, std::size_t first) {
  const long h = split_.hidden.cols();
  SampleBlock weights;
  weights.fill(1);
  if (h > limits::tensor_indices)
    place_plainly(cube, first);
  else
    for (long j = 0; j < h; ++j) place(split_.known.cols() + j, cube.block(first, j), weights);
  if (!radii_.empty() && !norm_is_outer_) {
    radius_ = cube.block(first, h + 1);
    for (double& radius : radius_) radius = radius_at(radius);
  }
  set_indices(cube, first);
  evaluate_.run(g_, radius_);

  labels_.all.clear();
  labels_.sample.clear();
  labels_.ends.clear();
  const SampleBlock u = cube.block(first, h);
  for (std::size_t c = 0; c < laws_.size(); ++c) {
    const SampleBlock& share = evaluate_.output(3 * c);
    const SampleBlock& location = evaluate_.output(3 * c + 1);
    const SampleBlock& scale = evaluate_.output(3 * c + 2);
    // An outer function might overflow in the far tails.
    const auto* by_cauchy = outers_.empty() && is_drawn_from_cauchy(*laws_[c])
                                ? &channel::noise_kernel_of<double>(*laws_[c])
                                : nullptr;
    for (std::size_t i = 0; i < block_size; ++i) {
      if (weights[i] <= 1e-100) continue;
      if (!std::isfinite(share[i] + location[i] + scale[i]))
        throw NotReached(
            "the model is undefined, or too large for double precision, at a sampled input");
      if (by_cauchy != nullptr) {
        const double t = std::tan(std::numbers::pi * (u[i] - 0.5));
        const double density = by_cauchy->peak() * std::exp(by_cauchy->log_shape(t));
        labels_.all.push_back({location[i] + scale[i] * t,
                               weights[i] * share[i] * density * std::numbers::pi * (1 + t * t)});
      } else {
        laws_[c]->draw(location[i], scale[i], u[i], weights[i] * share[i], labels_.all);
      }
      while (labels_.sample.size() < labels_.all.size()) labels_.sample.push_back(i);
    }
    labels_.ends.push_back(labels_.all.size());
  }
  if (!outers_.empty()) apply_outer_functions();
  return labels_;
}

void LabelDraws::apply_outer_functions() {
  inner_labels_.clear();
  for (const Label& label : labels_.all) inner_labels_.push_back(label.y);
  for (auto& [c, outer] : outers_)
    for (std::size_t i = c == 0 ? 0 : labels_.ends[c - 1]; i < labels_.ends[c]; ++i)
      if (!std::isfinite(labels_.all[i].y = outer.evaluate(inner_labels_[i])))
        throw NotReached(
            "the model is undefined, or too large for double precision, at a sampled noise");
}

LabelDraws::Source LabelDraws::source(std::size_t label) const {
  const std::size_t sample = labels_.sample[label];
  const std::size_t component =
      std::ranges::upper_bound(labels_.ends, label) - labels_.ends.begin();
  Source source{component,
                outers_.empty() ? labels_.all[label].y : inner_labels_[label],
                radius_[sample],
                {}};
  for (const SampleBlock& coordinate : coordinates_)
    source.coordinates.push_back(coordinate[sample]);
  return source;
}

std::array<numeric::Ball, 2> LabelDraws::enclose(const Source& source, const Source& other) {
  // Of a coordinate, which is a product of a few factors, and of its cosine.
  constexpr double rounding = 1e-14;
  const channel::Support support = laws_[source.component]->support();
  if (support == channel::Support::two_values || support == channel::Support::counts)
    return {source.y, 0};
  if (const auto outer = outers_.find(source.component); outer != outers_.end())
    return {outer->second.enclose(numeric::Ball(source.y, comparison_bits)), 0};
  const auto term = [&](double own, double others, double factor) {
    numeric::Ball product = numeric::Ball(own, comparison_bits) * factor;
    return own == others ? product : product.widen(rounding * std::abs(own * factor));
  };
  enclose_.run([&](long order) {
    if (order < 0) return term(source.radius, other.radius, 1);
    numeric::Ball index(0, comparison_bits);
    for (long j = 0; j < std::ssize(coordinates_); ++j)
      index += term(source.coordinates[j], other.coordinates[j], cosine(order, j));
    return index;
  });
  return {enclose_.output(3 * source.component + 1), enclose_.output(3 * source.component + 2)};
}

bool LabelDraws::differ(const Source& a, const Source& b, Budget& budget) {
  budget.spend(2 * enclose_.program().cost() * numeric::operation_cost(comparison_bits));
  const auto first = enclose(a, b);
  const auto second = enclose(b, a);
  return !first[0].overlaps(second[0]) || !first[1].overlaps(second[1]);
}

}  // namespace gegen::theory
