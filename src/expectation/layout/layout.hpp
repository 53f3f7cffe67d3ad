#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "calculus/pieces.hpp"
#include "channel/channel.hpp"
#include "expectation/problem/problem.hpp"

namespace gegen::expectation {

using numeric::Ball;

/// A label that has positive probability.
struct Label {
  Ball value;
  std::optional<numeric::Rational> exact = {};

  /// Labels that are not rational count as equal if they agree to 300 digits.
  bool operator==(const Label& other) const {
    return exact && other.exact ? *exact == *other.exact : value.overlaps(other.value);
  }
};

/// An end of a branch whose label is nearly that of another end, but not quite.
struct NearTie {
  std::size_t side;  ///< 0 for the low end.
  double bits;       ///< Fewer do not tell the labels apart.
  Ball width;        ///< The g within this of the end may have labels between them.
};

/// An interval of g on which one component of the label's law is analytic and of one kind.
struct Segment {
  enum class Kind {
    atom,    ///< y is one value.
    branch,  ///< y is a strictly monotone function of g.
    binary,
    counts,
    density,  ///< If that has a kink, the location is monotone. If it is flat, so are its edges.
  };
  /// The outputs of `program`. For a binary law, the location is the probability of labels[1].
  enum Output : std::size_t { location, scale, weight, slope };

  Kind kind;
  const channel::Channel* channel;  ///< Where a scale is 0, the noise-free one.
  calculus::Piece piece;            ///< Its formulas are the outputs.
  calculus::Program program;
  std::vector<Ball> cuts;  ///< Of its narrow features.
  std::vector<Label> labels;
  std::optional<Ball> radius;  ///< Which the program takes for r.
  /// Whether double loses far more in its steps than by rounding g and the results.
  bool cancels;
  int component;
  /// For a branch of a mixture: the same, less the one-to-one functions around the link.
  std::shared_ptr<const Segment> level = nullptr;
  /// For a flat density: the same, with location ∓ scale as the location.
  std::vector<std::shared_ptr<const Segment>> edges = {};
  /// Whether it is the density of an inner label, which the component's outer function takes.
  bool is_inner = false;
  std::vector<NearTie> ties = {};
};

/// Bounds on the errors of a program's first outputs at g, in floating point of so many bits. With
/// exact steps, only g and the results are rounded.
[[nodiscard]] std::vector<Ball> rounding_bounds(calculus::Evaluator<Ball>& enclose, const Ball& g,
                                                long bits, bool has_exact_steps,
                                                std::size_t outputs = Segment::weight + 1);

/// The segments of all components within |g| ≤ reach (0 ≤ g if the problem is folded). With
/// `invertible`, the location of every density is monotone too, and has its slope.
[[nodiscard]] std::vector<Segment> lay_out(const Problem& problem, const calculus::Scope& scope,
                                           const Ball& reach, Budget& budget,
                                           bool invertible = false);

/// The atoms and branches of a component's outer function, between two inner labels.
[[nodiscard]] std::vector<Segment> lay_out_outer(const Problem& problem, int component,
                                                 const calculus::Scope& scope, const Ball& low,
                                                 const Ball& high, Budget& budget);

}  // namespace gegen::expectation
