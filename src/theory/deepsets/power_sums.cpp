#include "theory/deepsets/power_sums.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "basis/characters.hpp"
#include "calculus/exact_value.hpp"
#include "calculus/program.hpp"
#include "core/ascii.hpp"
#include "core/limits.hpp"

namespace gegen::theory {
namespace {

using basis::Partition;
using numeric::Exact;
using numeric::Integer;
using numeric::Rational;
using syntax::Expr;
using syntax::Op;

/// √radicand × Π constants. The radicand is free of squares, and i is √−1.
struct Unit {
  Integer radicand = 1;
  std::vector<std::size_t> constants =
      {};  ///< Sorted. Those after one of even number are its conjugate.

  bool operator<(const Unit& other) const {
    return radicand != other.radicand ? radicand < other.radicand : constants < other.constants;
  }
};

/// The product is a whole number times a unit.
std::pair<Integer, Unit> operator*(const Unit& a, const Unit& b) {
  const Integer common = gcd(a.radicand, b.radicand);
  Unit unit{a.radicand * b.radicand / (common * common)};
  std::ranges::merge(a.constants, b.constants, std::back_inserter(unit.constants));
  return {a.radicand < 0 && b.radicand < 0 ? -common : common, unit};
}

using Surds = std::map<Unit, Rational>;
using TracePolynomial = std::map<std::pair<Unit, Partition>, Rational>;

template <class Sum, class Key>
void accumulate(Sum& sum, const Key& key, const Rational& value) {
  if ((sum[key] += value) == 0) sum.erase(key);
}

int weight_of(const Partition& parts) { return std::accumulate(parts.begin(), parts.end(), 0); }

void check_size(int weight, double terms) {
  if (weight > limits::polynomial_degree || terms > 1e5)
    throw InputError("a polynomial is limited to weight 1000 and to 1e5 terms");
}

class TraceAlgebra {
 public:
  explicit TraceAlgebra(Budget& budget) : budget_(budget) {}

  TracePolynomial expand(const Expr& e) {
    if (const auto value = calculus::rational_value(e)) return scaled({{{}, 1}}, *value);
    if (e->op == Op::symbol && e->text == "i") return {{{{-1}, {}}, 1}};
    if (is_power_sum(*e)) {
      const int k = e->text.size() > 5 ? 0 : std::stoi(e->text.substr(1));
      if (k < 1 || k > limits::polynomial_degree)
        throw InputError("power sums are numbered from 1 to the limit of " +
                         std::to_string(limits::polynomial_degree));
      return times({{{{}, {k}}, 1}}, root_of(Rational(1, e->text[0] == 'p' ? k : 1)));
    }
    if (e->op == Op::negate) return scaled(expand(e->args[0]), -1);
    if (e->op == Op::multiply) return times(expand(e->args[0]), expand(e->args[1]));
    if (e->op == Op::add || e->op == Op::subtract) {
      TracePolynomial sum = expand(e->args[0]);
      for (const auto& [key, value] : expand(e->args[1]))
        accumulate(sum, key, e->op == Op::add ? value : -value);
      return sum;
    }
    if (e->op == Op::divide && !find(e->args[1], is_power_sum))
      return times(expand(e->args[0]), inverse(e->args[1]));
    const auto last = e->args.empty() ? std::nullopt : calculus::rational_value(e->args.back());
    if (e->op == Op::sqrt && last && abs(last->get_num()) * last->get_den() < 1e12)
      return root_of(*last);
    if (e->op == Op::power && last && last->get_den() == 1 && *last >= 0) {
      if (*last > limits::polynomial_degree)
        throw InputError("the power is past the limit of " +
                         std::to_string(limits::polynomial_degree));
      const TracePolynomial base = expand(e->args[0]);
      check_power(base, static_cast<int>(last->get_num().get_si()));
      TracePolynomial result{{{}, 1}};
      for (int k = 0; k < *last; ++k) result = times(result, base);
      return result;
    }
    return opaque(e);
  }

  [[nodiscard]] Exact exactly(const Surds& number) const {
    Exact sum = 0;
    for (const auto& [unit, factor] : number) {
      Exact term = factor * sqrt(Exact(Rational(unit.radicand)));
      for (const std::size_t k : unit.constants) term = term * constants_[k];
      sum = sum + term;
    }
    return sum;
  }

  [[nodiscard]] ComplexQuantity report(const Surds& number, int digits) const {
    const Exact value = exactly(number);
    return {part_of(number, value + conjugate(value), false, digits),
            part_of(number, (value - conjugate(value)) / Exact::i(), true, digits)};
  }

