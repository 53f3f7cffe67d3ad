#include "model/noisy_label.hpp"

#include <algorithm>
#include <tuple>

#include "syntax/conditions.hpp"
#include "syntax/tokens.hpp"

namespace gegen::model {
namespace {

using namespace syntax;

bool is_call(const Expression& part) { return part.op == Op::call; }
bool is_noise(const Expression& part) { return part.op == Op::symbol && part.text == "noise"; }
bool has_noise(const Expr& x) { return uses_symbol(x, "noise"); }
bool uses_input(const Expr& x) { return uses_index(x) || uses_symbol(x, "r"); }

int count_noise(const Expr& x) {
  int count = is_noise(*x) ? 1 : 0;
  for (const Expr& argument : x->args) count += count_noise(argument);
  return count;
}

/// The column of the leftmost part that was typed, or `last` if none lies before it.
int first_column(const Expr& expression, int last) {
  if (expression->column > 0) last = std::min(last, expression->column);
  for (const Expr& argument : expression->args) last = first_column(argument, last);
  return last;
}

/// location + scale × noise.
struct Affine {
  Expr location;
  Expr scale;
};

std::optional<Affine> as_affine(const Expr& expression) {
  if (!has_noise(expression)) return Affine{expression, number(0)};
  if (is_noise(*expression)) return Affine{number(0), number(1)};
  const Op op = expression->op;
  if (op != Op::negate && op != Op::add && op != Op::subtract && op != Op::multiply &&
      op != Op::divide)
    return std::nullopt;
  const auto a = as_affine(expression->args[0]);
  if (!a) return std::nullopt;
  if (op == Op::negate) return Affine{-a->location, -a->scale};
  const auto b = as_affine(expression->args[1]);
  if (!b) return std::nullopt;
  if (op == Op::add) return Affine{a->location + b->location, a->scale + b->scale};
  if (op == Op::subtract) return Affine{a->location - b->location, a->scale - b->scale};
  if (op == Op::multiply && is_literal(a->scale, "0"))
    return Affine{a->location * b->location, a->location * b->scale};
  if (!is_literal(b->scale, "0")) return std::nullopt;
  return op == Op::multiply ? Affine{a->location * b->location, a->scale * b->location}
                            : Affine{a->location / b->location, a->scale / b->location};
}

/// g > noise becomes g − noise > 0, which is a function of one sum.
Expr with_one_sided_comparisons(const Expr& label) {
  return rewrite(label, [](const Expr& part) -> Expr {
    const auto varies = [](const Expr& side) { return uses_input(side) || has_noise(side); };
    if ((part->op != Op::greater && part->op != Op::greater_equal) || !has_noise(part) ||
        !std::ranges::all_of(part->args, varies))
      return nullptr;
    return make(part->op, {part->args[0] - part->args[1], number(0)}, part->column);
  });
}

/// The label as a function of one of its parts, if it depends on the input and on the noise
/// through that part alone.
Expr as_function_of(const Expr& label, const Expr& inner) {
  const Expr marked = rewrite(
      label, [&](const Expr& part) { return same(part, inner) ? symbol("inner") : nullptr; });
  return uses_input(marked) || has_noise(marked) ? nullptr : substitute(marked, "inner", index());
}

/// Whether its form shows that it is not negative.
bool is_plain_size(const Expr& f) {
  if (f->op == Op::max) return std::ranges::any_of(f->args, is_plain_size);
  if (f->op == Op::add || f->op == Op::multiply || f->op == Op::divide)
    return std::ranges::all_of(f->args, is_plain_size);
  return f->op == Op::number || f->op == Op::abs || f->op == Op::greater ||
         f->op == Op::greater_equal;
}

/// Whether the form of a + b·noise lets it be 0 with a positive chance, so that its sign has a
/// third value. That needs a and b to vanish together, and without a switch a function other than 0
/// has isolated zeros. At a corner of the cube such a zero is refused, as 0/0.
bool may_vanish(const Affine& sum) {
  const auto switches = [](const Expr& f) {
    return find(f, [](const Expression& part) { return is_switch(part.op); }) != nullptr;
  };
  const auto is_floor = [](const Expr& f) { return f->op == Op::number && !is_literal(f, "0"); };
  const Expr& b = sum.scale;
  if (!uses_input(b)) return is_literal(b, "0");
  if (b->op == Op::add && is_plain_size(b) && std::ranges::any_of(b->args, is_floor)) return false;
  return is_literal(sum.location, "0") || (switches(sum.location) && switches(b));
}

/// E sign(a + b·noise) = erf(a/(|b|√2)), and a/|a| on a stretch where b is 0.
Expr probit_mean(const Affine& sum) {
  const auto& [a, b] = sum;
  Expr noisy = make(Op::erf, {a / (make(Op::abs, {b}) * make(Op::sqrt, {number(2)}))});
  const auto may_be_flat = [](const Expression& part) {
    return is_switch(part.op) && part.op != Op::abs;
  };
  if (!uses_input(b) || !find(b, may_be_flat)) return noisy;
  return chosen_by(make(Op::equal, {b, number(0)}), a / make(Op::abs, {a}), noisy);
}

class NoisyLabelReader {
 public:
  NoisyLabelReader(std::string_view source, std::vector<TypedScale>& scales)
      : source_(source), scales_(scales) {}

