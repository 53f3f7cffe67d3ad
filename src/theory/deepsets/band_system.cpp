#include "theory/deepsets/band_system.hpp"

#include <algorithm>
#include <cmath>

#include "core/control.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

/// Raises the radius of `widest` to the distance that a point of z may have from its midpoint,
/// times the size of a factor.
void raise_to_radius(Ball& widest, acb_srcptr z, arb_srcptr factor = nullptr) {
  Ball both;
  mag_ptr radius = arb_radref(both.get());
  mag_add(radius, arb_radref(acb_realref(z)), arb_radref(acb_imagref(z)));
  if (factor != nullptr) arb_mul(both.get(), both.get(), factor, 64);
  mag_max(arb_radref(widest.get()), arb_radref(widest.get()), radius);
}

}  // namespace

BandSystem::BandSystem(long size, long band, long precision)
    : size_(size), band_(band), precision_(precision), entries_(size * (band + 1)) {}

Ball BandSystem::equilibrate() {
  Ball widest;
  for (long i = 0; i < size_; ++i) {
    const double size = entries_.at(place(i, i), precision_).real().log2_magnitude();
    if (!std::isfinite(size)) return Ball::whole_line();
    exponents_.push_back(std::lround(std::ceil(size / 2)));
    for (long j = first_in_row(i); j <= i; ++j) {
      acb_mul_2exp_si(entry(i, j), entry(i, j), -exponents_[i] - exponents_[j]);
      raise_to_radius(widest, entry(i, j));
    }
  }
  return widest.radius();
}

bool BandSystem::factor() {
  // A row of E has this many entries. Each is a radius of G and a few roundings of numbers up to 1.
  const long row_length = 2 * band_ + 1;
  const Ball shift = (16 * row_length * (equilibrate() + ldexp(Ball(8), -precision_))).upper();
  if (!shift.is_finite()) return false;
  Ball widest;
  ComplexVector row(size_);  // The conjugate of the row of L that is being found.
  for (long i = 0; i < size_; ++i) {
    report_progress("factoring", static_cast<double>(i) / static_cast<double>(size_));
    checkpoint();
    const long first = first_in_row(i);
    for (long j = first; j <= i; ++j) {
      acb_conj(row[j], entry(i, j));
      acb_dot(row[j], row[j], 1, row[first], 1, entry(j, first), 1, j - first, precision_);
      if (j < i) {
        acb_div_arb(row[j], row[j], acb_realref(entry(j, j)), precision_);
        // E_ij is L_jj times the distance from this quotient to its midpoint.
        raise_to_radius(widest, row[j], acb_realref(entry(j, j)));
        acb_get_mid(row[j], row[j]);
        acb_conj(entry(i, j), row[j]);
        continue;
      }
      const Ball pivot = row.at(i, precision_).real() - shift;
      if (!pivot.is_positive()) return false;
      const Ball root = sqrt(pivot).midpoint();
      acb_set_arb(entry(i, i), root.get());
      raise_to_radius(widest, numeric::ComplexBall(plus_or_minus(pivot - square(root))).get());
    }
  }
  floor_ = shift - row_length * widest.radius();
  return floor_.is_positive();
}

BandSystem::Solution BandSystem::solve(const ComplexVector& b) const {
  ComplexVector x(size_);
  // Takes the terms that are known from x_i, and divides by the diagonal.
  const auto eliminate = [&](long i, long known, long from, long stride, long count) {
    checkpoint();
    if (count > 0)
      acb_approx_dot(x[i], x[i], 1, x[known], 1, entries_[from], stride, count, precision_);
    acb_div_arb(x[i], x[i], acb_realref(entries_[place(i, i)]), precision_);
    acb_get_mid(x[i], x[i]);
  };
  for (long i = 0; i < size_; ++i) {
    acb_mul_2exp_si(x[i], b[i], -exponents_[i]);
    eliminate(i, first_in_row(i), place(i, first_in_row(i)), 1, i - first_in_row(i));
  }
  x = x.conjugated();
  for (long i = size_; i-- > 0;)
    eliminate(i, i + 1, place(i + 1, i), band_, std::min(band_, size_ - 1 - i));
  Solution solution{x.conjugated(), {}};
  for (long i = 0; i < size_; ++i) {
    // The shift is the largest part of the error, and leaves the residual −σc.
    solution.slack += 4 * floor_ * square(x.at(i, 64).modulus());
    acb_mul_2exp_si(solution.c[i], solution.c[i], -exponents_[i]);
  }
  return solution;
}

Ball BandSystem::bound_on_form(const ComplexVector& rho) const {
  Ball sum;
  for (long i = 0; i < size_; ++i)
    sum += square(ldexp(rho.at(i, 64).modulus().upper(), -exponents_[i]));
  return (sum / floor_).upper();
}

}  // namespace gegen::theory
