#include "calculus/algebra.hpp"

#include <algorithm>

#include "calculus/canonical.hpp"
#include "calculus/program.hpp"

namespace gegen::calculus {

using namespace syntax;

namespace {

/// The parity that the operations show without any expansion, if they show one.
std::optional<Parity> plain_parity(const Expr& f) {
  using enum Parity;
  if (f->args.empty())
    return f->op != Op::index ? even : f->order == 0 ? std::optional(odd) : std::nullopt;
  if (f->args.size() > 2) return std::nullopt;
  const auto a = plain_parity(f->args[0]);
  const auto b = a && f->args.size() > 1 ? plain_parity(f->args[1]) : a;
  if (!a || !b) return std::nullopt;
  if (a == even && b == even) return even;
  switch (f->op) {
    case Op::add:
    case Op::subtract: return a == b ? a : std::nullopt;
    case Op::multiply:
    case Op::divide: return a == b ? even : odd;
    case Op::power: return is_literal(f->args[1], "2") ? std::optional(even) : std::nullopt;
    case Op::abs:
    case Op::cos: return even;
    case Op::negate:
    case Op::sign:
    case Op::sin:
    case Op::tanh:
    case Op::atan:
    case Op::erf: return odd;
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<int> degree_of_part(const Expr& f, Parity part) {
  if (const auto plain = plain_parity(f); plain && plain != part) return -1;
  const Expr mirrored = with_index(f, -index());
  Canonical canonical;
  const auto sum = canonical.expand(part == Parity::even ? f + mirrored : f - mirrored);
  if (!sum) return std::nullopt;
  int degree = -1;
  for (const auto& [monomial, coefficient] : *sum) {
    degree = std::max(degree, 0);
    for (const auto& [atom, power] : monomial) {
      if (!canonical.atom(atom).uses_index) continue;
      if (canonical.atom(atom).op != Op::index || power < 0) return std::nullopt;
      degree = std::max(degree, power);
    }
  }
  return degree;
}

bool has_parity(const Expr& f, Parity parity) {
  if (parity == Parity::even && !uses_index(f)) return true;
  return degree_of_part(f, parity == Parity::even ? Parity::odd : Parity::even) == -1;
}

namespace {

template <class Test>
bool expands_without(const Expr& f, Test test) {
  Canonical canonical;
  const auto sum = canonical.expand(f);
  return sum && !canonical.any_atom(*sum, test);
}

}  // namespace

bool is_free_of_index(const Expr& f) {
  return !uses_index(f) || expands_without(f, [](const Atom& atom) { return atom.uses_index; });
}

bool is_zero(const Expr& f) {
  const auto sum = Canonical().expand(f);
  return sum && sum->empty();
}

bool depends_on_cosine_only(const Expr& f) {
  return expands_without(with_index(f, index() * symbol("r")),
                         [](const Atom& atom) { return atom.uses_radius; });
}

std::optional<numeric::Polynomial> rational_polynomial(const Expr& f) {
  Canonical canonical;
  const auto sum = canonical.expand(f);
  if (!sum || canonical.any_atom(*sum, [](const Atom& atom) { return atom.op != Op::index; }))
    return std::nullopt;
  std::vector<numeric::Rational> coefficients;
  for (const auto& [monomial, coefficient] : *sum) {
    const int power = monomial.empty() ? 0 : monomial.begin()->second;
    if (power < 0 || power > Canonical::largest_power || monomial.size() > 1) return std::nullopt;
    coefficients.resize(std::max<std::size_t>(coefficients.size(), power + 1));
    coefficients[power] = coefficient;
  }
  return numeric::Polynomial(coefficients);
}

bool has_isolated_zeros(const Expr& f) {
  const auto may_break = [](const Expression& part) {
    if (part.op == Op::symbol) return part.text != "pi" && part.text != "e";
    if (std::ranges::none_of(part.args, uses_index)) return false;
    if (part.op == Op::divide) return uses_index(part.args[1]);
    if (part.op == Op::power) {
      const auto exponent = rational_value(part.args[1]);
      return !exponent || exponent->get_den() != 1 || *exponent < 0;
    }
    return (part.op >= Op::greater && part.op <= Op::sign) || part.op == Op::log ||
           part.op == Op::log1p || part.op == Op::sqrt;
  };
  if (find(f, may_break)) return false;
  Evaluator<Ball> evaluate(Program({f}, {.precision = 256}));
  return !evaluate.run([](long order) { return log(Ball(2 * order + 3, 256)); }).contains_zero();
}

bool is_analytic_and_varies(const Expr& f) {
  if (!has_isolated_zeros(f)) return false;
  Evaluator<Ball> evaluate(Program({f}, {.precision = 256}));
  const auto at = [&](long shift) -> Ball {
    return evaluate.run([&](long order) { return log(Ball(2 * order + shift, 256)); });
  };
  return !at(2).overlaps(at(3));
}

}  // namespace gegen::calculus
