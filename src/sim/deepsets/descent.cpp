#include "sim/deepsets/descent.hpp"

#include <Eigen/Cholesky>
#include <Eigen/QR>
#include <algorithm>
#include <deque>
#include <numbers>

#include "core/control.hpp"
#include "sim/deepsets/haar.hpp"

namespace gegen::sim {
namespace {

using Eigen::Index;
using Eigen::MatrixXcd;
using Eigen::VectorXcd;

/// A, less its rows of zeros at the end.
MatrixXcd matrix_of(const DeepSetsProblem& problem) {
  std::size_t rows = problem.scales.size();
  while (rows > problem.instance.teacher.size() && problem.scales[rows - 1] == 0) --rows;
  MatrixXcd a(rows, problem.instance.turns.size());
  for (Index m = 0; m < a.cols(); ++m)
    for (Index k = 0; k < a.rows(); ++k)
      a(k, m) = problem.scales[k] *
                std::polar(1.0, 2 * std::numbers::pi * problem.instance.turns[m] * (k + 1));
  return a;
}

VectorXcd padded(const std::vector<model::Complex>& entries, Index size) {
  VectorXcd vector = VectorXcd::Zero(size);
  std::ranges::copy(entries, vector.begin());
  return vector;
}

Statistics statistics_of(const VectorXcd& student, const VectorXcd& teacher) {
  const std::complex<double> m = teacher.dot(student);
  return {m, student.squaredNorm() - std::norm(m)};
}

/// The polynomial through the last few passes, by their steps.
class Extrapolation {
 public:
  void add(std::int64_t step, const VectorXcd& value) {
    passes_.emplace_back(step, value);
    if (passes_.size() > 4) passes_.pop_front();
  }
  [[nodiscard]] VectorXcd at(std::int64_t step) const {
    VectorXcd sum = VectorXcd::Zero(passes_[0].second.size());
    for (const auto& [own, value] : passes_) {
      double weight = 1;
      for (const auto& other : passes_)
        weight *=
            other.first == own ? 1 : static_cast<double>(step - other.first) / (own - other.first);
      sum += weight * value;
    }
    return sum;
  }

