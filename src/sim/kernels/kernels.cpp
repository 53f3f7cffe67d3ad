#include "sim/kernels/kernels.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernels/kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gegen::sim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Doubles = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Floats>;

constexpr std::size_t long_tile = 64;
constexpr std::size_t rows_ahead = 16;

struct alignas(64) Row {
  float values[tile_size];  // NOLINT(*-avoid-c-arrays)
};

/// out = sum_j coefficients[j] * row j. Eight sums in flight keep the multipliers busy.
HWY_INLINE void combine_rows(const float* rows, std::size_t count, const float* coefficients,
                             float* out) {
  const Floats tag;
  const std::size_t n = hn::Lanes(tag);
  for (std::size_t i = 0; i < tile_size; i += 8 * n) {
    Vector s0 = hn::Zero(tag), s1 = s0, s2 = s0, s3 = s0;  // NOLINT(*-isolate-declaration)
    Vector s4 = s0, s5 = s0, s6 = s0, s7 = s0;             // NOLINT(*-isolate-declaration)
    for (std::size_t j = 0; j < count; ++j) {
      const Vector factor = hn::Set(tag, coefficients[j]);
      const float* row = rows + j * tile_size + i;
      // A long tile comes from memory, and the processor does not look ahead across pages.
      if (count >= long_tile) {
        HWY_UNROLL(8)
        for (std::size_t k = 0; k < 8 * n; k += 16)
          __builtin_prefetch(row + rows_ahead * tile_size + k, 0, 2);
      }
      s0 = hn::MulAdd(factor, hn::LoadU(tag, row), s0);
      s1 = hn::MulAdd(factor, hn::LoadU(tag, row + n), s1);
      s2 = hn::MulAdd(factor, hn::LoadU(tag, row + 2 * n), s2);
      s3 = hn::MulAdd(factor, hn::LoadU(tag, row + 3 * n), s3);
      s4 = hn::MulAdd(factor, hn::LoadU(tag, row + 4 * n), s4);
      s5 = hn::MulAdd(factor, hn::LoadU(tag, row + 5 * n), s5);
      s6 = hn::MulAdd(factor, hn::LoadU(tag, row + 6 * n), s6);
      s7 = hn::MulAdd(factor, hn::LoadU(tag, row + 7 * n), s7);
    }
    hn::StoreU(s0, tag, out + i);
    hn::StoreU(s1, tag, out + i + n);
    hn::StoreU(s2, tag, out + i + 2 * n);
    hn::StoreU(s3, tag, out + i + 3 * n);
    hn::StoreU(s4, tag, out + i + 4 * n);
    hn::StoreU(s5, tag, out + i + 5 * n);
    hn::StoreU(s6, tag, out + i + 6 * n);
    hn::StoreU(s7, tag, out + i + 7 * n);
  }
}

HWY_INLINE Vector lane_products(const float* row, const float* weights) {
  const Floats tag;
  const std::size_t n = hn::Lanes(tag);
  Vector even = hn::Zero(tag);
  Vector odd = even;
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < tile_size; i += 2 * n) {
    even = hn::MulAdd(hn::LoadU(tag, weights + i), hn::LoadU(tag, row + i), even);
    odd = hn::MulAdd(hn::LoadU(tag, weights + i + n), hn::LoadU(tag, row + i + n), odd);
  }
  return hn::Add(even, odd);
}

#if HWY_TARGET != HWY_SCALAR
/// sums[k] += the lanes of v whose number is k modulo 4.
template <class Tag>
HWY_INLINE void add_quarters(Tag tag, hn::Vec<Tag> v, double* sums) {
  if constexpr (hn::MaxLanes(tag) > 4) {
    const hn::Half<Tag> half;
    add_quarters(half, hn::Add(hn::LowerHalf(half, v), hn::UpperHalf(half, v)), sums);
  } else {
    std::array<float, 4> lanes{};
    hn::StoreU(v, tag, lanes.data());
    for (std::size_t k = 0; k < 4; ++k) sums[k] += static_cast<double>(lanes[k]);
  }
}
#endif

