#include "calculus/cancel.hpp"

#include <algorithm>
#include <map>

#include "gegen/errors.hpp"

namespace gegen::calculus {
namespace {

/// Sums of products of powers. Canonical is made for parities, and would write an exponential's
/// powers, and a root's square, as unrelated atoms.
class Canceller {
 public:
  struct TooLong {};

  explicit Canceller(Budget& budget) : budget_(budget) {}

  Expr simplified(const Expr& f) {
    Expr factors = syntax::number(1);
    const Terms rest = numerator(terms_of(f), factors);
    if (rest.empty()) return syntax::number(0);
    const Expr result = factors * written(rest);
    const bool has_one_sign = std::ranges::all_of(
        rest, [&](const auto& term) { return sgn(term.second) == sgn(rest.begin()->second); });
    return has_one_sign || result->size < f->size ? result : f;
  }

 private:
  using Rational = numeric::Rational;
  /// Bases, by their numbers, with their exponents, which are not zero.
  using Powers = std::map<int, Rational>;
  /// Products with their coefficients, which are not zero.
  using Terms = std::map<Powers, Rational>;

  /// A call has whole exponents only. A bracket has others only where f takes its root.
  enum class Kind { call, exponential, bracket };
  struct Base {
    Kind kind;
    Expr formula;   ///< For an exponential, its argument.
    Terms content;  ///< The same in earlier bases; empty for a call.
  };

  /// Beyond these, the result would be too long to be of use in a search for zeros.
  static constexpr std::size_t most_products = 2'000;
  static constexpr std::size_t most_limbs = 200;
  static constexpr double nanoseconds_a_product = 1e3;

  static Terms unit(const Rational& factor = 1) {
    return factor == 0 ? Terms() : Terms{{Powers(), factor}};
  }

  template <class Map>
  static Map added(Map a, const Map& b, const Rational& factor = 1) {
    for (const auto& [key, value] : b)
      if ((a[key] += factor * value) == 0) a.erase(key);
    return a;
  }

  Terms times(const Terms& a, const Terms& b) {
    products_ += a.size() * b.size();
    if (products_ > most_products) throw TooLong();
    budget_.spend(nanoseconds_a_product * static_cast<double>(a.size() * b.size()));
    Terms sum;
    for (const auto& [left, x] : a) {
      for (const auto& [right, y] : b) {
        const Rational c = x * y;
        if (mpz_size(c.get_num_mpz_t()) + mpz_size(c.get_den_mpz_t()) > most_limbs) throw TooLong();
        sum = added(std::move(sum), Terms{{added(left, right), c}});
      }
    }
    return sum;
  }

  int number_of(Base base) {
    const auto known = std::ranges::find_if(bases_, [&](const Base& other) {
      return other.kind == base.kind && (base.kind == Kind::call ? same(other.formula, base.formula)
                                                                 : other.content == base.content);
    });
    const auto number = static_cast<int>(known - bases_.begin());
    if (known == bases_.end()) bases_.push_back(std::move(base));
    return number;
  }

  Terms raised(const Terms& base, const Rational& exponent) {
    if (base.empty() || exponent == 0) throw TooLong();
    if (exponent == 1) return base;
    const auto& [powers, c] = *base.begin();
    if (base.size() == 1 && exponent.get_den() == 1 && (c == 1 || exponent == -1))
      return {{added(Powers(), powers, exponent), 1 / c}};
    return {{Powers{{number_of({Kind::bracket, written(base), base}), exponent}}, 1}};
  }

  /// exp(factor Σ c m) = Π exp(m)^(factor c).
  Terms exponential(const Expr& u, int factor) {
    Powers result;
    for (const auto& [powers, c] : terms_of(u))
      result[number_of({Kind::exponential, written(powers), {{powers, 1}}})] = factor * c;
    return {{result, 1}};
  }

  /// A sum stays whole in a product, so that a factor which all terms share is found.
  Terms as_factor(const Terms& sum) {
    if (sum.size() < 2) return sum;
    const Rational& scale = sum.begin()->second;
    const Terms content = added(Terms(), sum, 1 / scale);
    return {{Powers{{number_of({Kind::bracket, written(content), content}), 1}}, scale}};
  }

