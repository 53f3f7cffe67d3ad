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
    const auto by_step = [&](double a, double b) { return apply_step(step, a, b); };
    const bool is_plain = step.order != Program::under_jump;
    switch (step.op) {
      case Op::number: break;
      case Op::index: registers_[i] = step.order < 0 ? r : indices[step.order]; break;
      case Op::add: is_plain ? apply(std::plus()) : apply(by_step); break;
      case Op::subtract: is_plain ? apply(std::minus()) : apply(by_step); break;
      case Op::multiply: apply(std::multiplies()); break;
      default: apply(by_step);
    }
  }
}

}  // namespace gegen::calculus
