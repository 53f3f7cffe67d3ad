#include "sim/deepsets/complex_kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/deepsets/complex_kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gegen::sim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The lanes of a batch from one sample on.
template <class Real>
struct Lanes {
  using Tag = hn::CappedTag<Real, 64 / sizeof(Real)>;
  hn::Vec<Tag> re;
  hn::Vec<Tag> im;

  static HWY_INLINE std::size_t count() { return hn::Lanes(Tag()); }
  static HWY_INLINE Lanes all(std::complex<Real> x) {
    return {hn::Set(Tag(), x.real()), hn::Set(Tag(), x.imag())};
  }
  static HWY_INLINE Lanes of(const ComplexBatch<Real>& x, std::size_t i) {
    return {hn::Load(Tag(), x.re + i), hn::Load(Tag(), x.im + i)};
  }
  HWY_INLINE void store(ComplexBatch<Real>& x, std::size_t i) const {
    hn::Store(re, Tag(), x.re + i), hn::Store(im, Tag(), x.im + i);
  }
  [[nodiscard]] HWY_INLINE Lanes conjugate() const { return {re, hn::Neg(im)}; }
  [[nodiscard]] HWY_INLINE Lanes negated() const { return {hn::Neg(re), hn::Neg(im)}; }
  [[nodiscard]] HWY_INLINE Lanes plus(const Lanes& a, const Lanes& b) const {
    return {hn::NegMulAdd(a.im, b.im, hn::MulAdd(a.re, b.re, re)),
            hn::MulAdd(a.im, b.re, hn::MulAdd(a.re, b.im, im))};
  }
};

/// Σ_(k<count) a(k) b(k), in four independent chains.
template <class Real, class Left, class Right>
HWY_INLINE Lanes<Real> sum_of_products(std::size_t count, const Left& a, const Right& b) {
  auto first = Lanes<Real>::all(0);
  auto second = first;
  auto third = first;
  auto fourth = first;
  std::size_t k = 0;
  for (; k + 4 <= count; k += 4) {
    first = first.plus(a(k), b(k));
    second = second.plus(a(k + 1), b(k + 1));
    third = third.plus(a(k + 2), b(k + 2));
    fourth = fourth.plus(a(k + 3), b(k + 3));
  }
  for (; k < count; ++k) first = first.plus(a(k), b(k));
  return {hn::Add(hn::Add(first.re, second.re), hn::Add(third.re, fourth.re)),
          hn::Add(hn::Add(first.im, second.im), hn::Add(third.im, fourth.im))};
}

HWY_INLINE Lanes<float> form_at(Features features, Coefficients u, std::size_t i) {
  return sum_of_products<float>(
      u.size(), [&](std::size_t k) HWY_ATTR { return Lanes<float>::of(features[k], i); },
      [&](std::size_t k) HWY_ATTR { return Lanes<float>::all(u[k]); });
}

}  // namespace

void newton_lanes(Traces verblunsky, Traces c, Traces traces) {
  using Z = Lanes<double>;
  const std::size_t n = verblunsky.size();
  for (std::size_t i = 0; i < batch_size; i += Z::count()) {
    // c[j] multiplies z^(degree − j).
    Z::all(1).store(c[0], i);
    for (std::size_t k = 1; k <= n; ++k) {
      const Z alpha = Z::of(verblunsky[k - 1], i);
      alpha.store(c[k], i);
      for (std::size_t j = 1; 2 * j <= k; ++j) {
        const Z low = Z::of(c[j], i);
        const Z high = Z::of(c[k - j], i);
        low.plus(alpha, high.conjugate()).store(c[j], i);
        high.plus(alpha, low.conjugate()).store(c[k - j], i);
      }
    }
    for (std::size_t k = 0; k < traces.size(); ++k) {
      const std::size_t count = std::min(k, n);
      const Z sum = sum_of_products<double>(
          count, [&](std::size_t j) HWY_ATTR { return Z::of(c[count - j], i); },
          [&](std::size_t j) HWY_ATTR { return Z::of(traces[k - count + j], i); });
      (k < n ? sum.plus(Z::all(k + 1.0), Z::of(c[k + 1], i)) : sum).negated().store(traces[k], i);
    }
  }
}

void form_lanes(Features features, Coefficients u, ComplexBatch<float>& out) {
  for (std::size_t i = 0; i < batch_size; i += Lanes<float>::count())
    form_at(features, u, i).store(out, i);
}

void pull_lanes(Features features, const ComplexBatch<float>& label, Coefficients u,
                Coefficients polynomial, std::span<ComplexBatch<float>> sums) {
  using Z = Lanes<float>;
  for (std::size_t i = 0; i < batch_size; i += Z::count()) {
    const Z t = form_at(features, u, i);
    Z value = Z::all(0);
    for (std::size_t j = polynomial.size(); j-- > 0;) value = Z::all(polynomial[j]).plus(value, t);
    const Z weight = Z::all(0).plus(Z::of(label, i).conjugate(), value);
    for (std::size_t k = 0; k < u.size(); ++k)
      Z::of(sums[k], i).plus(weight, Z::of(features[k], i)).store(sums[k], i);
  }
}

}  // namespace gegen::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gegen::sim {

HWY_EXPORT(newton_lanes);
HWY_EXPORT(form_lanes);
HWY_EXPORT(pull_lanes);

void traces_from_verblunsky(Traces verblunsky, Traces polynomial, Traces traces) {
  HWY_DYNAMIC_DISPATCH(newton_lanes)(verblunsky, polynomial, traces);
}

ComplexBatch<float> linear_form(Features features, Coefficients coefficients) {
  ComplexBatch<float> out;
  HWY_DYNAMIC_DISPATCH(form_lanes)(features, coefficients, out);
  return out;
}

void add_pull(Features features, const ComplexBatch<float>& label, Coefficients u,
              Coefficients polynomial, std::span<ComplexBatch<float>> sums) {
  HWY_DYNAMIC_DISPATCH(pull_lanes)(features, label, u, polynomial, sums);
}

}  // namespace gegen::sim
#endif
