#include "expectation/radial/density.hpp"

#include "core/limits.hpp"

namespace gegen::expectation {

using namespace syntax;
using Input = model::InputLaw::Kind;

Expr named_mode(const model::InputLaw& input, std::int64_t d) {
  const Expr& nu = input.parameter;
  return make(Op::sqrt,
              {input.kind == Input::student ? number(d) * (nu - number(2)) / nu
                                            : number(input.kind == Input::ball ? d + 2 : d)});
}

std::vector<calculus::Piece> pieces_in_r(const Expr& function, long precision, Budget& budget) {
  const Ball far = exp(Ball(limits::log_radius, precision)).midpoint();
  try {
    return calculus::split_into_pieces({function}, {precision}, (1 / far).midpoint(), far, budget);
  } catch (const InputError&) {
    throw InputError(to_string(calculus::with_index(function, symbol("r"))) +
                     " is undefined for some r > 0: keep the argument of a root or a power from "
                     "falling below 0, as in sqrt(max(4 - r^2, 0))");
  }
}

Expr radial_density(const model::InputLaw& input, std::int64_t d) {
  const Expr r = index();
  const Expr two = number(2);
  const Expr area = power(r, number(d - 1));
  const Expr& nu = input.parameter;
  switch (input.kind) {
    case Input::gaussian: return area * make(Op::exp, {-(power(r, two) / two)});
    case Input::ball: return area * make(Op::greater, {named_mode(input, d), r});
    case Input::student:
      return area * make(Op::exp, {-((number(d) + nu) / two) *
                                   make(Op::log1p, {power(r, two) / (nu - two)})});
    default: return substitute(input.parameter, "r", r);
  }
}

Expr logarithm_of(const Expr& density) {
  const auto& args = density->args;
  switch (density->op) {
    case Op::index: return make(Op::log, {density});
    case Op::exp: return args[0];
    case Op::multiply: return logarithm_of(args[0]) + logarithm_of(args[1]);
    case Op::divide: return logarithm_of(args[0]) - logarithm_of(args[1]);
    case Op::power: return args[1] * logarithm_of(args[0]);
    default: return make(Op::log, {make(Op::abs, {density})});
  }
}

Expr log_radial_density(const model::InputLaw& input, std::int64_t d) {
  const Expr& nu = input.parameter;
  if (input.kind != Input::student || !(calculus::constant_value(nu, {64}) < Ball(d, 64)))
    return logarithm_of(radial_density(input, d));
  // With r² taken out of the bracket, the powers of size d leave r^−(ν+1).
  const Expr two = number(2);
  return -((nu + number(1)) * make(Op::log, {index()})) -
         (number(d) + nu) / two * make(Op::log1p, {(nu - two) / power(index(), two)});
}

std::optional<Ball> largest_radius(const model::InputLaw& input, std::int64_t d, long precision) {
  if (input.kind != Input::sphere && input.kind != Input::ball) return std::nullopt;
  return calculus::constant_value(named_mode(input, d), {precision});
}

std::optional<Ball> end_of_typed_law(const model::InputLaw& input, std::int64_t d, long precision,
                                     Budget& budget) {
  auto pieces = pieces_in_r(radial_density(input, d), precision, budget);
  std::optional<Ball> end;
  for (; !pieces.empty() && is_literal(pieces.back().formulas[0], "0"); pieces.pop_back())
    end = pieces.back().low.at;
  return end;
}

}  // namespace gegen::expectation
