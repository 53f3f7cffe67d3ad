#include <fmt/core.h>

#include "basis/harmonics.hpp"
#include "command/commands.hpp"
#include "command/options.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "enclosure/sphere_mean.hpp"
#include "expectation/converge.hpp"

namespace gegen::command {
namespace {

using basis::Radical;
using numeric::Ball;
using numeric::Rational;
using syntax::Expr;

/// A polynomial, as (power, coefficient).
using Terms = std::vector<std::pair<int, Radical>>;

Terms with_powers(const std::vector<Radical>& coefficients, int first, int step) {
  Terms terms;
  for (const auto& coefficient : coefficients)
    terms.emplace_back(first + step * static_cast<int>(terms.size()), coefficient);
  return terms;
}

/// Collects exact quantities, as numbers at one dimension or as formulas in d.
class Sheet {
 public:
  Sheet(const Request& request, const std::string& title)
      : request_(request), digits_(read_digits(request, limits::digits)) {
    if (trim(request.text("dimension")) != "d") d_ = read_dimension(request);
    result_.data.set("d", d_ ? Node(*d_) : Node("d"));
    result_.blocks.emplace_back(Heading{title + (d_ ? fmt::format(", d = {}", *d_) : "")});
    table_.columns = d_ ? std::vector<std::string>{"quantity", "value", "exact"}
                        : std::vector<std::string>{"quantity", "formula", "large d"};
  }

  [[nodiscard]] const std::optional<std::int64_t>& d() const { return d_; }
  [[nodiscard]] int digits() const { return digits_; }
  Result& result() { return result_; }

  /// Adds a row, and returns its data.
  Node row(const Formula& name, const Radical& quantity) {
    if (d_) {
      const Value value = quantity.value(*d_, digits_);
      table_.rows.push_back(
          {name, value,
           value.exact() == value.decimal() ? Node("") : Node(quantity.at(*d_).formula(*d_))});
      return value;
    }
    return formula_row(name, quantity.formula(), quantity.leading_term().formula());
  }
  Node formula_row(const Formula& name, const Formula& formula, const Formula& leading) {
    table_.rows.push_back({name, formula, leading});
    return Node()
        .set("formula", formula)
        .set("latex", formula.latex)
        .set("leading_term", leading)
        .set("leading_latex", leading.latex);
  }
  void add(const std::string& key, const Formula& name, const Radical& quantity) {
    result_.data.set(key, row(name, quantity));
  }

  void add(const std::string& key, const Formula& name, const Ball& enclosure) {
    const Quantity quantity = Enclosure{enclosure};
    result_.data.set(key, quantity.value(digits_));
    table_.rows.push_back({name, quantity.value(digits_), ""});
    require_digits(quantity, digits_, name.text, result_);
  }

  void add_polynomial(const std::string& variable, const Terms& terms) {
    Node list = Node::List();
    for (const auto& [power, coefficient] : terms) {
      checkpoint();
      const Formula name{fmt::format("[{}^{}]", variable, power),
                         fmt::format("[{}^{{{}}}]", variable, power)};
      list.push(Node().set("power", power).set("coefficient", row(name, coefficient)));
    }
    result_.data.set("coefficients", list);
  }

  /// The polynomial at the constant that an option gives, exactly if that is rational.
  void add_value(const std::string& option, const Formula& name, const Terms& terms) {
    if (!request_.given(option)) return;
    const Expr point = constant(option);
    if (const auto x = calculus::rational_value(point)) {
      if (mpz_sizeinbase(x->get_num_mpz_t(), 10) + mpz_sizeinbase(x->get_den_mpz_t(), 10) >
          limits::digits)
        throw InputError(
            fmt::format("the point is too long: the limit is {} digits", limits::digits));
      std::vector<Radical> parts;
      for (const auto& [power, coefficient] : terms)
        parts.push_back((d_ ? coefficient.at(*d_) : coefficient) * numeric::pow(*x, power));
      return add("value", name, Radical::sum(parts));
    }
    if (!d_) throw InputError("with -d d, the point must be a rational number");
    Ball sum;
    for (long bits = numeric::bits_for(digits_), tries = 0;
         tries < 5 && (tries == 0 || !has_digits(sum, digits_)); bits = 2 * bits + 256, ++tries) {
      const Ball x = calculus::constant_value(point, {bits});
      sum = 0;
      for (const auto& [power, coefficient] : terms)
        sum += coefficient.enclosure(*d_, bits) * pow(x, power);
    }
    add("value", name, sum);
  }

  [[nodiscard]] Expr constant(const std::string& option) const {
    Expr typed = read_constant(request_, option, {"d"});
    if (!d_) return typed;
    Expr fixed = substitute(typed, "d", syntax::number(*d_));
    if (!(calculus::constant_value(fixed, {64}).log2_magnitude() < 4 * limits::decimal_exponent))
      throw InputError("the value of --" + option + " is undefined or too large");
    return fixed;
  }

