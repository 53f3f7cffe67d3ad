#include "theory/single_index/radial_average.hpp"

#include <algorithm>

#include "numeric/adaptive.hpp"

namespace gegen::theory {
namespace {

/// x^(n/2), for n ≥ −1.
template <class Real>
Real half_power(Real x, std::int64_t n) {
  using std::sqrt;
  if (n < 0) return 1 / sqrt(x);
  Real power = n % 2 != 0 ? sqrt(x) : Real(1);
  for (n /= 2; n > 0; n /= 2, x *= x)
    if (n % 2 != 0) power *= x;
  return power;
}

}  // namespace

template <class Real>
std::vector<numeric::Panel<Real>> RadialAverage<Real>::panels(
    const std::vector<Root<Real>>& roots) const {
  using std::abs;
  std::vector<Cut<Real>> cuts;
  for (const auto& root : roots) cuts.push_back({abs(root.g)});
  const auto is_just_past_root = [&](const Real& r) {
    return std::ranges::any_of(
        roots, [&](const auto& root) { return r >= abs(root.g) && r < abs(root.g) * 1.1; });
  };
  for (const auto& cut : law_.cuts())
    if (const Real r = law_.radius(cut.at); cut.kind != End::smooth || !is_just_past_root(r))
      cuts.push_back({r, cut.kind});
  const Cut<Real> first{law_.radius(law_.cuts().front().at), law_.cuts().front().kind};
  const Cut<Real> last{law_.radius(law_.cuts().back().at), law_.cuts().back().kind};
  if (abs(roots[0].g) >= last.at) return {};
  auto all = numeric::panels_between(
      abs(roots[0].g) > first.at ? Cut<Real>{abs(roots[0].g)} : first, last, std::move(cuts));
  // A root is singular on its outer side only.
  for (auto& panel : all)
    if (std::ranges::any_of(roots, [&](const auto& root) { return abs(root.g) == panel.low; }))
      panel.left = End::root;
  return all;
}

template <class Real>
Matrix<Real> RadialAverage<Real>::terms(const std::vector<Root<Real>>& roots,
                                        const numeric::Nodes<Real>& nodes, Real& size) {
  using std::abs, std::exp;
  const auto& degrees = pass_.problem.degrees;
  const std::size_t n = nodes.x.size();
  std::vector<Real> z;
  std::vector<Real> factor;
  z.reserve(n * roots.size());
  factor.reserve(n * roots.size());
  for (const auto& [g, share] : roots) {
    if (!z.empty() && abs(g) >= nodes.x.back()) continue;
    for (const Real& r : nodes.x) {
      const Real inverse = 1 / r;
      const Real sine2 = (r - g) * (r + g) * inverse * inverse;
      z.push_back(g * inverse);
      factor.push_back(sine2 > 0 ? share * half_power(sine2, *pass_.problem.d - 3) : Real(0));
    }
  }
  pass_.budget.spend(static_cast<double>(6 * z.size() + (30 + 4 * degrees.size()) * n) *
                     numeric::operation_cost<Real>());
  const Matrix<Real> weights = views_.harmonics(z, factor);
  Matrix<Real> sums(degrees.size(), n);
  for (std::size_t j = 0; j < degrees.size(); ++j)
    for (std::size_t first = 0; first < z.size(); first += n)
      for (std::size_t i = 0; i < n; ++i) sums(j, i) += weights(degrees[j], first + i);
  for (std::size_t i = 0; i < n; ++i) {
    const Real& r = nodes.x[i];
    const Real& own = weights(0, i);
    const bool is_possible = own > (numeric::is_wide<Real> ? 0 : 1e-280);
    const Real mass =
        is_possible ? own * nodes.weight[i] * exp(law_.log_density_of(r)) / r : Real(0);
    const Real inverse = is_possible ? 1 / sums(0, i) : Real(0);
    for (std::size_t j = 0; j < degrees.size(); ++j) {
      const Real xi = sums(j, i) * inverse;
      sums(j, i) = mass * xi * xi;
    }
    const Real top = is_possible ? weights(degrees.back(), i) / own : Real(0);
    size += mass * (1 + top * top);
  }
  return sums;
}

template <class Real>
auto RadialAverage<Real>::operator()(const std::vector<Root<Real>>& roots) -> Sums {
  const std::size_t count = pass_.problem.degrees.size();
  Sums total{std::vector<Real>(count)};
  auto first_panels = panels(roots);
  if (first_panels.empty()) return total;
  const Real delta = numeric::epsilon<Real>() *
                     static_cast<double>(8 + *pass_.problem.d + pass_.problem.degrees.back());
  Loss<Real> loss;
  const auto [parts, shortfall] = numeric::refine_panels<Real, Sums>(
      std::move(first_panels), pass_.outer,
      [&](const numeric::Nodes<Real>& nodes) {
        numeric::PanelSample<Real, Sums> sample{.terms = {}, .payload = {std::vector<Real>(count)}};
        sample.terms = terms(roots, nodes, sample.payload.size);
        for (std::size_t j = 0; j < count; ++j)
          for (const Real& term : sample.terms.row(j)) sample.payload.squares[j] += term;
        loss.add(sample.payload.size, delta);
        return sample;
      },
      // The integral over g has thousands of nodes, and must not take these errors for its own.
      [&](std::size_t /*degree*/, const Real& sum) -> Real {
        return pass_.accuracy.relative() * sum / 4 + pass_.accuracy.negligible() / 1000 +
               loss.rounding(sum);
      });
  for (const Sums& part : parts) {
    for (std::size_t j = 0; j < count; ++j) total.squares[j] += part.squares[j];
    total.size += part.size;
  }
  total.shortfall = std::ranges::max(shortfall);
  return total;
}

template class RadialAverage<double>;
template class RadialAverage<numeric::Triple>;
template class RadialAverage<numeric::Wide>;

}  // namespace gegen::theory
