#include "analysis/validate.hpp"

#include <fmt/core.h>

#include <cmath>
#include <random>

#include "calculus/algebra.hpp"
#include "calculus/pieces.hpp"
#include "calculus/roots.hpp"
#include "channel/channel.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "syntax/tokens.hpp"

namespace gegen::analysis {
namespace {

using calculus::Scope;

using numeric::Ball;
using namespace syntax;
using Kind = model::InputLaw::Kind;

constexpr long precision = 128;
constexpr int largest_link_degree = 10 * limits::polynomial_degree;

/// An expression that must not be negative, and what to say where it is.
struct Requirement {
  Expr expression;
  int column;
  std::string cause;
};

/// The degree in the index of an expression made of sums, products and powers; a function of one
/// counts as a constant. Throws InputError if some part is past the limit.
double checked_degree(const std::string& text, const Expr& part) {
  if (!uses_index(part)) return 0;
  std::vector<double> inner;
  for (const auto& arg : part->args) inner.push_back(checked_degree(text, arg));
  double degree = part->op == Op::index ? 1 : part->op >= Op::hermite ? part->order * inner[0] : 0;
  if (part->op == Op::add || part->op == Op::subtract || part->op == Op::negate)
    degree = std::ranges::max(inner);
  if (part->op == Op::multiply || part->op == Op::divide) degree = inner[0] + inner[1];
  if (part->op == Op::power && inner[0] > 0)
    degree = inner[0] * std::abs(calculus::rational_value(part->args[1]).value_or(0).get_d());
  if (degree > largest_link_degree)
    fail_at(text, std::max(part->column, 1),
            fmt::format("the degree in g is past the limit of {}", largest_link_degree));
  return degree;
}

class Validator {
 public:
  Validator(const model::Model& model, std::optional<std::int64_t> d) : model_(model), d_(d) {}

  void check() {
    for (const auto& expression : model_.expressions()) visit(expression);
    for (const auto& [scale, law, column] : model_.typed_scales)
      search({scale, column,
              fmt::format("the {} must not be negative{}", channel::of(law).scale_name(),
                          uses_index(scale) ? " (put it in abs(…) if its size is meant)" : "")});
    for (const auto& [weight, law, location, scale, orthogonal_below] : model_.components) {
      const auto require = [&](const Expr& margin, const Expr& typed, const char* cause) {
        const Expr marked = find(typed, [](const Expression& part) { return part.column > 0; });
        search({margin, marked ? marked->column : 1, cause});
      };
      require(weight, weight, "the probability of mix must lie between 0 and 1");
      for (const auto& [margin, cause] : channel::of(law).requirements(location))
        require(margin, location, cause.c_str());
    }
  }

 private:
  [[noreturn]] void fail(int column, const std::string& cause) const {
    fail_at(model_.text, std::max(column, 1), cause);
  }

  /// Innermost parts first, so that an error names the operation that is at fault.
  void visit(const Expr& part) const {
    for (const auto& arg : part->args) visit(arg);
    const std::string name = part->op == Op::power  ? "a power that is not whole"
                             : part->op == Op::sqrt ? "sqrt"
                                                    : "log";
    if (const Expr argument = calculus::restricted_argument(part))
      search({argument, part->column, name + " is undefined for a negative argument"});
    if (part->op == Op::divide && calculus::is_zero(part->args[1]))
      fail(part->column, "division by zero");
    if (part->op == Op::gegenbauer &&
        (uses_index(part->args[1]) || uses_symbol(part->args[1], "r")))
      fail(part->column, "the dimension of Q must be a constant");
    if (part->op == Op::gegenbauer)
      search({part->args[1] - number(2), part->column, "the dimension of Q must be at least 2"});
    if (uses_index(part) || uses_symbol(part, "r") || uses_symbol(part, "d")) return;
    const Ball value = calculus::constant_value(part, {.precision = 64});
    const double size = value.log2_magnitude() * std::log10(2.0);
    if (!value.is_finite() ||
        (!value.contains_zero() && std::abs(size) > limits::decimal_exponent + 1))
      fail(part->column, fmt::format("this constant is undefined, or too large or small: the "
                                     "limit is 1e±{}",
                                     limits::decimal_exponent));
  }

