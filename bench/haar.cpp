// bench_haar: 150 power sums of 50000 Haar unitaries of size 25. It prints the CPU seconds, then
// the worst relative error of E|tr U^k|² = min(k, N).

#include "sim/deepsets/haar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>

int main() {
  using namespace gegen::sim;
  constexpr std::size_t size = 25;
  constexpr std::size_t samples = 50'000;
  const std::clock_t start = std::clock();
  std::vector<double> moments(150);
  HaarTraces haar(size, moments.size());
  Stream stream(0, 0);
  for (std::size_t first = 0; first < samples; first += batch_size) {
    const Traces traces = haar.draw(stream);
    for (std::size_t k = 0; k < moments.size(); ++k)
      for (std::size_t i = 0; i < batch_size; ++i)
        moments[k] += traces[k].re[i] * traces[k].re[i] + traces[k].im[i] * traces[k].im[i];
  }
  double worst = 0;
  for (std::size_t k = 0; k < moments.size(); ++k)
    worst = std::max(
        worst, std::abs(moments[k] / samples / static_cast<double>(std::min(k + 1, size)) - 1));
  fmt::print("{}\n{}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, worst);
}
