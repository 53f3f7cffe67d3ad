#include "calculus/exact_form.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "calculus/program.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "syntax/grammar.hpp"

namespace gegen::calculus {
namespace exact_forms {
namespace {

using numeric::Integer;
using numeric::Rational;
using syntax::Phrase;

/// Beyond these a form would not be read.
constexpr std::size_t most_terms = 12;
constexpr std::size_t most_characters = 120;
constexpr std::size_t most_characters_of_calcium = 4000;
constexpr int largest_power = 64;

struct NotWritten {};

/// √radicand × √π^pi_halves × e^exponent × a product of powers of other things, by their text.
struct Monomial {
  std::map<std::string, int> others = {};
  Rational exponent = 0;
  int pi_halves = 0;
  Integer radicand = 1;

  bool operator<(const Monomial& b) const {
    return std::tie(others, exponent, b.pi_halves, radicand) <
           std::tie(b.others, b.exponent, pi_halves, b.radicand);
  }
};

/// No coefficient is 0.
using Terms = std::map<Monomial, Rational>;

void add_term(Terms& sum, Monomial monomial, Rational coefficient) {
  // A larger square stays under the root, which is still right.
  for (int p = 2; p < 1000 && p * p <= monomial.radicand; ++p)
    for (; monomial.radicand % (p * p) == 0; coefficient *= p) monomial.radicand /= p * p;
  if (const Integer root = sqrt(monomial.radicand); root * root == monomial.radicand)
    coefficient *= root, monomial.radicand = 1;
  std::erase_if(monomial.others, [](const auto& factor) { return factor.second == 0; });
  if ((sum[monomial] += coefficient) == 0) sum.erase(monomial);
  if (sum.size() > most_terms) throw NotWritten();
}

Terms one_term(const Rational& coefficient, Monomial monomial = {}) {
  Terms terms;
  add_term(terms, std::move(monomial), coefficient);
  return terms;
}

Terms times(const Terms& first, const Terms& second) {
  Terms product;
  for (const auto& [a, p] : first)
    for (const auto& [b, q] : second) {
      Monomial both{a.others, a.exponent + b.exponent, a.pi_halves + b.pi_halves,
                    a.radicand * b.radicand};
      for (const auto& [text, power] : b.others) both.others[text] += power;
      add_term(product, both, p * q);
    }
  return product;
}

/// Without its sign.
std::string term_text(const Monomial& monomial, Rational coefficient) {
  std::vector<std::string> above;
  std::vector<std::string> below;
  const auto raise = [&](const std::string& base, int power) {
    if (power == 0) return;
    (power > 0 ? above : below)
        .push_back(base + (std::abs(power) > 1 ? "^" + std::to_string(std::abs(power)) : ""));
  };
  const std::string radicand = monomial.radicand.get_str();
  const std::string root_with_pi = radicand == "1" ? "sqrt(pi)" : "sqrt(" + radicand + "*pi)";
  if (monomial.pi_halves % 2 == 0) {
    raise("sqrt(" + radicand + ")", radicand == "1" ? 0 : 1);
  } else if (monomial.pi_halves > 0) {
    raise(root_with_pi, 1);
  } else if (coefficient.get_den() % monomial.radicand == 0) {
    coefficient *= monomial.radicand;
    raise(root_with_pi, -1);
  } else {
    raise("sqrt(" + radicand + "/pi)", 1);
  }
  raise("pi", monomial.pi_halves / 2);
  if (monomial.exponent != 0) above.push_back("exp(" + monomial.exponent.get_str() + ")");
  for (const auto& [text, power] : monomial.others) raise(text, power);
  if (const Integer top = abs(coefficient.get_num()); top != 1 || above.empty())
    above.insert(above.begin(), top.get_str());
  if (coefficient.get_den() != 1) below.insert(below.begin(), coefficient.get_den().get_str());
  const std::string divisor = join(below, "*");
  return join(above, "*") + (below.empty()       ? ""
                             : below.size() == 1 ? "/" + divisor
                                                 : "/(" + divisor + ")");
}

std::string terms_text(const Terms& terms) {
  std::string text;
  for (const bool negative : {false, true})
    for (const auto& [monomial, coefficient] : terms)
      if ((coefficient < 0) == negative)
        text += (text.empty() ? (negative ? "-" : "") : (negative ? " - " : " + ")) +
                term_text(monomial, coefficient);
  if (text.size() > most_characters) throw NotWritten();
  return text.empty() ? "0" : text;
}

Terms unexpanded(const std::string& function, const Terms& argument, int power = 1) {
  return one_term(1, {.others = {{function + "(" + terms_text(argument) + ")", power}}});
}

std::optional<Rational> as_rational(const Terms& terms) {
  if (terms.empty()) return Rational(0);
  const auto& [monomial, coefficient] = *terms.begin();
  const bool is_plain = terms.size() == 1 && monomial.others.empty() && monomial.exponent == 0 &&
                        monomial.pi_halves == 0 && monomial.radicand == 1;
  return is_plain ? std::optional(coefficient) : std::nullopt;
}

Terms reciprocal(const Terms& terms) {
  if (terms.size() != 1) return unexpanded("", terms, -1);
  auto [monomial, coefficient] = std::pair<Monomial, Rational>(*terms.begin());
  monomial.exponent = -monomial.exponent;
  monomial.pi_halves = -monomial.pi_halves;
  for (auto& factor : monomial.others) factor.second = -factor.second;
  return one_term(1 / (coefficient * monomial.radicand), monomial);
}

Terms square_root(const Terms& terms) {
  if (terms.size() != 1) return unexpanded("sqrt", terms);
  const auto& [monomial, coefficient] = *terms.begin();
  if (coefficient < 0) throw NotWritten();
  if (!monomial.others.empty() || monomial.radicand != 1 || monomial.pi_halves % 2 != 0)
    return unexpanded("sqrt", terms);
  return one_term(1 / Rational(coefficient.get_den()),
                  {{},
                   monomial.exponent / 2,
                   monomial.pi_halves / 2,
                   coefficient.get_num() * coefficient.get_den()});
}

Terms raised(Terms base, const Terms& exponent) {
  auto power = as_rational(exponent);
  if (!power || power->get_den() > 2 || abs(*power) > largest_power) throw NotWritten();
  if (power->get_den() == 2) base = square_root(base), *power *= 2;
  if (*power < 0) base = reciprocal(base);
  Terms product = one_term(1);
  for (int i = 0; i < abs(*power); ++i) product = times(product, base);
  return product;
}

class Reader {
 public:
  Terms read(const Phrase& phrase) {
    using Kind = Phrase::Kind;
    if (phrase.kind == Kind::number && phrase.text.find_first_of(".e") == std::string::npos)
      return one_term(Rational(phrase.text, 10));
    if (phrase.kind == Kind::prefix && phrase.text == "-")
      return times(one_term(-1), read(phrase.parts[0]));
    if (phrase.kind == Kind::name && phrase.text == "Pi") return one_term(1, {.pi_halves = 2});
    if (phrase.kind == Kind::name && defined_.contains(phrase.text))
      return read(*defined_.at(phrase.text));
    if (phrase.kind != Kind::call || phrase.parts.size() < 2) throw NotWritten();
    const std::string& function = phrase.parts[0].text;
    if (function == "Where")
      for (std::size_t i = 2; i < phrase.parts.size(); ++i)
        defined_[phrase.parts[i].parts.at(1).text] = &phrase.parts[i].parts.at(2);
    Terms value = read(phrase.parts[1]);
    if (is_one_of(function, "Where Pos")) return value;
    if (!is_one_of(function, "Add Sub Mul Div Pow")) return applied(function, value);
    for (std::size_t i = 2; i < phrase.parts.size(); ++i)
      value = combined(function, value, read(phrase.parts[i]));
    return value;
  }

