#pragma once

#include <span>

#include "calculus/program.hpp"
#include "numeric/block.hpp"

namespace gegen::calculus {

/// Gives what Evaluator<double> gives, for a block of inputs at once.
class BlockEvaluator {
 public:
  explicit BlockEvaluator(Program program);

  void run(std::span<const numeric::SampleBlock> indices, const numeric::SampleBlock& r);
  [[nodiscard]] const numeric::SampleBlock& output(std::size_t k) const {
    return registers_[program_.output(k)];
  }
  [[nodiscard]] const Program& program() const { return program_; }

 private:
  Program program_;
  std::vector<numeric::SampleBlock> registers_;
};

}  // namespace gegen::calculus
