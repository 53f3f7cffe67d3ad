#include "calculus/germ.hpp"

#include <algorithm>

namespace gegen::calculus {
namespace {

using Sequence = std::vector<Coefficient>;

constexpr double nanoseconds_a_term = 3e3;

Coefficient exact_pi() { return Coefficient(numeric::Exact::pi()); }
Coefficient zero_to_one() { return Coefficient(Range(0, 1)); }
Germ negated(const Germ& f) { return GermAlgebra::scaled(f, {-1}); }

bool is_steady(const Term& term) {
  return std::ranges::all_of(term.scale.parts,
                             [](const Scale::Part& part) { return part.factor.is_exact(); });
}

/// The same term on a scale with exact exponents, which can be compared with others.
Term steadied(Term term) {
  if (is_steady(term)) return term;
  for (auto& part : term.scale.parts) {
    if (part.factor.is_exact()) continue;
    const double most = arf_get_d(arb_midref(part.factor.range().high().get()), ARF_RND_CEIL);
    if (!std::isfinite(most)) throw Undecided();
    part.factor = Coefficient(numeric::Rational(most));
  }
  return {term.factor * zero_to_one(), term.scale * Scale()};
}

Germ merged(const Germ& terms) {
  Germ sum;
  for (const auto& term : terms) {
    auto place = sum.end();
    int order = -1;
    while (place != sum.begin() && (order = compare(term.scale, std::prev(place)->scale)) > 0)
      --place;
    if (order == 0) {
      std::prev(place)->factor = std::prev(place)->factor + term.factor;
    } else {
      sum.insert(place, term);
    }
  }
  std::erase_if(sum, [](const Term& term) { return term.factor.is_zero(); });
  return sum;
}

/// a_0 = first, and a_k = next(k, the earlier ones).
template <class Next>
Sequence sequence(const Coefficient& first, int count, const Next& next) {
  Sequence a{first};
  for (int k = 1; k < count; ++k) a.push_back(next(k, a));
  return a;
}

Sequence antiderivative(const Coefficient& value, const Sequence& slope) {
  return sequence(value, static_cast<int>(slope.size()) + 1,
                  [&](int k, const Sequence&) { return slope[k - 1] / k; });
}

Sequence taylor_of_exp(const Coefficient& c, int count) {
  return sequence(operate(Op::exp, c), count,
                  [](int k, const Sequence& a) { return a.back() / k; });
}

Sequence taylor_of_power(const Coefficient& c, const Coefficient& p, int count) {
  if (c.sign() != 1) throw Undecided();
  return sequence(operate(Op::power, c, p), count,
                  [&](int k, const Sequence& a) { return a.back() * (p - (k - 1)) / (k * c); });
}

Sequence taylor_of_log(const Coefficient& c, int count) {
  return antiderivative(operate(Op::log, c), taylor_of_power(c, -1, count - 1));
}

Sequence taylor_of_wave(Op op, const Coefficient& c, int count) {
  const Coefficient slope = op == Op::sin ? operate(Op::cos, c) : 0 - operate(Op::sin, c);
  return sequence(operate(op, c), count, [&](int k, const Sequence& a) {
    return k == 1 ? slope : a[k - 2] / (k * (1 - k));
  });
}

/// The derivative q has (1 + (c + t)²) q = 1.
Sequence taylor_of_atan(const Coefficient& c, int count) {
  const Coefficient first = 1 / (1 + operate(Op::power, c, 2));
  return antiderivative(operate(Op::atan, c),
                        sequence(first, count - 1, [&](int k, const Sequence& q) {
                          return (-2 * c * q[k - 1] - (k > 1 ? q[k - 2] : 0)) * first;
                        }));
}

}  // namespace

Germ GermAlgebra::constant(const Coefficient& value) {
  if (value.is_zero()) return {};
  return Germ{{value}};
}

Germ GermAlgebra::scaled(Germ f, const Term& by) {
  if (by.factor.is_zero()) return {};
  for (auto& term : f) term = {term.factor * by.factor, term.scale * by.scale};
  return f;
}

Term GermAlgebra::collapsed(const Germ& f) const {
  if (f.empty()) return {0};
  Coefficient factor = f.back().factor;
  for (std::size_t i = f.size() - 1; i > 0; --i) {
    budget_.spend(4 * nanoseconds_a_term);
    factor = f[i - 1].factor + factor * Coefficient(line_.range(f[i].scale / f[i - 1].scale));
  }
  return {factor, f[0].scale};
}

Range GermAlgebra::range(const Germ& f) const {
  const auto range_of_term = [&](const Term& term) {
    budget_.spend(4 * nanoseconds_a_term);
    return term.factor.range() * line_.range(term.scale);
  };
  Range each;
  for (const auto& term : f) each = each + range_of_term(term);
  return f.size() > 1 ? intersection(each, range_of_term(collapsed(f))) : each;
}

Germ GermAlgebra::ordered(const Germ& terms) const {
  budget_.spend(nanoseconds_a_term * static_cast<double>(terms.size()));
  Germ sum;
  try {
    sum = merged(terms);
  } catch (const Undecided&) {
    for (const auto& term : terms) sum.push_back(steadied(term));
    sum = merged(sum);
  }
  if (sum.size() > length_) {
    const Term rest = collapsed({sum.begin() + static_cast<long>(length_) - 1, sum.end()});
    sum.resize(length_);
    sum.back() = rest;
  }
  return sum;
}

Germ GermAlgebra::sum(Germ a, const Germ& b) const {
  a.insert(a.end(), b.begin(), b.end());
  return ordered(a);
}

Germ GermAlgebra::product(const Germ& a, const Germ& b) const {
  if (a.empty() || b.empty()) return {};
  // Multiples of a scale with inexact exponents could not be put in order, and an oscillating
  // factor loses by being multiplied out.
  const auto stays_whole = [](const Germ& f) {
    return !std::ranges::all_of(f, is_steady) || (f.size() == 1 && !f[0].factor.sign());
  };
  if (stays_whole(a) || stays_whole(b)) return scaled({collapsed(a)}, collapsed(b));
  Germ terms;
  for (const auto& by : a)
    for (auto& term : scaled(b, by)) terms.push_back(std::move(term));
  return ordered(terms);
}

GermAlgebra::Parts GermAlgebra::parts_of(const Germ& f) {
  Parts parts;
  for (const auto& term : f) {
    const int order = compare(term.scale, {});
    if (order == 0) {
      parts.centre = term.factor;
    } else {
      (order > 0 ? parts.large : parts.small).push_back(term);
    }
  }
  return parts;
}

Germ GermAlgebra::excess_of(const Germ& f) {
  return scaled({f.begin() + 1, f.end()}, {1 / f[0].factor, pow(f[0].scale, -1)});
}

// Taylor's formula, with Lagrange's remainder.
Germ GermAlgebra::composed(const Taylor& taylor, const Coefficient& centre,
                           const Germ& small) const {
  if (small.empty()) return constant(taylor(centre, 2)[0]);
  const int n = static_cast<int>(length_);
  const Sequence a = taylor(centre, n);
  Germ value = constant(taylor(centre + Coefficient(range(small) * Range(0, 1)), n + 1)[n]);
  for (int k = n - 1; k >= 0; --k) value = sum(constant(a[k]), product(value, small));
  return value;
}

Germ GermAlgebra::power(const Germ& f, const Coefficient& exponent) const {
  constexpr int most_by_products = 8;
  if (!exponent.range().is_finite()) throw Undecided();
  const auto& whole = exponent.rational();
  if (whole && whole->get_den() == 1 && *whole > 0 && *whole <= most_by_products && f.size() > 1 &&
      f[0].factor.sign()) {
    Germ result = f;
    for (int k = 1; k < *whole; ++k) result = product(result, f);
    return result;
  }
  const auto raised = [&](const Term& term) {
    return Term{calculus::operate(Op::power, term.factor, exponent), pow(term.scale, exponent)};
  };
  const Term all = collapsed(f);
  if (f.size() < 2 || !all.factor.sign()) return ordered({raised(all)});
  const auto binomial = [&](const Coefficient& c, int count) {
    return taylor_of_power(c, exponent, count);
  };
  return product({raised(f[0])}, composed(binomial, 1, excess_of(f)));
}

Germ GermAlgebra::switched(Op op, const Germ& a, const Germ& b) const {
  const Coefficient gap = collapsed(sum(a, negated(b))).factor;
  if (op != Op::min && op != Op::max && op != Op::abs) {
    const Coefficient value = calculus::operate(op, gap);
    const Range& range = value.range();
    return constant(is_below(range.low(), range.high())
                        ? value
                        : Coefficient(numeric::Rational(range.low().to_double())));
  }
  const Germ& other = op == Op::abs ? negated(a) : b;
  if (!is_below(gap.range().low(), 0)) return op == Op::min ? other : a;
  if (!is_below(0, gap.range().high())) return op == Op::min ? a : other;
  const Term x = collapsed(a);
  const Term y = collapsed(b);
  const bool is_first = b.empty() || (!a.empty() && compare(x.scale, y.scale) >= 0);
  const Scale& scale = is_first ? x.scale : y.scale;
  const Coefficient ratio(line_.range((is_first ? y.scale : x.scale) / scale));
  return {{calculus::operate(op, is_first ? x.factor : x.factor * ratio,
                             is_first ? y.factor * ratio : y.factor),
           scale}};
}

Germ GermAlgebra::rounded(Op op, const Germ& u) const {
  const auto [large, centre, small] = parts_of(u);
  if (!large.empty())
    return sum(u, constant(Coefficient(op == Op::floor ? Range(-1, 0) : Range(-0.5, 0.5))));
  if (small.empty()) return constant(calculus::operate(op, centre));
  // The centre may lie on a step, which u then nears from one side without reaching it.
  const Range nearby = range(small) + Range(plus_or_minus(ldexp(Ball(1), -Range::precision / 2)));
  const int side = collapsed(small).factor.sign().value_or(0);
  const auto& exact = centre.rational();
  const bool is_on_step = exact && exact->get_den() == (op == Op::floor ? 1 : 2);
  if (is_on_step && side != 0 && abs(nearby.ball()) < 1)
    return constant(calculus::operate(op, centre + Coefficient(side) / 4));
  return constant(calculus::operate(op, Coefficient(centre.range() + nearby)));
}

Germ GermAlgebra::exponential(const Germ& u) const {
  const auto [large, centre, small] = parts_of(u);
  Scale scale;
  for (const auto& term : large) {
    if (!term.factor.range().is_finite()) throw Undecided();
    scale.parts.push_back(part_of(term.factor, term.scale));
  }
  return product({{calculus::operate(Op::exp, centre), scale}}, composed(taylor_of_exp, 0, small));
}

Germ GermAlgebra::logarithm(const Germ& f) const {
  const Term all = collapsed(f);
  if (f.empty() || all.factor.sign() == -1) throw Undecided();
  Germ terms;
  for (const auto& part : all.scale.parts) {
    terms.push_back({part.factor, base_of(part)});
    // A scale is made only of what is positive on the half line.
    if (!part.base) std::ignore = line_.range_of_base(terms.back().scale.parts[0]);
  }
  if (!all.factor.sign()) return sum(terms, constant(calculus::operate(Op::log, all.factor)));
  terms.push_back({calculus::operate(Op::log, f[0].factor)});
  return sum(terms, composed(taylor_of_log, 1, excess_of(f)));
}

int GermAlgebra::direction(const Germ& u) const {
  if (parts_of(u).large.empty()) return 0;
  const auto sign = collapsed(u).factor.sign();
  if (!sign) throw Undecided();
  return *sign;
}

// By the exponential that is small, if one is.
Germ GermAlgebra::logistic(Op op, const Germ& u) const {
  const bool falls = direction(u) < 0;
  const Germ e = exponential(falls ? u : negated(u));
  const Germ one_more = sum(constant(1), e);
  if (op == Op::softplus) return sum(falls ? Germ() : u, logarithm(one_more));
  return product(falls ? e : constant(1), power(one_more, -1));
}

Germ GermAlgebra::arctangent(const Germ& u) const {
  const int side = direction(u);
  const auto [large, centre, small] = parts_of(side == 0 ? u : power(u, -1));
  const Germ value = composed(taylor_of_atan, centre, small);
  return side == 0 ? value : sum(constant(side * exact_pi() / 2), negated(value));
}

Germ GermAlgebra::gaussian_integral(const Germ& u, const Coefficient& a) const {
  const Coefficient height = calculus::operate(Op::sqrt, a / exact_pi());
  const int side = direction(u);
  if (side == 0) {
    // The derivative h has h′ = −2a (c + t) h.
    const auto taylor = [&](const Coefficient& c, int count) {
      const Coefficient first =
          calculus::operate(Op::exp, -1 * a * calculus::operate(Op::power, c, 2));
      return antiderivative(
          (1 + calculus::operate(Op::erf, calculus::operate(Op::sqrt, a) * c)) / 2,
          sequence(height * first, count - 1, [&](int k, const Sequence& h) {
            return -2 * a * (c * h[k - 1] + (k > 1 ? h[k - 2] : 0)) / k;
          }));
    };
    const auto [large, centre, small] = parts_of(u);
    return composed(taylor, centre, small);
  }
  // Beyond t > 0 the integral is exp(−a t²)/(2a t) Σ (−1)^k (2k − 1)!!/(2a t²)^k, and the
  // remainder is a share of the first term left out (DLMF 7.12.1).
  const Germ inverse = power(u, -1);
  const Germ step = scaled(product(inverse, inverse), {-1 / (2 * a)});
  Germ series = constant(zero_to_one());
  for (int k = static_cast<int>(length_); k > 0; --k)
    series = sum(constant(1), scaled(product(series, step), {2 * k - 1}));
  const Germ density = exponential(scaled(product(u, u), {-1 * a}));
  return sum(constant(side > 0 ? 1 : 0),
             product(scaled(density, {-1 * height / (2 * a)}), product(inverse, series)));
}

Germ GermAlgebra::operate(Op op, const Germ& a, const Germ& b) const {
  const auto twice_less_one = [&](const Germ& f) { return sum(scaled(f, {2}), constant(-1)); };
  switch (op) {
    case Op::add: return sum(a, b);
    case Op::subtract: return sum(a, negated(b));
    case Op::negate: return negated(a);
    case Op::multiply: return product(a, b);
    case Op::divide:
      if (b.empty()) throw Undecided();
      return product(a, power(b, -1));
    case Op::power:
      if (b.empty() || (b.size() == 1 && b[0].scale.parts.empty()))
        return power(a, collapsed(b).factor);
      if (is_below(collapsed(a).factor.range().low(), 0)) throw Undecided();
      return exponential(product(b, logarithm(a)));
    case Op::floor:
    case Op::round: return rounded(op, a);
    case Op::sqrt: return power(a, Coefficient(1) / 2);
    case Op::exp: return exponential(a);
    case Op::log: return logarithm(a);
    case Op::log1p: return logarithm(sum(constant(1), a));
    case Op::sin:
    case Op::cos: {
      const auto [large, centre, small] = parts_of(a);
      if (!large.empty()) throw Undecided();
      return composed([&](const Coefficient& c, int n) { return taylor_of_wave(op, c, n); }, centre,
                      small);
    }
    case Op::tanh: return twice_less_one(logistic(Op::sigmoid, scaled(a, {2})));
    case Op::sigmoid: return logistic(op, a);
    case Op::softplus:
      // It exceeds max(u, 0) by at most log 2.
      if (!parts_of(a).large.empty() && !collapsed(a).factor.sign())
        return sum(switched(Op::max, a, {}), constant(zero_to_one()));
      return logistic(op, a);
    case Op::atan: return arctangent(a);
    case Op::erf: return twice_less_one(gaussian_integral(a, 1));
    case Op::normal_cdf: return gaussian_integral(a, Coefficient(1) / 2);
    default: return switched(op, a, b);
  }
}

}  // namespace gegen::calculus
