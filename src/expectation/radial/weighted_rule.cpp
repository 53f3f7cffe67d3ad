#include "expectation/radial/weighted_rule.hpp"

#include <cmath>
#include <numeric>

#include "numeric/dense.hpp"

namespace gegen::expectation {
namespace {

/// x p_k = beside[k] p_(k+1) + diagonal[k] p_k + beside[k−1] p_(k−1)
struct JacobiMatrix {
  std::vector<double> diagonal;
  std::vector<double> beside;
};

/// Lanczos's steps for the multiplication by x, from a unit vector. Each new vector is made
/// orthogonal to all the others twice, since the masses span many decades.
JacobiMatrix jacobi_matrix(const std::vector<double>& x, std::vector<double> start, int n) {
  const auto dot = [](const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  JacobiMatrix matrix;
  std::vector<std::vector<double>> basis{std::move(start)};
  for (;;) {
    std::vector<double> next = basis.back();
    for (std::size_t i = 0; i < x.size(); ++i) next[i] *= x[i];
    matrix.diagonal.push_back(dot(next, basis.back()));
    if (std::ssize(basis) == n) return matrix;
    for (int sweep = 0; sweep < 2; ++sweep) {
      for (const auto& earlier : basis) {
        const double part = dot(next, earlier);
        for (std::size_t i = 0; i < x.size(); ++i) next[i] -= part * earlier[i];
      }
    }
    const double norm = matrix.beside.emplace_back(std::sqrt(dot(next, next)));
    for (double& entry : next) entry /= norm;
    basis.push_back(std::move(next));
  }
}

}  // namespace

MeasureShape shape_of(const numeric::Nodes<double>& measure) {
  const auto& [x, weight] = measure;
  MeasureShape shape{std::reduce(weight.begin(), weight.end())};
  if (!(shape.mass > 0)) return {};
  for (std::size_t i = 0; i < x.size(); ++i) shape.mean += weight[i] / shape.mass * x[i];
  for (std::size_t i = 0; i < x.size(); ++i)
    shape.deviation += weight[i] / shape.mass * (x[i] - shape.mean) * (x[i] - shape.mean);
  shape.deviation = std::sqrt(shape.deviation);
  return shape;
}

// The nodes are the eigenvalues of the Jacobi matrix, and the masses are 1/Σ p_k².
WeightedRule::WeightedRule(const numeric::Nodes<double>& measure, int n) {
  const auto [mass, mean, deviation] = shape_of(measure);
  std::vector<double> standard;
  std::vector<double> start;
  for (std::size_t i = 0; i < measure.x.size(); ++i) {
    standard.push_back((measure.x[i] - mean) / deviation);
    start.push_back(std::sqrt(measure.weight[i] / mass));
  }
  const auto [diagonal, beside] = jacobi_matrix(standard, std::move(start), n);
  const std::array degrees{n / 2 - 1, n / 2, n - 2, n - 1};
  for (const double x : numeric::tridiagonal_eigenvalues(diagonal, beside)) {
    std::vector<double> p{1, (x - diagonal[0]) / beside[0]};
    for (int k = 1; k + 1 < n; ++k)
      p.push_back(((x - diagonal[k]) * p[k] - beside[k - 1] * p[k - 1]) / beside[k]);
    nodes_.x.push_back(mean + deviation * x);
    nodes_.weight.push_back(mass / std::inner_product(p.begin(), p.end(), p.begin(), 0.0));
    for (std::size_t k = 0; k < degrees.size(); ++k) probes_.at(k).push_back(p[degrees.at(k)]);
  }
}

double WeightedRule::error(std::span<const double> terms) const {
  const auto size = [&](std::size_t k) {
    return std::abs(std::inner_product(terms.begin(), terms.end(), probes_.at(k).begin(), 0.0));
  };
  const double middle = size(0) + size(1);
  const double last = size(2) + size(3);
  return last < middle ? last * std::pow(last / middle, 1.5) : last;
}

}  // namespace gegen::expectation
