#include "theory/groups/orthogonal/frame.hpp"

#include <algorithm>

#include "analysis/inner_noise.hpp"
#include "calculus/algebra.hpp"
#include "calculus/derivative.hpp"
#include "calculus/pieces.hpp"
#include "calculus/program.hpp"
#include "calculus/shell.hpp"
#include "channel/channel.hpp"
#include "theory/groups/orthogonal/constant_parts.hpp"
#include "theory/groups/orthogonal/invariants.hpp"
#include "theory/groups/orthogonal/redundancy.hpp"

namespace gegen::theory {
namespace {

using namespace syntax;
using numeric::combination;

/// ⟨form, g⟩ + rest
struct LinearPart {
  ExactVector form;
  Expr rest;
};

/// Rebuilds an expression with `replace(form)` for each largest linear form in it.
class FormRewriter {
 public:
  FormRewriter(std::size_t size, std::function<Expr(const ExactVector&)> replace,
               calculus::ExactSymbols constants = {})
      : size_(size), replace_(std::move(replace)), constants_(std::move(constants)) {}

  [[nodiscard]] Expr operator()(const Expr& expression) const { return joined(split(expression)); }

 private:
  [[nodiscard]] Expr joined(const LinearPart& part) const {
    return std::ranges::all_of(part.form,
                               [](const Exact& entry) { return decided_sign(entry) == 0; })
               ? part.rest
               : replace_(part.form) + part.rest;
  }

  [[nodiscard]] LinearPart split(const Expr& e) const {
    if (!uses_index(e)) return {ExactVector(size_), e};
    if (e->op == Op::index) return {numeric::unit_vector(size_, e->order), number(0)};
    if (e->op == Op::negate) return split(number(-1) * e->args[0]);
    if ((e->op == Op::hermite || e->op == Op::hermite_normalised) && e->order == 1)
      return split(e->args[0]);
    if (e->op == Op::add || e->op == Op::subtract) {
      const auto a = split(e->args[0]);
      const auto b = split(e->args[1]);
      return {combination({a.form, b.form}, {1, e->op == Op::add ? 1 : -1}),
              e->op == Op::add ? a.rest + b.rest : a.rest - b.rest};
    }
    for (std::size_t side = e->op == Op::divide ? 1 : 0;
         side < 2 && (e->op == Op::multiply || e->op == Op::divide); ++side) {
      const Expr& constant = e->args[side];
      const auto factor = calculus::exact_value(constant, constants_);
      if (!factor) continue;
      const auto [form, rest] = split(e->args[1 - side]);
      if (e->op == Op::multiply) return {combination({form}, {*factor}), constant * rest};
      return {combination({form}, {1 / *factor}), is_literal(rest, "0") ? rest : rest / constant};
    }
    std::vector<Expr> args;
    for (const Expr& arg : e->args) args.push_back((*this)(arg));
    return {ExactVector(size_), make(e->op, args, e->column, e->order, e->text)};
  }