/// sums[j] += <weights, row j>. Four rows share the work of adding across the lanes.
HWY_INLINE void dot_rows(const float* HWY_RESTRICT rows, std::size_t count,
                         const float* HWY_RESTRICT weights, double* HWY_RESTRICT sums) {
  const Floats tag;
  std::size_t j = 0;
#if HWY_TARGET != HWY_SCALAR
  for (; j + 4 <= count; j += 4) {
    const float* row = rows + j * tile_size;
    const Vector a = lane_products(row, weights);
    const Vector b = lane_products(row + tile_size, weights);
    const Vector c = lane_products(row + 2 * tile_size, weights);
    const Vector d = lane_products(row + 3 * tile_size, weights);
    const Vector ac = hn::Add(hn::InterleaveLower(tag, a, c), hn::InterleaveUpper(tag, a, c));
    const Vector bd = hn::Add(hn::InterleaveLower(tag, b, d), hn::InterleaveUpper(tag, b, d));
    add_quarters(tag, hn::Add(hn::InterleaveLower(tag, ac, bd), hn::InterleaveUpper(tag, ac, bd)),
                 sums + j);
  }
#endif
  for (; j < count; ++j)
    sums[j] += static_cast<double>(
        hn::GetLane(hn::SumOfLanes(tag, lane_products(rows + j * tile_size, weights))));
}

/// Horner's rule on the first index. Returns the end of the coefficients that it used.
const float* horner(const float* rows, std::size_t count, int order, const float* coefficients,
                    float* out) {
  if (order == 1) {
    combine_rows(rows, count, coefficients, out);
    return coefficients + count;
  }
  const Floats tag;
  Row inner;  // NOLINT(*-member-init)
  std::fill_n(out, tile_size, 0.0F);
  for (; count > 0; --count, rows += tile_size) {
    coefficients = horner(rows, count, order - 1, coefficients, inner.values);
    for (std::size_t i = 0; i < tile_size; i += hn::Lanes(tag)) {
      const Vector sum = hn::MulAdd(hn::LoadU(tag, rows + i), hn::Load(tag, inner.values + i),
                                    hn::LoadU(tag, out + i));
      hn::StoreU(sum, tag, out + i);
    }
  }
  return coefficients;
}

/// The transpose of `horner`. Returns the end of the sums that it added to.
double* moments(const float* rows, std::size_t count, int order, const float* weights,
                double* sums) {
  if (order == 1) {
    dot_rows(rows, count, weights, sums);
    return sums + count;
  }
  const Floats tag;
  Row inner;  // NOLINT(*-member-init)
  for (; count > 0; --count, rows += tile_size) {
    for (std::size_t i = 0; i < tile_size; i += hn::Lanes(tag)) {
      hn::Store(hn::Mul(hn::LoadU(tag, rows + i), hn::LoadU(tag, weights + i)), tag,
                inner.values + i);
    }
    sums = moments(rows, count, order - 1, inner.values, sums);
  }
  return sums;
}

void rescale(float* tile, std::size_t rows, const float* lengths) {
  const Floats tag;
  const std::size_t n = hn::Lanes(tag);
  Row scale{};
  for (const float* row = tile; row < tile + rows * tile_size; row += tile_size) {
    for (std::size_t i = 0; i < tile_size; i += n) {
      const Vector x = hn::LoadU(tag, row + i);
      hn::Store(hn::MulAdd(x, x, hn::Load(tag, scale.values + i)), tag, scale.values + i);
    }
  }
  for (std::size_t i = 0; i < tile_size; i += n) {
    const Vector length = hn::Max(hn::Sqrt(hn::Load(tag, scale.values + i)), hn::Set(tag, 1e-30F));
    hn::Store(hn::Div(hn::LoadU(tag, lengths + i), length), tag, scale.values + i);
  }
  for (float* row = tile; row < tile + rows * tile_size; row += tile_size) {
    for (std::size_t i = 0; i < tile_size; i += n) {
      hn::StoreU(hn::Mul(hn::LoadU(tag, row + i), hn::Load(tag, scale.values + i)), tag, row + i);
    }
  }
}

