#include "expectation/radial/view.hpp"

#include <algorithm>
#include <numbers>

#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {
namespace {

using numeric::to_real;
using std::abs;
using std::exp;
using std::log;
using std::sqrt;

template <class Real>
RadialNodes<Real> no_radius() {
  return {{Real(std::numeric_limits<double>::quiet_NaN())}, {Real(1)}};
}

/// From here on, the first term that the series below leaves out is under 1e-17.
constexpr int least_stirling_dimension = 50;

/// Γ(d/2)/(√π Γ((d−1)/2)), by Stirling's series for log Γ(x + 1/2) − log Γ(x).
double cosine_normaliser(double d) {
  const double x = (d - 1) / 2;
  const double t = 1 / (x * x);
  const double rest =
      (-1.0 / 8 + t * (1.0 / 192 + t * (-1.0 / 640 + t * (17.0 / 14336 - t * 31.0 / 18432)))) / x;
  return sqrt(x / std::numbers::pi) * exp(rest);
}

/// Adds factor × q_ℓ(x) to a column, which has a row for each of the degrees.
template <class Real>
void add_harmonics(const Real& x, Real factor, const numeric::Recurrence<Real>& q,
                   const std::vector<int>& degrees, Matrix<Real>& weights, std::size_t column) {
  Real previous = 0;
  Real current = std::move(factor);
  for (std::size_t k = 0, row = 0;; ++k) {
    if (std::cmp_equal(k, degrees[row])) weights(row++, column) += current;
    if (k == q.b.size()) break;
    const Real next = (x * current - previous) / q.b[k];
    previous = current * q.b[k];
    current = next;
  }
}

}  // namespace

template <class Real>
Views<Real>::Views(const Problem& problem, const Accuracy& accuracy, Budget& budget)
    : problem_(problem), accuracy_(accuracy), budget_(budget) {
  // The logarithms below are of size d log d, under 2^69, and cancel to that extent.
  constexpr int cancelled_bits = 74;
  const Real d(problem.d.value_or(0));
  for (int k = 0; k < problem.degrees.back(); ++k)
    q_.append(!problem.d ? sqrt(Real(k + 1))
              : k == 0   ? 1 / sqrt(d)
                         : sqrt((k + 1) * (k + d - 2) / ((2 * k + d) * (2 * k + d - 2))));
  if (numeric::is_double<Real> && problem.d.value_or(0) >= least_stirling_dimension) {
    const double normaliser = cosine_normaliser(static_cast<double>(*problem.d));
    normaliser_ = normaliser * (problem.folded ? 2 : 1);
    log_normaliser_ = std::log(normaliser);
    return;
  }
  // Γ(d/2)/(√π Γ((d−1)/2)). The logarithms cancel to the extent of their size.
  const long precision = numeric::bits_of<Real>() + cancelled_bits;
  const Ball half = ldexp(Ball(problem.d.value_or(2), precision), -1);
  const Ball ratio =
      problem.d ? exp(lgamma(half) - lgamma(half - 0.5)) : sqrt(Ball(0.5, precision));
  const Ball normaliser = ratio / sqrt(Ball::pi(precision));
  normaliser_ = to_real<Real>(normaliser) * (problem.folded ? 2 : 1);
  log_normaliser_ = std::log(normaliser.to_double());
}

template <class Real>
bool Views<Real>::can_share_grid() const {
  return suits_fixed_radii() ||
         static_cast<double>(*problem_.d) >= (accuracy_.aim() + accuracy_.depth) / 2 +
                                                 problem_.degrees.back() +
                                                 tuning::shared_grid_spare_dimensions;
}

template <class Real>
bool Views<Real>::suits_fixed_radii() const {
  return static_cast<double>(*problem_.d) >= 2 * (accuracy_.digits + accuracy_.depth) +
                                                 problem_.degrees.back() +
                                                 tuning::fixed_radii_spare_dimensions;
}

