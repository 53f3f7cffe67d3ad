#include <cblas.h>
#include <hwy/aligned_allocator.h>

#include <array>
#include <utility>

#include "core/blas_turn.hpp"
#include "numeric/batch.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/batch_double.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace gegen::numeric::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<double>;
using Vector = hn::Vec<Tag>;
using Row = std::span<const double>;

HWY_INLINE Vector all(double x) { return hn::Set(Tag(), x); }

/// The lanes from position j on; those past the end are 0. Only AVX-512 may be trusted not to touch
/// memory under a mask.
HWY_INLINE Vector load(Row x, std::size_t j) {
  if (j + hn::Lanes(Tag()) <= x.size()) return hn::LoadU(Tag(), &x[j]);
  if (HWY_MEM_OPS_MIGHT_FAULT == 0)
    return hn::MaskedLoad(hn::FirstN(Tag(), x.size() - j), Tag(), &x[j]);
  HWY_ALIGN double lanes[hn::MaxLanes(Tag())] = {};
  std::copy(x.begin() + static_cast<std::ptrdiff_t>(j), x.end(), lanes);
  return hn::Load(Tag(), lanes);
}

HWY_INLINE void store(Vector v, std::span<double> x, std::size_t j) {
  if (j + hn::Lanes(Tag()) <= x.size()) return hn::StoreU(v, Tag(), &x[j]);
  if (HWY_MEM_OPS_MIGHT_FAULT == 0)
    return hn::BlendedStore(v, hn::FirstN(Tag(), x.size() - j), Tag(), &x[j]);
  HWY_ALIGN double lanes[hn::MaxLanes(Tag())];
  hn::Store(v, Tag(), lanes);
  std::copy_n(lanes, x.size() - j, &x[j]);
}

HWY_INLINE Vector flushed_exp(Vector x) {
  return hn::IfThenZeroElse(x < all(-600), hn::Exp(Tag(), hn::Max(x, all(-600))));
}

void exponentiate_lanes(std::span<double> x) {
  for (std::size_t j = 0; j < x.size(); j += hn::Lanes(Tag())) store(flushed_exp(load(x, j)), x, j);
}

void log_lanes(std::span<double> x) {
  for (std::size_t j = 0; j < x.size(); j += hn::Lanes(Tag()))
    store(hn::Log(Tag(), load(x, j)), x, j);
}

void log1p_lanes(std::span<double> x) {
  for (std::size_t j = 0; j < x.size(); j += hn::Lanes(Tag()))
    store(hn::Log1p(Tag(), load(x, j)), x, j);
}

void sinh_lanes(std::span<double> x) {
  for (std::size_t j = 0; j < x.size(); j += hn::Lanes(Tag()))
    store(hn::Sinh(Tag(), load(x, j)), x, j);
}

void normal_lanes(Row y, Row centre, Row sharpness, Row height, Matrix<double>& out) {
  for (std::size_t j = 0; j < centre.size(); j += hn::Lanes(Tag())) {
    const Vector c = load(centre, j);
    const Vector s = load(sharpness, j);
    const Vector h = load(height, j);
    for (std::size_t i = 0; i < y.size(); ++i) {
      const Vector u = (all(y[i]) - c) * s;
      store(flushed_exp(u * u * all(-0.5)) * h, out.row(i), j);
    }
  }
}

/// (1 − z²)^exponent where |z| < 1, for a whole or half exponent that is small enough not to
/// magnify the rounding of its base.
HWY_INLINE Vector small_power(Vector x, Vector r, double exponent) {
  const Vector z = x / r;
  const Vector base =
      hn::IfThenElse(z * z < all(0.5), hn::NegMulAdd(z, z, all(1)), (r - x) * (r + x) / (r * r));
  if (exponent < 0) return all(1) / hn::Sqrt(base);
  const auto whole = static_cast<int>(exponent);
  Vector power = exponent > whole ? hn::Sqrt(base) : all(1);
  for (int k = 0; k < whole; ++k) power = power * base;
  return power;
}

