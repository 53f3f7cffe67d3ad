#include "theory/deepsets/complement.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "model/deepsets.hpp"
#include "numeric/flint_acb_poly.hpp"
#include "numeric/real.hpp"
#include "theory/deepsets/lanczos.hpp"

namespace gegen::theory {
namespace {

using model::Complex;
using numeric::Ball;
using numeric::ComplexBall;

/// The nanoseconds of one term of a complex dot product.
double dot_term_cost(long precision) { return 2.5 * numeric::operation_cost(precision); }

/// The first `count` coefficients of the product of two polynomials.
ComplexVector low_product(const ComplexVector& a, const ComplexVector& b, long count,
                          long precision) {
  checkpoint();
  ComplexVector product(count);
  const ComplexVector& longer = a.size() < b.size() ? b : a;
  const ComplexVector& shorter = a.size() < b.size() ? a : b;
  if (shorter.size() > 0)
    _acb_poly_mullow(product[0], longer[0], longer.size(), shorter[0], shorter.size(),
                     std::min(count, a.size() + b.size() - 1), precision);
  return product;
}

/// Σ_l a_l b_(l+i+first) for i < count.
ComplexVector correlation(const ComplexVector& a, const ComplexVector& b, long first, long count,
                          long precision) {
  ComplexVector reversed(b.size());
  for (long j = 0; j < b.size(); ++j) acb_set(reversed[j], b[b.size() - 1 - j]);
  ComplexVector product = low_product(a, reversed, b.size(), precision);
  ComplexVector sums(count);
  for (long i = 0; i < std::min(count, b.size() - first); ++i)
    acb_swap(sums[i], product[b.size() - 1 - first - i]);
  return sums;
}

/// |P′(z_m)| = Π |2 sin π(t_m − t_l)| over l ≠ m, in which nothing cancels. The phase of P′(z_m)
/// would only turn a column of A.
std::vector<Ball> slopes_at_roots(const std::vector<Ball>& turns, long precision) {
  // Two weights may be as close as doubles can be.
  const long ample = precision + 64;
  std::vector<Ball> halves;
  for (const Ball& turn : turns) halves.push_back(ldexp(turn, -1));
  const ComplexVector roots = phases_of(halves, ample);
  std::vector<Ball> slopes(turns.size(), Ball(1, precision));
  Ball distance;
  for (long m = 0; m < roots.size(); ++m) {
    checkpoint();
    for (long l = 0; l < m; ++l) {
      arb_mul(distance.get(), acb_imagref(roots[m]), acb_realref(roots[l]), ample);
      arb_submul(distance.get(), acb_realref(roots[m]), acb_imagref(roots[l]), ample);
      slopes[m] *= distance;
      slopes[l] *= distance;
    }
  }
  for (Ball& slope : slopes) slope = ldexp(abs(slope), roots.size() - 1);
  return slopes;
}

}  // namespace

// G is as badly conditioned as |P|² is uneven on the circle, which |P′| at the roots shows.
long ScaledVandermonde::lost_bits() const {
  std::vector<double> angles;
  for (const Ball& turn : turns) angles.push_back(std::numbers::pi * turn.to_double());
  std::vector<double> slopes(angles.size());
  for (std::size_t m = 0; m < angles.size(); ++m)
    for (std::size_t l = 0; l < m; ++l) {
      const double distance = std::log2(std::abs(2 * std::sin(angles[m] - angles[l])) +
                                        std::numeric_limits<double>::epsilon());
      slopes[m] += distance;
      slopes[l] += distance;
    }
  return std::lround(2 * (std::ranges::max(slopes) - std::min(std::ranges::min(slopes), 0.0)));
}

// The radii of P's coefficients grow like those of (z + √2)^M.
long ScaledVandermonde::input_precision(long precision) const {
  return precision + 3 * std::ssize(turns) / 2 + 64;
}

Ball ScaledVandermonde::largest_singular_value(Budget& budget) const {
  const std::size_t width = turns.size();
  Ball largest = 0;
  for (const Ball& scale : scales) largest = max(largest, abs(scale).upper());
  largest = largest.midpoint();
  // Each turn in two doubles, so that a multiple of it keeps all the digits of its fraction.
  std::vector<std::pair<double, double>> parts;
  for (const Ball& turn : turns)
    parts.emplace_back(turn.to_double(), (turn - turn.to_double()).to_double());
  std::vector<Complex> entries;
  double squares = 0;
  for (std::size_t j = 0; j < scales.size(); ++j) {
    budget.spend(50.0 * width);
    const double scale = (scales[j] / largest).to_double();
    // Such a row is lost in the rounding, and its products would be slow as subnormal numbers.
    if (std::abs(scale) < 1e-30) continue;
    squares += scale * scale * width;
    const auto k = static_cast<double>(j);
    for (const auto& [high, low] : parts) {
      const double fraction = std::fma(k, high, -std::round(k * high)) + k * low;
      entries.push_back(scale * std::polar(1.0, 2 * std::numbers::pi * fraction));
    }
  }
  const auto gram = [&](const std::vector<Complex>& v) {
    budget.spend(4.0 * entries.size());
    std::vector<Complex> image(width);
    for (std::size_t row = 0; row < entries.size(); row += width) {
      Complex sum = 0;
      for (std::size_t m = 0; m < width; ++m) sum += entries[row + m] * v[m];
      for (std::size_t m = 0; m < width; ++m) image[m] += std::conj(entries[row + m]) * sum;
    }
    return image;
  };
  const double rounding = 16 * std::numeric_limits<double>::epsilon() * std::sqrt(squares);
  return largest * sqrt(top_by_lanczos(gram, std::ssize(turns))).widen(rounding);
}

Complement::Complement(const ScaledVandermonde& a, long precision, Budget& budget)
    : a_(a),
      width_(std::ssize(a.turns)),
      size_(std::ssize(a.scales) - width_),
      precision_(precision),
      p_(width_ + 1),
      conjugate_p_(0),
      gram_(size_, std::min(width_, size_ - 1), precision) {
  const auto band = static_cast<double>(std::min(width_, size_));
  budget.spend(dot_term_cost(precision) * (band * band * (size_ / 2.0 - band / 3) +
                                           4.0 * size_ * band + 200.0 * (width_ + size_)));
  for (const Ball& scale : a.scales) weights_.push_back(1 / square(Ball(scale, precision)));
  const long ample = a.input_precision(precision);
  _acb_poly_product_roots(p_[0], phases_of(a.turns, ample)[0], width_, ample);
  for (long l = 0; l <= width_; ++l) acb_set_round(p_[l], p_[l], precision);
  conjugate_p_ = p_.conjugated();
  fill_gram(budget);
  is_factored_ = gram_.factor();
}

// G_(i+t, i) = Σ_l conj(P_(l−t)) P_l/s²_(i+l). If 1/s_j² is κ^j times a number in one narrow ball,
// then that sum is needed just once for each t.
void Complement::fill_gram(Budget& budget) {
  const long ample = precision_ + 64;
  const Ball ratio = square(Ball(a_.scales[0], ample) / a_.scales[1]).midpoint();
  std::vector<Ball> powers{Ball(1, ample)};
  Ball factor = 1 / square(Ball(a_.scales[0], ample));
  for (std::size_t j = 1; j < weights_.size(); ++j) {
    powers.push_back(powers.back() * ratio);
    factor = hull(factor, 1 / (square(Ball(a_.scales[j], ample)) * powers.back()));
  }
  const bool is_geometric = factor.accurate_bits() > precision_;
  // Real numbers, held as complex ones for their stride.
  ComplexVector weights(std::ssize(weights_));
  for (long j = 0; j < weights.size(); ++j)
    arb_set_round(acb_realref(weights[j]), (is_geometric ? factor * powers[j] : weights_[j]).get(),
                  precision_);
  ComplexVector products(width_ + 1);
  const long band = std::min(width_, size_ - 1);
  for (long t = 0; t <= band; ++t) {
    report_progress("the Gram matrix", static_cast<double>(t) / static_cast<double>(band + 1));
    const long length = width_ + 1 - t;
    const long sums = is_geometric ? 1 : size_ - t;
    budget.spend(dot_term_cost(precision_) * sums * length / 2);
    for (long l = 0; l < length; ++l) acb_mul(products[l], conjugate_p_[l], p_[l + t], precision_);
    for (long i = 0; i < sums; ++i)
      acb_dot(gram_.entry(i + t, i), nullptr, 0, products[0], 1, weights[i + t], 1, length,
              precision_);
    for (long i = sums; i < size_ - t; ++i)
      acb_mul_arb(gram_.entry(i + t, i), gram_.entry(t, 0), powers[i].get(), precision_);
  }
}

ComplexVector Complement::against_p(const ComplexVector& x) const {
  return correlation(conjugate_p_, x, 0, size_, precision_);
}

ComplexVector Complement::weighted(const ComplexVector& y) const {
  ComplexVector x(y.size());
  for (long j = 0; j < y.size(); ++j) acb_mul_arb(x[j], y[j], weights_[j].get(), precision_);
  return x;
}

// With b = against_p(h/s) the distance² is b†G⁻¹b. For any c and ρ = b − Gc, that is
// Re c†(b + ρ) + ρ†G⁻¹ρ.
Ball Complement::squared_distance(const ComplexBalls& h) const {
  ComplexVector over_scales(std::ssize(h));
  for (long j = 0; j < over_scales.size(); ++j)
    acb_div_arb(over_scales[j], h[j].get(), a_.scales[j].get(), precision_);
  const ComplexVector b = against_p(over_scales);
  const ComplexVector c = gram_.solve(b).c;
  ComplexVector rho = against_p(weighted(low_product(p_, c, size_ + width_, precision_)));
  const ComplexVector conjugate_c = c.conjugated();
  ComplexBall form(Ball(0, precision_));
  for (long i = 0; i < size_; ++i) {
    acb_sub(rho[i], b[i], rho[i], precision_);
    form = form + conjugate_c.at(i, precision_) * (b.at(i, precision_) + rho.at(i, precision_));
  }
  return form.real() + hull(Ball(0), gram_.bound_on_form(rho));
}

// The shortest y with A†y = v is A(A†A)⁻¹v. Its Y takes the values v_m at the z_m, so it is
// Lagrange's polynomial Σ v_m P/((z − z_m) P′(z_m)) less a multiple of P. The adjoint of Lagrange's
// formula is a left inverse of A, and needs the first M coefficients only.
ComplexVector Complement::inverse_gram(const ComplexVector& v, const PhasePowers& powers,
                                       const std::vector<Ball>& slopes, Ball& slack) const {
  const auto over_slopes = [&](const ComplexVector& x) {
    ComplexVector quotients(width_);
    for (long m = 0; m < width_; ++m) acb_div_arb(quotients[m], x[m], slopes[m].get(), precision_);
    return quotients;
  };
  // P/(z − a) = Σ P_(j+r+1) a^r z^j, which is symmetric in j and r.
  const auto divided = [&](const ComplexVector& x) {
    return correlation(x, p_, 1, width_, precision_);
  };
  ComplexVector y = divided(powers.sums(over_slopes(v)));
  const auto solution = gram_.solve(against_p(weighted(y)));
  slack += solution.slack;
  const ComplexVector multiple = low_product(p_, solution.c, width_, precision_);
  for (long j = 0; j < width_; ++j) acb_sub(y[j], y[j], multiple[j], precision_);
  return over_slopes(powers.values(divided(weighted(y).conjugated()))).conjugated();
}

Ball Complement::least_singular_value(Budget& budget) const {
  const PhasePowers powers(a_.turns, width_, precision_);
  budget.spend(4 * numeric::operation_cost(precision_) * width_ * width_);
  const std::vector<Ball> slopes = slopes_at_roots(a_.turns, precision_);
  Ball unit;   // The size of the first image, which may be out of the range of doubles.
  Ball error;  // Of the map, summed over the orthonormal vectors that it is given.
  const auto inverse = [&](const std::vector<Complex>& x) {
    report_progress("the condition number", -1);
    budget.spend(
        dot_term_cost(precision_) *
        (2.0 * width_ * width_ + size_ * std::min(size_, 2 * width_) + 150.0 * (width_ + size_)));
    ComplexVector v(width_);
    for (long m = 0; m < width_; ++m) acb_set_d_d(v[m], x[m].real(), x[m].imag());
    const ComplexVector w = inverse_gram(v, powers, slopes, error);
    if (unit.is_zero())
      for (long m = 0; m < width_; ++m) unit = max(unit, w.at(m, 64).modulus().upper()).midpoint();
    std::vector<Complex> image;
    for (long m = 0; m < width_; ++m) {
      const ComplexBall entry = w.at(m, 64);
      error += entry.real().radius() + entry.imaginary().radius();
      image.emplace_back((entry.real() / unit).to_double(), (entry.imaginary() / unit).to_double());
    }
    // Zeros end a run that has lost its precision at once.
    if (!(error < ldexp(unit, -20))) image.assign(image.size(), 0);
    return image;
  };
  Ball top = top_by_lanczos(inverse, width_) * unit;
  return error < ldexp(top, -40) ? 1 / sqrt(top.widen(error)) : Ball::whole_line();
}

}  // namespace gegen::theory
