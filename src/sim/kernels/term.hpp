#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace gegen::sim {

enum class Op : std::uint8_t {
  input,
  constant,
  add,
  subtract,
  multiply,
  divide,
  power,
  min,
  max,
  less,
  less_equal,
  /// a * b, but 0 wherever either is 0, even if the other is not finite there.
  gate,
  abs,
  sqrt,
  exp,
  log,
  log1p,
  sin,
  cos,
  tanh,
  atan,
  erf,
  erfc,
  floor,
  round,
};

/// One operation on the results of earlier ones. An input keeps its position in `left`.
struct Step {
  Op op = Op::constant;
  std::size_t left = 0;
  std::size_t right = 0;
  double number = 0;
};

/// The simulator's own arithmetic, which shares nothing with the theory's.
/// Operations on terms are recorded on a tape, and a Circuit replays them on batches.
/// Numbers are folded at once, and belong to no tape. Recording is for one thread at a time.
class Term {
 public:
  Term(double number = 0) : number_(number) {}  // NOLINT(*-explicit-*): numbers are terms

  /// The variables of a new tape, in the order in which a Circuit takes its inputs.
  [[nodiscard]] static std::vector<Term> inputs(std::size_t count);
  [[nodiscard]] static Term apply(Op op, const Term& left, const Term& right = {});

  [[nodiscard]] bool is_number() const { return !tape_; }
  [[nodiscard]] double number() const { return number_; }

  /// The partial derivative in `variable`, which may be any recorded term. Jumps count for nothing.
  [[nodiscard]] Term derivative(const Term& variable) const;

  friend Term operator+(const Term& a, const Term& b) { return apply(Op::add, a, b); }
  friend Term operator-(const Term& a, const Term& b) { return apply(Op::subtract, a, b); }
  friend Term operator*(const Term& a, const Term& b) { return apply(Op::multiply, a, b); }
  friend Term operator/(const Term& a, const Term& b) { return apply(Op::divide, a, b); }
  friend Term operator-(const Term& a) { return -1.0 * a; }

 private:
  friend class Circuit;
  using Tape = std::shared_ptr<std::vector<Step>>;

  [[nodiscard]] static Term at(const Tape& tape, std::size_t index);
  [[nodiscard]] std::size_t index_on(const Tape& tape) const;

  Tape tape_;
  std::size_t index_ = 0;
  double number_ = 0;
};

[[nodiscard]] double apply_to_numbers(Op op, double a, double b);
[[nodiscard]] inline bool is_binary(Op op) { return op >= Op::add && op <= Op::gate; }

[[nodiscard]] Term sqrt(const Term& x);
[[nodiscard]] Term exp(const Term& x);
[[nodiscard]] Term sign(const Term& x);
/// Whole exponents are expanded into products, so they allow a negative base.
[[nodiscard]] Term pow(const Term& base, const Term& exponent);

}  // namespace gegen::sim
