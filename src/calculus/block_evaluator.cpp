#include "calculus/block_evaluator.hpp"

namespace gegen::calculus {

BlockEvaluator::BlockEvaluator(Program program)
    : program_(std::move(program)), registers_(program_.steps().size()) {
  for (std::size_t i = 0; i < registers_.size(); ++i)
    if (const auto& step = program_.steps()[i]; step.op == Op::number)
      registers_[i].fill(Operations<double>::constant(step.constant));
}

void BlockEvaluator::run(std::span<const numeric::SampleBlock> indices,
                         const numeric::SampleBlock& r) {
  for (std::size_t i = 0; i < registers_.size(); ++i) {
    const Program::Step& step = program_.steps()[i];
    const auto apply = [&](auto operation) {
      for (std::size_t j = 0; j < numeric::block_size; ++j)
        registers_[i][j] = operation(registers_[step.left][j], registers_[step.right][j]);
    };
    switch (step.op) {
      case Op::number: break;
      case Op::index: registers_[i] = step.order < 0 ? r : indices[step.order]; break;
      case Op::add: apply(std::plus()); break;
      case Op::subtract: apply(std::minus()); break;
      case Op::multiply: apply(std::multiplies()); break;
      default: apply([&](double a, double b) { return apply_step(step, a, b); });
    }
  }
}

}  // namespace gegen::calculus
