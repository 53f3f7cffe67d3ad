#pragma once

#include <vector>

#include "enclosure/cells/bounds.hpp"
#include "numeric/ball_matrix.hpp"

namespace gegen::enclosure::cells {

/// A component of the model at some g and r.
template <class Number>
struct Site {
  Number weight;
  Number location;
  Number scale;
};

/// The density or probability of a label given the site, with its weight in the mixture, for the
/// laws in which it is analytic in the site.
class LabelLaw {
 public:
  virtual ~LabelLaw() = default;

  [[nodiscard]] static const LabelLaw& normal();
  [[nodiscard]] static const LabelLaw& poisson();
  /// A label whose probability is the weight.
  [[nodiscard]] static const LabelLaw& atom();

  /// Puts its value at each label into a column of the matrix.
  virtual void write(const std::vector<Ball>& labels, const Site<Ball>& site,
                     numeric::BallMatrix& out, std::size_t column) const = 0;
  /// An upper bound on the probability of these labels, which is always finite.
  [[nodiscard]] Ball chance(const Span& labels, const Site<Ball>& site) const;
  /// A lower bound on its value at each of them.
  [[nodiscard]] Ball floor(const Span& labels, const Site<Ball>& site) const;
  /// An upper bound on its modulus; not finite unless it is analytic there.
  [[nodiscard]] Ball bound(const ComplexBall& label, const Site<ComplexBall>& site) const;

 private:
  // The same three without the weight, for a site that is finite.
  [[nodiscard]] virtual Ball own_chance(const Span& labels, const Site<Ball>& site) const = 0;
  [[nodiscard]] virtual Ball own_floor(const Span& labels, const Site<Ball>& site) const = 0;
  [[nodiscard]] virtual Ball own_bound(const ComplexBall& label,
                                       const Site<ComplexBall>& site) const = 0;
};

}  // namespace gegen::enclosure::cells