// It converges like d^−n or faster, and a value of order d^−i is of degree 2i in r².
template <class Real>
std::optional<int> Views<Real>::gauss_nodes(double share, int extra) const {
  // A model of the rate, which falls as the degree and the nodes pass these scales. It sets only
  // where the passes start: too few nodes show in their difference.
  constexpr double degree_scale = 4.0;
  constexpr double node_scale = 4.5;
  if (problem_.model.input.kind != model::InputLaw::Kind::gaussian || problem_.uses_radius ||
      !suits_fixed_radii())
    return std::nullopt;
  // The rate falls as the nodes near the singularity at r = 0, which is √(d/2) deviations away.
  const double room =
      static_cast<double>(*problem_.d) / (2 + problem_.degrees.back() / degree_scale);
  const double wanted = accuracy_.digits + 2 * accuracy_.depth;
  double nodes = wanted / std::log10(room);
  nodes = wanted / std::log10(1 + room / (1 + nodes / node_scale));
  const int n = static_cast<int>(nodes * share) + 1 + extra;
  return n > tuning::most_gauss_radii ? std::nullopt : std::optional(n);
}

template <class Real>
std::optional<RadialNodes<Real>> Views<Real>::gauss_radii(double share, int extra) const {
  const auto n = gauss_nodes(share, extra);
  if (!n || !problem_.plan.allows(Route::gauss_radii)) return std::nullopt;
  auto radii = chi_rule<Real>(*problem_.d, *n);
  // A link that varies only at |g| beyond the last radius would escape the rule altogether.
  if (exp(-radii.radius.back() * radii.radius.back() / 2) > accuracy_.negligible())
    return std::nullopt;
  while (radii.mass.back() < accuracy_.negligible()) {
    radii.mass.pop_back();
    radii.radius.pop_back();
  }
  problem_.plan.take(Route::gauss_radii);
  return radii;
}

/// The |z| beyond which mass × E Q_L² is negligible (in the limit, the |g|). The search starts past
/// the last zero of Q_L, from where the integrand only falls.
template <class Real>
double Views<Real>::cosine_reach(double mass) const {
  // A reach beyond this saves nothing, and would end just short of the singularity at 1.
  constexpr double nearly_one = 0.98;
  // The product moves into the logarithm long before it can overflow.
  constexpr double largest_product = 1e100;
  // Steps to a unit in the last search. Finer ones would shorten the range by little.
  constexpr int fine_steps = 4;
  const auto d = static_cast<double>(problem_.d.value_or(1));
  const double unit = 1 / std::sqrt(d);
  const double target = std::log(accuracy_.negligible() / (mass * unit)) - log_normaliser_;
  // By Cauchy and Schwarz, what a linear functional leaves out is bounded whatever the degree.
  const std::size_t top = problem_.is_linear() ? 0 : q_.b.size();
  const auto is_negligible = [&](double z) {
    if (problem_.d && z >= nearly_one) return true;
    double log_size = problem_.d ? (d - 3) / 2 * std::log1p(-z * z) : -z * z / 2;
    double behind = 0;
    double q = 1;
    for (std::size_t k = 0; k < top; ++k) {
      const double next = (z * q - behind) * static_cast<double>(q_.inverse[k]);
      behind = std::exchange(q, next) * static_cast<double>(q_.b[k]);
      if (q < largest_product) continue;
      log_size += 2 * std::log(q);
      behind /= std::exchange(q, 1);
    }
    return log_size + 2 * std::log(q) < target;
  };
  double z = (2 * std::sqrt(top) + 1) * unit;
  for (const double step : {2 * unit, unit / fine_steps})
    while (!is_negligible(z + step)) z += step;
  z += unit / fine_steps;
  return problem_.d && z >= nearly_one ? 1 : z;
}

template <class Real>
Matrix<Real> Views<Real>::harmonic_sums(const numeric::Cosines<Real>& cosines,
                                        std::size_t columns) const {
  budget_.spend(static_cast<double>(cosines.depth.size() * (2 * q_.b.size() + 6)) *
                numeric::batch_cost<Real>() / 2);
  Matrix<Real> all(q_.b.size() + 1, columns);
  numeric::add_cosine_sums(cosines, *problem_.d, q_, all);
  auto wanted = Matrix<Real>::unset(problem_.degrees.size(), columns);
  for (std::size_t j = 0; j < wanted.rows(); ++j)
    for (std::size_t i = 0; i < columns; ++i)
      wanted(j, i) = normaliser_ * all(problem_.degrees[j], i);
  return wanted;
}

template <class Real>
View<Real> Views<Real>::limit() const {
  View<Real> view{.radii = no_radius<Real>(), .reach = cosine_reach(1), .weights = {}};
  view.weights = [this](std::span<const Real> g, std::span<const Real> factor) {
    budget_.spend(static_cast<double>(g.size() * (4 * q_.b.size() + 20)) *
                  numeric::operation_cost<Real>());
    Matrix<Real> weights(problem_.degrees.size(), g.size());
    for (std::size_t i = 0; i < g.size(); ++i)
      add_harmonics<Real>(g[i], normaliser_ * factor[i] * exp(-g[i] * g[i] / 2), q_,
                          problem_.degrees, weights, i);
    return weights;
  };
  return view;
}

