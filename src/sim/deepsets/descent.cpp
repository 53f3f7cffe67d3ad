#include "sim/deepsets/descent.hpp"

#include <algorithm>
#include <deque>
#include <numbers>

#include "core/control.hpp"
#include "sim/deepsets/haar.hpp"

namespace gegen::sim {
namespace {

/// A, less its rows of zeros at the end.
ComplexColumns matrix_of(const DeepSetsProblem& problem) {
  std::size_t rows = problem.scales.size();
  while (rows > problem.instance.teacher.size() && problem.scales[rows - 1] == 0) --rows;
  ComplexColumns a;
  for (const double turn : problem.instance.turns) {
    a.emplace_back(rows);
    for (std::size_t k = 0; k < rows; ++k)
      a.back()[k] = problem.scales[k] * std::polar(1.0, 2 * std::numbers::pi * turn * (k + 1));
  }
  return a;
}

ComplexVector padded(ComplexVector entries, std::size_t size) {
  entries.resize(size);
  return entries;
}

Statistics statistics_of(const ComplexVector& student, const ComplexVector& teacher) {
  const std::complex<double> m = inner(teacher, student);
  return {m, norm2(student) - std::norm(m)};
}

/// The polynomial through the last few passes, by their steps.
class Extrapolation {
 public:
  void add(std::int64_t step, const ComplexVector& value) {
    passes_.emplace_back(step, value);
    if (passes_.size() > 4) passes_.pop_front();
  }
  [[nodiscard]] ComplexVector at(std::int64_t step) const {
    ComplexVector sum(passes_[0].second.size());
    for (const auto& [own, value] : passes_) {
      double weight = 1;
      for (const auto& other : passes_)
        weight *=
            other.first == own ? 1 : static_cast<double>(step - other.first) / (own - other.first);
      sum = plus(std::move(sum), weight, value);
    }
    return sum;
  }

 private:
  std::deque<std::pair<std::int64_t, ComplexVector>> passes_;
};

}  // namespace

DeepSetsData::DeepSetsData(const DeepSetsProblem& problem, std::size_t samples, Stream stream)
    : link_(problem.link), samples_(samples) {
  const ComplexColumns a = matrix_of(problem);
  // Scaling by rows would change the range, so rows of zeros are what sets the rank.
  const std::size_t rows = a[0].size();
  const std::size_t width = std::min<std::size_t>(a.size(), rows - std::ranges::count(a[0], 0.0));
  const ComplexColumns q = orthonormal_basis(a, width);
  const ComplexVector h = padded(problem.instance.teacher, rows);
  teacher_ = adjoint_times(q, h);
  delta_ = norm2(plus(h, -1, times(q, teacher_)));
  start_ = adjoint_times(q, times(a, padded(problem.instance.start, a.size())));
  start_ = plus(ComplexVector(width), 1 / length(start_), start_);

  std::vector<std::vector<std::complex<float>>> columns;
  for (const ComplexVector& column : q) columns.emplace_back(column.begin(), column.end());
  const std::vector<std::complex<float>> teacher(problem.instance.teacher.begin(),
                                                 problem.instance.teacher.end());
  HaarTraces haar(problem.n, rows);
  std::vector<ComplexBatch<float>> p(rows);
  features_.reserve((samples / batch_size + 1) * width);
  for (std::size_t first = 0; first < samples; first += batch_size) {
    checkpoint();
    const Traces traces = haar.draw(stream);
    for (std::size_t k = 0; k < p.size(); ++k) {
      const double scale = 1 / std::sqrt(k + 1);
      for (std::size_t i = 0; i < batch_size; ++i)
        p[k].re[i] = traces[k].re[i] * scale, p[k].im[i] = traces[k].im[i] * scale;
    }
    for (const auto& column : columns) features_.push_back(linear_form(p, column));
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
ComplexVector DeepSetsData::pull(const ComplexVector& u, Coefficients slope) const {
  constexpr std::size_t batches_in_float = 256;
  const std::vector<std::complex<float>> student(u.begin(), u.end());
  ComplexVector total(u.size());
  for (std::size_t first = 0; first < labels_.size(); first += batches_in_float) {
    checkpoint();
    std::vector<ComplexBatch<float>> sums(student.size());
    for (std::size_t b = first; b < std::min(labels_.size(), first + batches_in_float); ++b)
      add_pull({&features_[b * sums.size()], sums.size()}, labels_[b], student, slope, sums);
    for (std::size_t j = 0; j < u.size(); ++j)
      for (std::size_t i = 0; i < batch_size; ++i)
        total[j] += std::complex<double>(sums[j].re[i], -sums[j].im[i]);
  }
  for (auto& entry : total) entry /= static_cast<double>(samples_);
  return total;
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
  ComplexVector u = start_;
  std::vector<Statistics> record{statistics_of(u, teacher_)};
  Extrapolation history;
  std::int64_t next_pass = 0;
  double gap = 1;
  bool at_rest = false;
  for (std::int64_t step = 0; step < descent.steps && norm2(u) < 1e6;) {
    const double size2 = norm2(u);
    double shrink = 0;
    for (std::size_t j = decay.size(); j-- > 0;) shrink = shrink * size2 + decay[j];
    if (step == next_pass && !at_rest) {
      const ComplexVector exact = pull(u, slope);
      // An error of the fourth order in the gap.
      if (step >= 4)
        gap = std::max(
            1.0, gap * std::clamp(
                           0.8 * std::pow(descent.tolerance * length(exact) /
                                              (length(plus(history.at(step), -1, exact)) + 1e-300),
                                          0.25),
                           0.3, 1.5));
      history.add(step, exact);
      next_pass += static_cast<std::int64_t>(gap);
      at_rest = length(plus(exact, -shrink, u)) < descent.tolerance * length(exact);
    }
    if (!at_rest) u = plus(u, descent.rate, plus(history.at(step), -shrink, u));
    if (++step % descent.record_every == 0 || step == descent.steps)
      record.push_back(statistics_of(u, teacher_)), checkpoint();
  }
  if (!(norm2(u) < 1e6) && record.size() > 1) record.pop_back();
  return record;
}

std::pair<Statistics, Statistics> population_flow(const DeepSetsProblem& problem, int s,
                                                  double time, int steps) {
  const ComplexColumns a = matrix_of(problem);
  const ComplexVector h = padded(problem.instance.teacher, a[0].size());
  const NormalEquations gram(a);
  const auto velocity = [&](const ComplexVector& w) -> ComplexVector {
    const ComplexVector student = times(a, w);
    const ComplexVector drive =
        plus(ComplexVector(h.size()), std::pow(std::conj(inner(h, student)), s - 1), h);
    return gram.solve(adjoint_times(a, plus(drive, -std::pow(norm2(student), s - 1), student)));
  };
  ComplexVector w = padded(problem.instance.start, a.size());
  w = plus(ComplexVector(w.size()), 1 / length(times(a, w)), w);
  const Statistics start = statistics_of(times(a, w), h);
  for (int step = 0; step < steps; ++step)
    w = plus(w, time / steps, velocity(plus(w, time / (2 * steps), velocity(w))));
  return {start, statistics_of(times(a, w), h)};
}

}  // namespace gegen::sim