 private:
  std::deque<std::pair<std::int64_t, VectorXcd>> passes_;
};

}  // namespace

DeepSetsData::DeepSetsData(const DeepSetsProblem& problem, std::size_t samples, Stream stream)
    : link_(problem.link), samples_(samples) {
  const MatrixXcd a = matrix_of(problem);
  // Scaling by rows would change the range, so rows of zeros are what sets the rank.
  const Index width = std::min<Index>(a.cols(), (a.col(0).array() != 0.0).count());
  const MatrixXcd q =
      Eigen::HouseholderQR<MatrixXcd>(a).householderQ() * MatrixXcd::Identity(a.rows(), width);
  const VectorXcd h = padded(problem.instance.teacher, a.rows());
  teacher_ = q.adjoint() * h;
  delta_ = (h - q * teacher_).squaredNorm();
  start_ = (q.adjoint() * (a * padded(problem.instance.start, a.cols()))).normalized();

  const Eigen::MatrixXcf columns = q.cast<std::complex<float>>();
  const std::vector<std::complex<float>> teacher(problem.instance.teacher.begin(),
                                                 problem.instance.teacher.end());
  HaarTraces haar(problem.n, a.rows());
  std::vector<ComplexBatch<float>> p(a.rows());
  features_.reserve((samples / batch_size + 1) * width);
  for (std::size_t first = 0; first < samples; first += batch_size) {
    checkpoint();
    const Traces traces = haar.draw(stream);
    for (std::size_t k = 0; k < p.size(); ++k) {
      const double scale = 1 / std::sqrt(k + 1);
      for (std::size_t i = 0; i < batch_size; ++i)
        p[k].re[i] = traces[k].re[i] * scale, p[k].im[i] = traces[k].im[i] * scale;
    }
    for (Index j = 0; j < width; ++j)
      features_.push_back(linear_form(p, {&columns(0, j), p.size()}));
    ComplexBatch<float>& label = labels_.emplace_back(linear_form(p, teacher));
    for (std::size_t i = 0; i < batch_size; ++i) {
      std::complex<double> y = 0;
      for (std::size_t j = link_.size(); j-- > 0 && first + i < samples;)
        y = y * std::complex<double>(label.re[i], label.im[i]) + link_[j];
      label.re[i] = y.real(), label.im[i] = y.imag();
    }
  }
}

/// conj(mean of conj(y) g′(⟨u, p⟩) p), which is minus the gradient of the correlation term.
VectorXcd DeepSetsData::pull(const VectorXcd& u, Coefficients slope) const {
  constexpr std::size_t batches_in_float = 256;
  const std::vector<std::complex<float>> student(u.begin(), u.end());
  VectorXcd total = VectorXcd::Zero(u.size());
  for (std::size_t first = 0; first < labels_.size(); first += batches_in_float) {
    checkpoint();
    std::vector<ComplexBatch<float>> sums(student.size());
    for (std::size_t b = first; b < std::min(labels_.size(), first + batches_in_float); ++b)
      add_pull({&features_[b * sums.size()], sums.size()}, labels_[b], student, slope, sums);
    for (Index j = 0; j < u.size(); ++j)
      for (std::size_t i = 0; i < batch_size; ++i)
        total[j] += std::complex<double>(sums[j].re[i], -sums[j].im[i]);
  }
  return total / samples_;
}

std::vector<Statistics> DeepSetsData::descend(const Descent& descent) const {
  // The student's link has the derivative Σ slope[j] t^j, and the penalty's gradient is Σ decay[j]
  // |u|^2j u.
  std::vector<std::complex<float>> slope;
  std::vector<double> decay;
  for (std::size_t j = 1; j < link_.size(); ++j) {
    const double root = std::sqrt(std::tgamma(j + 1));
    const double alpha = link_[j] * root;
    slope.emplace_back(
        j * (descent.whole_link || alpha == 0 ? link_[j] : std::copysign(1, alpha) / root));
    decay.push_back(j * (descent.whole_link ? alpha * alpha : std::abs(alpha)));
    if (alpha != 0 && !descent.whole_link) break;
  }
  VectorXcd u = start_;
  std::vector<Statistics> record{statistics_of(u, teacher_)};
  Extrapolation history;
  std::int64_t next_pass = 0;
  double gap = 1;
  bool at_rest = false;
  for (std::int64_t step = 0; step < descent.steps && u.squaredNorm() < 1e6;) {
    double shrink = 0;
    for (std::size_t j = decay.size(); j-- > 0;) shrink = shrink * u.squaredNorm() + decay[j];
    if (step == next_pass && !at_rest) {
      const VectorXcd exact = pull(u, slope);
      // An error of the fourth order in the gap.
      if (step >= 4)
        gap = std::max(
            1.0, gap * std::clamp(0.8 * std::pow(descent.tolerance * exact.norm() /
                                                     ((history.at(step) - exact).norm() + 1e-300),
                                                 0.25),
                                  0.3, 1.5));
      history.add(step, exact);
      next_pass += static_cast<std::int64_t>(gap);
      at_rest = (exact - shrink * u).norm() < descent.tolerance * exact.norm();
    }
    if (!at_rest) u += descent.rate * (history.at(step) - shrink * u);
    if (++step % descent.record_every == 0 || step == descent.steps)
      record.push_back(statistics_of(u, teacher_)), checkpoint();
  }
  if (!(u.squaredNorm() < 1e6) && record.size() > 1) record.pop_back();
  return record;
}

std::pair<Statistics, Statistics> population_flow(const DeepSetsProblem& problem, int s,
                                                  double time, int steps) {
  const MatrixXcd a = matrix_of(problem);
  const VectorXcd h = padded(problem.instance.teacher, a.rows());
  const auto gram = (a.adjoint() * a).llt();
  const auto velocity = [&](const VectorXcd& w) -> VectorXcd {
    const VectorXcd student = a * w;
    return gram.solve(a.adjoint() * (std::pow(std::conj(h.dot(student)), s - 1) * h -
                                     std::pow(student.squaredNorm(), s - 1) * student));
  };
  VectorXcd w = padded(problem.instance.start, a.cols());
  w /= (a * w).norm();
  const Statistics start = statistics_of(a * w, h);
  for (int step = 0; step < steps; ++step)
    w += time / steps * velocity(w + time / (2 * steps) * velocity(w));
  return {start, statistics_of(a * w, h)};
}

}  // namespace gegen::sim
