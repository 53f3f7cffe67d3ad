// bench_limits KERNEL: the CPU seconds of one of the inner loops, then those that the same work
// takes at the rate of the memory or of BLAS.

#include <cblas.h>
#include <fmt/format.h>

#include <boost/align/aligned_allocator.hpp>
#include <ctime>
#include <map>
#include <string>
#include <vector>

#include "numeric/batch.hpp"
#include "sim/deepsets/complex_kernels.hpp"
#include "sim/kernels/kernels.hpp"

namespace {

using namespace gegen;
using Aligned = std::vector<float, boost::alignment::aligned_allocator<float, 64>>;
using Times = std::pair<double, double>;

template <class Work>
double seconds(int repeats, Work work) {
  work();
  const std::clock_t start = std::clock();
  for (int i = 0; i < repeats; ++i) work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / repeats;
}

/// The time of this many multiply-adds within a large matrix product.
template <class Real>
double at_blas_peak(double operations, auto product) {
  constexpr int n = 768;
  const std::vector<Real> a(std::size_t{n} * n, 1);
  std::vector<Real> c(a.size());
  return operations / n / n / n * seconds(10, [&] {
           product(CblasRowMajor, CblasNoTrans, CblasTrans, n, n, n, 1, a.data(), n, a.data(), n, 0,
                   c.data(), n);
         });
}

/// The time to read this many floats once.
double at_memory_rate(std::size_t count) {
  const Aligned data(count, 1);
  const int half = static_cast<int>(count / 2);
  return seconds(50, [&] { cblas_sdot(half, data.data(), 1, &data[half], 1); });
}

/// One step of Lanczos's method: a polynomial at every sample, and then its moments.
double tile_pass(std::size_t d, std::size_t m, int order, std::size_t entries) {
  const Aligned data(d * m, 0.1F);
  const std::vector<float> coefficients(entries, 0.1F);
  Aligned values(sim::tile_size);
  std::vector<double> sums(entries);
  return seconds(50, [&] {
    for (std::size_t first = 0; first < data.size(); first += d * sim::tile_size) {
      sim::evaluate_on_tile(&data[first], d, order, coefficients.data(), values.data());
      sim::add_tile_moments(&data[first], d, order, values.data(), sums.data());
    }
  });
}

Times spectral() { return {tile_pass(1000, 10'240, 1, 1000), at_memory_rate(10'240'000)}; }

Times unfolding() {
  return {tile_pass(30, 51'200, 2, 465), at_blas_peak<float>(2.0 * 465 * 51'200, cblas_sgemm)};
}

Times deepsets() {
  constexpr std::size_t width = 100;
  const std::vector<sim::ComplexBatch<float>> data(width * 50'000 / sim::batch_size);
  const std::vector<std::complex<float>> u(width, 0.1F);
  std::vector<sim::ComplexBatch<float>> sums(width);
  const double pass = seconds(50, [&] {
    for (std::size_t first = 0; first < data.size(); first += width)
      sim::add_pull({&data[first], width}, data[0], u, {u.data(), 3}, sums);
  });
  return {pass, at_memory_rate(2 * sim::batch_size * data.size())};
}

Times spectrum() {
  const numeric::Matrix<double> kernel(56, 80);
  const numeric::Matrix<double> weights(108, 80);
  numeric::Matrix<double> sums(56, 108);
  return {seconds(2000, [&] { numeric::add_product(kernel, weights, sums.all()); }),
          at_blas_peak<double>(56.0 * 80 * 108, cblas_dgemm)};
}

}  // namespace

int main(int count, char** words) {
  const std::map<std::string, Times (*)()> kernels{{"spectral", spectral},
                                                   {"unfolding", unfolding},
                                                   {"deepsets", deepsets},
                                                   {"spectrum", spectrum}};
  if (count != 2 || !kernels.contains(words[1])) return 2;
  const auto [ours, limit] = kernels.at(words[1])();
  fmt::print("{}\n{}\n", ours, limit);
}
