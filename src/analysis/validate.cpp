#include "analysis/validate.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <random>

#include "calculus/algebra.hpp"
#include "calculus/integrability.hpp"
#include "calculus/pieces.hpp"
#include "calculus/roots.hpp"
#include "calculus/supremum.hpp"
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
/// This share of a rounded end keeps a search inside its range.
constexpr double inset = 1e-12;
/// Of Student's noise. Below the first, a draw overflows double too often.
constexpr double least_freedom = 0.1;
constexpr double most_freedom = 1e15;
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

/// An interval of norms that the input can have, and one inside it.
struct Norms {
  double low;
  double inner;
  double high;
};

/// Where a typed density of r is not 0. Throws InputError if its mass is proved to be infinite.
std::vector<Norms> support_of(const Expr& density) {
  Budget budget = Budget::to_try(work::side);
  const Ball far = exp(Ball(limits::log_radius, precision)).midpoint();
  calculus::Finding finite{calculus::Decision::unknown, ""};
  std::vector<calculus::Piece> pieces;
  try {
    pieces = calculus::split_into_pieces({density}, {precision}, (1 / far).midpoint(), far, budget);
    finite = calculus::is_integrable(density, Ball(0), std::nullopt, budget, "r");
  } catch (const InputError&) {
    return {};  // The simulator takes 0 times an undefined value as 0, and the engine refuses it.
  } catch (const OverBudget&) {
    return {};
  }
  if (finite.decision == calculus::Decision::no)
    throw InputError("the density of r is not integrable: " + finite.reason);
  std::vector<Norms> support;
  for (const auto& piece : pieces) {
    if (is_literal(piece.formulas[0], "0")) continue;
    const double low = piece.low.at.to_double() * (1 + inset);
    const double high = piece.high.at.to_double() * (1 - inset);
    if (low < high) support.push_back({low, std::sqrt(low * high), high});
  }
  return support;
}

/// Without a dimension they are unknown, but for Gaussian and Student input they have no end.
std::vector<Norms> norms_of(const model::InputLaw& input, std::optional<std::int64_t> d) {
  // How far to either side of √d the searches go, where the law has no end.
  constexpr double span = 1e3;
  const double typical = std::sqrt(static_cast<double>(d.value_or(1)));
  if (!d && (input.kind == Kind::sphere || input.kind == Kind::ball || input.kind == Kind::radius))
    return {};
  if (input.kind == Kind::radius) return support_of(substitute(input.parameter, "r", index()));
  if (input.kind == Kind::sphere || input.kind == Kind::hypercube)
    return {{typical, typical, typical}};
  return {
      {typical / span, typical,
       input.kind == Kind::ball ? std::sqrt(typical * typical + 2) * (1 - inset) : span * typical}};
}

int typed_column(const Expr& typed) {
  const Expr marked = find(typed, [](const Expression& part) { return part.column > 0; });
  return marked ? marked->column : 1;
}

std::string scale_requirement(const model::TypedScale& typed) {
  if (typed.law == model::Law::uniform) return "uniform(low, high) needs low ≤ high";
  return fmt::format("the {} must not be negative{}",
                     typed.law == model::Law::normal    ? "standard deviation of normal"
                     : typed.law == model::Law::laplace ? "scale of laplace"
                                                        : "scale of student",
                     uses_index(typed.scale) ? " (put it in abs(…) if its size is meant)" : "");
}

class Validator {
 public:
  Validator(const model::Model& model, std::optional<std::int64_t> d)
      : model_(model), d_(d), norms_(norms_of(model.input, d)) {}

  void check() {
    for (const auto& expression : model_.expressions()) visit(expression);
    for (const auto& typed : model_.typed_scales)
      search({typed.scale, typed.column, scale_requirement(typed)});
    for (const auto& component : model_.components) {
      const auto require = [&](const Expr& margin, const Expr& typed, const char* cause) {
        search({margin, typed_column(typed), cause});
      };
      if (component.freedom) check_freedom(component.freedom);
      require(component.weight, component.weight,
              "the probability of mix must lie between 0 and 1");
      for (const auto& [margin, cause] : channel::of(component).requirements(component.location))
        require(margin, component.location, cause.c_str());
      if (component.outer) visit(component.outer, &component);
    }
  }

 private:
  [[noreturn]] void fail(int column, const std::string& cause) const {
    fail_at(model_.text, std::max(column, 1), cause);
  }

  void check_freedom(const Expr& freedom) const {
    visit(freedom);
    const Ball value = calculus::constant_value(freedom, {precision});
    if (!(value.to_double() >= least_freedom && value.to_double() <= most_freedom))
      fail(typed_column(freedom),
           fmt::format("the degrees of freedom of student must be from {:g} to {:g}", least_freedom,
                       most_freedom));
  }

  /// The expression is a function of the component's inner label, and is tried at some noises.
  void search_over_noise(const Requirement& requirement, const model::Component& component) const {
    const bool is_bounded = channel::of(component).shape().is_flat;
    for (const char* size : is_bounded ? std::vector{"0", "0.5", "0.999999999999"}
                                       : std::vector{"0", "1", "10", "1e3", "1e9"})
      for (const Expr& noise : {-number(size), number(size)})
        search({calculus::with_index(requirement.expression,
                                     component.location + component.scale * noise),
                requirement.column,
                requirement.cause + (is_literal(noise, "0") ? "" : ", which the noise can give")});
  }

