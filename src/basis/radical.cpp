#include "basis/radical.hpp"

#include <algorithm>

#include "core/control.hpp"
#include "core/text.hpp"

namespace gegen::basis {
namespace {

using numeric::Polynomial;

/// The same product, as plain text and as LaTeX.
struct Product {
  std::vector<std::string> text;
  std::vector<std::string> latex;

  void add(const Formula& factor) {
    text.push_back(factor.text);
    latex.push_back(factor.latex);
  }
  [[nodiscard]] Formula joined(const std::string& text_separator = "*") const {
    return text.empty() ? Formula{"1", "1"} : Formula{join(text, text_separator), join(latex, " ")};
  }
};

Formula plain(const Integer& number) { return {number.get_str(), number.get_str()}; }

Formula raised(const Formula& base, int exponent) {
  if (exponent == 1) return base;
  const std::string power = std::to_string(exponent);
  return {base.text + "^" + power, base.latex + "^{" + power + "}"};
}

Formula written(const Polynomial& p) {
  Product terms;
  for (int k = p.degree(); k >= 0; --k) {
    if (p[k] == 0) continue;
    Product term;
    if (abs(p[k]) != 1 || k == 0) term.add(plain(abs(p[k].get_num())));
    if (k > 0) term.add(raised({"d", "d"}, k));
    const std::string sign = k == p.degree() ? "" : p[k] < 0 ? "-" : "+";
    terms.add({sign + term.joined().text, sign + term.joined().latex});
  }
  const auto [text, latex] = terms.joined("");
  return terms.text.size() == 1 ? Formula{text, latex}
                                : Formula{"(" + text + ")", "(" + latex + ")"};
}

Formula quotient(const Product& above, const Product& below) {
  if (below.text.empty()) return above.joined();
  const auto [text, latex] = below.joined();
  return {above.joined().text + "/" + (below.text.size() > 1 ? "(" + text + ")" : text),
          "\\frac{" + above.joined().latex + "}{" + latex + "}"};
}

}  // namespace

Radical::Radical(const Polynomial& polynomial)
    : factor_(polynomial.degree() < 0 ? 0 : polynomial[polynomial.degree()]) {
  for (const auto& [irreducible, multiplicity] : polynomial.factors()) {
    factor_ /= numeric::pow(irreducible[irreducible.degree()], multiplicity);
    multiply(irreducible, 2 * multiplicity);
  }
}

Radical Radical::d_plus(int offset) {
  Radical result = 1;
  result.multiply(Polynomial({offset, 1}), 2);
  return result;
}

Radical Radical::gamma_ratio() {
  Radical result = 1;
  result.gamma_ = true;
  return result;
}

void Radical::multiply(const Polynomial& polynomial, int half_powers) {
  auto known = std::ranges::find(powers_, polynomial, &std::pair<Polynomial, int>::first);
  if (known == powers_.end()) known = powers_.emplace(known, polynomial, 0);
  if ((known->second += half_powers) == 0) powers_.erase(known);
}

/// Squares of small primes leave the root. A large one may stay, which is only less tidy.
void Radical::multiply_by_root(const Rational& square) {
  Integer rest = square.get_num() * square.get_den();
  factor_ /= square.get_den();
  for (unsigned long p = 2; p <= 1000 && p * p <= rest; ++p) {
    for (; mpz_divisible_ui_p(rest.get_mpz_t(), p * p) != 0; rest /= p * p) factor_ *= p;
  }
  const Integer common = gcd(rest, radicand_);
  factor_ *= common;
  radicand_ = radicand_ / common * (rest / common);
  if (const auto root = numeric::exact_sqrt(Rational(radicand_))) {
    factor_ *= *root;
    radicand_ = 1;
  }
}

Radical operator*(Radical a, const Radical& b) {
  a.factor_ *= b.factor_;
  if (a.factor_ == 0) return 0;
  if (b.radicand_ != 1) a.multiply_by_root(Rational(b.radicand_));
  for (const auto& [polynomial, half_powers] : b.powers_) a.multiply(polynomial, half_powers);
  a.gamma_ |= b.gamma_;
  return a;
}

Radical operator/(const Radical& a, Radical b) {
  b.factor_ = 1 / (b.factor_ * b.radicand_);
  for (auto& power : b.powers_) power.second = -power.second;
  return a * b;
}

Radical sqrt(Radical x) {
  x.multiply_by_root(std::exchange(x.factor_, 1));
  for (auto& power : x.powers_) power.second /= 2;
  return x;
}

Radical Radical::sum(const std::vector<Radical>& terms) {
  const auto first = std::ranges::find_if(terms, [](const Radical& x) { return x.factor_ != 0; });
  if (first == terms.end()) return 0;
  Radical common = *first;
  for (const auto& term : terms)
    for (const auto& [polynomial, half_powers] : (term / common).powers_)
      if (half_powers < 0) common.multiply(polynomial, half_powers);
  Polynomial total;
  for (const auto& term : terms) {
    checkpoint();
    const Radical ratio = term / common;
    Polynomial product({ratio.factor_});
    for (const auto& [polynomial, half_powers] : ratio.powers_)
      for (int i = 0; i < half_powers / 2; ++i) product = product * polynomial;
    total = total + product;
  }
  return common * Radical(total);
}

Radical Radical::at(const Integer& d) const {
  Radical result = *this;
  for (const auto& [polynomial, half_powers] : std::exchange(result.powers_, {})) {
    const Rational base = polynomial(Rational(d));
    if (base == 0) return 0;
    result.factor_ *= numeric::pow(base, half_powers / 2);
    if (half_powers % 2 != 0) result.multiply_by_root(numeric::pow(base, half_powers % 2));
  }
  return result;
}

Ball Radical::enclosure(const Integer& d, long precision) const {
  const Radical number = at(d);
  Ball value = Ball(number.factor_, precision) * sqrt(Ball(number.radicand_, precision));
  if (!number.gamma_) return value;
  // The two logarithms cancel to the extent of their size, which is below 2^70.
  const Ball half = ldexp(Ball(d, precision + 70), -1);
  return value * exp(lgamma(half + 0.5) - lgamma(half));
}

Value Radical::value(const Integer& d, int digits) const {
  const Radical number = at(d);
  if (const auto exact = number.rational()) return numeric::to_value(*exact, digits);
  return to_value(number.enclosure(d, numeric::bits_for(digits)), Grade::certified, digits)
      .with_exact(number.formula(d).text);
}

std::optional<Rational> Radical::rational() const {
  if (radicand_ != 1 || !powers_.empty() || gamma_) return std::nullopt;
  return factor_;
}

Radical Radical::leading_term() const {
  Radical term = *this;
  const Polynomial d({0, 1});
  for (const auto& [polynomial, half_powers] : std::exchange(term.powers_, {})) {
    term.multiply_by_root(numeric::pow(polynomial[polynomial.degree()], half_powers));
    term.multiply(d, half_powers * polynomial.degree());
  }
  return std::exchange(term.gamma_, false) ? term * sqrt(d_plus(0) / 2) : term;
}

Formula Radical::formula(const std::optional<Integer>& d) const {
  Product above;
  Product below;
  Product root_above;
  Product root_below;
  if (abs(factor_.get_num()) != 1) above.add(plain(abs(factor_.get_num())));
  if (factor_.get_den() != 1) below.add(plain(factor_.get_den()));
  if (radicand_ != 1) root_above.add(plain(radicand_));
  auto sorted = powers_;
  std::ranges::sort(sorted, {}, [](const auto& power) {
    return std::pair(power.first.degree(), power.first[0]);
  });
  for (const auto& [polynomial, half_powers] : sorted) {
    if (half_powers / 2 != 0)
      (half_powers > 0 ? above : below).add(raised(written(polynomial), std::abs(half_powers) / 2));
    if (half_powers % 2 != 0) (half_powers > 0 ? root_above : root_below).add(written(polynomial));
  }
  for (auto [root, product] : {std::pair(&root_above, &above), std::pair(&root_below, &below)}) {
    auto [text, latex] = root->joined();
    if (root->text.size() != 1 || text[0] != '(') text = "(" + text + ")";
    if (!root->text.empty()) product->add({"sqrt" + text, "\\sqrt{" + latex + "}"});
  }
  if (gamma_) {
    const std::string next = d ? Integer(*d + 1).get_str() : "(d+1)";
    const std::string here = d ? d->get_str() : "d";
    above.add({"gamma(" + next + "/2)", "\\Gamma(" + next + "/2)"});
    below.add({"gamma(" + here + "/2)", "\\Gamma(" + here + "/2)"});
  }
  const auto [text, latex] = quotient(above, below);
  const std::string sign = factor_ < 0 ? "-" : "";
  return {sign + text, sign + latex};
}

}  // namespace gegen::basis
