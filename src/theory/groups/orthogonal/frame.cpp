#include "theory/groups/orthogonal/frame.hpp"

#include <algorithm>
#include <random>

#include "analysis/inner_noise.hpp"
#include "calculus/algebra.hpp"
#include "calculus/derivative.hpp"
#include "calculus/program.hpp"
#include "calculus/shell.hpp"
#include "channel/channel.hpp"
#include "numeric/dense.hpp"

namespace gegen::theory {
namespace {

using namespace syntax;
using numeric::combination;
using numeric::Rational;

/// ⟨form, g⟩ + rest
struct LinearPart {
  ExactVector form;
  Expr rest;
};

/// Rebuilds an expression with `replace(form)` for each largest linear form in it.
class FormRewriter {
 public:
  FormRewriter(std::size_t size, std::function<Expr(const ExactVector&)> replace)
      : size_(size), replace_(std::move(replace)) {}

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
    if (e->op == Op::add || e->op == Op::subtract) {
      const auto a = split(e->args[0]);
      const auto b = split(e->args[1]);
      return {combination({a.form, b.form}, {1, e->op == Op::add ? 1 : -1}),
              e->op == Op::add ? a.rest + b.rest : a.rest - b.rest};
    }
    for (std::size_t side = e->op == Op::divide ? 1 : 0;
         side < 2 && (e->op == Op::multiply || e->op == Op::divide); ++side) {
      const Expr& constant = e->args[side];
      const auto factor = calculus::exact_value(constant);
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
};

model::Model mapped(model::Model model, const std::function<Expr(const Expr&)>& map) {
  for (auto& component : model.components)
    for (Expr* part : {&component.weight, &component.location, &component.scale})
      *part = map(*part);
  return model;
}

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

/// The first convergent within 1e-9.
Rational nearby_fraction(double x) {
  if (std::abs(x - std::round(x)) < 1e-9) return std::round(x);
  std::array<double, 4> m{1, 0, 0, 1};
  for (double rest = x; m[2] == 0 || std::abs(x - m[0] / m[2]) > 1e-9;
       rest = 1 / (rest - std::floor(rest)))
    m = {std::floor(rest) * m[0] + m[1], m[0], std::floor(rest) * m[2] + m[3], m[2]};
  return numeric::fraction(m[0], m[2]);
}

/// The projector on the directions along which no gradient points, of the model or of a jump's
/// argument.
numeric::Dense flat_directions(const model::Model& model, std::size_t size) {
  std::vector<Expr> parts = model.expressions();
  for (const Expr& expression : model.expressions()) {
    std::ignore = find(expression, [&](const Expression& part) {
      if (part.op == Op::sign || is_rounding(part.op)) parts.push_back(part.args[0]);
      if (part.op >= Op::greater && part.op <= Op::equal)
        parts.push_back(part.args[0] - part.args[1]);
      return false;
    });
  }
  const auto n = static_cast<long>(size);
  numeric::Dense spread(n, n);
  std::mt19937_64 generator(1);
  for (const Expr& part : parts) {
    std::vector<Expr> slopes;
    for (int j = 0; j < n; ++j) slopes.push_back(calculus::derivative(part, j));
    calculus::Evaluator<double> evaluate(calculus::Program(slopes, {}));
    for (int trial = 0; trial < 64; ++trial) {
      std::vector<double> g(n);
      for (double& entry : g) entry = std::ldexp(static_cast<double>(generator()), -62) - 2;
      evaluate.run([&](long order) { return order < 0 ? 6.0 : g[order]; });
      double length = 0;
      for (int j = 0; j < n; ++j) length = std::hypot(length, g[j] = evaluate.output(j));
      if (!std::isfinite(length) || length == 0) continue;
      for (double& entry : g) entry /= length;
      for (int j = 0; j < n; ++j) spread.add_to_column(j, g[j], g);
    }
  }
  const numeric::Eigensystem axes = eigensystem(spread);
  const numeric::Dense flat = axes.vectors.first_columns(n - axes.count_above(1e-11));
  return flat * flat.transposed();
}

/// The gradients propose directions, and only those count whose shift provably changes nothing.
ExactSpace relevant_space(const Frame& frame) {
  const std::size_t size = frame.axes.size();
  const numeric::Dense flat = flat_directions(frame.numerical(frame.model), size);
  std::vector<std::vector<Rational>> candidates;
  for (long j = 0; j < flat.cols(); ++j) {
    candidates.emplace_back(size)[j] = 1;
    if (flat(j, j) < 1e-3) continue;
    candidates.emplace_back();
    for (const double entry : flat.col(j))
      candidates.back().push_back(nearby_fraction(entry / flat(j, j)));
  }
  ExactSpace unused;
  for (const auto& direction : candidates) {
    std::vector<Expr> moved;
    for (std::size_t j = 0; j < size; ++j)
      moved.push_back(index(static_cast<int>(j)) +
                      calculus::to_expression(direction[j]) * index(static_cast<int>(size)));
    if (std::ranges::all_of(frame.model.expressions(), [&](const Expr& part) {
          const Expr other = with_indices(part, moved);
          return same(other, part) || calculus::is_zero(other - part);
        }))
      unused.add(ExactVector(direction.begin(), direction.end()));
  }
  return unused.complement_in(ExactSpace::whole(size));
}

}  // namespace

Expr with_indices(const Expr& expression, const std::vector<Expr>& replacements) {
  return rewrite(expression, [&](const Expr& part) {
    return part->op == Op::index ? replacements[part->order] : nullptr;
  });
}

model::Model Frame::numerical(model::Model any) const {
  return mapped(std::move(any), [&](Expr part) {
    for (const auto& [name, value] : constants)
      part = substitute(part, name, calculus::to_expression(value.real(80)));
    return part;
  });
}

Frame natural_frame(const model::Model& model, std::size_t size) {
  Frame frame{model, ExactSpace::whole(size).orthogonal(), {}, {}};
  try {
    if (size > 1) {
      std::vector<ExactVector> forms;
      mapped(model, FormRewriter(size, [&](const ExactVector& form) {
               return forms.push_back(form), index();
             }));
      const auto axes = axes_for(forms, size).orthonormal();
      frame.model =
          mapped(model, FormRewriter(size, [&](const ExactVector& form) {
                   Expr sum = number(0);
                   for (std::size_t j = 0; j < size; ++j)
                     sum = sum + coefficient_expression(dot(form, axes[j]), frame.constants) *
                                     index(static_cast<int>(j));
                   return sum;
                 }));
      frame.axes = axes;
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
