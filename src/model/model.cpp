#include "model/model.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "syntax/parser.hpp"
#include "syntax/tokens.hpp"

namespace gegen::model {
namespace {

using namespace syntax;

bool is_call(const Expression& part) { return part.op == Op::call; }
bool is_noise(const Expression& part) { return part.op == Op::symbol && part.text == "noise"; }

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

class Reader {
 public:
  Reader(std::string_view source, std::vector<TypedScale>& scales)
      : source_(source), scales_(scales) {}

  void add(const Expr& weight, const Expr& law, std::vector<Component>& components) const {
    if (law->op == Op::call && law->text == "mix") {
      expect_arguments(law, 3);
      const Expr p = plain(law->args[0]);
      add(weight * p, law->args[1], components);
      add(weight * (number(1) - p), law->args[2], components);
      return;
    }
    if (components.size() == limits::mixture_components)
      fail(law, "too many components: the limit is " + std::to_string(limits::mixture_components));
    components.push_back(component(law));
    components.back().weight = weight;
  }

 private:
  [[noreturn]] void fail(const Expr& at, const std::string& cause) const {
    fail_at(source_, at->column, cause);
  }

  void expect_arguments(const Expr& call, std::size_t count) const {
    if (call->args.size() != count)
      fail(call, call->text + " takes " + std::to_string(count) +
                     (count == 1 ? " argument" : " arguments") + ", not " +
                     std::to_string(call->args.size()));
  }

  /// An expression in which nothing is random.
  [[nodiscard]] Expr plain(const Expr& expression) const {
    if (const Expr call = find(expression, is_call))
      fail(call, call->text + "(…) is a label law: it must be the whole model, or a part of mix");
    if (const Expr noise = find(expression, is_noise))
      fail(noise, "noise cannot stand inside a label law");
    return expression;
  }

  [[nodiscard]] Component component(const Expr& law) const {
    const auto discrete = [&](Law kind, Expr mean, int orthogonal_below = 0) {
      return Component{nullptr, kind, std::move(mean), number(0), orthogonal_below};
    };
    if (law->op != Op::call || law->text == "normal" || law->text == "laplace")
      return continuous(law);
    expect_arguments(law, 1);
    if (law->text == "bernoulli") return discrete(Law::bernoulli, plain(law->args[0]));
    if (law->text == "signed") return discrete(Law::signs, plain(law->args[0]));
    if (law->text == "poisson") return discrete(Law::poisson, plain(law->args[0]));
    const int k = read_degree(source_, law->args[0]);
    if (k == 0) fail(law, law->text + " needs a degree of at least 1");
    const Expr two = number(2);
    if (law->text == "hard") {
      // H_k(g)/√(2^k k!) = he_k(√2 g).
      const Expr polynomial =
          make(Op::hermite_normalised, {make(Op::sqrt, {two}) * index()}, law->column, k);
      return discrete(Law::signs, polynomial * make(Op::exp, {-(power(index(), two) / two)}));
    }
    // (1−Z²)^(d/2) turns the law of Z in dimension d into the one in dimension 2d.
    const Expr z = index() / symbol("r");
    const Expr taper = make(Op::exp, {symbol("d") / two * make(Op::log1p, {-power(z, two)})});
    return discrete(Law::signs,
                    make(Op::gegenbauer, {z, two * symbol("d")}, law->column, k) * taper, k);
  }

  [[nodiscard]] Component continuous(const Expr& law) const {
    Law kind = Law::normal;
    int sources = uses_symbol(law, "noise") ? 1 : 0;
    const Expr spelled_out = rewrite(law, [&](const Expr& part) -> Expr {
      if (part->op != Op::call || (part->text != "normal" && part->text != "laplace"))
        return nullptr;
      expect_arguments(part, 2);
      if (++sources > 1) fail(part, "a label has one source of noise; use mix for more");
      if (part->text == "laplace") kind = Law::laplace;
      scales_.push_back({part->args[1], kind, first_column(part->args[1], source_.size())});
      return plain(part->args[0]) +
             plain(part->args[1]) * make(Op::symbol, {}, part->column, 0, "noise");
    });
    if (spelled_out->op == Op::sign && sources > 0 && kind == Law::normal) {
      // The probit model: E sign(a + b·noise) = erf(a/(|b|√2)).
      const auto [a, b] = affine(spelled_out->args[0]);
      const Expr width = make(Op::abs, {b}) * make(Op::sqrt, {number(2)});
      if (!is_literal(b, "0"))
        return {nullptr, Law::signs, make(Op::erf, {a / width}), number(0), 0};
    }
    const auto [location, scale] = affine(spelled_out);
    return {nullptr, is_literal(scale, "0") ? Law::noise_free : kind, location, scale, 0};
  }

  [[nodiscard]] Affine affine(const Expr& expression) const {
    if (!uses_symbol(expression, "noise")) return {plain(expression), number(0)};
    if (is_noise(*expression)) return {number(0), number(1)};
    const Op op = expression->op;
    if (op == Op::negate) {
      const auto [location, scale] = affine(expression->args[0]);
      return {-location, -scale};
    }
    if (op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::divide) {
      const auto a = affine(expression->args[0]);
      const auto b = affine(expression->args[1]);
      if (op == Op::add) return {a.location + b.location, a.scale + b.scale};
      if (op == Op::subtract) return {a.location - b.location, a.scale - b.scale};
      if (op == Op::multiply && is_literal(a.scale, "0"))
        return {a.location * b.location, a.location * b.scale};
      if (is_literal(b.scale, "0"))
        return op == Op::multiply ? Affine{a.location * b.location, a.scale * b.location}
                                  : Affine{a.location / b.location, a.scale / b.location};
    }
    fail(find(expression, is_noise), "the label must be affine in noise, as in f(g) + s(g)*noise");
  }

  std::string_view source_;
  std::vector<TypedScale>& scales_;
};

}  // namespace

std::vector<Expr> Model::expressions() const {
  std::vector<Expr> all;
  for (const auto& component : components)
    all.insert(all.end(), {component.weight, component.location, component.scale});
  return all;
}

bool Model::uses_symbol(std::string_view name) const {
  return std::ranges::any_of(expressions(),
                             [&](const Expr& part) { return syntax::uses_symbol(part, name); });
}

Model parse_model(std::string_view text, InputLaw input, bool norm_seen) {
  const Vocabulary vocabulary{.indices = true,
                              .symbols = {"r", "d", "noise"},
                              .calls = {"normal", "laplace", "bernoulli", "signed", "poisson",
                                        "hard", "hard_sphere", "mix"}};
  Model model{std::string(text), {}, 0, std::move(input), norm_seen};
  Reader(text, model.typed_scales).add(number(1), parse(text, vocabulary), model.components);
  for (const auto& expression : model.expressions())
    model.indices = std::max(model.indices, count_indices(expression));
  // A factor 0 can take a scale out of the model, with indices that nothing else has.
  std::erase_if(model.typed_scales, [&](const TypedScale& typed) {
    return count_indices(typed.scale) > model.indices;
  });
  return model;
}

}  // namespace gegen::model