 private:
  static bool is_power_sum(const syntax::Expression& e) {
    return e.op == Op::symbol && e.text.size() > 1 && ascii::is_digit(e.text[1]);
  }

  static Quantity part_of(const Surds& number, const Exact& twice, bool imaginary, int digits) {
    if (twice.is_zero()) return Quantity::exactly({0}, "0");
    Enclosure part{ldexp(twice.real(numeric::bits_for(digits)), -1)};
    std::string form;
    for (const auto& [unit, factor] : number) {
      if (!unit.constants.empty()) return part;
      if ((unit.radicand < 0) != imaginary) continue;
      form += (factor < 0     ? form.empty() ? "-" : " - "
               : form.empty() ? ""
                              : " + ") +
              Rational(abs(factor)).get_str();
      if (abs(unit.radicand) != 1) form += "*sqrt(" + Integer(abs(unit.radicand)).get_str() + ")";
    }
    return Quantity::exactly(part, form);
  }

  static TracePolynomial scaled(TracePolynomial p, const Rational& factor) {
    for (auto& term : p) term.second *= factor;
    return factor == 0 ? TracePolynomial() : p;
  }

  static TracePolynomial root_of(const Rational& square) {
    long radicand = Integer(square.get_num() * square.get_den()).get_si();
    Rational factor(radicand == 0 ? 0 : 1, square.get_den());
    for (long k = 2; k * k <= std::abs(radicand); ++k)
      for (; radicand % (k * k) == 0; radicand /= k * k) factor *= k;
    return scaled({{{{radicand}, {}}, 1}}, factor);
  }

  /// Refuses a power before it is multiplied out. Those of n single power sums give C(n+k−1, k)
  /// terms by themselves.
  static void check_power(const TracePolynomial& base, int k) {
    int weight = 0;
    std::set<int> singles;
    for (const auto& [key, value] : base) {
      weight = std::max(weight, weight_of(key.second));
      if (key.second.size() == 1) singles.insert(key.second[0]);
    }
    double terms = 1;
    for (int n = 1; std::cmp_less(n, singles.size()); ++n) terms *= static_cast<double>(k + n) / n;
    check_size(weight * k, terms);
  }

  TracePolynomial times(const TracePolynomial& a, const TracePolynomial& b) {
    TracePolynomial sum;
    for (const auto& [left, x] : a) {
      budget_.spend((2e3 + 50.0 * mpz_size(x.get_num_mpz_t())) * b.size());
      for (const auto& [right, y] : b) {
        const auto [factor, unit] = left.first * right.first;
        Partition parts;
        std::ranges::merge(left.second, right.second, std::back_inserter(parts));
        if (mpz_size(x.get_num_mpz_t()) + mpz_size(x.get_den_mpz_t()) > 10'000 ||
            unit.constants.size() > 1000)
          throw InputError("a polynomial's coefficients are limited to 1e5 digits");
        check_size(weight_of(parts), static_cast<double>(sum.size()));
        accumulate(sum, std::pair(unit, parts), x * y * factor);
      }
    }
    return sum;
  }

  TracePolynomial inverse(const Expr& constant) {
    const TracePolynomial divisor = expand(constant);
    if (divisor.empty()) throw InputError("division by zero");
    const auto& [key, factor] = *divisor.begin();
    if (divisor.size() > 1 || !key.first.constants.empty())
      return opaque(syntax::number(1) / constant);
    return {{key, 1 / (factor * key.first.radicand)}};
  }

  TracePolynomial opaque(const Expr& constant) {
    const auto value = calculus::exact_value(constant, {{"i", Exact::i()}});
    if (!value) throw InputError(to_string(constant) + " is not a polynomial in the power sums");
    if (!value->real(64).is_finite()) throw InputError(to_string(constant) + " is undefined");
    constants_.insert(constants_.end(), {*value, conjugate(*value)});
    return {{{{1, {constants_.size() - 2}}, {}}, 1}};
  }

