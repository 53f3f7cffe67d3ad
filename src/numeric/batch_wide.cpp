#include <utility>

#include "numeric/ball_matrix.hpp"
#include "numeric/batch.hpp"

// These work in place through MPFR and Arb, as a temporary Wide costs more than its arithmetic.
namespace gegen::numeric {
namespace {

/// Arb's elementary functions take a third of the time of MPFR's.
void apply(void (*function)(arb_ptr, arb_srcptr, slong), Wide& x, Ball& scratch) {
  arf_set_mpfr(arb_midref(scratch.get()), x.get());
  mag_zero(arb_radref(scratch.get()));
  function(scratch.get(), scratch.get(), mpfr_get_prec(x.get()));
  arf_get_mpfr(x.get(), arb_midref(scratch.get()), MPFR_RNDN);
}

/// Sets values[k] = values[0] × p_k(z).
void continue_recurrence(const Recurrence<Wide>& p, const Wide& z, std::span<Wide> values) {
  for (std::size_t k = 0; k + 1 < values.size(); ++k) {
    mpfr_ptr next = values[k + 1].get();
    if (k == 0) {
      mpfr_mul(next, z.get(), values[0].get(), MPFR_RNDN);
    } else {
      mpfr_fmms(next, z.get(), values[k].get(), p.b[k - 1].get(), values[k - 1].get(), MPFR_RNDN);
    }
    mpfr_mul(next, next, p.inverse[k].get(), MPFR_RNDN);
  }
}

}  // namespace

void exponentiate(std::span<Wide> x) {
  Ball scratch;
  for (Wide& entry : x) {
    if (mpfr_cmp_si(entry.get(), -100'000) < 0) {
      mpfr_set_zero(entry.get(), 1);
    } else {
      apply(arb_exp, entry, scratch);
    }
  }
}

template <>
void normal_kernel(std::span<const Wide> y, std::span<const Wide> centre,
                   std::span<const Wide> sharpness, std::span<const Wide> height,
                   Matrix<Wide>& out) {
  for (std::size_t i = 0; i < y.size(); ++i) {
    for (std::size_t j = 0; j < centre.size(); ++j) {
      mpfr_ptr u = out(i, j).get();
      mpfr_sub(u, y[i].get(), centre[j].get(), MPFR_RNDN);
      mpfr_mul(u, u, sharpness[j].get(), MPFR_RNDN);
      mpfr_sqr(u, u, MPFR_RNDN);
      mpfr_div_si(u, u, -2, MPFR_RNDN);
    }
    exponentiate(out.row(i));
    for (std::size_t j = 0; j < centre.size(); ++j)
      mpfr_mul(out(i, j).get(), out(i, j).get(), height[j].get(), MPFR_RNDN);
  }
}

template <>
void WeightedRows<Wide>::write(std::span<const Wide> g, std::span<const Wide> factor,
                               std::span<Wide> out) const {
  std::vector<Wide> values(degrees.back() + 1);
  Ball scratch;
  for (std::size_t entry = 0; entry < radii.size() * g.size(); ++entry) {
    const std::size_t j = entry % g.size();
    const Wide& radius = radii[entry / g.size()];
    const Wide z = g[j] / radius;
    Wide& weight = values[0];
    if (mpfr_cmpabs(g[j].get(), radius.get()) >= 0) {
      weight = 0;
    } else {
      const bool central = abs(z) < 0.5;
      weight = central ? -z * z : (radius - g[j]) * (radius + g[j]) / (radius * radius);
      apply(central ? arb_log1p : arb_log, weight, scratch);
      weight *= exponent;
      exponentiate({&weight, 1});
      weight *= factor[j];
      weight *= scale;
      weight /= radius;
    }
    continue_recurrence(p, z, values);
    const auto rows = out.subspan((entry - j) * degrees.size());
    for (std::size_t i = 0; i < degrees.size(); ++i) rows[i * g.size() + j] = values[degrees[i]];
  }
}

template <>
void add_cosine_sums(const Cosines<Wide>& cosines, std::int64_t d, const Recurrence<Wide>& p,
                     Matrix<Wide>& sums) {
  std::vector<Wide> values(sums.rows());
  for (std::size_t j = 0; j < cosines.depth.size(); ++j) {
    const Wide& depth = cosines.depth[j];
    if (!(depth > 0)) continue;
    values[0] = sqrt(depth * (2 - depth));
    mpfr_pow_si(values[0].get(), values[0].get(), d - 3, MPFR_RNDN);
    values[0] *= cosines.factor[j];
    continue_recurrence(p, cosines.sign[j / sums.columns()] * (1 - depth), values);
    for (std::size_t k = 0; k < values.size(); ++k) sums(k, j % sums.columns()) += values[k];
  }
}

template <>
Matrix<Wide> series_values(const Matrix<Wide>& coefficients, const Recurrence<Wide>& p,
                           std::span<const Wide> x) {
  Matrix<Wide> values(x.size(), coefficients.columns());
  for (std::size_t j = 0; j < x.size(); ++j) {
    values(j, 0) = 1;
    continue_recurrence(p, x[j], values.row(j));
  }
  Matrix<Wide> out(coefficients.rows(), x.size());
  add_product(coefficients, values, out.all());
  return out;
}

void add_product(const Matrix<Wide>& a, const Matrix<Wide>& b, std::span<Wide> sums) {
  BallMatrix left(a.rows(), a.columns());
  BallMatrix right(b.columns(), b.rows());
  BallMatrix product(a.rows(), b.rows());
  for (std::size_t k = 0; k < a.columns(); ++k) {
    for (std::size_t i = 0; i < a.rows(); ++i) arf_set_mpfr(arb_midref(left(i, k)), a(i, k).get());
    for (std::size_t j = 0; j < b.rows(); ++j) arf_set_mpfr(arb_midref(right(k, j)), b(j, k).get());
  }
  arb_mat_approx_mul(product.get(), left.get(), right.get(), bits_of<Wide>());
  Wide term;
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < b.rows(); ++j) {
      arf_get_mpfr(term.get(), arb_midref(product(i, j)), MPFR_RNDN);
      mpfr_ptr sum = sums[i * b.rows() + j].get();
      mpfr_add(sum, sum, term.get(), MPFR_RNDN);
    }
  }
}

}  // namespace gegen::numeric
