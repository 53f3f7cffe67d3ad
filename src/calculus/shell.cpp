#include "calculus/shell.hpp"

#include "calculus/program.hpp"

namespace gegen::calculus {
namespace {

bool is_plain_number(const Expr& x) {
  return !find(x, [](const syntax::Expression& part) {
    return part.op == Op::index || (part.op == Op::symbol && part.text != "pi" && part.text != "e");
  });
}

/// Whether f is proved to be a function of |u| alone that rises strictly, from 0 or more.
bool rises_with_size(const Expr& f, const Expr& u) {
  const auto& args = f->args;
  const auto is_at_least = [](const Expr& x, int bound) {
    const numeric::Ball excess = constant_value(x, {.precision = 256}) - bound;
    return excess.is_zero() || excess.is_positive();
  };
  switch (f->op) {
    case Op::abs: return same(args[0], u);
    case Op::sqrt:
    case Op::log1p: return rises_with_size(args[0], u);
    case Op::log:
      return rises_with_size(args[0], u) &&
             is_at_least(rewrite(args[0],
                                 [&](const Expr& part) {
                                   return same(part, u) ? syntax::number(0) : nullptr;
                                 }),
                         1);
    case Op::add:
      return rises_with_size(args[0], u) &&
             (is_plain_number(args[1]) ? is_at_least(args[1], 0) : rises_with_size(args[1], u));
    case Op::power:
      if (same(args[0], u)) return is_literal(args[1], "2");
      return is_nonzero_number(args[1]) && is_at_least(args[1], 0) && rises_with_size(args[0], u);
    default: return false;
  }
}

/// What f is a one-to-one function of, one operation further in; nullptr if there is nothing.
Expr inside_shell(const Expr& f) {
  const auto& args = f->args;
  const auto beside = [&](bool (*is_harmless)(const Expr&)) -> Expr {
    return is_harmless(args[0]) ? args[1] : is_harmless(args[1]) ? args[0] : nullptr;
  };
  switch (f->op) {
    case Op::add:
    case Op::subtract: return beside(is_plain_number);
    case Op::multiply:
      if (args[0]->op == Op::sign && rises_with_size(args[1], args[0]->args[0]))
        return args[0]->args[0];
      [[fallthrough]];
    case Op::divide: return beside(is_nonzero_number);
    case Op::abs: {
      // |h(u)| is one-to-one in |u| if h is one-to-one and odd.
      const Expr& h = args[0];
      const bool is_odd = h->op == Op::multiply || h->op == Op::divide || h->op == Op::negate ||
                          h->op == Op::tanh || h->op == Op::atan || h->op == Op::erf;
      const Expr part = h->op == Op::abs ? h->args[0] : is_odd ? inside_shell(h) : nullptr;
      return part ? make(Op::abs, {part}) : nullptr;
    }
    case Op::negate:
    case Op::exp:
    case Op::log:
    case Op::log1p:
    case Op::sqrt:
    case Op::tanh:
    case Op::atan:
    case Op::erf:
    case Op::sigmoid:
    case Op::softplus:
    case Op::normal_cdf: return args[0];
    default: return nullptr;
  }
}

}  // namespace

bool is_nonzero_number(const Expr& x) {
  return is_plain_number(x) && !constant_value(x, {.precision = 256}).contains_zero();
}

Expr without_shell(Expr f) {
  while (Expr part = inside_shell(f)) f = std::move(part);
  return f;
}

}  // namespace gegen::calculus