  /// Innermost parts first, so that an error names the operation that is at fault. A part of an
  /// outer function comes with its component.
  void visit(const Expr& part, const model::Component* around = nullptr) const {
    for (const auto& arg : part->args) visit(arg, around);
    const std::string name = part->op == Op::power  ? "a power that is not whole"
                             : part->op == Op::sqrt ? "sqrt"
                                                    : "log";
    if (const Expr argument = calculus::restricted_argument(part)) {
      const Requirement defined{argument, part->column,
                                name + " is undefined for a negative argument"};
      around != nullptr ? search_over_noise(defined, *around) : search(defined);
    }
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
    if (!uses_index(expression) && !uses_symbol(expression, "r")) {
      if (calculus::constant_value(expression, {precision}).is_negative()) fail(column, cause);
      return;
    }
    for (const auto& norms : norms_)
      if (const std::string where = violation_within(expression, norms); !where.empty())
        fail(column, cause + ", and that fails at " + where);
  }

  [[nodiscard]] std::string violation_within(const Expr& expression, const Norms& norms) const {
    const bool is_sampled = model_.indices > 1 || model_.input.kind == Kind::hypercube;
    const bool varies = uses_symbol(expression, "r") && norms.low < norms.high;
    for (const double radius :
         varies ? std::vector{norms.inner, norms.low, norms.high} : std::vector{norms.high}) {
      const Scope scope{precision, Ball(radius, precision)};
      std::string where = is_sampled ? sampled_violation(expression, scope, radius)
                                     : violation(expression, scope, radius);
      if (!where.empty()) return where;
    }
    if (is_sampled) return "";
    if (varies)
      if (std::string where = violation_along_rays(expression, norms); !where.empty()) return where;
    // The searches above miss a dip that is very shallow or narrow. With one variable, its turns
    // and kinks show it.
    if (!uses_symbol(expression, "r"))
      return dips(expression, -norms.high * (1 - inset), norms.high * (1 - inset)) ? "some g" : "";
    return varies && !uses_index(expression) &&
                   dips(substitute(expression, "r", index()), norms.low, norms.high)
               ? "some r"
               : "";
  }

  static bool dips(const Expr& f, double low, double high) {
    Budget budget = Budget::to_try(work::glance);
    try {
      return calculus::supremum(-f, Ball(low), Ball(high), budget).least > limits::range_slack;
    } catch (const InputError&) {
      return false;  // A part of f is undefined, which the engine reports if it goes there.
    }
  }

  /// Searches in r, at a few angles to the hidden direction.
  static std::string violation_along_rays(const Expr& expression, const Norms& norms) {
    for (const double cosine : {0.01, 0.49, -0.49, 1 - inset, inset - 1}) {
      const Expr g = calculus::to_expression(Ball(cosine, precision)) * index();
      const auto r = calculus::find_negative(
          substitute(calculus::with_index(expression, g), "r", index()), {precision},
          Ball(norms.low, precision), Ball(norms.high, precision));
      if (r && !uses_index(expression)) return fmt::format("r = {:.4g}", r->to_double());
      if (r) return fmt::format("g = {:.4g}, r = {:.4g}", cosine * r->to_double(), r->to_double());
    }
    return "";
  }

  static std::string violation(const Expr& expression, const Scope& scope, double radius) {
    const Ball reach(radius * (1 - inset), precision);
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
    std::map<long, double> g;
    for (int order = 0; order < std::min(model_.indices, limits::indices); ++order) g[order] = 0;
    for (const int order : indices_in(expression)) g[order] = 0;
    for (int trial = 0; trial < 400; ++trial) {
      const double spread = std::min(std::exp2(trial % 8 - 1), radius / std::sqrt(g.size()));
      for (auto& [order, entry] : g) {
        const double uniform = std::ldexp(static_cast<double>(generator() >> 11U), -52) - 1;
        entry = model_.input.kind == Kind::hypercube ? std::copysign(1, uniform) : spread * uniform;
      }
      if (!evaluate.run([&](long order) { return Ball(g[order], precision); }).is_negative())
        continue;
      std::vector<std::string> entries;
      for (const auto& [order, entry] : g) {
        if (model_.indices <= limits::indices) {
          entries.push_back(fmt::format("{:.4g}", entry));
        } else if (indices_in(expression).contains(static_cast<int>(order))) {
          entries.push_back(fmt::format("x{} = {}", order + 1, entry));
        }
      }
      return "(" + join(entries, ", ") + ")";
    }
    return "";
  }

  const model::Model& model_;
  std::optional<std::int64_t> d_;
  std::vector<Norms> norms_;
};

}  // namespace

void validate(const model::Model& model, std::optional<std::int64_t> d) {
  for (const auto& expression : model.expressions()) checked_degree(model.text, expression);
  for (const auto& component : model.components)
    if (component.outer) checked_degree(model.text, component.outer);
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
    for (Expr* part : {&component.weight, &component.location, &component.scale, &component.outer})
      if (*part) *part = substitute(*part, "d", value);
  for (auto& typed : model.typed_scales) typed.scale = substitute(typed.scale, "d", value);
  if (model.input.parameter) model.input.parameter = substitute(model.input.parameter, "d", value);
  return model;
}

}  // namespace gegen::analysis