HWY_INLINE hn::Vec<Doubles> widen(const float* x) {
  return hn::PromoteTo(Doubles(), hn::LoadU(hn::Rebind<float, Doubles>(), x));
}

Products products(std::span<const double> w, const float* x) {
  const Doubles tag;
  auto wx = hn::Zero(tag);
  auto xx = wx;
  auto ww = wx;
  for (std::size_t i = 0; i < w.size(); i += hn::Lanes(tag)) {
    const auto a = hn::LoadU(tag, &w[i]);
    const auto b = widen(x + i);
    wx = hn::MulAdd(a, b, wx);
    xx = hn::MulAdd(b, b, xx);
    ww = hn::MulAdd(a, a, ww);
  }
  return {hn::GetLane(hn::SumOfLanes(tag, wx)), hn::GetLane(hn::SumOfLanes(tag, xx)),
          hn::GetLane(hn::SumOfLanes(tag, ww))};
}

void update(std::span<double> w, double keep, const float* x, double step) {
  const Doubles tag;
  for (std::size_t i = 0; i < w.size(); i += hn::Lanes(tag)) {
    const auto kept = hn::Mul(hn::Set(tag, keep), hn::LoadU(tag, &w[i]));
    hn::StoreU(hn::MulAdd(hn::Set(tag, step), widen(x + i), kept), tag, &w[i]);
  }
}

void transpose(std::span<const double* const> columns, std::size_t first, double* rows) {
  const std::size_t stride = columns.size();
#if HWY_MAX_BYTES >= 32 && !HWY_HAVE_SCALABLE
  const hn::FixedTag<double, 4> tag;
  for (std::size_t c = 0; c < stride; c += 4) {
    for (std::size_t i = 0; i < chain_group; i += 4) {
      const auto v0 = hn::LoadU(tag, columns[c] + first + i);
      const auto v1 = hn::LoadU(tag, columns[c + 1] + first + i);
      const auto v2 = hn::LoadU(tag, columns[c + 2] + first + i);
      const auto v3 = hn::LoadU(tag, columns[c + 3] + first + i);
      const auto even01 = hn::InterleaveLower(tag, v0, v1);
      const auto even23 = hn::InterleaveLower(tag, v2, v3);
      const auto odd01 = hn::InterleaveUpper(tag, v0, v1);
      const auto odd23 = hn::InterleaveUpper(tag, v2, v3);
      double* out = rows + i * stride + c;
      hn::StoreU(hn::ConcatLowerLower(tag, even23, even01), tag, out);
      hn::StoreU(hn::ConcatLowerLower(tag, odd23, odd01), tag, out + stride);
      hn::StoreU(hn::ConcatUpperUpper(tag, even23, even01), tag, out + 2 * stride);
      hn::StoreU(hn::ConcatUpperUpper(tag, odd23, odd01), tag, out + 3 * stride);
    }
  }
#else
  for (std::size_t c = 0; c < stride; ++c)
    for (std::size_t i = 0; i < chain_group; ++i) rows[i * stride + c] = columns[c][first + i];
#endif
}

// Write w = a e_1 + sqrt(1 - a^2) e_2. A step moves w by k (x - s w), which has the component
// k (g - a s) along e_1 and the squared length k^2 (r^2 - s^2).
void chain_arguments(const ChainLanes& chains, const double* sample, double* s, double* r) {
  const Doubles tag;
  const std::size_t count = chains.count;
  for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
    const auto a = hn::LoadU(tag, chains.overlap + i);
    const auto across = hn::Mul(hn::Sqrt(hn::Abs(hn::NegMulAdd(a, a, hn::Set(tag, 1)))),
                                hn::LoadU(tag, sample + count + i));
    hn::StoreU(hn::MulAdd(a, hn::LoadU(tag, sample + i), across), tag, s + i);
    hn::StoreU(hn::LoadU(tag, sample + 2 * count + i), tag, r + i);
  }
}

