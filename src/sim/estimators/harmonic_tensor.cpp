#include "sim/estimators/harmonic_tensor.hpp"

#include <algorithm>
#include <array>

#include "core/control.hpp"

namespace gegen::sim {
namespace {

double pairs(double n) { return n * (n - 1) / 2; }

/// Calls visit(a, position of u_i^2 u^a, C(its exponent of u_i, 2)) for each a of this order, and
/// i.
template <class Visit>
void for_each_square(const Monomials& monomials, int order, Visit visit) {
  for (std::size_t a = 0; a < monomials.count(order); ++a) {
    for (std::size_t i = 0; i < monomials.dimension(); ++i) {
      visit(a, monomials.times(order + 1, monomials.times(order, a, i), i),
            pairs(monomials.exponent(order, a, i) + 2));
    }
  }
}

/// Adds factor * C(order + 2, 2) * Sym(I (x) tensor) to `sums`.
void add_times_identity(const Monomials& monomials, int order, const std::vector<double>& tensor,
                        double factor, std::vector<double>& sums) {
  for_each_square(monomials, order, [&](std::size_t a, std::size_t raised, double ways) {
    sums[raised] += factor * ways * tensor[a];
  });
}

/// The coefficient of t^(l - 2j) in the monic Gegenbauer polynomial of degree l.
double monic_coefficient(int l, int j, double d) {
  double coefficient = 1;
  for (int i = 1; i <= j; ++i) coefficient *= -pairs(l - 2 * i + 2) / (i * (d + 2 * (l - i - 1)));
  return coefficient;
}

}  // namespace

Monomials::Monomials(std::size_t d, int max_order) : d_(d), levels_{{Entry{}}} {
  for (int order = 0; order < max_order; ++order) {
    std::vector<Entry> children;
    children.reserve(static_cast<std::size_t>(count(static_cast<double>(d), order + 1)));
    for (std::size_t a = 0; a < count(order); ++a) {
      Entry& parent = levels_.back()[a];
      parent.first_child = children.size();
      for (std::size_t i = parent.last; i < d; ++i) {
        const double repeats = i == parent.last ? exponent(order, a, i) + 1 : 1;
        children.push_back({a, i, 0, parent.multiplicity * (order + 1) / repeats});
      }
    }
    levels_.push_back(std::move(children));
  }
}

double Monomials::count(double d, int order) {
  double count = 1;
  for (int k = 1; k <= order; ++k) count = count * (d + k - 1) / k;
  return count;
}

std::size_t Monomials::times(int order, std::size_t a, std::size_t i) const {
  const Entry& entry = level(order)[a];
  if (i >= entry.last) return entry.first_child + i - entry.last;
  return times(order, times(order - 1, entry.parent, i), entry.last);
}

std::size_t Monomials::product(int order_a, std::size_t a, int order_b, std::size_t b) const {
  if (order_b == 0) return a;
  const Entry& entry = level(order_b)[b];
  return times(order_a + order_b - 1, product(order_a, a, order_b - 1, entry.parent), entry.last);
}

double Monomials::exponent(int order, std::size_t a, std::size_t i) const {
  double power = 0;
  for (; order > 0; a = level(order)[a].parent, --order) power += level(order)[a].last == i ? 1 : 0;
  return power;
}

HarmonicTensor::HarmonicTensor(const Dataset& data, std::span<const double> weights, int degree,
                               const Monomials& monomials, std::size_t first, std::size_t last)
    : data_(&data),
      weights_(weights),
      degree_(degree),
      monomials_(&monomials),
      first_(first),
      last_(last) {
  // R = sum_(j >= 1) q_j Sym(I^(j-1) (x) sum_i T_i z_i^(l - 2j)), by Horner's rule in I.
  for (int order = degree % 2; order <= degree - 2; order += 2) {
    const double q =
        monic_coefficient(degree, (degree - order) / 2, static_cast<double>(data.dimension()));
    std::vector<double> next = pass(0, {&q, 1}, order);
    if (order >= 2) add_times_identity(monomials, order - 2, remainder_, 1 / pairs(order), next);
    remainder_ = std::move(next);
  }
}

/// sum_i T_i polynomial(z_i) z_i^result_order.
std::vector<double> HarmonicTensor::pass(int order, std::span<const double> polynomial,
                                         int result_order) const {
  const std::vector<float> coefficients(polynomial.begin(), polynomial.end());
  const std::size_t d = data_->dimension();
  const auto add = [&](std::size_t t, double* sums) {
    alignas(64) std::array<float, tile_size> values{};
    alignas(64) std::array<float, tile_size> weighted{};
    evaluate_on_tile(data_->tile(t), d, order, coefficients.data(), values.data());
    const std::size_t base = t * tile_size;
    const std::size_t end = std::min(last_ - base, tile_size);
    for (std::size_t i = std::max(first_, base) - base; i < end; ++i) {
      weighted[i] = static_cast<float>(weights_[base + i]) * values[i];
    }
    add_tile_moments(data_->tile(t), d, result_order, weighted.data(), sums);
  };
  return data_->sum_over_tiles(first_ / tile_size, (last_ + tile_size - 1) / tile_size,
                               monomials_->count(result_order), add);
}

std::vector<double> HarmonicTensor::contract_remainder(int order,
                                                       std::span<const double> polynomial) const {
  const int result_order = degree_ - 2 - order;
  std::vector<double> sums(monomials_->count(result_order));
  for (std::size_t b = 0; b < sums.size(); ++b) {
    for (std::size_t a = 0; a < polynomial.size(); ++a) {
      sums[b] += polynomial[a] * remainder_[monomials_->product(result_order, b, order, a)];
    }
  }
  return sums;
}

/// The trace terms in which I has one index on each side: sum_i u_i R[d polynomial / d u_i].
void HarmonicTensor::add_split_identity(int order, std::span<const double> polynomial,
                                        std::vector<double>& sums) const {
  const Monomials& monomials = *monomials_;
  const std::size_t d = monomials.dimension();
  const int inner = order - 1;
  const int outer = degree_ - order - 1;
  std::vector<double> gradient(monomials.count(inner) * d);
  for (std::size_t k = 0; k < gradient.size(); ++k) {
    gradient[k] = (monomials.exponent(inner, k / d, k % d) + 1) *
                  polynomial[monomials.times(inner, k / d, k % d)];
  }
  std::vector<double> row(d);
  for (std::size_t b = 0; b < monomials.count(outer); ++b) {
    checkpoint();
    std::ranges::fill(row, 0);
    for (std::size_t a = 0; a < monomials.count(inner); ++a) {
      const double entry = remainder_[monomials.product(outer, b, inner, a)] / pairs(degree_);
      for (std::size_t i = 0; i < d; ++i) row[i] += entry * gradient[a * d + i];
    }
    for (std::size_t i = 0; i < d; ++i) {
      sums[monomials.times(outer, b, i)] += (monomials.exponent(outer, b, i) + 1) * row[i];
    }
  }
}

std::vector<double> HarmonicTensor::contract(int order, std::span<const double> tensor) const {
  const Monomials& monomials = *monomials_;
  const int result_order = degree_ - order;
  std::vector<double> polynomial(tensor.size());
  for (std::size_t a = 0; a < tensor.size(); ++a) {
    polynomial[a] = monomials.multiplicity(order, a) * tensor[a];
  }
  std::vector<double> sums = pass(order, polynomial, result_order);

  // Of the C(l, 2) places for I in Sym(I (x) R), both indices may be contracted, one, or none.
  if (order >= 2) {
    std::vector<double> trace(monomials.count(order - 2));
    for_each_square(monomials, order - 2, [&](std::size_t a, std::size_t raised, double ways) {
      trace[a] += ways * polynomial[raised] / pairs(degree_);
    });
    std::ranges::transform(sums, contract_remainder(order - 2, trace), sums.begin(), std::plus<>());
  }
  if (order >= 1 && result_order >= 1) add_split_identity(order, polynomial, sums);
  if (result_order >= 2) {
    add_times_identity(monomials, result_order - 2, contract_remainder(order, polynomial),
                       1 / pairs(degree_), sums);
  }
  return sums;
}

}  // namespace gegen::sim