  Result finish() {
    result_.blocks.emplace_back(std::move(table_));
    return std::move(result_);
  }

 private:
  const Request& request_;
  int digits_;
  std::optional<std::int64_t> d_;
  Table table_;
  Result result_;
};

int read_degree(const Request& request, const std::string& name = "degree") {
  return static_cast<int>(request.integer(name, 0, limits::spectrum_degree));
}

Result dimension(const Request& request) {
  const auto l = static_cast<int>(request.integer("degree", 0, limits::polynomial_degree));
  Sheet sheet(request, fmt::format("Spherical harmonics of degree {}", l));
  sheet.result().data.set("degree", l);
  sheet.add("dimension", {"n", "n_{d,\\ell}"}, basis::harmonic_dimension(l));
  return sheet.finish();
}

Result gegenbauer(const Request& request) {
  const int l = read_degree(request);
  Sheet sheet(request, fmt::format("Gegenbauer polynomial Q_{}(t), with E Q² = 1", l));
  sheet.result().data.set("degree", l);
  const Terms terms = with_powers(basis::gegenbauer_coefficients(l), l, -2);
  sheet.add_polynomial("t", terms);
  sheet.add_value("at", {"Q(t)", "Q(t)"}, terms);
  return sheet.finish();
}

Result hermite(const Request& request) {
  const int k = read_degree(request, "order");
  const int l = read_degree(request);
  Sheet sheet(request, fmt::format("The coefficient c(r) of Q_{}(t) in He_{}(r t)", l, k));
  sheet.result().data.set("order", k).set("degree", l);
  const Terms terms = with_powers(basis::hermite_coefficients(k, l), l, 2);
  sheet.add_polynomial("r", terms);
  sheet.add("norm2", {"E c(R)^2", "\\mathrm{E}\\, c(R)^2"}, basis::hermite_norm2(k, l));
  sheet.add("mean", {"E c(R)", "\\mathrm{E}\\, c(R)"}, basis::hermite_mean(k, l));
  sheet.add_value("radius", {"c(r)", "c(r)"}, terms);
  if (terms.empty())
    sheet.result().notes.emplace_back(
        "The coefficient is 0 unless k − l is even and not negative.");
  return sheet.finish();
}

// H_l(z) is κ times the traceless part of z^⊗l, where κ leads Q_l. So ⟨H_l(z), z^⊗l⟩ = √n gives
// ‖H_l‖² = κ√n, and the projector on traceless tensors has trace n.
Result tensor(const Request& request) {
  const int l = read_degree(request);
  Sheet sheet(request, fmt::format("Harmonic tensor H_{}(z) = Σ w_j Sym(z^⊗({}−2j) ⊗ I^⊗j)", l, l));
  const auto weights = basis::gegenbauer_coefficients(l);
  const Radical root = sqrt(basis::harmonic_dimension(l));
  Node list;
  for (std::size_t j = 0; j < weights.size(); ++j)
    list.push(Node()
                  .set("traces", j)
                  .set("weight", sheet.row({fmt::format("w_{}", j), fmt::format("w_{{{}}}", j)},
                                           weights[j])));
  sheet.result().data.set("degree", l).set("weights", list);
  sheet.add("reproducing_constant",
            {"E[Q(<w,z>) H(z)] / H(w)", R"(\mathrm{E}[Q(\langle w,z\rangle) H(z)] / H(w))"},
            1 / root);
  sheet.add("norm2", {"|H(z)|^2", "\\|H(z)\\|_F^2"}, weights[0] * root);
  sheet.add("second_moment", {"E[H ⊗ H] / projector", R"(\mathrm{E}[H \otimes H] / \Pi)"},
            weights[0] / root);
  return sheet.finish();
}

/// m_l(λ) = C λ^−l F(l/2, 1 + (l−d)/2; l + d/2; λ^−2) for λ ≥ 1, with this C.
Radical smoothing_constant(int l) {
  // C = Γ(d/2) Γ((d+l)/2) / (Γ((d−l)/2) Γ(d/2 + l)) = ((d−l)/2)_l / (d/2)_l.
  Radical constant = 1;
  for (int j = 0; j < l; ++j)
    constant = constant * Radical::d_plus(2 * j - l) / Radical::d_plus(2 * j);
  return constant;
}

Result smoothing(const Request& request) {
  const int l = read_degree(request);
  Sheet sheet(request,
              fmt::format("Smoothing multiplier m_{}(λ) at λ = {}", l, request.text("lambda")));
  const Expr lambda = sheet.constant("lambda");
  const Radical constant = smoothing_constant(l);
  sheet.result().data.set("degree", l).set("lambda", request.text("lambda"));
  sheet.add("constant", {"C = lim λ^l m(λ)", R"(C = \lim \lambda^\ell m(\lambda))"}, constant);
  const Formula name{"m(λ)", "m(\\lambda)"};
  if (!sheet.d()) {
    const Formula leading{fmt::format("(1+lambda^2)^(-{}/2)", l),
                          fmt::format("(1+\\lambda^2)^{{-{}/2}}", l)};
    sheet.result().data.set(
        "small_lambda",
        sheet.formula_row({"m(λ), λ ≤ 1", R"(m(\lambda),\ \lambda \le 1)"},
                          {fmt::format("hyp2f1({0}/2, 1-(d+{0})/2, d/2, lambda^2)", l),
                           fmt::format(R"({{}}_2F_1({0}/2, 1-(d+{0})/2; d/2; \lambda^2))", l)},
                          leading));
    sheet.result().data.set(
        "large_lambda",
        sheet.formula_row(
            {"m(λ), λ ≥ 1", R"(m(\lambda),\ \lambda \ge 1)"},
            {fmt::format("C*lambda^-{0}*hyp2f1({0}/2, 1-(d-{0})/2, d/2+{0}, lambda^-2)", l),
             fmt::format(
                 R"(C \lambda^{{-{0}}} {{}}_2F_1({0}/2, 1-(d-{0})/2; d/2+{0}; \lambda^{{-2}}))",
                 l)},
            leading));
    return sheet.finish();
  }
  const std::int64_t d = *sheet.d();
  const Ball size = calculus::constant_value(lambda, {64});
  if (size.is_negative()) throw InputError("--lambda must not be negative");
  const auto exact = calculus::rational_value(lambda);
  const bool large = exact ? *exact >= 1 : size > 1;
  constexpr std::int64_t most_exact_terms = 200;
  if (l == 0 || exact == 0) {
    sheet.add("value", name, Radical(1));
  } else if (large && constant.at(d).rational() == 0) {
    sheet.add("value", name, Radical(0));
  } else if (exact && (d + l) % 2 == 0 && d + l < 2 * most_exact_terms &&
             abs(exact->get_num()) + exact->get_den() < 1'000'000) {
    // The series ends, as its second parameter is a whole number that is not positive.
    const Rational z = numeric::pow(*exact, large ? -2 : 2);
    const std::int64_t twice_b = large ? 2 + l - d : 2 - l - d;
    Rational sum = 0;
    Rational term = large ? *constant.at(d).rational() * numeric::pow(*exact, -l) : Rational(1);
    for (std::int64_t j = 0; term != 0; ++j) {
      sum += term;
      term *= z * numeric::fraction((l + 2 * j) * (twice_b + 2 * j),
                                    2 * (j + 1) * (d + 2 * j + (large ? 2 * l : 0)));
    }
    sheet.add("value", name, Radical(sum));
  } else {
    Budget budget = main_budget(request);
    sheet.add("value", name, enclosure::smoothing_multiplier(d, l, lambda, sheet.digits(), budget));
  }
  return sheet.finish();
}

std::vector<Option> with_basis_options(std::vector<Option> more) {
  more.insert(more.begin(),
              {{.name = "dimension",
                .help = "the dimension, or d for formulas in d",
                .letter = 'd',
                .required = true},
               {.name = "degree", .help = "the harmonic degree", .letter = 'l', .required = true}});
  more.push_back(digits_option());
  return more;
}

}  // namespace

std::vector<Command> basis_commands() {
  return {
      {"basis dimension", "the number of spherical harmonics of a degree", "-d d -l 4",
       with_basis_options({}), dimension},
      {"basis gegenbauer", "the Gegenbauer polynomial Q_l", "-d 10 -l 4 --at 1/2",
       with_basis_options({{.name = "at", .help = "a point at which to evaluate it"}}), gegenbauer},
      {"basis hermite", "the harmonic coefficients c_(k,l)(r) of a Hermite polynomial",
       "-d d -k 4 -l 2",
       with_basis_options(
           {{.name = "order",
             .help = "the degree of the Hermite polynomial",
             .letter = 'k',
             .required = true},
            {.name = "radius", .help = "a norm at which to evaluate it", .letter = 'r'}}),
       hermite},
      {"basis tensor", "the weights and moments of the harmonic tensor", "-d d -l 4",
       with_basis_options({}), tensor},
      {"basis smoothing", "what landscape smoothing multiplies a degree by",
       "-d 100 -l 3 --lambda 2",
       with_basis_options(
           {{.name = "lambda", .help = "the strength of the smoothing", .fallback = "d^(1/4)"}}),
       smoothing}};
}

}  // namespace gegen::command