  Budget& budget_;
  std::vector<Exact> constants_;
};

/// unit × Σ terms/denominator, all of one weight.
struct Homogeneous {
  Unit unit;
  std::map<Partition, Integer> terms;
  Integer denominator = 1;
};
using Graded = std::map<int, std::vector<Homogeneous>>;

Graded graded(const TracePolynomial& p) {
  std::map<std::pair<int, Unit>, std::map<Partition, Rational>> groups;
  for (const auto& [key, value] : p) groups[{weight_of(key.second), key.first}][key.second] = value;
  Graded parts;
  for (const auto& [key, terms] : groups) {
    Homogeneous& part = parts[key.first].emplace_back(Homogeneous{key.second, {}});
    for (const auto& term : terms) part.denominator = lcm(part.denominator, term.second.get_den());
    for (const auto& [partition, value] : terms) part.terms[partition] = value * part.denominator;
  }
  return parts;
}

/// Adds whole × a's factor × the conjugate of b's.
void add_pairing(Surds& sum, const Homogeneous& a, const Homogeneous& b, const Integer& whole) {
  Unit mirrored = b.unit;
  for (std::size_t& k : mirrored.constants) k ^= 1U;
  const auto [factor, unit] = a.unit * mirrored;
  accumulate(
      sum, unit,
      numeric::fraction(whole * factor * sgn(b.unit.radicand), a.denominator * b.denominator));
}

/// Calls visit(weight, parts of f, parts of g) for each weight that both have.
template <class Visit>
void each_common_weight(const Graded& f, const Graded& g, Visit visit) {
  for (const auto& [weight, parts] : f)
    if (g.contains(weight)) visit(weight, parts, g.at(weight));
}

void add_stable(const std::vector<Homogeneous>& f, const std::vector<Homogeneous>& g, Surds& sum) {
  for (const auto& a : f)
    for (const auto& b : g)
      for (const auto& [parts, value] : a.terms)
        if (b.terms.contains(parts))
          add_pairing(sum, a, b, value * b.terms.at(parts) * basis::centraliser_size(parts));
}

/// Adds the share of the shapes of n rows to sums[n], for n up to `rows`.
void add_by_rows(const std::vector<Homogeneous>& f, const std::vector<Homogeneous>& g, int weight,
                 int rows, std::map<int, Surds>& sums, Budget& budget) {
  std::map<std::map<Partition, Integer>, basis::SchurExpansion> expansions;
  const auto expansion = [&](const Homogeneous& part) -> const auto& {
    return expansions.try_emplace(part.terms, part.terms, weight, rows, budget).first->second;
  };
  for (const auto& a : f) {
    for (const auto& b : g) {
      const auto products = expansion(a).products_by_rows(expansion(b));
      for (int n = 0; n <= rows; ++n) add_pairing(sums[n], a, b, products[n]);
    }
  }
}

/// The last number of rows that contributes.
std::optional<int> stable_from(const Graded& f, const Graded& g, const TraceAlgebra& algebra) {
  // Only the top weight's sign character has as many rows as that weight, and it seldom cancels.
  const auto at_sign = [](const Homogeneous& part) {
    Integer sum;
    for (const auto& [parts, value] : part.terms)
      sum += (weight_of(parts) - parts.size()) % 2 == 0 ? value : -value;
    return sum;
  };
  std::map<int, Surds> sums;
  each_common_weight(f, g, [&](int weight, const auto& left, const auto& right) {
    sums = {{weight, {}}};
    for (const auto& a : left)
      for (const auto& b : right) add_pairing(sums[weight], a, b, at_sign(a) * at_sign(b));
  });
  try {
    Budget budget = Budget::to_try(work::side_asked_for);
    if (!sums.empty() && algebra.exactly(sums.begin()->second).is_zero())
      each_common_weight(f, g, [&](int weight, const auto& left, const auto& right) {
        add_by_rows(left, right, weight, weight, sums, budget);
      });
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const OverBudget&) {
    return std::nullopt;
  }
  std::erase_if(sums, [&](const auto& entry) { return algebra.exactly(entry.second).is_zero(); });
  return sums.empty() ? 1 : std::max(1, sums.rbegin()->first);
}

}  // namespace

InnerProduct power_sum_product(const Expr& f, const Expr& g, std::int64_t n, int digits,
                               Budget& budget) {
  TraceAlgebra algebra(budget);
  const Graded left = graded(algebra.expand(f));
  const Graded right = same(f, g) ? left : graded(algebra.expand(g));
  Surds limit;
  std::map<int, Surds> by_rows;
  each_common_weight(left, right, [&](int weight, const auto& a, const auto& b) {
    add_stable(a, b, limit);
    weight <= n ? add_stable(a, b, by_rows[0])
                : add_by_rows(a, b, weight, static_cast<int>(n), by_rows, budget);
  });
  Surds value;
  for (const auto& share : by_rows)
    for (const auto& [unit, factor] : share.second) accumulate(value, unit, factor);
  return {algebra.report(value, digits), algebra.report(limit, digits),
          stable_from(left, right, algebra)};
}

}  // namespace gegen::theory