/// The rows of one radius at so many vectors of nodes from j on, whose recurrences overlap in time.
/// Only a single vector may be cut short.
template <std::size_t count>
HWY_INLINE void write_rows(const WeightedRows<double>& rows, double radius, Row g, Row factor,
                           const double* powers, std::size_t j, std::span<double> block) {
  const std::size_t lanes = hn::Lanes(Tag());
  Vector z[count];         // NOLINT(*-c-arrays)
  Vector previous[count];  // NOLINT(*-c-arrays)
  Vector current[count];   // NOLINT(*-c-arrays)
  const auto read = [&](Row x, std::size_t at)
                        HWY_ATTR { return count == 1 ? load(x, at) : hn::LoadU(Tag(), &x[at]); };
  HWY_UNROLL(4)
  for (std::size_t v = 0; v < count; ++v) {
    const std::size_t at = j + v * lanes;
    const Vector x = read(g, at);
    z[v] = x / all(radius);
    previous[v] = all(0);
    current[v] = hn::IfThenElseZero(
        hn::Abs(x) < all(radius),
        hn::LoadU(Tag(), powers + at) * read(factor, at) * all(rows.scale / radius));
  }
  const double* const b = rows.p.b.data();
  const double* const inverse = rows.p.inverse.data();
  double* row = block.data();
  int k = 0;
  for (const int degree : rows.degrees) {
    for (; k < degree; ++k) {
      HWY_UNROLL(4)
      for (std::size_t v = 0; v < count; ++v) {
        const Vector next = hn::MulSub(z[v], current[v], previous[v]) * all(inverse[k]);
        previous[v] = current[v] * all(b[k]);
        current[v] = next;
      }
    }
    if (count == 1) store(current[0], {row, g.size()}, j);
    HWY_UNROLL(4)
    for (std::size_t v = 0; count > 1 && v < count; ++v)
      hn::StoreU(current[v], Tag(), row + j + v * lanes);
    row += g.size();
  }
}

void recurrence_lanes(const WeightedRows<double>& rows, Row g, Row factor, std::span<double> out) {
  constexpr double largest_small_power = 4.5;
  const std::size_t lanes = hn::Lanes(Tag());
  const std::size_t width = (g.size() + lanes - 1) / lanes * lanes;
  const bool is_small = rows.exponent <= largest_small_power;
  auto powers = Matrix<double>::unset(rows.radii.size(), width);
  // Each loop is one long chain of dependent steps, and short loops overlap better.
  for (std::size_t i = 0; i < rows.radii.size(); ++i) {
    const Vector r = all(rows.radii[i]);
    for (std::size_t j = 0; j < g.size(); j += lanes) {
      const Vector given = load(g, j);
      const Vector x = hn::IfThenElseZero(hn::Abs(given) < r, given);
      // log(1 − z²) = −log1p(g²/(r² − g²)) loses nothing near z = 0 or near |z| = 1.
      hn::StoreU(is_small ? small_power(x, r, rows.exponent) : x * x / ((r - x) * (r + x)), Tag(),
                 &powers(i, j));
    }
  }
  if (!is_small) {
    const std::span<double> x = powers.all();
    for (std::size_t j = 0; j < x.size(); j += lanes)
      hn::StoreU(all(-rows.exponent) * hn::Log1p(Tag(), hn::LoadU(Tag(), &x[j])), Tag(), &x[j]);
    exponentiate_lanes(x);
  }
  for (std::size_t i = 0; i < rows.radii.size(); ++i) {
    const auto block = out.subspan(i * rows.degrees.size() * g.size());
    std::size_t j = 0;
    for (; j + 4 * lanes <= g.size(); j += 4 * lanes)
      write_rows<4>(rows, rows.radii[i], g, factor, &powers(i, 0), j, block);
    for (; j < g.size(); j += lanes)
      write_rows<1>(rows, rows.radii[i], g, factor, &powers(i, 0), j, block);
  }
}

void cosine_lanes(const Cosines<double>& cosines, std::int64_t d, const Recurrence<double>& p,
                  Matrix<double>& sums) {
  const std::size_t n = sums.columns();
  const std::size_t lanes = hn::Lanes(Tag());
  // A load waits long for a store that was masked or not aligned.
  const auto totals = hwy::AllocateAligned<double>(sums.rows() * lanes);
  for (std::size_t j = 0; j < n; j += lanes) {
    for (std::size_t k = 0; k < sums.rows(); ++k)
      hn::Store(load(sums.row(k), j), Tag(), &totals[k * lanes]);
    for (std::size_t i = 0; i < cosines.sign.size(); ++i) {
      const Vector given = load(Row(cosines.depth).subspan(i * n, n), j);
      const Vector depth = hn::IfThenElse(given > all(0), given, all(1));
      Vector current =
          hn::IfThenElseZero(given > all(0), load(Row(cosines.factor).subspan(i * n, n), j));
      Vector square = depth * (all(2) - depth);
      if (d % 2 == 0) current = d == 2 ? current / hn::Sqrt(square) : current * hn::Sqrt(square);
      for (std::int64_t power = (d - 3) / 2; power > 0; power /= 2, square = square * square)
        if (power % 2 != 0) current = current * square;
      const Vector z = all(cosines.sign[i]) * (all(1) - depth);
      Vector previous = all(0);
      for (std::size_t k = 0;; ++k) {
        hn::Store(hn::Load(Tag(), &totals[k * lanes]) + current, Tag(), &totals[k * lanes]);
        if (k == p.b.size()) break;
        const Vector next = hn::MulSub(z, current, previous) * all(p.inverse[k]);
        previous = current * all(p.b[k]);
        current = next;
      }
    }
    for (std::size_t k = 0; k < sums.rows(); ++k)
      store(hn::Load(Tag(), &totals[k * lanes]), sums.row(k), j);
  }
}

