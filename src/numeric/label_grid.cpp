#include "numeric/label_grid.hpp"

#include <algorithm>
#include <array>
#include <cmath>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/label_grid.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace gegen::numeric::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
/// Runs of labels are whole multiples of the longest of these vectors.
using LabelTag = hn::CappedTag<double, 8>;
using LabelVector = hn::Vec<LabelTag>;

/// Beyond this the kernel is taken as 0, before its products become subnormal.
constexpr double farthest_label = 20;

std::size_t label_lanes() { return hn::Lanes(LabelTag()); }

/// Row j takes the kernel of sign × centre j, from label number `first` on. With u the distances of
/// the nearest vector of labels and H the length of a vector, the one m vectors on has the kernel
/// e^(−u²/2) × (e^(−Hu))^m × e^(−(mH)²/2). It costs about m roundings.
void kernel_on_labels(double step, long first, std::span<const double> centres, double sign,
                      Matrix<double>& out) {
  const LabelTag tag;
  const auto lanes = static_cast<long>(hn::Lanes(tag));
  const long vectors = static_cast<long>(out.columns()) / lanes;
  const double length = step * static_cast<double>(lanes);
  std::vector<double> falls(vectors);
  const long most = std::min(vectors, static_cast<long>(farthest_label / length));
  for (long m = 0; m < most; ++m) {
    const double distance = length * static_cast<double>(m);
    falls[m] = std::exp(-distance * distance / 2);
  }
  const LabelVector places = hn::Iota(tag, static_cast<double>(first) + 0.5);
  for (std::size_t j = 0; j < centres.size(); ++j) {
    const double centre = sign * centres[j];
    const long nearest = std::clamp(
        static_cast<long>((centre - step * static_cast<double>(first)) / length), 0L, vectors - 1);
    const LabelVector exact =
        hn::MulSub(places + hn::Set(tag, static_cast<double>(nearest * lanes)), hn::Set(tag, step),
                   hn::Set(tag, centre));
    const LabelVector u =
        hn::Clamp(exact, hn::Set(tag, -farthest_label), hn::Set(tag, farthest_label));
    const LabelVector peak =
        hn::IfThenElseZero(u == exact, hn::Exp(tag, u * u * hn::Set(tag, -0.5)));
    const LabelVector up = hn::Exp(tag, u * hn::Set(tag, -length));
    const LabelVector down = hn::Set(tag, 1) / up;
    double* const start = &out(j, nearest * lanes);
    LabelVector power = peak;
    for (long m = 0; nearest + m < vectors; ++m, power = power * up)
      hn::StoreU(power * hn::Set(tag, falls[m]), tag, start + m * lanes);
    power = peak * down;
    for (long m = 1; m <= nearest; ++m, power = power * down)
      hn::StoreU(power * hn::Set(tag, falls[m]), tag, start - m * lanes);
  }
}

/// (a, b) ↦ (a + b, a − b)
void sum_and_difference(std::span<double> a, std::span<double> b) {
  const LabelTag tag;
  for (std::size_t i = 0; i < a.size(); i += hn::Lanes(tag)) {
    const LabelVector x = hn::LoadU(tag, &a[i]);
    const LabelVector y = hn::LoadU(tag, &b[i]);
    hn::StoreU(x + y, tag, &a[i]);
    hn::StoreU(x - y, tag, &b[i]);
  }
}

/// Four rows by this many vectors of the product. Three fill the registers of AVX2.
template <std::size_t width>
HWY_INLINE void add_tile(const std::array<const double*, 4>& weights, const double* kernel,
                         std::size_t nodes, std::size_t stride, std::span<double* const> sums,
                         std::size_t at) {
  const LabelTag tag;
  const std::size_t lanes = hn::Lanes(tag);
  LabelVector tile[4 * width];  // NOLINT(*-c-arrays)
  HWY_UNROLL(12)
  for (std::size_t t = 0; t < 4 * width; ++t) tile[t] = hn::Zero(tag);
  for (std::size_t k = 0; k < nodes; ++k, kernel += stride) {
    LabelVector labels[width];  // NOLINT(*-c-arrays)
    HWY_UNROLL(3)
    for (std::size_t v = 0; v < width; ++v) labels[v] = hn::LoadU(tag, kernel + v * lanes);
    HWY_UNROLL(4)
    for (std::size_t r = 0; r < 4; ++r) {
      const LabelVector weight = hn::Set(tag, weights[r][k]);
      HWY_UNROLL(3)
      for (std::size_t v = 0; v < width; ++v)
        tile[r * width + v] = hn::MulAdd(weight, labels[v], tile[r * width + v]);
    }
  }
  HWY_UNROLL(12)
  for (std::size_t t = 0; t < 4 * width; ++t) {
    if (t / width >= sums.size()) continue;
    double* const target = sums[t / width] + at + t % width * lanes;
    hn::StoreU(hn::LoadU(tag, target) + tile[t], tag, target);
  }
}

