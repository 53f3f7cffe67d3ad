#include "theory/matrix_spectral/outliers.hpp"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

#include "core/control.hpp"
#include "gegen/errors.hpp"

namespace gegen::theory {
namespace {

using numeric::Dense;

/// Adds factor × the matrix of X ↦ A X B, on the entries of X by columns.
void add_sandwich(Dense& map, double factor, const Dense& a, const Dense& b) {
  const long p = a.rows();
  for (long l = 0; l < p; ++l)
    for (long k = 0; k < p; ++k)
      for (long j = 0; j < p; ++j)
        for (long i = 0; i < p; ++i) map(i + p * j, k + p * l) += factor * a(i, k) * b(l, j);
}

Dense reshaped(const Dense& a, long rows) {
  Dense same(rows, std::ssize(a.all()) / rows);
  std::ranges::copy(a.all(), same.all().begin());
  return same;
}

double root_between(const std::function<double(double)>& f, double low, double high) {
  std::uintmax_t steps = 200;
  const auto [a, b] = boost::math::tools::toms748_solve(
      f, low, high, [](double x, double y) { return std::abs(x - y) < 1e-13; }, steps);
  return (a + b) / 2;
}

/// An eigenvalue z outside the bulk has a Λ with z I = Λ/α + E K, where S = (Λ − T)⁻¹ T and K = Λ
/// S. It is an outlier if z M = E[C M K] for some M. Here Λ = I + D, and z = (1 + shift)/α.
struct BulkEquation {
  Dense residual;             ///< (D − shift I)/α + E K
  Dense slope;                ///< Its derivative X ↦ X/α − E[Sᵀ X S].
  Dense signal;               ///< M ↦ E[C M K]/z
  std::vector<Dense> ratios;  ///< S at each node.

