#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sim/kernels/term.hpp"

namespace gegen::sim {

/// Terms of one tape, compiled for evaluation on batches. Safe to share between threads.
/// An entry's result depends on that entry alone, not on its place in the batch.
/// What is undefined, such as log(-1), comes out as NaN.
class Circuit {
 public:
  Circuit() = default;
  Circuit(std::size_t input_count, const std::vector<Term>& outputs);

  /// outputs[k][i] = term k at (inputs[0][i], inputs[1][i], ...), for i < count.
  void evaluate(const std::vector<const double*>& inputs, const std::vector<double*>& outputs,
                std::size_t count) const;

  /// Operands are registers, each holding a batch. The inputs come first.
  struct Instruction {
    Op op;
    std::size_t target;
    std::size_t left;
    std::size_t right;
  };

  /// One thread's registers, for a loop that evaluates a circuit on many small batches.
  /// The circuit must outlive it.
  class Workspace {
   public:
    Workspace(const Circuit& circuit, std::size_t width);
    [[nodiscard]] double* input(std::size_t i) { return &registers_[start_ + i * width_]; }
    [[nodiscard]] const double* output(std::size_t k) const {
      return &registers_[start_ + circuit_->outputs_[k] * width_];
    }
    void run();

   private:
    const Circuit* circuit_;
    std::size_t width_;
    std::unique_ptr<double[]> registers_;
    std::size_t start_ = 0;  ///< Aligns the registers to a cache line.
  };

 private:
  std::vector<Instruction> instructions_;
  std::vector<std::pair<std::size_t, double>> constants_;
  std::vector<std::size_t> outputs_;
  std::size_t input_count_ = 0;
  std::size_t register_count_ = 0;
};

[[nodiscard]] std::optional<std::size_t> first_not_finite(std::span<const double> x);

}  // namespace gegen::sim
