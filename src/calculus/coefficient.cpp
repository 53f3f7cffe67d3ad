#include "calculus/coefficient.hpp"

#include "calculus/exact_value.hpp"
#include "calculus/program.hpp"
#include "core/control.hpp"
#include "gegen/errors.hpp"

namespace gegen::calculus {

using numeric::Exact;
using numeric::Rational;

/// Exact arithmetic cannot be stopped, so it gets only numbers that it answers for at once.
constexpr int most_exact_operations = 300;
constexpr std::size_t most_exact_limbs = 600;

struct Coefficient::Node {
  int operations = 0;  ///< That went into an exact number; 0 for any other.
  std::optional<Rational> rational = {};
  std::optional<Range> range = {};  ///< A rational gets it when it is asked for.
  std::optional<Exact> exact = {};  ///< Likewise, as `op` of the operands.
  Op op = Op::number;
  std::vector<Coefficient> operands = {};
};

Coefficient::Coefficient(const Rational& number) : node_(std::make_shared<Node>()) {
  if (mpz_size(number.get_num_mpz_t()) + mpz_size(number.get_den_mpz_t()) > most_exact_limbs) {
    node_->range = Range(Ball(number, Range::precision));
  } else {
    node_->operations = 1;
    node_->rational = number;
  }
}

Coefficient::Coefficient(const Exact& number)
    : node_(std::make_shared<Node>(
          Node{1, number.rational(), Range(number.real(Range::precision)), number})) {}

Coefficient::Coefficient(const Range& range) : node_(std::make_shared<Node>()) {
  node_->range = range;
  if (range.sign() == 0) *this = 0;
}

const Range& Coefficient::range() const {
  if (!node_->range) node_->range = Range(Ball(node_->rational.value_or(0), Range::precision));
  return *node_->range;
}

const Exact& Coefficient::exact() const {
  if (!node_->exact)
    node_->exact = node_->rational
                       ? Exact(*node_->rational)
                       : apply_exactly({node_->op, {}, {}, 0, 0, 0, 0}, node_->operands[0].exact(),
                                       node_->operands[1].exact());
  return *node_->exact;
}

const std::optional<Rational>& Coefficient::rational() const { return node_->rational; }
bool Coefficient::is_exact() const { return node_->operations > 0; }

std::optional<int> Coefficient::sign() const {
  const auto& number = rational();
  return number ? sgn(*number) : range().sign();
}

std::optional<int> compare(const Coefficient& a, const Coefficient& b) {
  const auto& x = a.rational();
  const auto& y = b.rational();
  if (x && y) return *x < *y ? -1 : *x > *y ? 1 : 0;
  return (a - b).sign();
}

Coefficient operate(Op op, const Coefficient& a, const Coefficient& b) {
  const auto& x = a.rational();
  const auto& y = b.rational();
  if (x && y)
    if (const auto result = rational_step(op, *x, *y)) return Coefficient(*result);
  if (op == Op::add && (x == 0 || y == 0)) return x == 0 ? b : a;
  if (op == Op::multiply && (x == 1 || y == 0)) return b;
  if (op == Op::multiply && (y == 1 || x == 0)) return a;
  if (op == Op::power && x == 1) return a;
  const bool is_exact = a.is_exact() && b.is_exact();
  if (is_exact && op == Op::subtract && a.node_ == b.node_) return 0;
  if (is_exact && op >= Op::greater && op <= Op::max) {
    if (const auto sign = compare(a, b))
      return op < Op::min ? operate(op, Coefficient(*sign), 0)
                          : ((*sign > 0) == (op == Op::max) ? a : b);
  }
  Coefficient result(operate(op, a.range(), b.range()));
  if (const Range& step = result.range(); is_rounding(op) && step.is_finite() &&
                                          !is_below(step.low(), step.high()) &&
                                          step.low().log2_magnitude() < Range::precision)
    return Coefficient(to_rational(step.low()));
  const int operations = a.node_->operations + b.node_->operations;
  if (!is_exact || operations > most_exact_operations || result.is_zero() ||
      !result.range().is_finite())
    return result;
  result.node_->operations = operations;
  result.node_->op = op;
  result.node_->operands = {a, b};
  try {
    return !result.sign() && result.exact().is_zero() ? 0 : result;
  } catch (const NotReached&) {
    return Coefficient(result.range());
  }
}

Coefficient operator+(const Coefficient& a, const Coefficient& b) { return operate(Op::add, a, b); }

Coefficient operator-(const Coefficient& a, const Coefficient& b) {
  return operate(Op::subtract, a, b);
}

Coefficient operator*(const Coefficient& a, const Coefficient& b) {
  return operate(Op::multiply, a, b);
}

Coefficient operator/(const Coefficient& a, const Coefficient& b) {
  return operate(Op::divide, a, b);
}

Recurrence recurrence_of(const syntax::Expression& polynomial, const Coefficient& d) {
  Recurrence recurrence;
  Coefficient squared_norm = 1;
  for (int k = 1; k <= polynomial.order; ++k) {
    Coefficient step = polynomial.op == Op::hermite_physicists ? Coefficient(k) / 2 : k;
    if (polynomial.op == Op::gegenbauer)
      step = k == 1 ? 1 / d : k * (d + (k - 3)) / ((d + (2 * k - 2)) * (d + (2 * k - 4)));
    squared_norm = squared_norm * step;
    if (k < polynomial.order) recurrence.steps.push_back(step);
  }
  recurrence.factor = polynomial.op == Op::hermite ? 1
                      : polynomial.op == Op::hermite_physicists
                          ? operate(Op::power, Coefficient(2), polynomial.order)
                          : 1 / operate(Op::sqrt, squared_norm);
  return recurrence;
}

Coefficient evaluate(const Expr& f, const Leaves& leaves) {
  if (f->op == Op::number) return Coefficient(numeric::from_decimal(f->text));
  if (f->op == Op::symbol && f->text == "pi") return Coefficient(Exact::pi());
  if (f->op == Op::symbol && f->text == "e") return operate(Op::exp, Coefficient(1));
  if (f->op == Op::call) return Coefficient(Range::whole_line());
  if (f->args.empty()) return leaves(*f);
  const Coefficient a = evaluate(f->args[0], leaves);
  if (f->op == Op::multiply && same(f->args[0], f->args[1])) return operate(Op::power, a, 2);
  const Coefficient b = f->args.size() > 1 ? evaluate(f->args[1], leaves) : 0;
  if (f->op < Op::hermite) return operate(f->op, a, b);
  if (f->order == 0) return 1;
  checkpoint();
  const auto [steps, factor] = recurrence_of(*f, b);
  Coefficient previous = 1;
  Coefficient value = a;
  for (const auto& step : steps) {
    const Coefficient raised = &step == steps.data() ? operate(Op::power, a, 2) : a * value;
    previous = std::exchange(value, raised - step * previous);
  }
  return factor * value;
}

Range range_over(const Expr& f, const Range& g) {
  return evaluate(f,
                  [index = Coefficient(g)](const syntax::Expression& leaf) {
                    return leaf.op == Op::index ? index : Coefficient(Range::whole_line());
                  })
      .range();
}

}  // namespace gegen::calculus
