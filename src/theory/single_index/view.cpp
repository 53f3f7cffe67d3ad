#include "theory/single_index/view.hpp"

#include <algorithm>

#include "numeric/batch.hpp"

namespace gegen::theory {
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

}  // namespace

template <class Real>
Views<Real>::Views(const Problem& problem, const Accuracy& accuracy, Budget& budget)
    : problem_(problem), accuracy_(accuracy), budget_(budget) {
  const Real d(problem.d.value_or(0));
  for (int k = 0; k < problem.degrees.back(); ++k)
    b_.push_back(!problem.d ? sqrt(Real(k + 1))
                 : k == 0   ? 1 / sqrt(d)
                            : sqrt((k + 1) * (k + d - 2) / ((2 * k + d) * (2 * k + d - 2))));
  // Γ(d/2)/(√π Γ((d−1)/2)). The logarithms cancel to the extent of their size.
  const long precision = numeric::bits_of<Real>() + 74;
  const Ball half = ldexp(Ball(problem.d.value_or(2), precision), -1);
  const Ball ratio =
      problem.d ? exp(lgamma(half) - lgamma(half - 0.5)) : sqrt(Ball(0.5, precision));
  const Ball normaliser = ratio / sqrt(Ball::pi(precision));
  normaliser_ = to_real<Real>(normaliser) * (problem.folded ? 2 : 1);
  log_normaliser_ = std::log(normaliser.to_double());
}

template <class Real>
bool Views<Real>::can_share_grid() const {
  return static_cast<double>(*problem_.d) >=
         2 * (accuracy_.digits + accuracy_.depth) + problem_.degrees.back() + 6;
}

// It converges like d^−n or faster, and a value of order d^−i is of degree 2i in r².
template <class Real>
std::optional<RadialNodes<Real>> Views<Real>::gauss_radii(double share, int extra) const {
  if (problem_.model.input.kind != model::InputLaw::Kind::gaussian || problem_.uses_radius ||
      !can_share_grid())
    return std::nullopt;
  // The rate falls as the nodes near the singularity at r = 0, which is √(d/2) deviations away.
  const double room = static_cast<double>(*problem_.d) / (2 + problem_.degrees.back() / 4.0);
  const double wanted = accuracy_.digits + 2 * accuracy_.depth;
  double nodes = wanted / std::log10(room);
  nodes = wanted / std::log10(1 + room / (1 + nodes / 4.5));
  const int n = static_cast<int>(nodes * share) + 1 + extra;
  if (n > 120) return std::nullopt;
  auto radii = chi_rule<Real>(*problem_.d, n);
  // A link that varies only at |g| beyond the last radius would escape the rule altogether.
  if (exp(-radii.radius.back() * radii.radius.back() / 2) > accuracy_.negligible())
    return std::nullopt;
  while (radii.mass.back() < accuracy_.negligible()) {
    radii.mass.pop_back();
    radii.radius.pop_back();
  }
  return radii;
}

/// The |z| beyond which mass × E Q_L² is negligible (in the limit, the |g|). The search starts past
/// the last zero of Q_L, from where the integrand only falls.
template <class Real>
double Views<Real>::cosine_reach(double mass) const {
  const auto d = static_cast<double>(problem_.d.value_or(1));
  const double unit = 1 / std::sqrt(d);
  const double target = std::log(accuracy_.negligible() / mass);
  const auto is_negligible = [&](double z) {
    if (problem_.d && z >= 0.98) return true;
    double log_size = log_normaliser_ + std::log(unit) +
                      (problem_.d ? (d - 3) / 2 * std::log1p(-z * z) : -z * z / 2);
    double ratio = 0;  // Q_(k+1)/Q_k
    double product = 1;
    for (std::size_t k = 0; k < b_.size(); ++k) {
      ratio =
          (z - (k == 0 ? 0 : static_cast<double>(b_[k - 1]) / ratio)) / static_cast<double>(b_[k]);
      if ((product *= ratio) > 1e100) log_size += 2 * std::log(std::exchange(product, 1));
    }
    return log_size + 2 * std::log(product) < target;
  };
  double z = (2 * std::sqrt(b_.size()) + 1) * unit;
  for (const double step : {2 * unit, unit / 4})
    while (!is_negligible(z + step)) z += step;
  z += unit / 4;
  return problem_.d && z >= 0.98 ? 1 : z;
}

template <class Real>
void Views<Real>::all_degrees(std::span<const Real> g, std::span<const Real> factor,
                              const Real& radius, const Real& exponent, Matrix<Real>& rows) const {
  budget_.spend(static_cast<double>(g.size() * (3 * b_.size() + 20)) * 2 *
                numeric::batch_cost<Real>());
  numeric::weighted_recurrence<Real>(g, factor, radius, exponent, b_, rows);
}

template <class Real>
Matrix<Real> Views<Real>::harmonics(std::span<const Real> z, std::vector<Real> factor) const {
  for (Real& entry : factor) entry *= normaliser_;
  Matrix<Real> rows(b_.size() + 1, z.size());
  all_degrees(z, factor, 1, 0, rows);
  return rows;
}