  void search(const Requirement& requirement) const {
    const auto& [expression, column, cause] = requirement;
    if (!d_ && (uses_symbol(expression, "d") || uses_symbol(expression, "r"))) return;
    const Kind input = model_.input.kind;
    if (!uses_index(expression) && !uses_symbol(expression, "r")) {
      if (calculus::constant_value(expression, {precision}).is_negative()) fail(column, cause);
      return;
    }
    // Where a typed radial law has its mass is known only to the quadrature, which checks too.
    if (input == Kind::radius || (!d_ && (input == Kind::sphere || input == Kind::ball))) return;
    for (const double radius : radii(uses_symbol(expression, "r"))) {
      const Scope scope{precision, Ball(radius, precision)};
      const std::string where = model_.indices > 1 || input == Kind::hypercube
                                    ? sampled_violation(expression, scope, radius)
                                    : violation(expression, scope, radius);
      if (!where.empty()) fail(column, cause + ", and that fails at " + where);
    }
  }

  /// Norms that the input can have, the largest among them.
  [[nodiscard]] std::vector<double> radii(bool several) const {
    const Kind input = model_.input.kind;
    const double typical = std::sqrt(static_cast<double>(d_.value_or(1)));
    if (input == Kind::sphere || input == Kind::hypercube) return {typical};
    const double largest = input == Kind::ball ? std::sqrt(typical * typical + 2) : 1e3 * typical;
    return several ? std::vector{typical, typical / 1e3, largest} : std::vector{largest};
  }

  static std::string violation(const Expr& expression, const Scope& scope, double radius) {
    const Ball reach(radius * (1 - 1e-12), precision);
    for (const Ball& limit : {min(reach, 4), reach})
      if (const auto g = calculus::find_negative(expression, scope, -limit, limit))
        return fmt::format("g = {:.4g}", g->to_double()) +
               (uses_symbol(expression, "r") ? fmt::format(", r = {:.4g}", radius) : "");
    return "";
  }

  [[nodiscard]] std::string sampled_violation(const Expr& expression, const Scope& scope,
                                              double radius) const {
    calculus::Evaluator<Ball> evaluate(calculus::Program({expression}, scope));
    std::mt19937_64 generator(1);
    std::vector<double> g(model_.indices);
    for (int trial = 0; trial < 400; ++trial) {
      const double spread = std::min(std::exp2(trial % 8 - 1), radius / std::sqrt(g.size()));
      for (double& entry : g) {
        const double uniform = std::ldexp(static_cast<double>(generator() >> 11U), -52) - 1;
        entry = model_.input.kind == Kind::hypercube ? std::copysign(1, uniform) : spread * uniform;
      }
      if (!evaluate.run([&](long order) { return Ball(g[order], precision); }).is_negative())
        continue;
      std::vector<std::string> entries;
      for (const double entry : g) entries.push_back(fmt::format("{:.4g}", entry));
      return "(" + join(entries, ", ") + ")";
    }
    return "";
  }

  const model::Model& model_;
  std::optional<std::int64_t> d_;
};

}  // namespace

void validate(const model::Model& model, std::optional<std::int64_t> d) {
  for (const auto& expression : model.expressions()) checked_degree(model.text, expression);
  Validator(d ? at_dimension(model, *d) : model, d).check();
}

void require_single_index(const model::Model& model) {
  if (model.indices > 1 || model.input.kind == Kind::hypercube)
    throw InputError(
        "this command takes a model of one index g, with a spherical input law; leap and align "
        "take others");
}

bool has_limit(const model::Model& model) {
  return model.input.kind == Kind::gaussian && !model.uses_symbol("r") && !model.uses_symbol("d");
}

model::Model at_dimension(model::Model model, std::int64_t d) {
  const Expr value = number(d);
  for (auto& component : model.components)
    for (Expr* part : {&component.weight, &component.location, &component.scale})
      *part = substitute(*part, "d", value);
  for (auto& typed : model.typed_scales) typed.scale = substitute(typed.scale, "d", value);
  if (model.input.parameter) model.input.parameter = substitute(model.input.parameter, "d", value);
  return model;
}

}  // namespace gegen::analysis
