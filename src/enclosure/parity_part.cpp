#include "enclosure/parity_part.hpp"

#include "calculus/canonical.hpp"
#include "calculus/closed_form.hpp"
#include "calculus/program.hpp"
#include "core/control.hpp"
#include "gegen/errors.hpp"

namespace gegen::enclosure {
namespace {

using calculus::Canonical;
using syntax::Expr;
using syntax::Op;

Expr spelled_out(const Canonical& canonical, const calculus::Sum& sum);

Expr spelled_out(const Canonical& canonical, const calculus::Atom& atom) {
  std::vector<Expr> args;
  for (const auto& arg : atom.args) args.push_back(spelled_out(canonical, arg));
  if (atom.op == Op::add) return args[0];
  Expr call = syntax::make(atom.op, args, 0, atom.order, atom.op == Op::symbol ? atom.name : "");
  // These two atoms stand for Φ(x) − 1/2 and softplus(x) − x/2.
  if (atom.op == Op::normal_cdf) return call - syntax::number("0.5");
  if (atom.op == Op::softplus) return call - args[0] / syntax::number(2);
  return call;
}

Expr spelled_out(const Canonical& canonical, const calculus::Sum& sum) {
  Expr whole = syntax::number(0);
  for (const auto& [monomial, coefficient] : sum) {
    Expr term = calculus::to_expression(coefficient);
    for (const auto& [number, exponent] : monomial) {
      Expr factor = spelled_out(canonical, canonical.atom(number));
      if (std::abs(exponent) > 1) factor = power(factor, syntax::number(std::abs(exponent)));
      term = exponent > 0 ? term * factor : term / factor;
    }
    whole = whole + term;
  }
  return whole;
}

}  // namespace

std::vector<Expr> split_parity_part(const Expr& f, calculus::Parity parity) {
  try {
    const Expr mirrored = calculus::with_index(f, -syntax::index());
    Canonical canonical;
    const auto sum = canonical.expand(
        (parity == calculus::Parity::even ? f + mirrored : f - mirrored) / syntax::number(2));
    if (!sum) return {};
    calculus::Sum closed;
    calculus::Sum others;
    for (const auto& term : *sum) {
      checkpoint();
      (calculus::closed_form(spelled_out(canonical, calculus::Sum{term})) ? closed : others)
          .insert(term);
    }
    std::vector<Expr> parts;
    for (const auto* part : {&closed, &others})
      if (!part->empty()) parts.push_back(spelled_out(canonical, *part));
    return parts;
  } catch (const InputError&) {
    return {};  // The sum is past the limits on a tree.
  }
}

}  // namespace gegen::enclosure