  Component read(const Expr& typed) {
    const Expr label = with_one_sided_comparisons(spelled_out(typed));
    if (const Expr other = find(label, is_call)) std::ignore = without_randomness(source_, other);
    if (label->op == Op::sign && has_noise(label) && component_.law == Law::normal) {
      if (const auto sum = as_one_draw(label->args[0]); sum && !may_vanish(*sum))
        return {nullptr, Law::signs, probit_mean(*sum), number(0)};
    }
    // The largest part that will do lies on the way from the root to the first noise.
    for (Expr part = label;; part = *std::ranges::find_if(part->args, has_noise)) {
      if (const auto sum = as_one_draw(part)) {
        if (part == label) return with_sum(*sum, nullptr);
        if (Expr outer = as_function_of(label, part)) return with_sum(*sum, std::move(outer));
      }
      if (is_noise(*part)) refuse(label, part);
    }
  }

 private:
  [[noreturn]] void refuse(const Expr& label, const Expr& noise) const {
    const std::string name = law_call_ ? law_call_->text + "(…)" : "noise";
    const std::string form = "the label must be a function of one sum that is affine in " + name +
                             ", as in f(g) + s(g)*noise or tanh(g + 0.3*noise); here ";
    fail_at(source_, noise->column,
            form + (count_noise(label) > 1 ? name + " or the input also stands outside that sum"
                                           : "the input also stands outside that sum"));
  }

  /// Two terms with a law's call would be two draws, even if a shorthand repeated the call.
  [[nodiscard]] std::optional<Affine> as_one_draw(const Expr& part) const {
    auto sum = as_affine(part);
    if (sum && law_call_ && count_noise(part) > 1) refuse_second_source(law_call_);
    return sum;
  }

  [[noreturn]] void refuse_second_source(const Expr& call) const {
    fail_at(source_, call->column, "a label has one source of noise; use mix for more");
  }

  Component with_sum(const Affine& sum, Expr outer) {
    component_.location = sum.location;
    component_.scale = sum.scale;
    component_.outer = std::move(outer);
    if (!is_literal(sum.scale, "0")) return component_;
    return {nullptr, Law::noise_free, component_.label_at(sum.location), sum.scale};
  }

  /// With location + scale × noise for the call of a law.
  Expr spelled_out(const Expr& label) {
    const bool has_plain_noise = has_noise(label);
    Expr replacement;
    return rewrite(label, [&](const Expr& part) -> Expr {
      if (!is_noise_law(*part)) return nullptr;
      // A shorthand such as gelu repeats its argument, with the same column.
      if (law_call_ && part->column == law_call_->column && same(part, law_call_))
        return replacement;
      expect_arguments(source_, part, part->text == "student" ? 3 : 2);
      if (has_plain_noise || law_call_) refuse_second_source(part);
      law_call_ = part;
      const Affine sum = read_law(part);
      return replacement =
                 sum.location + sum.scale * make(Op::symbol, {}, part->column, 0, "noise");
    });
  }

  Affine read_law(const Expr& call) {
    for (const Expr& argument : call->args) std::ignore = without_randomness(source_, argument);
    const Expr& last = call->args.back();
    const Expr& before = call->args[call->args.size() - 2];
    Affine sum{before, last};
    if (call->text == "laplace") component_.law = Law::laplace;
    if (call->text == "uniform") {
      component_.law = Law::uniform;
      sum = {(before + last) / number(2), (last - before) / number(2)};
    }
    const int end = static_cast<int>(source_.size());
    if (call->text == "student") {
      component_.law = Law::student;
      component_.freedom = call->args[0];
      if (uses_input(call->args[0]) || uses_symbol(call->args[0], "d"))
        fail_at(source_, first_column(call->args[0], end),
                "the degrees of freedom of student(nu, mean, scale) must be a constant");
    }
    scales_.push_back({sum.scale, component_.law, first_column(last, end)});
    return sum;
  }

  std::string_view source_;
  std::vector<TypedScale>& scales_;
  Component component_{nullptr, Law::normal, nullptr, nullptr};
  Expr law_call_;
};

}  // namespace

bool is_noise_law(const Expression& part) {
  return part.op == Op::call && (part.text == "normal" || part.text == "laplace" ||
                                 part.text == "uniform" || part.text == "student");
}

void expect_arguments(std::string_view source, const Expr& call, std::size_t count) {
  if (call->args.size() != count)
    fail_at(source, call->column,
            call->text + " takes " + std::to_string(count) +
                (count == 1 ? " argument" : " arguments") + ", not " +
                std::to_string(call->args.size()));
}

Expr without_randomness(std::string_view source, const Expr& expression) {
  if (const Expr call = find(expression, is_call))
    fail_at(
        source, call->column,
        call->text + (is_noise_law(*call)
                          ? "(…) cannot stand inside a label law"
                          : "(…) is a label law: it must be the whole model, or a part of mix"));
  if (const Expr noise = find(expression, is_noise))
    fail_at(source, noise->column, "noise cannot stand inside a label law");
  return expression;
}

Component read_noisy_label(std::string_view source, const Expr& label,
                           std::vector<TypedScale>& scales) {
  return NoisyLabelReader(source, scales).read(label);
}

}  // namespace gegen::model
