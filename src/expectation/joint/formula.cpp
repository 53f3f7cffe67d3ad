#include "expectation/joint/formula.hpp"

#include <bit>
#include <functional>
#include <tuple>

#include "calculus/pieces.hpp"
#include "expectation/joint/jets.hpp"

namespace gegen::expectation {
namespace {

using calculus::Program;
using syntax::Op;

template <class Number>
Jet<Number> sided_jet(const Program::Step& step, double side, const Jet<Number>& a,
                      const Jet<Number>& b) {
  if (!calculus::is_switch(step.op)) return smooth_jet(step, side, a, b);
  return {on_side(step.op, side, a.value, b.value),
          is_continuous_switch(step.op) ? on_side(step.op, side, a.slope, b.slope) : Number(0)};
}

double side_of(Op op, double argument) {
  return calculus::Operations<double>::apply(is_rounding(op) ? op : Op::sign, argument, argument);
}

/// A switch whose argument has this range.
Jet<Interval> open_jet(const Program::Step& step, const Jet<Interval>& a, const Jet<Interval>& b) {
  const bool is_unary = step.op >= Op::abs;
  const Interval argument = is_unary ? a.value : a.value - b.value;
  const auto first = sided_jet(step, side_of(step.op, argument.low), a, b);
  const auto last = sided_jet(step, side_of(step.op, argument.high), a, b);
  Jet<Interval> both{hull(first.value, last.value), hull(first.slope, last.slope)};
  const auto& [x, y] = std::pair(a.value, b.value);
  if (step.op == Op::abs) both.value = abs(x);
  if (step.op == Op::min) both.value = {std::min(x.low, y.low), std::min(x.high, y.high)};
  if (step.op == Op::max) both.value = {std::max(x.low, y.low), std::max(x.high, y.high)};
  return both;
}

template <class Number>
Jet<Number> value_of(const std::vector<Jet<Number>>& registers, const NestedFormula::Term& term) {
  const Jet<Number>& a = registers[term.step];
  if (!term.less) return a;
  static const Program::Step difference{.op = Op::subtract, .order = Program::under_jump};
  return smooth_jet(difference, 0, a, registers[*term.less]);
}

}  // namespace

NestedFormula::NestedFormula(const std::vector<syntax::Expr>& outputs, std::size_t variables)
    : program_(outputs, {comparison_bits}),
      steps_(variables),
      switches_(variables),
      saturating_(variables),
      variables_(variables) {
  const auto& steps = program_.steps();
  sides_.resize(steps.size());
  points_.resize(steps.size());
  ranges_.resize(steps.size());
  nodes_.resize(steps.size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Program::Step& step = steps[i];
    if (step.op == Op::number) {
      levels_.push_back(-1);
      ranges_[i].value = points_[i].value = step.constant.to_double();
      continue;
    }
    const int level = step.op == Op::index ? static_cast<int>(step.order)
                                           : std::max({0, levels_[step.left], levels_[step.right]});
    levels_.push_back(level);
    steps_[level].push_back(i);
    if (calculus::is_switch(step.op) || (step.op == Op::divide && levels_[step.right] == level))
      switches_[level].push_back(i);
    if (step.op == Op::exp || (step.op >= Op::tanh && step.op <= Op::normal_cdf))
      saturating_[level].push_back(step.left);
  }
}

NestedFormula::Term NestedFormula::argument(std::size_t step) const {
  const Program::Step& own = program_.steps()[step];
  if (own.op == Op::divide) return {own.right};
  return own.op >= Op::abs ? Term{own.left} : Term{own.left, own.right};
}

void NestedFormula::choose_side(std::size_t step, double argument) {
  sides_[step] = side_of(op(step), argument) + 0.0;  // The sum has no negative zero.
}

void NestedFormula::fix(int level, double x) {
  variables_[level] = x;
  auto next_switch = switches_[level].begin();
  for (const std::size_t i : steps_[level]) {
    const Program::Step& step = program_.steps()[i];
    if (next_switch != switches_[level].end() && *next_switch == i)
      choose_side(*next_switch++, value_of(points_, argument(i)).value);
    const double value = step.op == Op::index ? x
                                              : calculus::apply_step(step, points_[step.left].value,
                                                                     points_[step.right].value);
    points_[i] = {value, 0};
    ranges_[i] = {value, 0};
  }
}

std::uint64_t NestedFormula::pattern(int first, int last) const {
  std::uint64_t hash = 0;
  for (int level = first; level <= last; ++level)
    for (const std::size_t i : switches_[level])
      hash = mixed(mixed(hash, std::bit_cast<std::uint64_t>(sides_[i])), i);
  return hash;
}

template <class Number>
Jet<Number> NestedFormula::evaluate(std::vector<Jet<Number>>& registers, int level, const Number& x,
                                    const Term& term) {
  const std::size_t last = std::max(term.step, term.less.value_or(0));
  for (const std::size_t i : steps_[level]) {
    if (i > last) break;
    const Program::Step& step = program_.steps()[i];
    registers[i] = step.op == Op::index
                       ? Jet<Number>{x, 1}
                       : sided_jet(step, sides_[i], registers[step.left], registers[step.right]);
  }
  return value_of(registers, term);
}

Jet<double> NestedFormula::at(int level, double x, const Term& term) {
  return evaluate(points_, level, x, term);
}

Jet<Interval> NestedFormula::over(int level, const Interval& x, const Term& term) {
  return evaluate(ranges_, level, x, term);
}

void NestedFormula::run(int level, std::span<const double> x) {
  for (const std::size_t i : steps_[level]) {
    const Program::Step& step = program_.steps()[i];
    NodeValues& out = nodes_[i];
    if (step.op == Op::index) {
      std::ranges::copy(x, out.begin());
      continue;
    }
    for (const std::size_t operand : {step.left, step.right})
      if (levels_[operand] != level)
        std::fill_n(nodes_[operand].begin(), x.size(), points_[operand].value);
    const auto apply = [&, &a = nodes_[step.left], &b = nodes_[step.right]](auto operation) {
      for (std::size_t j = 0; j < x.size(); ++j) out[j] = operation(a[j], b[j]);
    };
    if (step.op == Op::add) {
      apply(std::plus());
    } else if (step.op == Op::multiply) {
      apply(std::multiplies());
    } else if (calculus::is_switch(step.op)) {
      apply([&](double a, double b) { return on_side(step.op, sides_[i], a, b); });
    } else {
      apply([&](double a, double b) { return calculus::apply_step(step, a, b); });
    }
  }
}

Jet<Interval> NestedFormula::over_box(int first, std::span<const Interval> box, int along,
                                      const Term& term) {
  for (std::size_t i = 0; i <= std::max(term.step, term.less.value_or(0)); ++i) {
    if (levels_[i] < first) continue;
    const Program::Step& step = program_.steps()[i];
    const Jet<Interval>& a = ranges_[step.left];
    const Jet<Interval>& b = ranges_[step.right];
    ranges_[i] = step.op == Op::index
                     ? Jet<Interval>{box[step.order - first], step.order == along ? 1 : 0}
                 : calculus::is_switch(step.op) ? open_jet(step, a, b)
                                                : smooth_jet(step, 0, a, b);
  }
  return value_of(ranges_, term);
}

std::vector<numeric::Ball> NestedFormula::enclose(std::size_t step, int first, double shift) const {
  std::vector<numeric::Ball> balls;
  for (const Program::Step& own : std::span(program_.steps()).first(step + 1)) {
    if (own.op == Op::number) {
      balls.push_back(own.constant);
    } else if (own.op == Op::index) {
      // No simple combination of the variables stays as it is.
      const double move = own.order < first ? 0 : shift * std::log(own.order + M_PI);
      balls.emplace_back(variables_[own.order] + move, comparison_bits);
    } else {
      const auto& [a, b] = std::tie(balls[own.left], balls[own.right]);
      balls.push_back(calculus::is_switch(own.op) ? on_side(own.op, sides_[balls.size()], a, b)
                      : own.op == Op::multiply && (a.is_zero() || b.is_zero())
                          ? numeric::Ball(0)
                          : calculus::apply_step(own, numeric::Ball(a, comparison_bits), b));
    }
  }
  return balls;
}

// A change may be too small to show in a sum, as a bump is far from its centre. It then still
// counts, unless it is switched off or multiplied by 0. Two changes that do show may cancel.
bool NestedFormula::varies(std::span<const numeric::Ball> here,
                           std::span<const numeric::Ball> moved) const {
  const auto shows = [&](std::size_t i) { return !here[i].overlaps(moved[i]); };
  std::vector<bool> changes(here.size());
  for (std::size_t i = 0; i < here.size(); ++i) {
    const Program::Step& step = program_.steps()[i];
    if (step.op == Op::number) continue;
    const bool left = changes[step.left];
    const bool right = changes[step.right];
    const auto is_nothing = [&](std::size_t k) { return !changes[k] && here[k].contains_zero(); };
    if (shows(i) || step.op == Op::index) {
      changes[i] = shows(i);
    } else if (calculus::is_switch(step.op)) {
      changes[i] = is_continuous_switch(step.op) &&
                   on_side(step.op, sides_[i], 1.0 * left, 1.0 * right) != 0;
    } else if (step.left == step.right) {
      changes[i] = left && step.op != Op::subtract && step.op != Op::divide;
    } else {
      const bool is_product = step.op == Op::multiply || step.op == Op::divide;
      changes[i] = (left || right) && !(shows(step.left) && shows(step.right)) &&
                   !(is_product && (is_nothing(step.left) || is_nothing(step.right)));
    }
  }
  return changes.back();
}

std::optional<numeric::Ball> NestedFormula::constant_value(std::size_t step, int first, double x) {
  // Rounding leaves a constant no such slope, so this spares the balls on most pieces.
  constexpr double plain_slope = 1e-9;
  constexpr double small_shift = 1e-7;
  const int last = static_cast<int>(variables_.size()) - 1;
  if (std::abs(at(last, x, {step}).slope) > plain_slope) return std::nullopt;
  variables_[last] = x;
  const auto here = enclose(step, first, 0);
  const auto moved = enclose(step, first, small_shift);
  if (!here.back().is_finite() || !moved.back().is_finite() || varies(here, moved))
    return std::nullopt;
  return here.back();
}

}  // namespace gegen::expectation