/// Adds these rows of weights × kernel to those of `sums`, from a column on.
void add_rows(const Matrix<double>& weights, std::span<const std::size_t> rows,
              const Matrix<double>& kernel, Matrix<double>& sums, std::size_t column) {
  const std::size_t lanes = hn::Lanes(LabelTag());
  const std::size_t labels = kernel.columns();
  for (std::size_t i = 0; i < labels;) {
    const std::size_t left = (labels - i) / lanes;
    const std::size_t width = left == 4 ? 2 : std::min<std::size_t>(left, 3);
    for (std::size_t first = 0; first < rows.size(); first += 4) {
      std::array<const double*, 4> from{};
      std::array<double*, 4> to{};
      // Rows past the last repeat it, and are not stored.
      for (std::size_t r = 0; r < 4; ++r) {
        const std::size_t row = rows[std::min(first + r, rows.size() - 1)];
        from[r] = &weights(row, 0);
        to[r] = &sums(row, column);
      }
      const std::span stored(to.data(), std::min<std::size_t>(4, rows.size() - first));
      if (width == 3) add_tile<3>(from, &kernel(0, i), kernel.rows(), labels, stored, i);
      if (width == 2) add_tile<2>(from, &kernel(0, i), kernel.rows(), labels, stored, i);
      if (width == 1) add_tile<1>(from, &kernel(0, i), kernel.rows(), labels, stored, i);
    }
    i += width * lanes;
  }
}

std::vector<double> squares_of_blocks(const Matrix<double>& sums, std::span<const double> masses) {
  // The sums are squared, which must not underflow.
  constexpr double least_density = 1e-140;
  const LabelTag tag;
  const std::size_t block = sums.rows() / masses.size();
  std::vector<double> squares(block);
  std::vector<double> inverses(sums.columns());
  for (std::size_t b = 0; b < masses.size(); ++b) {
    for (std::size_t i = 0; i < sums.columns(); i += hn::Lanes(tag)) {
      const LabelVector density = hn::LoadU(tag, &sums(b * block, i));
      hn::StoreU(
          hn::IfThenElseZero(density > hn::Set(tag, least_density), hn::Set(tag, 1) / density), tag,
          &inverses[i]);
    }
    for (std::size_t j = 0; j < block; ++j) {
      LabelVector total = hn::Zero(tag);
      for (std::size_t i = 0; i < sums.columns(); i += hn::Lanes(tag)) {
        const LabelVector sum = hn::LoadU(tag, &sums(b * block + j, i));
        total = hn::MulAdd(sum * hn::LoadU(tag, &inverses[i]), sum, total);
      }
      squares[j] += masses[b] * hn::GetLane(hn::SumOfLanes(tag, total));
    }
  }
  return squares;
}

}  // namespace gegen::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gegen::numeric {

HWY_EXPORT(label_lanes);
HWY_EXPORT(kernel_on_labels);
HWY_EXPORT(sum_and_difference);
HWY_EXPORT(add_rows);
HWY_EXPORT(squares_of_blocks);

LabelGrid::LabelGrid(double step, double reach, std::size_t rows, const std::vector<bool>& is_odd)
    : step_(step), is_mirrored_(!is_odd.empty()) {
  constexpr long most_lanes = 8;
  const long half = static_cast<long>(reach / step) + 1;
  first_ = is_mirrored_ ? 0 : -half;
  sums_ = Matrix<double>(rows, (half - first_ + most_lanes - 1) / most_lanes * most_lanes);
  for (std::size_t row = 0; row < rows; ++row)
    (is_mirrored_ && is_odd[row] ? odd_rows_ : even_rows_).push_back(row);
}

double LabelGrid::add(std::span<const double> centres, const Matrix<double>& weights, double near) {
  auto [least, most] = std::ranges::minmax(centres);
  if (is_mirrored_) {
    const double largest = std::max(most, -least);
    least = std::max({0.0, least, -most});
    most = largest;
  }
  const auto lanes = static_cast<long>(HWY_DYNAMIC_DISPATCH(label_lanes)());
  const auto all = static_cast<long>(sums_.columns());
  const auto column_beyond = [&](double y) {
    return std::clamp(static_cast<long>(std::ceil(y / step_ - 0.5)) - first_, 0L, all);
  };
  const long low = column_beyond(least - near);
  const long count = (column_beyond(most + near) - low + lanes - 1) / lanes * lanes;
  if (count == 0) return 0;
  const long column = std::min(low, all - count);
  const auto kernel_at = [&](double sign) {
    auto kernel = Matrix<double>::unset(centres.size(), count);
    HWY_DYNAMIC_DISPATCH(kernel_on_labels)(step_, first_ + column, centres, sign, kernel);
    return kernel;
  };
  Matrix<double> kernel = kernel_at(1);
  if (is_mirrored_) {
    Matrix<double> odd = kernel_at(-1);
    HWY_DYNAMIC_DISPATCH(sum_and_difference)(kernel.all(), odd.all());
    HWY_DYNAMIC_DISPATCH(add_rows)(weights, odd_rows_, odd, sums_, column);
  }
  HWY_DYNAMIC_DISPATCH(add_rows)(weights, even_rows_, kernel, sums_, column);
  return static_cast<double>(kernel.all().size() * weights.rows());
}

std::vector<double> LabelGrid::squares(std::span<const double> masses) const {
  return HWY_DYNAMIC_DISPATCH(squares_of_blocks)(sums_, masses);
}

}  // namespace gegen::numeric
#endif
