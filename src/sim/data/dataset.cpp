#include "sim/data/dataset.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <new>

#include "core/control.hpp"
#include "core/fork.hpp"
#include "sim/kernels/threads.hpp"

namespace gegen::sim {
namespace {

constexpr std::size_t huge_page = std::size_t{1} << 21U;

std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

/// A thread's share of a pass: a megabyte, or more, so that the partial sums of `length` doubles
/// take an eighth of the data's memory at most.
std::size_t tiles_per_chunk(std::size_t d, std::size_t length) {
  return divide_up(std::max(huge_page / 2, 8 * length * sizeof(double)),
                   d * tile_size * sizeof(float));
}

using Block = std::unique_ptr<float, void (*)(void*)>;
std::mutex spare_mutex;
const FreeAfterFork<spare_mutex> spares_after_fork;
int reusers = 0;
std::vector<std::pair<Block, std::size_t>> spare_blocks;

/// A spare block of this size, or null. One of another size is freed, so that none pile up.
float* take_spare(std::size_t bytes) {
  const std::lock_guard lock(spare_mutex);
  if (spare_blocks.empty()) return nullptr;
  auto [block, size] = std::move(spare_blocks.back());
  spare_blocks.pop_back();
  return size == bytes ? block.release() : nullptr;
}

}  // namespace

Dataset::MemoryReuse::MemoryReuse() {
  const std::lock_guard lock(spare_mutex);
  ++reusers;
}

Dataset::MemoryReuse::~MemoryReuse() {
  const std::lock_guard lock(spare_mutex);
  if (--reusers == 0) spare_blocks.clear();
}

void Dataset::Release::operator()(float* memory) const {
  Block block(memory, std::free);
  const std::lock_guard lock(spare_mutex);
  if (reusers > 0) spare_blocks.emplace_back(std::move(block), bytes);
}

double Dataset::bytes(double d, double m) {
  // Beside z_i: the label, the norm and two weights.
  return (m + tile_size) * (d * sizeof(float) + 4 * sizeof(double));
}

void Dataset::allocate(std::size_t m) {
  require_memory(bytes(static_cast<double>(d_), static_cast<double>(m)));
  y.resize(m);
  r.resize(m);
  // Huge pages spare the page faults, which otherwise cost as much as the sampling.
  const std::size_t needed = tile_count() * tile_size * d_ * sizeof(float);
  const std::size_t alignment = needed >= 8 * huge_page ? huge_page : 64;
  const std::size_t rounded = divide_up(needed, alignment) * alignment;
  float* spare = take_spare(rounded);
  z_ = {spare != nullptr ? spare : static_cast<float*>(std::aligned_alloc(alignment, rounded)),
        Release{rounded}};
  if (!z_) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (alignment == huge_page) madvise(z_.get(), rounded, MADV_HUGEPAGE);
#endif
}

Dataset::Dataset(std::size_t d, std::size_t m, int threads) : d_(d), threads_(threads) {
  allocate(m);
  std::fill_n(z_.get(), tile_count() * tile_size * d_, 0.0F);
}

Dataset::Dataset(const Sampler& sampler, std::size_t m, const Stream& stream, int threads)
    : d_(static_cast<std::size_t>(sampler.dimension())), threads_(threads) {
  allocate(m);
  const std::size_t chunk = tiles_per_chunk(d_, 0);
  parallel_for(divide_up(tile_count(), chunk), threads_, [&](std::size_t c) {
    checkpoint();
    Draws draws;
    for (std::size_t t = c * chunk; t < std::min((c + 1) * chunk, tile_count()); ++t) {
      fill_tile(sampler, t, stream.fork(t), draws);
    }
  });
}

void Dataset::fill_tile(const Sampler& sampler, std::size_t t, Stream stream, Draws& draws) {
  sampler.draw_as_seen(stream, tile_size, draws);
  const std::size_t first = t * tile_size;
  const std::size_t count = std::min(tile_size, size() - first);
  std::copy_n(draws.y.begin(), count, &y[first]);
  std::copy_n(draws.r.begin(), count, &r[first]);

  const std::size_t hidden = draws.g.size();
  float* row = &z(first, 0);
  for (std::size_t j = 0; j < hidden; ++j, row += tile_size) {
    for (std::size_t i = 0; i < tile_size; ++i) {
      row[i] = static_cast<float>(draws.g[j][i] / draws.r[i]);
    }
  }
  std::array<float, tile_size> lengths{};
  for (std::size_t i = 0; i < tile_size; ++i) {
    lengths[i] = static_cast<float>(draws.rest[i] / draws.r[i]);
  }
  sampler.draw_rest(stream, {row, (d_ - hidden) * tile_size});
  set_tile_lengths(row, d_ - hidden, lengths.data());
}

std::vector<double> Dataset::sum_over_tiles(
    std::size_t first, std::size_t last, std::size_t length,
    const std::function<void(std::size_t, double*)>& add) const {
  const std::size_t chunk = tiles_per_chunk(d_, length);
  std::vector<std::vector<double>> parts(divide_up(last - first, chunk));
  parallel_for(parts.size(), threads_, [&](std::size_t c) {
    parts[c].resize(length);
    for (std::size_t t = first + c * chunk; t < std::min(first + (c + 1) * chunk, last); ++t) {
      checkpoint();
      add(t, parts[c].data());
    }
  });
  std::vector<double> total(length);
  for (const auto& part : parts) std::ranges::transform(total, part, total.begin(), std::plus<>());
  return total;
}

}  // namespace gegen::sim
