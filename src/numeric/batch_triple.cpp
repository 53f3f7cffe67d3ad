#include <algorithm>
#include <array>
#include <bit>

#include "numeric/batch.hpp"

// Highway compiles this file once for each instruction set, and the compiler vectorises its loops.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/batch_triple.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace gegen::numeric::HWY_NAMESPACE {

using Row = std::span<const Triple>;
constexpr std::size_t lanes = 16;

/// Triples with their parts in separate arrays.
struct alignas(64) Block {
  std::array<double, lanes> high;
  std::array<double, lanes> middle;
  std::array<double, lanes> low;

  HWY_INLINE Triple operator[](std::size_t i) const { return {high[i], middle[i], low[i]}; }
  HWY_INLINE void set(std::size_t i, const Triple& x) {
    high[i] = x.high;
    middle[i] = x.middle;
    low[i] = x.low;
  }
};

template <class Function>
HWY_INLINE Block block_of(Function function) {
  Block block;
  for (std::size_t i = 0; i < lanes; ++i) block.set(i, function(i));
  return block;
}

/// The entries from position j on; past the end, the last is repeated.
Block load(Row x, std::size_t j) {
  Block block;
  for (std::size_t i = 0; i < lanes; ++i) block.set(i, x[std::min(j + i, x.size() - 1)]);
  return block;
}

void store(const Block& block, std::span<Triple> x, std::size_t j) {
  for (std::size_t i = 0; i < lanes && j + i < x.size(); ++i) x[j + i] = block[i];
}

[[gnu::flatten]] Block times(const Block& a, const Block& b) {
  return block_of([&](std::size_t i) { return a[i] * b[i]; });
}

/// a × b + c
[[gnu::flatten]] Block multiply_add(const Block& a, const Block& b, const Block& c) {
  return block_of([&](std::size_t i) {
    Triple sum = product_parts(a[i], b[i]);
    accumulate(sum, c.high[i], c.middle[i], c.low[i]);
    return normalised(sum.high, sum.middle, sum.low);
  });
}

[[gnu::flatten]] Block plus(const Block& a, const Block& b) {
  return block_of([&](std::size_t i) { return a[i] + b[i]; });
}

[[gnu::flatten]] Block over(const Block& a, const Block& b) {
  return block_of([&](std::size_t i) { return a[i] / b[i]; });
}

Block all(const Triple& x) {
  return block_of([&](std::size_t /*i*/) { return x; });
}

/// eˣ − `less`, as 2^k (1 + m) − less, where m = expm1(x − k log 2) comes from the series at 1/32
/// of that argument. Below e^−500 the exponential is 0, as the low parts would be subnormal.
Block exp_less(Block x, double less) {
  constexpr int halvings = 5;
  constexpr int terms = 17;
  static const Triple log_two = log(Triple(2));
  static const std::array<Triple, terms + 1> inverse_factorials = [] {
    std::array<Triple, terms + 1> values{1};
    for (int k = 1; k <= terms; ++k) values.at(k) = values.at(k - 1) / k;
    return values;
  }();
  Block k{};
  Block scale{};
  for (std::size_t i = 0; i < lanes; ++i) {
    const bool vanishes = !(x.high[i] > -500);
    if (vanishes) x.set(i, 0);
    k.high[i] = std::nearbyint(x.high[i] / log_two.high);
    scale.high[i] =
        vanishes ? 0 : std::bit_cast<double>((static_cast<std::int64_t>(k.high[i]) + 1023) << 52U);
  }
  const Block reduced = times(multiply_add(k, all(-log_two), x), all(1.0 / (1 << halvings)));
  Block m = all(inverse_factorials[terms]);
  for (int j = terms - 1; j >= 1; --j) m = multiply_add(m, reduced, all(inverse_factorials.at(j)));
  m = times(m, reduced);
  for (int j = 0; j < halvings; ++j) m = times(m, plus(m, all(2)));
  return multiply_add(m, scale, plus(scale, all(-less)));
}

/// From the logarithm y in double, and the series of log(1 + δ), where 1 + δ = (1 + q) e^−y.
Block log_one_plus(const Block& q) {
  Block y{};
  for (std::size_t i = 0; i < lanes; ++i) y.high[i] = std::log1p(q.high[i]);
  const Block m = exp_less(times(y, all(-1)), 1);
  const Block delta = plus(multiply_add(q, m, q), m);
  return multiply_add(delta,
                      multiply_add(delta, multiply_add(delta, all(1.0 / 3), all(-0.5)), all(1)), y);
}