  Terms terms_of(const Expr& f) {
    budget_.spend(nanoseconds_a_product);
    if (const auto value = rational_value(f)) return unit(*value);
    const auto logistic = [&](int rate) {
      return raised(added(unit(), exponential(f->args[0], -rate)), -1);
    };
    switch (f->op) {
      case Op::add:
      case Op::subtract:
      case Op::multiply:
      case Op::divide: {
        const Terms a = terms_of(f->args[0]);
        return combined(f->op, a, terms_of(f->args[1]));
      }
      case Op::negate: return added(Terms(), terms_of(f->args[0]), -1);
      case Op::sqrt: return raised(terms_of(f->args[0]), Rational(1, 2));
      case Op::exp: return exponential(f->args[0], 1);
      case Op::sigmoid: return logistic(1);
      case Op::tanh: return added(unit(-1), logistic(2), 2);
      case Op::power:
        if (const auto exponent = rational_value(f->args[1]))
          return *exponent == 0 ? unit() : raised(terms_of(f->args[0]), *exponent);
        break;
      default: break;
    }
    return {{Powers{{number_of({Kind::call, f, {}}), 1}}, 1}};
  }

  Terms combined(Op op, const Terms& a, Terms b) {
    if (op == Op::add || op == Op::subtract) return added(a, b, op == Op::add ? 1 : -1);
    if (op == Op::divide) b = raised(b, -1);
    const auto is_number = [](const Terms& x) { return x.size() == 1 && x.begin()->first.empty(); };
    if (is_number(a) || is_number(b)) return times(a, b);
    const Terms left = as_factor(a);
    return times(left, as_factor(b));
  }

  /// The least exponent of each base, which is 0 in a term without it.
  [[nodiscard]] Powers common_part(const Terms& terms) const {
    Powers common;
    for (int base = 0; base < std::ssize(bases_); ++base) {
      std::optional<Rational> least;
      for (const auto& [powers, c] : terms) {
        const Rational exponent = powers.contains(base) ? powers.at(base) : Rational(0);
        if (!least || exponent < *least) least = exponent;
      }
      if (least && *least != 0) common[base] = *least;
    }
    return common;
  }

  /// Divides by what all terms share, which clears denominators, and multiplies out the brackets,
  /// the outermost first. Shared parts that may vanish go to `factors`.
  Terms numerator(Terms terms, Expr& factors) {
    for (auto base = static_cast<int>(bases_.size());; terms = opened(terms, base)) {
      const Powers common = common_part(terms);
      if (!common.empty()) terms = times(terms, {{added(Powers(), common, -1), 1}});
      for (const auto& [shared, exponent] : common) {
        if (exponent < 0 || bases_[shared].kind == Kind::exponential) continue;
        const Expr factor = bases_[shared].kind == Kind::call
                                ? bases_[shared].formula
                                : written(numerator(bases_[shared].content, factors));
        factors = factors * factor;
      }
      const auto can_open = [&](const auto& term) {
        return term.first.contains(base) && term.first.at(base) >= 1;
      };
      do {
        if (--base < 0) return terms;
      } while (bases_[base].kind != Kind::bracket || std::ranges::none_of(terms, can_open));
    }
  }

  /// Multiplies out the whole part of each power of a bracket.
  Terms opened(const Terms& terms, int base) {
    Terms sum;
    for (const auto& [powers, c] : terms) {
      Powers left = powers;
      Terms product = unit(c);
      while (left.contains(base) && left.at(base) >= 1) {
        left = added(std::move(left), Powers{{base, -1}});
        product = times(product, bases_[base].content);
      }
      sum = added(std::move(sum), times(product, {{left, 1}}));
    }
    return sum;
  }

  [[nodiscard]] Expr written(const Powers& powers) const {
    Expr product = syntax::number(1);
    Expr argument = syntax::number(0);
    for (const auto& [base, exponent] : powers) {
      if (bases_[base].kind == Kind::exponential) {
        argument = argument + to_expression(exponent) * bases_[base].formula;
      } else {
        product = product * power(bases_[base].formula, to_expression(exponent));
      }
    }
    return is_literal(argument, "0") ? product : product * syntax::make(Op::exp, {argument});
  }

  [[nodiscard]] Expr written(const Terms& terms) const {
    Expr sum = syntax::number(0);
    for (const auto& [powers, c] : terms) sum = sum + to_expression(c) * written(powers);
    return sum;
  }

  Budget& budget_;
  std::vector<Base> bases_;
  std::size_t products_ = 0;
};

}  // namespace

Expr without_cancelling_terms(const Expr& f, Budget& budget) {
  try {
    return Canceller(budget).simplified(f);
  } catch (const Canceller::TooLong&) {
    return f;
  } catch (const InputError&) {
    // The result exceeds the size of an expression.
    return f;
  }
}

}  // namespace gegen::calculus
