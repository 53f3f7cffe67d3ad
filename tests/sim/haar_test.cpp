#include "sim/deepsets/haar.hpp"

#include <numbers>

#include "ask.hpp"

namespace {

using Complex = std::complex<double>;
constexpr std::size_t unitary_size = 3;
using Unitary = std::array<std::array<Complex, unitary_size>, unitary_size>;
constexpr std::size_t trace_count = 5;

/// Gram–Schmidt is the QR factorisation whose R has a positive diagonal: the phase fix.
Unitary haar_by_qr(std::mt19937& random) {
  std::normal_distribution<double> normal;
  Unitary q{};
  for (std::size_t j = 0; j < unitary_size; ++j) {
    for (auto& entry : q[j]) entry = {normal(random), normal(random)};
    for (std::size_t i = 0; i <= j; ++i) {
      Complex dot = 0;
      for (std::size_t k = 0; k < unitary_size; ++k) dot += std::conj(q[i][k]) * q[j][k];
      for (std::size_t k = 0; k < unitary_size; ++k)
        q[j][k] = i < j ? q[j][k] - dot * q[i][k] : q[j][k] / std::sqrt(dot.real());
    }
  }
  return q;
}

std::array<Complex, trace_count> traces_of(const Unitary& u) {
  std::array<Complex, trace_count> traces{};
  for (std::size_t start = 0; start < unitary_size; ++start) {
    auto row = u[start];
    for (auto& trace : traces) {
      trace += row[start];
      std::array<Complex, unitary_size> next{};
      for (std::size_t i = 0; i < unitary_size; ++i)
        for (std::size_t k = 0; k < unitary_size; ++k) next[k] += row[i] * u[i][k];
      row = next;
    }
  }
  return traces;
}

}  // namespace

TEST_CASE("Traces from Verblunsky coefficients have the law of those from QR") {
  constexpr std::size_t samples = 16'000;
  std::array<std::array<std::vector<double>, 2>, trace_count + 1> statistics;
  const auto record = [&](const auto& t, std::size_t method) {
    for (std::size_t k = 0; k < trace_count; ++k) statistics[k][method].push_back(t[k].real());
    statistics.back()[method].push_back((t[0] * t[2] * std::conj(t[3])).real());
  };
  std::mt19937 random(1);
  gegen::sim::Stream stream(1, 0);
  gegen::sim::HaarTraces haar(unitary_size, trace_count);
  for (std::size_t first = 0; first < samples; first += gegen::sim::batch_size) {
    const auto batch = haar.draw(stream);
    for (std::size_t i = 0; i < gegen::sim::batch_size; ++i) {
      std::array<Complex, trace_count> traces{};
      for (std::size_t k = 0; k < trace_count; ++k) traces[k] = {batch[k].re[i], batch[k].im[i]};
      record(traces, 0);
      record(traces_of(haar_by_qr(random)), 1);
    }
  }
  // Kolmogorov and Smirnov's test, each with a false-alarm rate of 1e-5.
  for (auto& [ours, theirs] : statistics) {
    std::ranges::sort(ours);
    std::ranges::sort(theirs);
    double distance = 0;
    for (std::size_t i = 0; i < samples; i += 10)
      distance = std::max(
          distance,
          std::abs(static_cast<double>(std::ranges::lower_bound(theirs, ours[i]) - theirs.begin()) -
                   static_cast<double>(i)));
    CHECK(distance / samples < std::sqrt(std::log(2e5) / samples));
  }
}

TEST_CASE("Extrapolating the gradient between passes follows the exact descent") {
  gegen::Arguments run{{"N", "9"},    {"m", "4000"},           {"steps", "6000"},
                       {"runs", "1"}, {"loss", "correlation"}, {"points", "30"}};
  const auto quick = column(ask("deepsets simulate", run), "runs.0.trajectory", "r");
  run["tolerance"] = "0";
  const auto exact = column(ask("deepsets simulate", run), "runs.0.trajectory", "r");
  CHECK(exact.back() > 0.9);
  CHECK(agree(quick, exact, 0.01));
}