 private:
  static Terms combined(const std::string& operation, Terms first, const Terms& second) {
    if (operation == "Pow") return raised(first, second);
    if (operation == "Mul") return times(first, second);
    if (operation == "Div") return times(first, reciprocal(second));
    for (const auto& [monomial, coefficient] : second)
      add_term(first, monomial, operation == "Add" ? coefficient : Rational(-coefficient));
    return first;
  }

  static Terms applied(const std::string& function, const Terms& argument) {
    if (function == "Neg") return times(one_term(-1), argument);
    if (function == "Sqrt") return square_root(argument);
    if (const auto exponent = as_rational(argument); exponent && function == "Exp")
      return one_term(1, {.exponent = *exponent});
    if (function == "Erf" && argument.size() == 1 && argument.begin()->second < 0)
      return applied("Neg", unexpanded("erf", applied("Neg", argument)));
    if (!is_one_of(function, "Exp Erf Erfc Log Atan")) throw NotWritten();
    return unexpanded(lower_case(function), argument);
  }

  std::map<std::string, const Phrase*> defined_;
};

}  // namespace
}  // namespace exact_forms

std::optional<std::string> exact_form(const numeric::Exact& number) {
  constexpr long bits = 256;
  const std::string source = number.expression();
  if (source.size() > exact_forms::most_characters_of_calcium) return std::nullopt;
  try {
    const syntax::Vocabulary none;
    const syntax::Script script = syntax::Grammar(source, none).script();
    std::string text =
        exact_forms::terms_text(exact_forms::Reader().read(script.body.parts.at(0).parts.at(0)));
    // Calcium's functions are complex, and the text's are real.
    const numeric::Ball gap = constant_value(syntax::parse(text, none), {bits}) - number.real(bits);
    if (gap.is_finite() && gap.contains_zero()) return text;
  } catch (const exact_forms::NotWritten&) {
  } catch (const InputError&) {
  }
  return std::nullopt;
}

}  // namespace gegen::calculus