template <class Real>
View<Real> Views<Real>::seen(RadialNodes<Real> radii) const {
  // The mass is divided by, and may have underflowed in double.
  constexpr double least_mass = 1e-300;
  // The weak kinks at ±r within shared panels are far worse than a rule's estimate says.
  constexpr double shared_leniency = 1e-2;
  View<Real> view{.radii = radii, .reach = 0, .weights = {}};
  for (std::size_t i = radii.mass.size(); i-- > 0;) {
    // The reach grows with the mass, so a smaller radius of less mass cannot set it.
    if (i + 1 < radii.mass.size() && radii.radius[i] < radii.radius[i + 1] &&
        radii.mass[i] < radii.mass[i + 1])
      continue;
    const double z = cosine_reach(std::max(static_cast<double>(radii.mass[i]), least_mass));
    if (radii.radius[i] * z <= view.reach) continue;
    view.reach = radii.radius[i] * z;
    view.end = z == 1 ? End::root : End::smooth;
  }
  if (radii.mass.size() > 1 && !suits_fixed_radii()) view.leniency = shared_leniency;
  const auto heaviest = std::ranges::max_element(radii.mass) - radii.mass.begin();
  view.unit = radii.radius[heaviest] / sqrt(Real(*problem_.d));
  view.weights = [this, radius = std::move(radii.radius)](std::span<const Real> g,
                                                          std::span<const Real> factor) {
    const auto& degrees = problem_.degrees;
    budget_.spend(static_cast<double>(radius.size() * g.size() * (3 * q_.b.size() + 20)) * 1.5 *
                  numeric::batch_cost<Real>());
    auto weights = Matrix<Real>::unset(radius.size() * degrees.size(), g.size());
    numeric::WeightedRows<Real>{q_, degrees, radius, Real(*problem_.d - 3) / 2, normaliser_}.write(
        g, factor, weights.all());
    return weights;
  };
  return view;
}

template <class Real>
View<Real> Views<Real>::hidden(const RadialNodes<Real>& radii) const {
  View<Real> view = seen(radii);
  view.radii = no_radius<Real>();
  view.leniency = 1;
  if (problem_.model.input.kind == model::InputLaw::Kind::radius) view.centre = End::edge;
  view.weights = [count = problem_.degrees.size(), mass = radii.mass,
                  apart = std::move(view.weights)](std::span<const Real> g,
                                                   std::span<const Real> factor) {
    const Matrix<Real> rows = apart(g, factor);
    Matrix<Real> weights(count, g.size());
    for (std::size_t row = 0; row < rows.rows(); ++row)
      for (std::size_t i = 0; i < g.size(); ++i)
        weights(row % count, i) += mass[row / count] * rows(row, i);
    return weights;
  };
  return view;
}

// In s = log(r/|g|) the cosine is ±e^−s, and its density has a root at s = 0. A row is a panel.
template <class Real>
numeric::Cosines<Real> Views<Real>::cosines_beyond(const Real& g, RadialLaw<Real>& law,
                                                   const numeric::PanelRule<Real>& rule) const {
  using std::expm1;
  // Keeps log |g| finite at g = 0, and its square within double.
  constexpr double least_cosine = 1e-150;
  // Q(e^−s) changes fastest near s = 0, so the first panels are short, and double in length.
  constexpr double first_cut = 0.2;
  constexpr double second_cut = 0.6;
  constexpr double third_cut = 1.4;
  // The wider types can spare three digits in e^s − 1, which saves calls of expm1.
  constexpr double least_plain_s = 1e-3;
  // The density is evaluated node by node, and its logarithms outweigh all the rest.
  const double node_cost = 20 + (numeric::is_wide<Real> ? 2 : 1) * law.log_density_cost();
  const auto& cuts = law.cuts();
  const Real reference = law.radius(0);
  const Real size = std::max<Real>(abs(g), reference * least_cosine);
  const Real log_size = log(size);
  const Real start = log(size / reference);
  numeric::Cosines<Real> cosines;
  if (start >= cuts.back().at) return cosines;
  std::vector<Cut<Real>> inner{{first_cut}, {second_cut}, {third_cut}};
  for (const auto& cut : cuts)
    if (cut.kind != End::smooth || cut.at - start > first_cut)
      inner.push_back({cut.at - start, cut.kind});
  const Cut<Real> first = start >= cuts.front().at
                              ? Cut<Real>{0, End::root}
                              : Cut<Real>{cuts.front().at - start, cuts.front().kind};
  for (const auto& panel :
       numeric::panels_between(first, {cuts.back().at - start, cuts.back().kind}, inner)) {
    budget_.spend(static_cast<double>(rule.size()) * node_cost * numeric::operation_cost<Real>());
    const auto [s, weight] = rule.place(panel);
    std::vector<Real> growth = s;
    numeric::exponentiate(growth);
    std::vector<Real> density(s.size());
    for (std::size_t k = 0; k < s.size(); ++k)
      density[k] = law.log_density_of(size * growth[k], log_size + s[k]);
    numeric::exponentiate(density);
    cosines.sign.push_back(g < 0 ? -1 : 1);
    for (std::size_t k = 0; k < s.size(); ++k) {
      const bool cancels = s[k] < (numeric::is_double<Real> ? 1 : least_plain_s);
      cosines.depth.push_back((cancels ? expm1(s[k]) : growth[k] - 1) / growth[k]);
      cosines.factor.push_back(weight[k] * density[k]);
    }
  }
  return cosines;
}