void exponentiate_blocks(std::span<Triple> x) {
  for (std::size_t j = 0; j < x.size(); j += lanes) store(exp_less(load(x, j), 0), x, j);
}

void normal_blocks(Row y, Row centre, Row sharpness, Row height, Matrix<Triple>& out) {
  for (std::size_t j = 0; j < centre.size(); j += lanes) {
    const Block negated = times(load(centre, j), all(-1));
    const Block s = load(sharpness, j);
    const Block h = load(height, j);
    for (std::size_t i = 0; i < y.size(); ++i) {
      const Block u = times(plus(all(y[i]), negated), s);
      store(times(exp_less(times(times(u, u), all(-0.5)), 0), h), out.row(i), j);
    }
  }
}

void recurrence_blocks(Row g, Row factor, const Triple& radius, const Triple& exponent, Row b,
                       Matrix<Triple>& out) {
  const Block r = all(radius);
  for (std::size_t j = 0; j < g.size(); j += lanes) {
    Block x = load(g, j);
    Block current = load(factor, j);
    for (std::size_t i = 0; i < lanes; ++i) {
      if (abs(x[i]) < radius) continue;
      x.set(i, 0);
      current.set(i, 0);
    }
    if (exponent != 0) {
      const Block ratio = over(times(x, x), times(multiply_add(x, all(-1), r), plus(r, x)));
      current = times(current, exp_less(times(log_one_plus(ratio), all(-exponent)), 0));
    }
    const Block z = over(x, r);
    Block previous{};
    store(current, out.row(0), j);
    for (std::size_t k = 0; k + 1 < out.rows(); ++k) {
      const Block next = over(multiply_add(z, current, previous), all(b[k]));
      previous = times(current, all(-b[k]));
      current = next;
      store(current, out.row(k + 1), j);
    }
  }
}

[[gnu::flatten]] void product_blocks(const Matrix<Triple>& a, const Matrix<Triple>& b,
                                     std::span<Triple> sums) {
  std::vector<Block> columns(b.columns());
  for (std::size_t j = 0; j < b.rows(); j += lanes) {
    for (std::size_t i = 0; i < lanes; ++i)
      for (std::size_t k = 0; k < b.columns(); ++k)
        columns[k].set(i, b(std::min(j + i, b.rows() - 1), k));
    for (std::size_t row = 0; row < a.rows(); ++row) {
      const auto target = sums.subspan(row * b.rows(), b.rows());
      Block sum = load(target, j);
      for (std::size_t k = 0; k < a.columns(); ++k) {
        const Triple factor = a(row, k);
        const Block& column = columns[k];
        for (std::size_t i = 0; i < lanes; ++i) {
          const Triple term = product_parts(factor, column[i]);
          Triple total = sum[i];
          accumulate(total, term.high, term.middle, term.low);
          sum.set(i, total);
        }
      }
      store(plus(sum, Block{}), target, j);
    }
  }
}

}  // namespace gegen::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gegen::numeric {

HWY_EXPORT(exponentiate_blocks);
HWY_EXPORT(normal_blocks);
HWY_EXPORT(recurrence_blocks);
HWY_EXPORT(product_blocks);

void exponentiate(std::span<Triple> x) { HWY_DYNAMIC_DISPATCH(exponentiate_blocks)(x); }

template <>
void normal_kernel(std::span<const Triple> y, std::span<const Triple> centre,
                   std::span<const Triple> sharpness, std::span<const Triple> height,
                   Matrix<Triple>& out) {
  HWY_DYNAMIC_DISPATCH(normal_blocks)(y, centre, sharpness, height, out);
}

template <>
void weighted_recurrence(std::span<const Triple> g, std::span<const Triple> factor,
                         const Triple& radius, const Triple& exponent, std::span<const Triple> b,
                         Matrix<Triple>& out) {
  HWY_DYNAMIC_DISPATCH(recurrence_blocks)(g, factor, radius, exponent, b, out);
}

void add_product(const Matrix<Triple>& a, const Matrix<Triple>& b, std::span<Triple> sums) {
  HWY_DYNAMIC_DISPATCH(product_blocks)(a, b, sums);
}

}  // namespace gegen::numeric
#endif
