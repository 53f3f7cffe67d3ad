#pragma once

#include "channel/channel.hpp"
#include "expectation/problem/problem.hpp"
#include "model/model.hpp"
#include "theory/groups/hypercube/cube_function.hpp"

namespace gegen::theory {

/// P(y, known coordinates | hidden coordinates) for one outcome, by the hidden coordinates' bits.
using Likelihood = std::vector<numeric::Ball>;

struct Likelihoods {
  std::vector<Likelihood> rows;
  /// P(y) P(known coordinates) for each row: its probability under the independent null.
  std::vector<numeric::Ball> apart;
};

/// One pass of the engine's rule for the label.
struct LabelGrid {
  expectation::Accuracy accuracy = {};
  long bits = 0;
};

/// The law of the label at each corner of a cube, as a mixture of sources: point masses, and
/// the random laws with constant parameters. Distinct sources are linearly independent, so seeing
/// the label hides no Fourier coefficient that seeing its source would show. Uniform laws are the
/// exception, and stand for the jumps of their densities.
class CubeLabels {
 public:
  /// The arguments are those of on_cube(). Throws NotReached for noise inside a link, unless a
  /// model without it tells as much.
  CubeLabels(const model::Model& model, const std::vector<int>& orders,
             const calculus::ExactSymbols& symbols, Budget& budget);

  /// The sets S for which E[x_S | y] is not 0.
  [[nodiscard]] std::vector<bool> fourier_support(Budget& budget) const;

  /// Whether the label takes finitely many values, so that likelihoods() is exact.
  [[nodiscard]] bool is_finite() const;

  /// One for each outcome that can occur. Other labels are put on the grid.
  /// Bits in neither mask must be irrelevant. Throws NotReached past a limit on the size.
  [[nodiscard]] Likelihoods likelihoods(std::uint32_t known, std::uint32_t hidden,
                                        const LabelGrid& grid, long precision,
                                        Budget& budget) const;
  /// Their rows when nothing is known. Nothing unless they are finitely many, and rational.
  [[nodiscard]] std::optional<std::vector<std::vector<numeric::Rational>>> rational_likelihoods(
      std::uint32_t hidden, Budget& budget) const;

  /// A number for each value of the hidden bits, in the order of their first use. Two are equal
  /// just if the label has the same law at both.
  [[nodiscard]] std::vector<std::uint32_t> cells(std::uint32_t hidden, Budget& budget) const;

 private:
  struct Source {
    std::size_t law;         ///< In laws_.
    std::uint32_t location;  ///< In numbers_, like the scale.
    std::uint32_t scale;
    auto operator<=>(const Source&) const = default;
  };
  /// At the point u, source[u] gets the probability weight[u].
  struct Term {
    CubeFunction weight;
    std::vector<std::uint32_t> source;
  };
  /// A label value or a node, by its probability under each source that can give it.
  using Outcome = std::map<std::uint32_t, numeric::Ball>;

  /// A factor for each of some sources.
  using Part = std::map<std::uint32_t, Exact>;

  void add_term(const CubeFunction& weight, const channel::Channel& law,
                const CubeFunction& location, const CubeFunction& scale);
  /// If only one source has a density, its label tells no more than that it was that source.
  void replace_lone_density();
  /// Linearly independent parts of the label's law, the rarest first.
  [[nodiscard]] std::vector<Part> parts() const;
  /// Σ factor × the probability of the source, over a part's sources.
  [[nodiscard]] CubeFunction weighted_probability(const Part& factors, Budget& budget) const;
  [[nodiscard]] std::vector<Outcome> outcomes(const LabelGrid& grid, long precision,
                                              Budget& budget) const;

  std::size_t points_;
  ValueTable numbers_;
  std::vector<const channel::Channel*> laws_;  ///< The first is the one without noise.
  std::map<Source, std::uint32_t> sources_;
  std::vector<Term> terms_;
};

}  // namespace gegen::theory