template <class Real>
View<Real> Views<Real>::limit() const {
  View<Real> view{.radii = no_radius<Real>(), .reach = cosine_reach(1), .weights = {}};
  view.weights = [this](std::span<const Real> g, std::span<const Real> factor) {
    budget_.spend(static_cast<double>(g.size() * (4 * b_.size() + 20)) *
                  numeric::operation_cost<Real>());
    Matrix<Real> weights(problem_.degrees.size(), g.size());
    for (std::size_t i = 0; i < g.size(); ++i) {
      Real previous = 0;
      Real current = normaliser_ * factor[i] * exp(-g[i] * g[i] / 2);
      for (std::size_t k = 0, row = 0;; ++k) {
        if (std::cmp_equal(k, problem_.degrees[row])) weights(row++, i) = current;
        if (k == b_.size()) break;
        const Real next = (g[i] * current - previous) / b_[k];
        previous = current * b_[k];
        current = next;
      }
    }
    return weights;
  };
  return view;
}

template <class Real>
View<Real> Views<Real>::seen(RadialNodes<Real> radii) const {
  View<Real> view{.radii = radii, .reach = 0, .weights = {}};
  for (std::size_t i = radii.mass.size(); i-- > 0;) {
    // The reach grows with the mass, so a smaller radius of less mass cannot set it.
    if (i + 1 < radii.mass.size() && radii.radius[i] < radii.radius[i + 1] &&
        radii.mass[i] < radii.mass[i + 1])
      continue;
    const double z = cosine_reach(std::max(static_cast<double>(radii.mass[i]), 1e-300));
    if (radii.radius[i] * z <= view.reach) continue;
    view.reach = radii.radius[i] * z;
    view.end = z == 1 ? End::root : End::smooth;
  }
  const auto heaviest = std::ranges::max_element(radii.mass) - radii.mass.begin();
  view.unit = radii.radius[heaviest] / sqrt(Real(*problem_.d));
  view.weights = [this, radius = std::move(radii.radius)](std::span<const Real> g,
                                                          std::span<const Real> factor) {
    const auto& degrees = problem_.degrees;
    Matrix<Real> weights(radius.size() * degrees.size(), g.size());
    Matrix<Real> rows(b_.size() + 1, g.size());
    std::vector<Real> scaled(g.size());
    for (std::size_t i = 0; i < radius.size(); ++i) {
      const Real scale = normaliser_ / radius[i];
      for (std::size_t k = 0; k < g.size(); ++k) scaled[k] = factor[k] * scale;
      all_degrees(g, scaled, radius[i], Real(*problem_.d - 3) / 2, rows);
      for (std::size_t j = 0; j < degrees.size(); ++j)
        std::ranges::copy(rows.row(degrees[j]), weights.row(i * degrees.size() + j).begin());
    }
    return weights;
  };
  return view;
}

template <class Real>
View<Real> Views<Real>::hidden(const RadialNodes<Real>& radii) const {
  View<Real> view = seen(radii);
  view.radii = no_radius<Real>();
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

// In s = log(r/|g|) the cosine is e^−s, and 1 − z² = −expm1(−2s) has its root at s = 0.
template <class Real>
View<Real> Views<Real>::hidden(RadialLaw<Real>& law, const numeric::PanelRule<Real>& rule) const {
  const Real reference = law.radius(0);
  const auto& cuts = law.cuts();

  View<Real> view{.radii = no_radius<Real>(),
                  .reach = law.radius(cuts.back().at),
                  .end = cuts.back().kind == End::smooth ? End::smooth : End::root,
                  .centre = End::edge,
                  .unit = reference / sqrt(Real(*problem_.d)),
                  .weights = {}};
  view.weights = [=, this, &law, &rule](std::span<const Real> g, std::span<const Real> factor) {
    using std::expm1;
    Matrix<Real> weights(problem_.degrees.size(), g.size());
    for (std::size_t i = 0; i < g.size(); ++i) {
      const Real size = std::max<Real>(abs(g[i]), reference * 1e-150);
      const Real start = log(size / reference);
      if (factor[i] == 0 || start >= cuts.back().at) continue;
      std::vector<Cut<Real>> inner{{0.2}, {0.6}, {1.4}};
      for (const auto& cut : cuts)
        if (cut.kind != End::smooth || cut.at - start > 0.2)
          inner.push_back({cut.at - start, cut.kind});
      const Cut<Real> first = start >= cuts.front().at
                                  ? Cut<Real>{0, End::root}
                                  : Cut<Real>{cuts.front().at - start, cuts.front().kind};
      std::vector<Real> z;
      std::vector<Real> terms;
      for (const auto& panel :
           numeric::panels_between(first, {cuts.back().at - start, cuts.back().kind}, inner)) {
        const auto nodes = rule.place(panel);
        for (std::size_t k = 0; k < rule.size(); ++k) {
          const Real r = size * exp(nodes.x[k]);
          z.push_back(g[i] / r);
          terms.push_back(nodes.weight[k] *
                          exp(law.log_density_of(r) +
                              Real(*problem_.d - 3) / 2 * log(-expm1(-2 * nodes.x[k]))));
        }
      }
      budget_.spend(static_cast<double>(z.size()) * 80 * numeric::operation_cost<Real>());
      const Matrix<Real> rows = harmonics(z, std::move(terms));
      for (std::size_t j = 0; j < weights.rows(); ++j) {
        for (const Real& term : rows.row(problem_.degrees[j])) weights(j, i) += term;
        weights(j, i) *= factor[i];
      }
    }
    return weights;
  };
  return view;
}

template class Views<double>;
template class Views<numeric::Triple>;
template class Views<numeric::Wide>;

}  // namespace gegen::theory
