#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/data/dataset.hpp"

namespace gegen::sim {

/// The index sets of packed symmetric tensors (see kernels.hpp), of every order up to a bound.
class Monomials {
 public:
  Monomials(std::size_t d, int max_order);

  [[nodiscard]] static double count(double d, int order);
  [[nodiscard]] std::size_t dimension() const { return d_; }
  [[nodiscard]] std::size_t count(int order) const { return level(order).size(); }

  /// The entries of the full tensor that packed entry `a` stands for: order! / prod(exponent!).
  [[nodiscard]] double multiplicity(int order, std::size_t a) const {
    return level(order)[a].multiplicity;
  }
  /// The position of u_i times monomial `a`, among those of the next order.
  [[nodiscard]] std::size_t times(int order, std::size_t a, std::size_t i) const;
  /// The position of the product of two monomials.
  [[nodiscard]] std::size_t product(int order_a, std::size_t a, int order_b, std::size_t b) const;
  /// The power of u_i in monomial `a`.
  [[nodiscard]] double exponent(int order, std::size_t a, std::size_t i) const;

 private:
  struct Entry {
    std::size_t parent = 0;  ///< The monomial without its last index.
    std::size_t last = 0;
    std::size_t first_child = 0;
    double multiplicity = 1;
  };
  [[nodiscard]] const std::vector<Entry>& level(int order) const {
    return levels_[static_cast<std::size_t>(order)];
  }

  std::size_t d_;
  std::vector<std::vector<Entry>> levels_;
};

/// sum_i T_i H_l(z_i) over the samples first <= i < last, scaled so that H_l(z) = z^l + trace
/// terms.
///
/// The leading part is never formed: it acts through one pass over the data. The trace terms are
/// Sym(I (x) R), and only R, of order l - 2, is stored. The arguments must outlive the tensor, and
/// `monomials` must reach order max(l - 2, (l + 1)/2).
class HarmonicTensor {
 public:
  HarmonicTensor(const Dataset& data, std::span<const double> weights, int degree,
                 const Monomials& monomials, std::size_t first, std::size_t last);

  /// The contraction with a packed symmetric tensor of the given order: one of order l - order.
  [[nodiscard]] std::vector<double> contract(int order, std::span<const double> tensor) const;

 private:
  [[nodiscard]] std::vector<double> pass(int order, std::span<const double> polynomial,
                                         int result_order) const;
  [[nodiscard]] std::vector<double> contract_remainder(int order,
                                                       std::span<const double> polynomial) const;
  void add_split_identity(int order, std::span<const double> polynomial,
                          std::vector<double>& sums) const;

  const Dataset* data_;
  std::span<const double> weights_;
  int degree_;
  const Monomials* monomials_;
  std::size_t first_;
  std::size_t last_;
  std::vector<double> remainder_;  ///< R
};

}  // namespace gegen::sim