Matrix<double> series_lanes(const Matrix<double>& coefficients, const Recurrence<double>& p,
                            Row x) {
  auto out = Matrix<double>::unset(coefficients.rows(), x.size());
  const std::size_t lanes = hn::Lanes(Tag());
  // Clenshaw's recurrence, on two vectors at once to hide its latency.
  for (std::size_t j = 0; j < x.size(); j += 2 * lanes) {
    const std::size_t other = j + lanes < x.size() ? j + lanes : j;
    const Vector z0 = load(x, j);
    const Vector z1 = load(x, other);
    for (std::size_t i = 0; i < out.rows(); ++i) {
      Vector later0 = all(0);
      Vector later1 = later0;
      Vector sum0 = all(coefficients.row(i).back());
      Vector sum1 = sum0;
      for (std::size_t k = coefficients.columns() - 1; k-- > 0;) {
        const auto step = [&](Vector z, Vector& sum, Vector& later) HWY_ATTR {
          const Vector rest =
              hn::NegMulAdd(all(p.b[k] * p.inverse[k + 1]), later, all(coefficients(i, k)));
          later = sum;
          sum = hn::MulAdd(z * all(p.inverse[k]), sum, rest);
        };
        step(z0, sum0, later0);
        step(z1, sum1, later1);
      }
      store(sum0, out.row(i), j);
      store(sum1, out.row(i), other);
    }
  }
  return out;
}

/// Writes the pair (upper[k], lower[k]) at k × stride, for each k.
HWY_INLINE void interleave(Row upper, Row lower, double* out, std::size_t stride) {
  std::size_t k = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::Full128<double> pair;
  for (; k + 2 <= upper.size(); k += 2, out += 2 * stride) {
    const auto u = hn::LoadU(pair, &upper[k]);
    const auto l = hn::LoadU(pair, &lower[k]);
    hn::StoreU(hn::InterleaveLower(pair, u, l), pair, out);
    hn::StoreU(hn::InterleaveUpper(pair, u, l), pair, out + stride);
  }
#endif
  for (; k < upper.size(); ++k, out += stride) {
    out[0] = upper[k];
    out[1] = lower[k];
  }
}

/// For small matrices, four vectors of a row at a time.
void multiply_lanes(const Matrix<double>& a, Row b, std::span<double> product) {
  const std::size_t n = hn::Lanes(Tag());
  const std::size_t columns = b.size() / a.columns();
  for (std::size_t i = 0; i < a.rows(); ++i) {
    const auto out = product.subspan(i * columns, columns);
    std::size_t j = 0;
    for (; j + 4 * n <= columns; j += 4 * n) {
      Vector sums[4] = {all(0), all(0), all(0), all(0)};
      for (std::size_t k = 0; k < a.columns(); ++k)
        for (std::size_t m = 0; m < 4; ++m)
          sums[m] =
              hn::MulAdd(all(a(i, k)), hn::LoadU(Tag(), &b[k * columns + j + m * n]), sums[m]);
      for (std::size_t m = 0; m < 4; ++m) hn::StoreU(sums[m], Tag(), &out[j + m * n]);
    }
    for (; j < columns; j += n) {
      Vector sum = all(0);
      for (std::size_t k = 0; k < a.columns(); ++k)
        sum = hn::MulAdd(all(a(i, k)), load(b.subspan(k * columns, columns), j), sum);
      store(sum, out, j);
    }
  }
}

