#include "sim/estimators/kernel_ridge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/interpolators/cardinal_cubic_b_spline.hpp>
#include <cmath>
#include <numbers>

#include "core/control.hpp"
#include "gegen/errors.hpp"
#include "sim/data/dataset.hpp"
#include "sim/kernels/dense.hpp"

namespace gegen::sim {
namespace {

constexpr std::size_t fresh_samples = 2048;
/// A factorisation cannot be interrupted, and this one takes some seconds.
constexpr std::int64_t most_kernel_samples = 10'000;
/// The table of a network's kernel: points on a circle, and rings. The rule in the radius ρ is the
/// trapezoid's in √ρ, whose integrand vanishes to third order at 0.
constexpr std::size_t table_angles = 2048;
constexpr int table_rings = 160;
constexpr double last_ring = 14;

/// The unit vectors, one a column. They are rescaled in double, which keeps K semidefinite.
Dense directions_of(const Dataset& data) {
  Dense z(data.dimension(), data.size());
  for (std::size_t i = 0; i < data.size(); ++i) {
    const auto column = z.column(i);
    for (std::size_t j = 0; j < column.size(); ++j) column[j] = data.z(i, j);
    const double length = std::sqrt(dot(column, column));
    for (double& entry : column) entry /= length;
  }
  return z;
}

/// The kernel between x and the first columns of z.
void fill_row(const KernelFunction& kernel, const Dense& z, std::span<const double> x,
              std::span<double> row) {
  checkpoint();
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = std::clamp(dot(z.column(j), x), -1.0, 1.0);
  kernel(row);
  if (first_not_finite(row)) throw InputError("the kernel is not finite at a t that occurs");
}

Outcome fit_and_test(const Dataset& data, const Dataset& fresh, const KernelFunction& kernel,
                     double ridge) {
  const std::size_t m = data.size();
  const Dense z = directions_of(data);
  Dense gram(m, m);
  // A cusp at t = 1 would show the rounding of ⟨z, z⟩.
  std::array diagonal{1.0};
  kernel(diagonal);
  for (std::size_t i = 0; i < m; ++i) {
    fill_row(kernel, z, z.column(i), gram.column(i).first(i));
    gram(i, i) = diagonal[0] + ridge;
  }
  const auto weights = solve_positive(std::move(gram), data.y);
  if (!weights)
    throw InputError(fmt::format(
        "at m = {} the kernel matrix with this ridge is not positive definite: raise --ridge", m));

  const Dense others = directions_of(fresh);
  std::vector<double> row(m);
  double squares = 0;
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    fill_row(kernel, z, others.column(i), row);
    squares += std::pow(fresh.y[i] - dot(row, *weights), 2);
  }
  return {squares / static_cast<double>(fresh.size()),
          ridge * ridge * dot(*weights, *weights) / static_cast<double>(m)};
}

}  // namespace

KernelFunction formula_kernel(const std::function<Term(const Term&)>& h) {
  return [circuit = Circuit(1, {h(Term::inputs(1)[0])})](std::span<double> cosines) {
    if (!cosines.empty()) circuit.evaluate({cosines.data()}, {cosines.data()}, cosines.size());
  };
}

// u = ρ cos φ and v = ρ cos(φ − θ), so each ring gives an autocorrelation in φ at the lag θ.
KernelFunction network_kernel(const std::function<Term(const Term&)>& activation, bool tangent) {
  const Term u = Term::inputs(1)[0];
  const Circuit circuit(1, {activation(u), tangent ? activation(u).derivative(u) : Term(0)});
  const double angle = 2 * std::numbers::pi / table_angles;
  const double spacing = std::sqrt(last_ring) / table_rings;
  std::vector<double> table(table_angles / 2 + 1);
  std::vector<double> points(2 * table_angles);
  std::vector<double> values(points.size());
  std::vector<double> slopes(points.size());
  for (int ring = 0; ring < table_rings; ++ring) {
    checkpoint();
    const double root = (ring + 0.5) * spacing;
    const double rho = root * root;
    const double weight = 2 * root * spacing * rho * std::exp(-rho * rho / 2) / table_angles;
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = rho * std::cos((i + 0.5) * angle);
    circuit.evaluate({points.data()}, {values.data(), slopes.data()}, points.size());
    const auto correlation = [](std::span<const double> f, std::size_t lag) {
      return dot(f.first(table_angles), f.subspan(lag, table_angles));
    };
    for (std::size_t lag = 0; lag < table.size(); ++lag)
      table[lag] += weight * (correlation(values, lag) +
                              (tangent ? std::cos(lag * angle) * correlation(slopes, lag) : 0));
  }
  if (first_not_finite(table)) throw InputError("the activation or its slope is not finite");
  const boost::math::interpolators::cardinal_cubic_b_spline spline(table.data(), table.size(), 0.0,
                                                                   angle);
  return [spline](std::span<double> cosines) {
    for (double& t : cosines) t = spline(std::acos(t));
  };
}

double kernel_ridge_bytes(double d, double m) {
  return 8 * m * (m + d) + Dataset::bytes(d, m) + 12 * d * fresh_samples;
}

double kernel_ridge_work(double d, double m) {
  return m > most_kernel_samples ? HUGE_VAL
                                 : m * (m / 2 + fresh_samples) * (30 + d) + m * m * m / 50;
}

Procedure kernel_ridge(const Sampler& sampler, const KernelFunction& kernel, double ridge) {
  const auto run = [=](std::int64_t m, const std::vector<Stream>& streams, int threads) {
    const Dataset data(sampler, m, streams[0].fork(0), threads);
    const Dataset fresh(sampler, fresh_samples, streams[0].fork(1), threads);
    return std::vector{fit_and_test(data, fresh, kernel, ridge)};
  };
  return {run, [d = sampler.dimension()](double m) {
            if (m > most_kernel_samples)
              throw InputError(
                  fmt::format("a kernel is simulated up to m = {}; curve kernel has no such limit",
                              most_kernel_samples));
            return kernel_ridge_bytes(d, m);
          }};
}

}  // namespace gegen::sim
