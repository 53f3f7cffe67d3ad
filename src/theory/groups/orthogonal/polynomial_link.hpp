#pragma once

#include <optional>

#include "calculus/exact_value.hpp"
#include "theory/groups/orthogonal/tensors.hpp"

namespace gegen::theory {

/// Nothing if the expression is not written as a polynomial in the indices.
[[nodiscard]] std::optional<Multivariate> to_multivariate(const syntax::Expr& f,
                                                          const calculus::ExactSymbols& constants,
                                                          Budget& budget);

/// The exact tensors E[f^j He_k(hidden) | known] of a polynomial link under Gaussian input.
class PolynomialMoments {
 public:
  /// The link's first `hidden` variables are the hidden ones.
  PolynomialMoments(Multivariate link, std::size_t hidden)
      : powers_{std::move(link)}, hidden_(hidden) {}

  /// Adds the span of their traces for f^power.
  void add_span_of(int power, int order, int traces, ExactSpace& span, Budget& budget);

 private:
  std::vector<Multivariate> powers_;
  std::size_t hidden_;
};

}  // namespace gegen::theory