/// Adds a bᵀ in tiles of four rows by two vectors.
void product_lanes(const Matrix<double>& a, const Matrix<double>& b, std::span<double> sums) {
  const std::size_t n = hn::Lanes(Tag());
  const std::size_t inner = a.columns();
  const std::size_t columns = b.rows();
  const auto strip = hwy::AllocateAligned<double>(2 * n * inner + 1);
  for (std::size_t first = 0; first < columns; first += 2 * n) {
    for (std::size_t j = 0; j < 2 * n; j += 2) {
      // Lanes past the last row repeat it, and are not stored.
      const Row upper = b.row(std::min(first + j, columns - 1));
      const Row lower = b.row(std::min(first + j + 1, columns - 1));
      interleave(upper, lower, &strip[j], 2 * n);
    }
    for (std::size_t i = 0; i < a.rows(); i += 4) {
      const auto row = [&](std::size_t r) { return &a(std::min(i + r, a.rows() - 1), 0); };
      const std::array rows{row(0), row(1), row(2), row(3)};
      // On NEON, "= {}" would leave the vectors unset.
      const Vector zero = all(0);
      Vector tile[8] = {zero, zero, zero, zero, zero, zero, zero, zero};  // NOLINT(*-c-arrays)
      for (std::size_t k = 0; k < inner; ++k) {
        const Vector left = hn::LoadU(Tag(), &strip[2 * n * k]);
        const Vector right = hn::LoadU(Tag(), &strip[2 * n * k + n]);
        HWY_UNROLL(4)
        for (std::size_t r = 0; r < 4; ++r) {
          tile[2 * r] = hn::MulAdd(all(rows[r][k]), left, tile[2 * r]);
          tile[2 * r + 1] = hn::MulAdd(all(rows[r][k]), right, tile[2 * r + 1]);
        }
      }
      HWY_UNROLL(8)
      for (std::size_t t = 0; t < 8; ++t) {
        const std::size_t j = first + t % 2 * n;
        if (i + t / 2 >= a.rows() || j >= columns) continue;
        const auto target = sums.subspan((i + t / 2) * columns, columns);
        store(load(target, j) + tile[t], target, j);
      }
    }
  }
}

}  // namespace gegen::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gegen::numeric {

HWY_EXPORT(exponentiate_lanes);
HWY_EXPORT(log_lanes);
HWY_EXPORT(log1p_lanes);
HWY_EXPORT(sinh_lanes);
HWY_EXPORT(normal_lanes);
HWY_EXPORT(recurrence_lanes);
HWY_EXPORT(cosine_lanes);
HWY_EXPORT(series_lanes);
HWY_EXPORT(product_lanes);
HWY_EXPORT(multiply_lanes);

void exponentiate(std::span<double> x) { HWY_DYNAMIC_DISPATCH(exponentiate_lanes)(x); }
void take_log(std::span<double> x) { HWY_DYNAMIC_DISPATCH(log_lanes)(x); }
void take_log1p(std::span<double> x) { HWY_DYNAMIC_DISPATCH(log1p_lanes)(x); }
void take_sinh(std::span<double> x) { HWY_DYNAMIC_DISPATCH(sinh_lanes)(x); }

template <>
void normal_kernel(std::span<const double> y, std::span<const double> centre,
                   std::span<const double> sharpness, std::span<const double> height,
                   Matrix<double>& out) {
  HWY_DYNAMIC_DISPATCH(normal_lanes)(y, centre, sharpness, height, out);
}

template <>
void WeightedRows<double>::write(std::span<const double> g, std::span<const double> factor,
                                 std::span<double> out) const {
  HWY_DYNAMIC_DISPATCH(recurrence_lanes)(*this, g, factor, out);
}

template <>
void add_cosine_sums(const Cosines<double>& cosines, std::int64_t d, const Recurrence<double>& p,
                     Matrix<double>& sums) {
  HWY_DYNAMIC_DISPATCH(cosine_lanes)(cosines, d, p, sums);
}

template <>
Matrix<double> series_values(const Matrix<double>& coefficients, const Recurrence<double>& p,
                             std::span<const double> x) {
  return HWY_DYNAMIC_DISPATCH(series_lanes)(coefficients, p, x);
}

void multiply(const Matrix<double>& a, std::span<const double> b, std::span<double> product) {
  HWY_DYNAMIC_DISPATCH(multiply_lanes)(a, b, product);
}

void add_product(const Matrix<double>& a, const Matrix<double>& b, std::span<double> sums) {
  // BLAS repays the packing of its operands only on larger products.
  if (sums.size() * a.columns() < 1'000'000) return HWY_DYNAMIC_DISPATCH(product_lanes)(a, b, sums);
  const auto inner = static_cast<int>(a.columns());
  const auto columns = static_cast<int>(b.rows());
  const BlasTurn turn;
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, static_cast<int>(a.rows()), columns, inner,
              1, a.all().data(), inner, b.all().data(), inner, 1, sums.data(), columns);
}

}  // namespace gegen::numeric
#endif