void chain_update(const ChainLanes& lanes, const double* sample, const double* arguments,
                  const double* slope, const double* fit) {
  const Doubles tag;
  const auto [count, overlap, best, waiting, level2, rate] = lanes;
  const auto one = hn::Set(tag, 1);
  for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
    const auto a = hn::LoadU(tag, overlap + i);
    const auto s = hn::LoadU(tag, arguments + i);
    const auto r = hn::LoadU(tag, sample + 2 * count + i);
    const auto miss = hn::Sub(hn::LoadU(tag, sample + 3 * count + i), hn::LoadU(tag, fit + i));
    const auto k = hn::Mul(hn::Mul(hn::Set(tag, rate), miss), hn::LoadU(tag, slope + i));
    const auto length =
        hn::Sqrt(hn::MulAdd(hn::Mul(k, k), hn::NegMulAdd(s, s, hn::Mul(r, r)), one));
    const auto next =
        hn::Div(hn::MulAdd(k, hn::NegMulAdd(a, s, hn::LoadU(tag, sample + i)), a), length);
    const auto record = hn::LoadU(tag, best + i);
    hn::StoreU(next, tag, overlap + i);
    hn::StoreU(hn::Max(record, hn::Mul(next, next)), tag, best + i);
    hn::StoreU(hn::Add(hn::LoadU(tag, waiting + i),
                       hn::IfThenElseZero(hn::Lt(record, hn::Set(tag, level2)), one)),
               tag, waiting + i);
  }
}

}  // namespace
}  // namespace gegen::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gegen::sim {
namespace {

HWY_EXPORT(horner);
HWY_EXPORT(moments);
HWY_EXPORT(rescale);
HWY_EXPORT(products);
HWY_EXPORT(update);
HWY_EXPORT(transpose);
HWY_EXPORT(chain_arguments);
HWY_EXPORT(chain_update);

}  // namespace

void evaluate_on_tile(const float* tile, std::size_t d, int order, const float* coefficients,
                      float* out) {
  if (order == 0) {
    std::fill_n(out, tile_size, *coefficients);
  } else {
    HWY_DYNAMIC_DISPATCH(horner)(tile, d, order, coefficients, out);
  }
}

void add_tile_moments(const float* tile, std::size_t d, int order, const float* weights,
                      double* sums) {
  if (order == 0) {
    for (std::size_t i = 0; i < tile_size; ++i) *sums += static_cast<double>(weights[i]);
  } else {
    HWY_DYNAMIC_DISPATCH(moments)(tile, d, order, weights, sums);
  }
}

void set_tile_lengths(float* tile, std::size_t rows, const float* lengths) {
  HWY_DYNAMIC_DISPATCH(rescale)(tile, rows, lengths);
}

Products inner_products(std::span<const double> w, const float* x) {
  return HWY_DYNAMIC_DISPATCH(products)(w, x);
}

void scale_and_add(std::span<double> w, double keep, const float* x, double step) {
  HWY_DYNAMIC_DISPATCH(update)(w, keep, x, step);
}

void columns_to_rows(std::span<const double* const> columns, std::size_t first, double* rows) {
  HWY_DYNAMIC_DISPATCH(transpose)(columns, first, rows);
}

void begin_chain_step(const ChainLanes& chains, const double* sample, double* s, double* r) {
  HWY_DYNAMIC_DISPATCH(chain_arguments)(chains, sample, s, r);
}

void finish_chain_step(const ChainLanes& chains, const double* sample, const double* s,
                       const double* slope, const double* fit) {
  HWY_DYNAMIC_DISPATCH(chain_update)(chains, sample, s, slope, fit);
}

}  // namespace gegen::sim
#endif