template <class Real>
View<Real> Views<Real>::hidden(RadialLaw<Real>& law, const numeric::PanelRule<Real>& rule) const {
  const auto& cuts = law.cuts();
  View<Real> view{.radii = no_radius<Real>(),
                  .reach = law.radius(cuts.back().at),
                  .end = cuts.back().kind == End::smooth ? End::smooth : End::root,
                  .centre = End::edge,
                  .unit = law.radius(0) / sqrt(Real(*problem_.d)),
                  .weights = {}};
  view.weights = [this, &law, &rule](std::span<const Real> g, std::span<const Real> factor) {
    Matrix<Real> weights(problem_.degrees.size(), g.size());
    for (std::size_t i = 0; i < g.size(); ++i) {
      if (factor[i] == 0) continue;
      const Matrix<Real> sums = harmonic_sums(cosines_beyond(g[i], law, rule), rule.size());
      for (std::size_t j = 0; j < weights.rows(); ++j) {
        for (const Real& term : sums.row(j)) weights(j, i) += term;
        weights(j, i) *= factor[i];
      }
    }
    return weights;
  };
  return view;
}

// r² = g² + ρ², where ρ ~ χ_(d−1) is independent of the normal g.
template <class Real>
std::optional<View<Real>> Views<Real>::hidden_across() const {
  // The nodes are cheap, so there are more than the estimate asks for.
  constexpr double share = 1.5;
  const auto n = gauss_nodes(share, 2 * accuracy_.refinement);
  if (!n) return std::nullopt;
  // Where φ(g) Q_L² is negligible, with (1 + g)^L for Q_L. The iteration rises to it.
  constexpr int iterations = 8;
  double reach = 0;
  for (int i = 0; i < iterations; ++i)
    reach = sqrt(4 * problem_.degrees.back() * log(1 + reach) - 2 * log(accuracy_.negligible()));
  const Real peak =
      (problem_.folded ? 2 : 1) /
      to_real<Real>(sqrt(2 * Ball::pi(numeric::bits_of<Real>() + tuning::guard_bits)));
  View<Real> view{.radii = no_radius<Real>(), .reach = reach, .weights = {}};
  view.weights = [this, peak, across = chi_rule<Real>(*problem_.d - 1, *n)](
                     std::span<const Real> g, std::span<const Real> factor) {
    budget_.spend(static_cast<double>(g.size() * across.mass.size() * (4 * q_.b.size() + 20)) *
                  numeric::operation_cost<Real>());
    Matrix<Real> weights(problem_.degrees.size(), g.size());
    for (std::size_t i = 0; i < g.size(); ++i) {
      const Real density = peak * factor[i] * exp(-g[i] * g[i] / 2);
      for (std::size_t node = 0; node < across.mass.size(); ++node)
        add_harmonics<Real>(g[i] / sqrt(g[i] * g[i] + across.radius[node] * across.radius[node]),
                            density * across.mass[node], q_, problem_.degrees, weights, i);
    }
    return weights;
  };
  return view;
}

template class Views<double>;
template class Views<numeric::Triple>;
template class Views<numeric::Wide>;

}  // namespace gegen::expectation
