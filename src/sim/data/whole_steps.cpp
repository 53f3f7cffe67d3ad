#include "sim/data/whole_steps.hpp"

#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>

#include "core/c_locale.hpp"

namespace gegen::sim {
namespace {

/// Leaves the numerators room to be exact in double.
constexpr std::int64_t largest_step_denominator = 1'000'000'000;

/// The numerator takes only whole values.
struct StepFraction {
  syntax::Expr numerator;
  std::int64_t denominator = 1;

  [[nodiscard]] syntax::Expr over(std::int64_t multiple) const {
    return syntax::number(multiple / denominator) * numerator;
  }
};

/// The numerator and the denominator of a short decimal.
std::optional<std::pair<std::int64_t, std::int64_t>> short_decimal(const syntax::Expr& f) {
  if (f->op != syntax::Op::number) return std::nullopt;
  const double value = nearest_double(f->text);
  for (std::int64_t power = 1; power <= largest_step_denominator; power *= 10) {
    const double whole = std::round(value * static_cast<double>(power));
    if (whole <= largest_step_denominator && whole / static_cast<double>(power) == value)
      return std::pair(static_cast<std::int64_t>(whole), power);
  }
  return std::nullopt;
}

std::optional<StepFraction> step_fraction(const syntax::Expr& f, bool indices_are_whole) {
  using enum syntax::Op;
  const syntax::Op op = f->op;
  if (const auto decimal = short_decimal(f))
    return StepFraction{syntax::number(decimal->first), decimal->second};
  const bool is_size = op == abs || op == min || op == max;
  if (op == index ? indices_are_whole : is_switch(op) && !is_size) return StepFraction{f};
  if (!is_size && op != negate && op != add && op != subtract && op != multiply && op != divide)
    return std::nullopt;
  const auto a = step_fraction(f->args[0], indices_are_whole);
  if (!a || a->denominator > largest_step_denominator) return std::nullopt;
  if (f->args.size() == 1) return StepFraction{make(op, {a->numerator}), a->denominator};
  if (op == divide) {
    const auto divisor = short_decimal(f->args[1]);
    if (!divisor || divisor->first == 0) return std::nullopt;
    return StepFraction{syntax::number(divisor->second) * a->numerator,
                        a->denominator * divisor->first};
  }
  const auto b = step_fraction(f->args[1], indices_are_whole);
  if (!b || b->denominator > largest_step_denominator) return std::nullopt;
  if (op == multiply)
    return StepFraction{a->numerator * b->numerator, a->denominator * b->denominator};
  const std::int64_t common = std::lcm(a->denominator, b->denominator);
  return StepFraction{make(op, {a->over(common), b->over(common)}), common};
}

}  // namespace

syntax::Expr in_whole_steps(const syntax::Expr& f, bool indices_are_whole) {
  if (f->args.empty() || !uses_index(f)) return f;
  if (const auto fraction = step_fraction(f, indices_are_whole))
    return fraction->denominator == 1 ? f
                                      : fraction->numerator / syntax::number(fraction->denominator);
  std::vector<syntax::Expr> args;
  for (const auto& arg : f->args) args.push_back(in_whole_steps(arg, indices_are_whole));
  return args == f->args ? f : make(f->op, std::move(args), f->column, f->order);
}

}  // namespace gegen::sim
