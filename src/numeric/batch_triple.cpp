#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "numeric/batch.hpp"
#include "numeric/triple_parts.hpp"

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

/// a + b + rest in two parts, where the rest is of the size of their rounding.
HWY_INLINE Triple short_sum(double a, double b, double rest) {
  const double sum = two_sum(a, b);
  rest += b;
  const double high = two_sum(sum, rest);
  return {high, rest, 0};
}

/// What the rounded product of the first parts lacks of the product of the first two.
HWY_INLINE double product_rest(const Triple& a, const Triple& b, double product) {
  return std::fma(a.high, b.middle, std::fma(a.middle, b.high, std::fma(a.high, b.high, -product)));
}

[[gnu::flatten, gnu::noinline]] Block times(const Block& a, const Block& b) {
  if (TriplePrecision::has_two_parts()) {
    return block_of([&](std::size_t i) {
      const double product = a.high[i] * b.high[i];
      const double rest = product_rest(a[i], b[i], product);
      const double high = product + rest;
      return Triple(high, rest - (high - product), 0);
    });
  }
  return block_of([&](std::size_t i) { return product_of(a[i], b[i]); });
}

/// a × b + c
[[gnu::flatten, gnu::noinline]] Block multiply_add(const Block& a, const Block& b, const Block& c) {
  if (TriplePrecision::has_two_parts()) {
    return block_of([&](std::size_t i) {
      const double product = a.high[i] * b.high[i];
      return short_sum(product, c.high[i], product_rest(a[i], b[i], product) + c.middle[i]);
    });
  }
  return block_of([&](std::size_t i) {
    Triple sum = product_parts(a[i], b[i]);
    accumulate(sum, c.high[i], c.middle[i], c.low[i]);
    return normalised(sum.high, sum.middle, sum.low);
  });
}

/// With all three parts, so that the difference of close numbers keeps its digits.
[[gnu::flatten, gnu::noinline]] Block minus(const Block& a, const Block& b) {
  return block_of([&](std::size_t i) { return sum_of(a[i], -b[i]); });
}

[[gnu::flatten, gnu::noinline]] Block plus(const Block& a, const Block& b) {
  if (TriplePrecision::has_two_parts())
    return block_of(
        [&](std::size_t i) { return short_sum(a.high[i], b.high[i], a.middle[i] + b.middle[i]); });
  return block_of([&](std::size_t i) { return sum_of(a[i], b[i]); });
}

[[gnu::flatten, gnu::noinline]] Block over(const Block& a, const Block& b) {
  return block_of([&](std::size_t i) { return quotient_of(a[i], b[i]); });
}

Block negated(const Block& x) {
  return block_of([&](std::size_t i) { return -x[i]; });
}

Block all(const Triple& x) {
  return block_of([&](std::size_t /*i*/) { return x; });
}

