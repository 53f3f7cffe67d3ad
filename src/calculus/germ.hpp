#pragma once

#include <vector>

#include "calculus/scale.hpp"
#include "core/budget.hpp"

namespace gegen::calculus {

struct Term {
  Coefficient factor;
  Scale scale = {};
};

/// A function on a half line: at each x there, f(x) = Σ c_i scale_i(x) for some c_i in the factors.
/// Each scale outgrows the next, and no factor is 0. The remainder of a series is thus a term like
/// any other, and so is a function of which only a range is known, be it infinite.
using Germ = std::vector<Term>;

/// Arithmetic on germs of a few terms. All of it may throw Undecided and OverBudget.
class GermAlgebra {
 public:
  GermAlgebra(HalfLine line, std::size_t length, Budget& budget)
      : line_(std::move(line)), length_(length), budget_(budget) {}

  [[nodiscard]] static Germ constant(const Coefficient& value);
  [[nodiscard]] static Germ scaled(Germ f, const Term& by);

  [[nodiscard]] const HalfLine& line() const { return line_; }
  [[nodiscard]] std::size_t length() const { return length_; }

  /// The same function as one term, on the scale of its first.
  [[nodiscard]] Term collapsed(const Germ& f) const;
  [[nodiscard]] Range range(const Germ& f) const;

  [[nodiscard]] Germ sum(Germ a, const Germ& b) const;
  [[nodiscard]] Germ product(const Germ& a, const Germ& b) const;
  [[nodiscard]] Germ power(const Germ& f, const Coefficient& exponent) const;
  /// Any operation but the polynomials; not sin or cos of what is unbounded.
  [[nodiscard]] Germ operate(Op op, const Germ& a, const Germ& b = {}) const;

 private:
  /// The first Taylor coefficients of a function at a point.
  using Taylor = std::function<std::vector<Coefficient>(const Coefficient& at, int count)>;
  /// The terms that grow, the constant one, and those that fall.
  struct Parts {
    Germ large;
    Coefficient centre;
    Germ small;
  };

  [[nodiscard]] static Parts parts_of(const Germ& f);
  /// s, where f = (first term) × (1 + s).
  [[nodiscard]] static Germ excess_of(const Germ& f);
  [[nodiscard]] Germ ordered(const Germ& terms) const;
  [[nodiscard]] Germ composed(const Taylor& taylor, const Coefficient& centre,
                              const Germ& small) const;
  [[nodiscard]] Germ switched(Op op, const Germ& a, const Germ& b) const;
  [[nodiscard]] Germ rounded(Op op, const Germ& u) const;
  [[nodiscard]] Germ exponential(const Germ& u) const;
  [[nodiscard]] Germ logarithm(const Germ& f) const;
  [[nodiscard]] Germ logistic(Op op, const Germ& u) const;
  [[nodiscard]] Germ arctangent(const Germ& u) const;
  /// √(a/π) ∫ exp(−a t²) dt up to u.
  [[nodiscard]] Germ gaussian_integral(const Germ& u, const Coefficient& a) const;
  /// The sign of a function that is unbounded, or 0 for one that is bounded.
  [[nodiscard]] int direction(const Germ& u) const;

  HalfLine line_;
  std::size_t length_;
  Budget& budget_;
};

}  // namespace gegen::calculus
