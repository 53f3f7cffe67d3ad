#pragma once

#include <vector>

#include "calculus/range.hpp"
#include "calculus/roots.hpp"
#include "core/budget.hpp"

namespace gegen::calculus {

/// A ball that holds the end of a piece.
struct Fence {
  Ball at;
  bool singular = false;  ///< Whether a pole, logarithm or root may lie in it.
};

/// An interval on which some expressions are analytic, strictly between its fences.
struct Piece {
  Fence low;
  Fence high;
  std::vector<Expr> formulas;  ///< Without kinks or jumps. One that is constant has no index.

  /// A point inside, which is no simple fraction of the way.
  [[nodiscard]] Ball inner_point() const;
};

/// A ball that holds the fences of two neighbours, which may differ.
[[nodiscard]] Ball fence_between(const Piece& left, const Piece& right);

/// Splits an interval at the kinks, jumps and singularities of functions of one index.
/// Throws InputError if one of them is undefined on a whole piece.
[[nodiscard]] std::vector<Piece> split_into_pieces(const std::vector<Expr>& functions,
                                                   const Scope& scope, const Ball& low,
                                                   const Ball& high, Budget& budget);

/// Splits a piece at the zeros of f, which is analytic on it and not identically zero.
[[nodiscard]] std::vector<Piece> split_at_zeros(const Piece& piece, const Expr& f, bool singular,
                                                const Scope& scope, Budget& budget,
                                                const RangeTest& skips = {});

using syntax::is_switch;

[[nodiscard]] bool has_switch(const Expr& f);
/// Whether it is a switch of the index other than min, max and abs.
[[nodiscard]] bool is_jump(const syntax::Expression& part);
/// Whether it has one.
[[nodiscard]] bool may_jump(const Expr& f);

/// The function at whose zeros an operation is not analytic, or nullptr.
[[nodiscard]] Expr critical_argument(const Expr& operation);

/// The value of floor or round, if it has only one over the range; else nullptr.
[[nodiscard]] Expr single_step(const Expr& rounding, const Range& g);

/// What a switch other than floor and round is equal to where its critical argument has this sign.
[[nodiscard]] Expr branch(const Expr& operation, int sign);

/// The argument that must not be negative for an operation to be defined, or nullptr.
[[nodiscard]] Expr restricted_argument(const Expr& operation);

/// Points inside the piece, such that between two of them no part of the program has a feature
/// (a spike, a step, an oscillation) so narrow that a Gauss rule could miss it.
[[nodiscard]] std::vector<Ball> feature_cuts(const Piece& piece, const Program& program,
                                             Budget& budget);

}  // namespace gegen::calculus