/// eˣ − `less`, as 2^k (1 + m) − less, where m = expm1(x − k log 2) comes from the series at 1/32
/// of that argument. Below e^−500 the exponential is 0, as the low parts would be subnormal.
Block exp_less(Block x, const Block& less = {}) {
  constexpr int halvings = 5;
  constexpr int terms = 17;
  static const Triple log_two = log(Triple(2));
  static const std::array<Triple, terms + 1> inverse_factorials = [] {
    const TriplePrecision all_parts(Triple::bits);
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
  const int last = TriplePrecision::has_two_parts() ? 12 : terms;
  Block m = all(inverse_factorials.at(last));
  for (int j = last - 1; j >= 1; --j) m = multiply_add(m, reduced, all(inverse_factorials.at(j)));
  m = times(m, reduced);
  for (int j = 0; j < halvings; ++j) m = times(m, plus(m, all(2)));
  return multiply_add(m, scale, plus(scale, negated(less)));
}

/// From the logarithm y in double, and the series of log(1 + δ), where 1 + δ = (1 + q) e^−y.
Block log_one_plus(const Block& q) {
  Block y{};
  // With m = e^−y − less, δ = q m + q less + m + less − 1. A small q keeps its digits if less is 1,
  // and a large one if it is 0.
  Block less{};
  Block less_one{};
  for (std::size_t i = 0; i < lanes; ++i) {
    y.high[i] = std::log1p(q.high[i]);
    less.high[i] = q.high[i] < 1 ? 1 : 0;
    less_one.high[i] = less.high[i] - 1;
  }
  const Block m = exp_less(negated(y), less);
  const Block delta = plus(multiply_add(q, m, multiply_add(q, less, less_one)), m);
  return multiply_add(delta,
                      multiply_add(delta, multiply_add(delta, all(1.0 / 3), all(-0.5)), all(1)), y);
}

void exponentiate_blocks(std::span<Triple> x) {
  for (std::size_t j = 0; j < x.size(); j += lanes) store(exp_less(load(x, j)), x, j);
}

void normal_blocks(Row y, Row centre, Row sharpness, Row height, Matrix<Triple>& out) {
  for (std::size_t j = 0; j < centre.size(); j += lanes) {
    const Block mirrored = negated(load(centre, j));
    const Block s = load(sharpness, j);
    const Block h = load(height, j);
    for (std::size_t i = 0; i < y.size(); ++i) {
      const Block u = times(plus(all(y[i]), mirrored), s);
      store(times(exp_less(times(times(u, u), all(-0.5))), h), out.row(i), j);
    }
  }
}

/// From the value y in double, and the series of (1 − δ)^(−1/2), where 1 − δ = x y².
Block inverse_root(const Block& x) {
  Block y{};
  for (std::size_t i = 0; i < lanes; ++i) y.high[i] = 1 / std::sqrt(x.high[i]);
  const Block delta = multiply_add(times(x, y), negated(y), all(1));
  return multiply_add(times(y, delta), multiply_add(delta, all(0.375), all(0.5)), y);
}

/// A multiple of p_k(z), for one k after another.
struct Walk {
  Block z;
  Block current;
  Block behind{};

  void step_from(std::size_t k, const Recurrence<Triple>& p) {
    const Block next = times(multiply_add(z, current, behind), all(p.inverse[k]));
    behind = times(current, all(-p.b[k]));
    current = next;
  }
};

void recurrence_blocks(const WeightedRows<Triple>& rows, const Triple& radius, Row g, Row factor,
                       std::span<Triple> out) {
  const Block r = all(radius);
  const Block inverse = all(1 / radius);
  const Block scale = times(inverse, all(rows.scale));
  for (std::size_t j = 0; j < g.size(); j += lanes) {
    Block x = load(g, j);
    Block weight = times(load(factor, j), scale);
    for (std::size_t i = 0; i < lanes; ++i) {
      if (abs(x[i]) < radius) continue;
      x.set(i, 0);
      weight.set(i, 0);
    }
    if (rows.exponent != 0) {
      const Block ratio = over(times(x, x), times(minus(r, x), minus(r, negated(x))));
      weight = times(weight, exp_less(times(log_one_plus(ratio), all(-rows.exponent))));
    }
    Walk walk{times(x, inverse), weight};
    for (std::size_t k = 0, i = 0; i < rows.degrees.size(); ++i) {
      while (std::cmp_less(k, rows.degrees[i])) walk.step_from(k++, rows.p);
      store(walk.current, out.subspan(i * g.size(), g.size()), j);
    }
  }
}

void cosine_blocks(const Cosines<Triple>& cosines, std::int64_t d, const Recurrence<Triple>& p,
                   Matrix<Triple>& sums) {
  // The rows are taken as one, which fills the blocks, and are added up afterwards.
  const std::size_t n = sums.columns();
  auto terms = Matrix<Triple>::unset(sums.rows(), cosines.depth.size());
  for (std::size_t j = 0; j < terms.columns(); j += lanes) {
    Block depth = load(cosines.depth, j);
    Block weight = load(cosines.factor, j);
    Block sign{};
    for (std::size_t i = 0; i < lanes; ++i) {
      sign.high[i] = cosines.sign[std::min(j + i, terms.columns() - 1) / n];
      if (depth.high[i] > 0) continue;
      depth.set(i, 1);
      weight.set(i, 0);
    }
    Block square = times(depth, multiply_add(depth, all(-1), all(2)));
    if (d % 2 == 0) weight = times(weight, inverse_root(square));
    for (std::int64_t power = (d - 2) / 2; power > 0; power /= 2) {
      if (power % 2 != 0) weight = times(weight, square);
      if (power > 1) square = times(square, square);
    }
    Walk walk{times(sign, multiply_add(depth, all(-1), all(1))), weight};
    for (std::size_t k = 0; k < terms.rows(); ++k) {
      if (k > 0) walk.step_from(k - 1, p);
      store(walk.current, terms.row(k), j);
    }
  }
  for (std::size_t k = 0; k < terms.rows(); ++k) {
    for (std::size_t j = 0; j < n; j += lanes) {
      Block sum = load(sums.row(k), j);
      for (std::size_t first = 0; first < terms.columns(); first += n)
        sum = plus(sum, load(terms.row(k).subspan(first, n), j));
      store(sum, sums.row(k), j);
    }
  }
}

Matrix<Triple> series_blocks(const Matrix<Triple>& coefficients, const Recurrence<Triple>& p,
                             Row x) {
  Matrix<Triple> out(coefficients.rows(), x.size());
  for (std::size_t j = 0; j < x.size(); j += lanes) {
    std::vector<Block> sums(out.rows());
    Walk walk{load(x, j), all(1)};
    for (std::size_t k = 0; k < coefficients.columns(); ++k) {
      if (k > 0) walk.step_from(k - 1, p);
      for (std::size_t i = 0; i < out.rows(); ++i)
        sums[i] = multiply_add(walk.current, all(coefficients(i, k)), sums[i]);
    }
    for (std::size_t i = 0; i < out.rows(); ++i) store(sums[i], out.row(i), j);
  }
  return out;
}

[[gnu::flatten]] void product_blocks(const Matrix<Triple>& a, const Matrix<Triple>& b,
                                     std::span<Triple> sums) {
  const bool has_two_parts = TriplePrecision::has_two_parts();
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
        if (has_two_parts) {
          for (std::size_t i = 0; i < lanes; ++i) {
            double product = factor.high * column.high[i];
            const double rest = product_rest(factor, column[i], product);
            sum.high[i] = two_sum(sum.high[i], product);
            sum.middle[i] += product + rest;
          }
          continue;
        }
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
HWY_EXPORT(cosine_blocks);
HWY_EXPORT(series_blocks);
HWY_EXPORT(product_blocks);

void exponentiate(std::span<Triple> x) { HWY_DYNAMIC_DISPATCH(exponentiate_blocks)(x); }

template <>
void normal_kernel(std::span<const Triple> y, std::span<const Triple> centre,
                   std::span<const Triple> sharpness, std::span<const Triple> height,
                   Matrix<Triple>& out) {
  HWY_DYNAMIC_DISPATCH(normal_blocks)(y, centre, sharpness, height, out);
}

template <>
void WeightedRows<Triple>::write(std::span<const Triple> g, std::span<const Triple> factor,
                                 std::span<Triple> out) const {
  for (std::size_t i = 0; i < radii.size(); ++i) HWY_DYNAMIC_DISPATCH(recurrence_blocks)
  (*this, radii[i], g, factor, out.subspan(i * degrees.size() * g.size()));
}

template <>
void add_cosine_sums(const Cosines<Triple>& cosines, std::int64_t d, const Recurrence<Triple>& p,
                     Matrix<Triple>& sums) {
  HWY_DYNAMIC_DISPATCH(cosine_blocks)(cosines, d, p, sums);
}

template <>
Matrix<Triple> series_values(const Matrix<Triple>& coefficients, const Recurrence<Triple>& p,
                             std::span<const Triple> x) {
  return HWY_DYNAMIC_DISPATCH(series_blocks)(coefficients, p, x);
}

void add_product(const Matrix<Triple>& a, const Matrix<Triple>& b, std::span<Triple> sums) {
  HWY_DYNAMIC_DISPATCH(product_blocks)(a, b, sums);
}

}  // namespace gegen::numeric
#endif
