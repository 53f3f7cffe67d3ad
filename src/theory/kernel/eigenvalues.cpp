#include "theory/kernel/eigenvalues.hpp"

#include <fmt/format.h>

#include <cmath>

#include "basis/harmonics.hpp"
#include "calculus/algebra.hpp"
#include "calculus/derivative.hpp"
#include "theory/single_index/moments.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

/// h = Σ c_k t^k, and more terms that are not negative and sum to `beyond` at t = 1.
struct PowerSeries {
  std::vector<Ball> coefficients;
  Ball beyond = 0;
};

/// Adds t^shift Σ μ_k(f)² t^k, and returns its value E f² at t = 1.
Ball add_correlation(const syntax::Expr& f, const char* name, int shift, int terms, int digits,
                     PowerSeries& series, Budget& budget) {
  const WeightedModel function(f);
  const auto [decision, reason] = has_mean_square(function, name, budget);
  if (decision == calculus::Decision::no)
    throw InputError(fmt::format("this activation has no such kernel: {} is infinite", name));
  if (decision != calculus::Decision::yes) throw NotReached(reason);
  TypedMoments moments(function);
  const auto end = moments.degree(1);
  const auto mu =
      moments.series(1, {end.value_or(terms), digits - 1, std::pow(10.0, 1 - digits)}, budget);
  series.coefficients.resize(std::max(series.coefficients.size(), mu.size() + shift),
                             Ball(0, kernel_bits));
  Ball sum(0, kernel_bits);
  for (std::size_t k = 0; k < mu.size(); ++k) {
    series.coefficients[k + shift] += square(mu[k].ball());
    sum += square(mu[k].ball());
  }
  if (end) return sum;
  Ball whole = moments.series(2, {0, digits, 0}, budget)[0].ball();
  series.beyond += max(whole - sum, 0);
  return whole;
}

/// E t^k P_ℓ is ℓ!/(2^ℓ (d/2)_ℓ) at k = ℓ, and every two steps in k multiply it by
/// (k+1)(k+2)/((k−ℓ+2)(k+ℓ+d)). Past the last term it is at most E t^terms, and at most 1/n_ℓ.
void set_from_powers(const PowerSeries& series, std::int64_t d, int terms,
                     KernelSpectrum& spectrum) {
  const Ball size(d, kernel_bits);
  Ball last_moment(1, kernel_bits);
  for (int k = 0; k < terms; k += 2) last_moment *= (k + 1) / (size + k);
  Ball first(1, kernel_bits);
  for (int l = 0; l + 1 < std::ssize(spectrum.dimensions); ++l) {
    Ball sum(0, kernel_bits);
    Ball moment = first;
    for (int k = l; k < std::ssize(series.coefficients); k += 2) {
      sum.add_product(series.coefficients[k], moment);
      moment *= (k + 1) * (k + 2) / ((size + k + l) * (k - l + 2));
    }
    spectrum.eigenvalues.push_back(
        sum + hull(0, series.beyond * min(last_moment, 1 / spectrum.dimensions[l])));
    first *= (l + 1) / (size + 2 * l);
  }
}

/// κ_ℓ = E[h Q_ℓ]/√n_ℓ, by the engine on the sphere.
void set_by_quadrature(const syntax::Expr& h, std::int64_t d, int digits, KernelSpectrum& spectrum,
                       Budget& budget) {
  model::Model sphere = WeightedModel(h).model;
  sphere.input = model::parse_input_law("sphere");
  const WeightedModel on_sphere(
      sphere, d,
      calculus::with_index(h, syntax::index() / make(syntax::Op::sqrt, {syntax::number(d)})));
  const auto is_bounded = [&] {
    try {
      return largest_weight(on_sphere, 2, budget).is_bounded != calculus::Decision::no;
    } catch (const InputError&) {
      return false;
    }
  };
  if (!spectrum.trace.is_finite() || !is_bounded())
    throw InputError("the kernel must be finite for every t from −1 to 1");
  const int last = static_cast<int>(spectrum.dimensions.size()) - 2;
  const auto means = TypedMoments(on_sphere).series(
      1, {last, digits, std::pow(10.0, -digits) / sqrt(spectrum.dimensions[last]).to_double()},
      budget);
  for (int l = 0; l <= last; ++l)
    spectrum.eigenvalues.push_back(means[l].ball() / sqrt(spectrum.dimensions[l]));
}

}  // namespace

KernelSpectrum kernel_spectrum(const Kernel& kernel, std::int64_t d, int last, int terms,
                               int digits, Budget& budget) {
  KernelSpectrum spectrum;
  for (int l = 0; l <= last + 1; ++l)
    spectrum.dimensions.emplace_back(basis::harmonic_dimension(d, l), kernel_bits);
  const syntax::Expr formula = substitute(kernel.formula, "d", syntax::number(d));
  PowerSeries series;
  if (kernel.kind != Kernel::Kind::typed) {
    spectrum.trace = add_correlation(formula, "E σ²", 0, terms, digits, series, budget);
    if (kernel.kind == Kernel::Kind::tangent)
      spectrum.trace +=
          add_correlation(calculus::derivative(formula), "E σ′²", 1, terms, digits, series, budget);
  } else {
    spectrum.trace =
        calculus::constant_value(calculus::with_index(formula, syntax::number(1)), {kernel_bits});
    if (const auto polynomial = calculus::rational_polynomial(formula))
      for (int k = 0; k <= std::max(polynomial->degree(), 0); ++k)
        series.coefficients.emplace_back((*polynomial)[k], kernel_bits);
  }
  if (series.coefficients.empty()) {
    set_by_quadrature(formula, d, digits, spectrum, budget);
  } else {
    set_from_powers(series, d, terms, spectrum);
  }

  const auto refuse = [&](const std::string& what) {
    throw InputError(
        fmt::format("the kernel is not positive semidefinite at d = {}: {} is negative", d, what));
  };
  spectrum.rest = spectrum.trace;
  for (int l = 0; l <= last; ++l) {
    Ball& eigenvalue = spectrum.eigenvalues[l];
    if (eigenvalue.is_negative()) refuse(fmt::format("its eigenvalue of degree {}", l));
    if (!eigenvalue.is_finite()) throw NotReached("the kernel's eigenvalues were not reached");
    eigenvalue = max(eigenvalue, 0);
    spectrum.rest -= spectrum.dimensions[l] * eigenvalue;
  }
  if (spectrum.rest.is_negative()) refuse(fmt::format("an eigenvalue past degree {}", last));
  if (!spectrum.trace.is_positive()) throw InputError("the kernel is 0");
  const bool ends = !series.coefficients.empty() && series.beyond.is_zero() &&
                    std::ssize(series.coefficients) <= last + 1;
  spectrum.rest = ends ? 0 : min(max(spectrum.rest, 0), spectrum.trace);
  return spectrum;
}

}  // namespace gegen::theory
