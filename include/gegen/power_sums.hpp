#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gegen/answer.hpp"

namespace gegen {

struct PowerSumRequest {
  /// A polynomial in the traces t_k = tr U^k and in p_k = t_k/√k, such as "t3*t2^2 + i*p7".
  std::string f;
  std::optional<std::string> g = {};  ///< By default f.
  std::int64_t n = 1;
  int digits = 10;
};

struct PowerSumResult : Answer {
  struct Complex {
    Value real;
    Value imaginary;
  };
  Complex inner_product;
  Complex large_n;
  std::optional<int> stable_from;  ///< The least N from which the two are equal.
};

/// E[f(U) conj(g(U))] for a Haar matrix U in U(N). For products of one weight,
///
///   ⟨t_λ, t_μ⟩ = Σ χ^ν(λ) χ^ν(μ)   over the shapes ν of at most N rows.
///
/// Accuracy: exact if the coefficients are made of rationals and their square roots, otherwise
/// certified. Throws InputError unless both are polynomials of weight up to 1000, and if a weight
/// above N has more than 1.5 million such shapes. Throws NotReached past the limit on work.
[[nodiscard]] PowerSumResult power_sum(const PowerSumRequest& request, const Context& context = {});

struct PowerSumGramRequest {
  static constexpr int largest_weight = 24;

  int weight = 1;
  std::int64_t n = 1;
};

struct PowerSumGramResult : Answer {
  std::vector<std::vector<int>> products;  ///< Each λ with its parts increasing, from (1, …, 1) on.
  std::vector<Integers> rows;              ///< In decimal, as an entry may need 80 bits.
};

/// ⟨t_λ, t_μ⟩ over U(N) for all partitions λ and μ of a weight, exactly.
[[nodiscard]] PowerSumGramResult power_sum_gram(const PowerSumGramRequest& request,
                                                const Context& context = {});

}  // namespace gegen