  BulkEquation(const MatrixLaw& law, double alpha, double shift, const Dense& excess)
      : residual((excess - Dense::identity(excess.rows()) * shift) / alpha),
        slope(Dense::identity(std::ssize(excess.all())) / alpha),
        signal(slope * 0) {
    checkpoint();
    const Dense one = Dense::identity(excess.rows());
    for (const MatrixNode& node : law) {
      // C may be singular, and this form needs no inverse of it.
      const Dense& ratio =
          ratios.emplace_back(solve(one + node.moment * excess, node.moment - one));
      const Dense kernel = (one + excess) * ratio * node.mass;
      residual += kernel;
      add_sandwich(slope, -node.mass, ratio.transposed(), ratio);
      add_sandwich(signal, alpha / (1 + shift), node.moment, kernel);
    }
  }
};

/// At its largest root. Nothing if it has none, as where the labels fix the directions exactly.
std::optional<BulkEquation> solved_bulk(const MatrixLaw& law, double alpha, double shift) {
  const long p = law[0].moment.rows();
  // Newton's method from above stays above that root.
  Dense excess = Dense::identity(p);
  while (eigensystem(BulkEquation(law, alpha, shift, excess).residual).values[0] <= 0)
    if ((excess = excess * 8)(0, 0) > 1e11) return std::nullopt;
  double last_size = INFINITY;
  for (int step = 0;; ++step) {
    BulkEquation equation(law, alpha, shift, excess);
    const Dense change = reshaped(solve(equation.slope, reshaped(equation.residual, p * p)), p);
    const double size = change.norm() / (1 + excess.norm());
    if (size < 1e-14 || (size < 1e-7 && size >= last_size) || step == 200) return equation;
    excess = excess - (change + change.transposed()) / 2;
    last_size = size;
  }
}

/// E C = I makes D = 0 a root of the bulk's equation. At the threshold the two roots meet, and an
/// error ε of that identity would move the other by ε/D. So the nodes are made to keep it.
MatrixLaw whitened(MatrixLaw law) {
  Dense sum = law[0].moment * 0;
  double mass = 0;
  for (const MatrixNode& node : law) sum += node.moment * node.mass, mass += node.mass;
  const auto [values, vectors] = eigensystem(sum / mass);
  Dense scales = sum * 0;
  for (long k = 0; k < scales.rows(); ++k) scales(k, k) = 1 / std::sqrt(values[k]);
  const Dense root = vectors * scales * vectors.transposed();
  for (MatrixNode& node : law) node.moment = root * node.moment * root;
  return law;
}

/// λ = top × (1 + exp(this)) at the ends of a search.
constexpr double least_log_gap = -27;
constexpr double largest_log_gap = 40;
/// Past λ = 1e7 × the size of the weights, the difference φ − E K has few digits.
constexpr double last_scanned_log_gap = 16;
constexpr double log_gap_step = 0.125;

}  // namespace

BestMatrixWeights::BestMatrixWeights(MatrixLaw law) : law_(whitened(std::move(law))) {
  const long p = law_[0].moment.rows();
  Dense map(p * p, p * p);
  for (const MatrixNode& node : law_) {
    const Dense excess = node.moment - Dense::identity(p);
    add_sandwich(map, node.mass, excess, excess);
  }
  threshold_ = 1 / std::abs(eigensystem(map).values.back());
}

OverlapRange BestMatrixWeights::overlap2(double alpha) const {
  if (alpha <= threshold_) return {};
  auto equation = solved_bulk(law_, alpha, 0);
  // 1 − overlap² goes like 1/D.
  if (!equation) return {1, 1};
  // z = 1/α is always an outlier. A larger one may show one index in the column of another.
  const auto shifted = [&](double shift) {
    if (auto solved = solved_bulk(law_, alpha, shift)) return std::move(*solved);
    throw NotReached("the equation of the bulk has no root beyond its first outlier");
  };
  const auto lead = [&](double shift) {
    return eigensystem(shifted(shift).signal).values.back() - 1;
  };
  if (eigensystem(equation->signal).values.back() > 1 + 1e-7) {
    double most = 0.1;
    while (lead(most) > 0) most *= 4;
    equation = shifted(root_between(lead, 0, most));
  }
  const BulkEquation& bulk = equation.value();
  const long p = bulk.residual.rows();
  const Dense rate = reshaped(solve(bulk.slope, reshaped(Dense::identity(p), p * p)), p);  // dΛ/dz
  Dense fall(p * p, p * p);
  for (std::size_t k = 0; k < law_.size(); ++k)
    add_sandwich(fall, law_[k].mass, law_[k].moment,
                 bulk.ratios[k].transposed() * rate * bulk.ratios[k]);
  const numeric::Eigensystem modes = eigensystem(bulk.signal);
  // The top is 1 but for the error of the nodes.
  const double slack = 1e-7 + 10 * std::abs(modes.values.back() - 1);
  if (!(slack < 1e-2)) return {NAN, NAN};
  const Dense outliers = modes.vectors.last_columns(modes.count_above(1 - slack));
  const auto falls = eigensystem(outliers.transposed() * fall * outliers).values;
  return {1 / (1 + falls.back()), 1 / (1 + falls.front())};
}

ScalarWeights::ScalarWeights(MatrixLaw law, double top)
    : law_(std::move(law)),
      top_(top),
      reaches_top_(std::ranges::max(law_, {}, &MatrixNode::weight).weight > top * (1 - 1e-6)),
      log_size_(
          std::log(std::max(-std::ranges::min(law_, {}, &MatrixNode::weight).weight / top, 1.0))) {}

ScalarWeights::Means ScalarWeights::at(double log_gap) const {
  checkpoint();
  const double gap = top_ * std::exp(log_gap);
  Means means;
  Dense signal = law_[0].moment * 0;
  Dense fall = signal;
  for (const auto& [mass, weight, moment] : law_) {
    const double ratio = weight / (gap + std::max(top_ - weight, 0.0));
    means.plain += mass * (top_ + gap) * ratio, means.plain_fall += mass * ratio * ratio;
    for (std::size_t i = 0; i < moment.all().size(); ++i) {
      signal.all()[i] += mass * (top_ + gap) * ratio * moment.all()[i];
      fall.all()[i] += mass * ratio * ratio * moment.all()[i];
    }
  }
  const numeric::Eigensystem axes = eigensystem(signal);
  const Dense direction = axes.vectors.last_columns(1);
  means.signal = axes.values.back();
  means.signal_fall = (direction.transposed() * fall * direction)(0, 0);
  return means;
}

OverlapRange ScalarWeights::overlap2(double alpha) const {
  // With ψ = λ/α + E K, the bulk ends at the least ψ, and an outlier has φ = ψ where ψ rises.
  const auto rise = [&](double log_gap) { return 1 / alpha - at(log_gap).plain_fall; };
  const auto lead = [&](double log_gap) {
    const Means means = at(log_gap);
    return (means.signal - means.plain) / (top_ * (1 + std::exp(log_gap))) - 1 / alpha;
  };
  const bool has_edge = rise(least_log_gap) < 0;
  const double edge =
      has_edge ? root_between(rise, least_log_gap, log_size_ + largest_log_gap) : least_log_gap;
  if (lead(edge) <= 0) return has_edge || reaches_top_ ? OverlapRange() : OverlapRange{NAN, NAN};
  const Means means = at(root_between(lead, edge, log_size_ + largest_log_gap));
  const double slope = std::max(1 / alpha - means.plain_fall, 0.0);
  const double overlap2 = slope / (slope + means.signal_fall);
  return {overlap2, overlap2};
}

// Each λ is the outlier of α = λ/(φ − E K), if ψ rises there.
double ScalarWeights::margin(double log_gap) const {
  const Means means = at(log_gap);
  return (means.signal - means.plain) / (top_ * (1 + std::exp(log_gap))) - means.plain_fall;
}

// λ × margin tends to the top eigenvalue of E[T (C − I)]. Between the points of the scan it rises
// by less than its second difference.
double ScalarWeights::clearance() const {
  const auto scaled = [&](double log_gap) { return margin(log_gap) * (1 + std::exp(log_gap)); };
  double most = -INFINITY;
  double before = scaled(least_log_gap);
  double here = before;
  for (int k = 1; least_log_gap + k * log_gap_step < log_size_ + last_scanned_log_gap; ++k) {
    const double next = scaled(least_log_gap + k * log_gap_step);
    most = std::max({most, next, here + std::max(2 * here - before - next, 0.0)});
    before = std::exchange(here, next);
  }
  return -most;
}

double ScalarWeights::threshold() const {
  const auto alpha_at = [&](double log_gap) {
    const Means means = at(log_gap);
    return top_ * (1 + std::exp(log_gap)) / (means.signal - means.plain);
  };
  if (margin(least_log_gap) > 0) return reaches_top_ ? alpha_at(least_log_gap) : NAN;
  for (int k = 1; least_log_gap + k * log_gap_step < log_size_ + last_scanned_log_gap; ++k)
    if (const double log_gap = least_log_gap + k * log_gap_step; margin(log_gap) > 0)
      return alpha_at(
          root_between([this](double x) { return margin(x); }, log_gap - log_gap_step, log_gap));
  return INFINITY;
}

}  // namespace gegen::theory
