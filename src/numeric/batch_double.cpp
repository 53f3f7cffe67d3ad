#include <cblas.h>

#include <array>
#include <mutex>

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

void recurrence_lanes(Row g, Row factor, double radius, double exponent, Row b,
                      Matrix<double>& out) {
  const Vector r = all(radius);
  for (std::size_t j = 0; j < g.size(); j += hn::Lanes(Tag())) {
    const Vector x = load(g, j);
    const Vector z = x / r;
    const auto inside = hn::Abs(x) < r;
    // log(1 − z²) = −log1p(g²/(r² − g²)) loses nothing near z = 0 or near |z| = 1.
    const Vector ratio = hn::IfThenElseZero(inside, x * x / ((r - x) * (r + x)));
    const Vector power = flushed_exp(all(-exponent) * hn::Log1p(Tag(), ratio));
    Vector previous = all(0);
    Vector current = hn::IfThenElseZero(inside, power * load(factor, j));
    store(current, out.row(0), j);
    for (std::size_t k = 0; k + 1 < out.rows(); ++k) {
      const Vector next = hn::MulSub(z, current, previous) * all(1 / b[k]);
      previous = current * all(b[k]);
      current = next;
      store(current, out.row(k + 1), j);
    }
  }
}

/// Adds a bᵀ in tiles of four rows by two vectors.
void product_lanes(const Matrix<double>& a, const Matrix<double>& b, std::span<double> sums) {
  const std::size_t n = hn::Lanes(Tag());
  const std::size_t inner = a.columns();
  const std::size_t columns = b.rows();
  std::vector<double> strip(2 * n * inner);
  for (std::size_t first = 0; first < columns; first += 2 * n) {
    for (std::size_t j = 0; j < std::min(2 * n, columns - first); ++j)
      for (std::size_t k = 0; k < inner; ++k) strip[2 * n * k + j] = b(first + j, k);
    for (std::size_t i = 0; i < a.rows(); i += 4) {
      const auto row = [&](std::size_t r) { return &a(std::min(i + r, a.rows() - 1), 0); };
      const std::array rows{row(0), row(1), row(2), row(3)};
      Vector tile[8] = {};  // NOLINT(*-avoid-c-arrays)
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
HWY_EXPORT(normal_lanes);
HWY_EXPORT(recurrence_lanes);
HWY_EXPORT(product_lanes);

void exponentiate(std::span<double> x) { HWY_DYNAMIC_DISPATCH(exponentiate_lanes)(x); }

template <>
void normal_kernel(std::span<const double> y, std::span<const double> centre,
                   std::span<const double> sharpness, std::span<const double> height,
                   Matrix<double>& out) {
  HWY_DYNAMIC_DISPATCH(normal_lanes)(y, centre, sharpness, height, out);
}

template <>
void weighted_recurrence(std::span<const double> g, std::span<const double> factor,
                         const double& radius, const double& exponent, std::span<const double> b,
                         Matrix<double>& out) {
  HWY_DYNAMIC_DISPATCH(recurrence_lanes)(g, factor, radius, exponent, b, out);
}

void add_product(const Matrix<double>& a, const Matrix<double>& b, std::span<double> sums) {
  // BLAS repays the packing of its operands only on larger products.
  if (sums.size() * a.columns() < 1'000'000) return HWY_DYNAMIC_DISPATCH(product_lanes)(a, b, sums);
  const auto inner = static_cast<int>(a.columns());
  const auto columns = static_cast<int>(b.rows());
  // The serial OpenBLAS hands out its work buffers without a lock, so two threads would share one.
  static std::mutex blas;
  const std::lock_guard lock(blas);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, static_cast<int>(a.rows()), columns, inner,
              1, a.all().data(), inner, b.all().data(), inner, 1, sums.data(), columns);
}

}  // namespace gegen::numeric
#endif