  std::size_t size_;
  std::function<Expr(const ExactVector&)> replace_;
  calculus::ExactSymbols constants_;
};

/// Starts from the mutually orthogonal forms that account for the most occurrences.
ExactSpace axes_for(const std::vector<ExactVector>& forms, std::size_t size) {
  std::vector<std::pair<ExactVector, int>> lines;
  for (const auto& form : forms) {
    const auto same = std::ranges::find_if(lines, [&](const auto& line) {
      return ExactSpace({line.first, form}).dimension() == 1;
    });
    if (same != lines.end())
      ++same->second;
    else if (lines.size() < 32)
      lines.emplace_back(form, 1);
  }
  std::pair<ExactSpace, int> best;
  for (const auto& first : lines) {
    std::pair chosen(ExactSpace({first.first}), first.second);
    for (const auto& line : lines) {
      if (!std::ranges::all_of(chosen.first.orthogonal(), [&](const auto& axis) {
            return decided_sign(dot(axis, line.first)) == 0;
          }))
        continue;
      chosen.first.add(line.first);
      chosen.second += line.second;
    }
    if (chosen.second > best.second) best = chosen;
  }
  for (const auto& form : forms) best.first.add(form);
  for (std::size_t j = 0; j < size; ++j) best.first.add(numeric::unit_vector(size, j));
  return best.first;
}

bool is_affine(const Expr& e) {
  return !calculus::has_switch(e) && std::ranges::none_of(indices_in(e), [&](int j) {
    return uses_index(calculus::derivative(e, j));
  });
}

/// The logarithm of the base of exp(x), or of b^x for a number b other than 1. Otherwise null.
Expr log_of_base(const Expr& e) {
  if (e->op == Op::exp) return number(1);
  const auto base =
      e->op == Op::power && uses_index(e) ? calculus::rational_value(e->args[0]) : std::nullopt;
  return base && *base > 0 && *base != 1 ? make(Op::log, {e->args[0]}) : nullptr;
}

/// A product of exponentials as one with the first's base, whose exponent may be one linear form.
Expr with_merged_exponentials(const Expr& expression) {
  return rewrite(expression, [](const Expr& part) -> Expr {
    if (part->op != Op::multiply && part->op != Op::divide) return nullptr;
    const Expr& left = part->args[0];
    const bool has_factor = left->op == Op::multiply;
    const Expr& first = has_factor ? left->args[1] : left;
    const Expr own = log_of_base(first);
    const Expr other = log_of_base(part->args[1]);
    if (!own || !other) return nullptr;
    // Other bases are left apart unless a linear form comes of it, as that would cost proofs.
    if ((first->op != Op::exp || part->args[1]->op != Op::exp) &&
        !(is_affine(first->args.back()) && is_affine(part->args[1]->args.back())))
      return nullptr;
    const Expr& exponent = part->args[1]->args.back();
    const Expr more = same(own, other) ? exponent : other / own * exponent;
    std::vector<Expr> args = first->args;
    args.back() = part->op == Op::multiply ? args.back() + more : args.back() - more;
    const Expr merged = make(first->op, args);
    return has_factor ? left->args[0] * merged : merged;
  });
}

/// With a number for index j, and the signs and comparisons that this settles.
model::Model with_index_at(const Frame& frame, const model::Model& model, int j, int value) {
  std::vector<Expr> indices;
  for (int i = 0; i < std::ssize(frame.axes); ++i)
    indices.push_back(i == j ? number(value) : index(i));
  return mapped(model, [&](const Expr& part) {
    return rewrite(with_indices(part, indices), [&](const Expr& operation) -> Expr {
      if (uses_index(operation) || !is_switch(operation->op)) return nullptr;
      const auto exact = calculus::exact_value(operation, frame.constants);
      const auto rational = exact ? exact->rational() : std::nullopt;
      return rational ? calculus::to_expression(*rational) : nullptr;
    });
  });
}

/// Neither has an outer function.
bool has_same_components(const model::Model& first, model::Model second) {
  const auto equal = [](const Expr& a, const Expr& b) {
    return a && b ? same(a, b) || calculus::is_zero(a - b) : a == b;
  };
  for (const model::Component& own : first.components) {
    const auto twin = std::ranges::find_if(second.components, [&](const model::Component& other) {
      return own.law == other.law && equal(own.freedom, other.freedom) &&
             equal(own.weight, other.weight) && equal(own.location, other.location) &&
             equal(own.scale, other.scale);
    });
    if (twin == second.components.end()) return false;
    second.components.erase(twin);
  }
  return true;
}

/// An index whose sign only exchanges the components of a mixture does not reach the label.
void drop_idle_signs(Frame& frame) {
  for (const int j : frame.model.used_indices()) {
    const auto plain = analysis::without_outer(frame.model);
    if (!plain || plain->components.size() == 1) return;
    if (depends_on_sign_only(frame.model, j) &&
        has_same_components(with_index_at(frame, *plain, j, 1),
                            with_index_at(frame, *plain, j, -1)))
      frame.model = with_index_at(frame, frame.model, j, 1);
  }
}

}  // namespace

Expr coefficient_expression(const Exact& value, calculus::ExactSymbols& constants) {
  const int sign = decided_sign(value);
  if (sign <= 0) return sign == 0 ? number(0) : -coefficient_expression(-value, constants);
  if (const auto rational = value.rational()) return calculus::to_expression(*rational);
  if (const auto square = (value * value).rational()) {
    const auto root = numeric::exact_sqrt(*square);
    return root ? calculus::to_expression(*root)
                : make(Op::sqrt, {calculus::to_expression(*square)});
  }
  if (decided_sign(value - 1) == 0) return number(1);
  for (const auto& [name, known] : constants)
    if (decided_sign(known - value) == 0) return symbol(name);
  return symbol(constants.emplace("c" + std::to_string(constants.size()), value).first->first);
}

Expr linear_form(const ExactVector& coefficients, calculus::ExactSymbols& constants) {
  Expr sum = number(0);
  for (int j = 0; j < std::ssize(coefficients); ++j)
    if (decided_sign(coefficients[j]) != 0)
      sum = sum + coefficient_expression(coefficients[j], constants) * index(j);
  return sum;
}

Expr with_indices(const Expr& expression, const std::vector<Expr>& replacements) {
  return rewrite(expression, [&](const Expr& part) {
    return part->op == Op::index ? replacements[part->order] : nullptr;
  });
}

model::Model with_numbers(model::Model model, const calculus::ExactSymbols& constants) {
  // More than are used to tell whether two labels are equal.
  constexpr long bits = 1100;
  return mapped(std::move(model), [&](Expr part) {
    for (const auto& [name, value] : constants)
      if (uses_symbol(part, name))
        part = substitute(part, name, calculus::to_expression(value.real(bits)));
    return part;
  });
}

std::vector<View> views_of(const Frame& frame, const model::Model& model) {
  const std::size_t size = frame.axes.size();
  std::vector<View> views{{model, ExactSpace::whole(size).orthogonal(), frame.constants}};
  View by_forms{{}, {}, frame.constants};
  std::vector<ExactVector> directions;
  bool is_plain = true;
  const auto as_index = [&](const ExactVector& form) {
    const ExactSpace line({form});
    const ExactVector& direction = line.orthogonal()[0];
    const auto first = std::ranges::find_if_not(direction, &Exact::is_zero) - direction.begin();
    const auto known = std::ranges::find_if(directions, [&](const ExactVector& other) {
      return std::ranges::equal(direction, other, [&](const Exact& a, const Exact& b) {
        return (a * other[first] - b * direction[first]).is_zero();
      });
    });
    const auto place = known - directions.begin();
    if (known == directions.end()) {
      if (place == limits::indices) throw NotReached("the link has too many linear forms");
      directions.push_back(direction);
      by_forms.lines.push_back(line.orthonormal()[0]);
      is_plain &= std::ranges::count_if(direction, &Exact::is_zero) + 1 == std::ssize(direction);
    }
    return coefficient_expression(dot(form, by_forms.lines[place]), by_forms.constants) *
           index(static_cast<int>(place));
  };
  try {
    by_forms.model = mapped(model, FormRewriter(size, as_index, frame.constants));
    if (!is_plain) views.push_back(std::move(by_forms));
  } catch (const NotReached&) {
    checkpoint();  // Short of a timeout, the axes will do.
  }
  return views;
}

Frame natural_frame(model::Model model, std::size_t size) {
  if (size > 1)
    model = mapped(mapped(std::move(model), without_dead_switches), with_merged_exponentials);
  Frame frame{model, ExactSpace::whole(size).orthogonal(), {}, {}};
  try {
    if (size > 1 && size <= limits::tensor_indices) {
      std::vector<ExactVector> forms;
      std::ignore = mapped(model, FormRewriter(size, [&](const ExactVector& form) {
                             return forms.push_back(form), index();
                           }));
      const auto axes = axes_for(forms, size).orthonormal();
      frame.model = mapped(model, FormRewriter(size, [&](const ExactVector& form) {
                             ExactVector coefficients;
                             for (const auto& axis : axes) coefficients.push_back(dot(form, axis));
                             return linear_form(coefficients, frame.constants);
                           }));
      frame.axes = axes;
      drop_idle_signs(frame);
    }
  } catch (const NotReached&) {
    checkpoint();  // Short of a timeout, the typed frame will do.
  }
  frame.model.indices = 0;
  for (const Expr& part : frame.model.expressions())
    frame.model.indices = std::max(frame.model.indices, count_indices(part));
  frame.relevant = relevant_space(frame);
  return frame;
}

model::Model essence_of(model::Model model) {
  if (const auto plain = analysis::without_outer(model);
      plain && plain->components.size() == model.components.size())
    model = *plain;
  model::Component& only = model.components[0];
  if (model.components.size() > 1 || only.outer || !channel::of(only).is_additive() ||
      (only.law != model::Law::noise_free && !calculus::is_nonzero_number(only.scale)))
    return model;
  only = {number(1), model::Law::noise_free, calculus::without_shell(only.location), number(0)};
  return model;
}

}  // namespace gegen::theory
