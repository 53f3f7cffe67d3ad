#include "gegen/basis.hpp"

#include <fmt/format.h>

#include "api/checks.hpp"
#include "basis/harmonics.hpp"
#include "basis/smoothing.hpp"
#include "basis/terms.hpp"
#include "core/limits.hpp"
#include "enclosure/sphere_mean.hpp"

namespace gegen {
namespace {

/// Turns exact quantities into numbers at one dimension, or into formulas in d.
class BasisReader {
 public:
  BasisReader(Dimension d, int digits, int degree, int most_degree = limits::spectrum_degree)
      : d_(d), digits_(digits) {
    api::require_within("the degree", degree, 0, most_degree);
    api::require_within("the digits", digits, 1, limits::digits);
    if (d) api::require_within("the dimension", *d, 2, limits::dimension);
  }

  BasisQuantity operator()(const basis::Radical& quantity) const {
    checkpoint();
    if (!d_) return {{}, quantity.formula(), quantity.leading_term().formula()};
    const Value value = quantity.value(*d_, digits_);
    if (value.exact() == value.decimal()) return {value};
    return {value, quantity.at(*d_).formula(*d_)};
  }

  [[nodiscard]] BasisQuantity certified(Enclosure number, const char* name, Answer& answer) const {
    const Quantity quantity = std::move(number);
    api::require_digits(quantity, digits_, name, answer);
    return {quantity.value(digits_)};
  }

  [[nodiscard]] std::vector<BasisTerm> coefficients(const basis::TermList& terms) const {
    std::vector<BasisTerm> all;
    for (const auto& coefficient : terms.coefficients)
      all.push_back({terms.power(all.size()), (*this)(coefficient)});
    return all;
  }

  /// A constant that may use d.
  [[nodiscard]] syntax::Expr constant(const std::string& text, const std::string& option) const {
    syntax::Expr typed = api::checked_constant(text, {"d"});
    if (!d_) return typed;
    syntax::Expr fixed = substitute(typed, "d", syntax::number(*d_));
    if (!(calculus::constant_value(fixed, {64}).log2_magnitude() < 4 * limits::decimal_exponent))
      throw InputError("the value of --" + option + " is undefined or too large");
    return fixed;
  }

  /// Exact if the point is rational.
  [[nodiscard]] BasisQuantity value_at(const basis::TermList& terms, const syntax::Expr& point,
                                       const char* name, Answer& answer) const {
    if (const auto x = calculus::rational_value(point)) {
      if (mpz_sizeinbase(x->get_num_mpz_t(), 10) + mpz_sizeinbase(x->get_den_mpz_t(), 10) >
          limits::digits)
        throw InputError(
            fmt::format("the point is too long: the limit is {} digits", limits::digits));
      return (*this)(terms.at(*x, d_));
    }
    if (!d_) throw InputError("with -d d, the point must be a rational number");
    const auto enclosed = [&](long bits) { return calculus::constant_value(point, {bits}); };
    return certified({terms.at(enclosed, *d_, digits_)}, name, answer);
  }

 private:
  Dimension d_;
  int digits_;
};

}  // namespace

BasisDimensionResult basis_dimension(const BasisDimensionRequest& request, const Context& context) {
  const Call call(context);
  const BasisReader read(request.d, request.digits, request.degree, limits::polynomial_degree);
  return {{}, read(basis::harmonic_dimension(request.degree))};
}

BasisGegenbauerResult basis_gegenbauer(const BasisGegenbauerRequest& request,
                                       const Context& context) {
  const Call call(context);
  const BasisReader read(request.d, request.digits, request.degree);
  const basis::TermList terms{basis::gegenbauer_coefficients(request.degree), request.degree, -2};
  BasisGegenbauerResult result{{}, read.coefficients(terms), {}};
  if (request.at)
    result.value = read.value_at(terms, read.constant(*request.at, "at"), "Q(t)", result);
  return result;
}

BasisHermiteResult basis_hermite(const BasisHermiteRequest& request, const Context& context) {
  const Call call(context);
  const auto& [d, k, l, radius, digits] = request;
  const BasisReader read(d, digits, l);
  api::require_within("the order", k, 0, limits::spectrum_degree);
  const basis::TermList terms{basis::hermite_coefficients(k, l), l, 2};
  BasisHermiteResult result{{},
                            read.coefficients(terms),
                            read(basis::hermite_norm2(k, l)),
                            read(basis::hermite_mean(k, l)),
                            {}};
  if (radius) result.value = read.value_at(terms, read.constant(*radius, "radius"), "c(r)", result);
  if (terms.coefficients.empty())
    result.notes.emplace_back("The coefficient is 0 unless k − l is even and not negative.");
  return result;
}

BasisTensorResult basis_tensor(const BasisTensorRequest& request, const Context& context) {
  const Call call(context);
  const BasisReader read(request.d, request.digits, request.degree);
  const auto [reproducing_constant, norm2, second_moment] = basis::tensor_moments(request.degree);
  BasisTensorResult result{{}, {}, read(reproducing_constant), read(norm2), read(second_moment)};
  for (const auto& weight : basis::gegenbauer_coefficients(request.degree))
    result.weights.push_back(read(weight));
  return result;
}

BasisSmoothingResult basis_smoothing(const BasisSmoothingRequest& request, const Context& context) {
  const Call call(context);
  const int l = request.degree;
  const int digits = request.digits.value_or(10);
  const BasisReader read(request.d, digits, l);
  const syntax::Expr lambda = read.constant(request.lambda, "lambda");
  BasisSmoothingResult result;
  result.constant = read(basis::smoothing_constant(l));
  if (!request.d) {
    const auto [small_lambda, large_lambda, large_d] = basis::smoothing_formulas(l);
    result.small_lambda = {{}, small_lambda, large_d};
    result.large_lambda = {{}, large_lambda, large_d};
    return result;
  }
  const numeric::Ball size = calculus::constant_value(lambda, {64});
  if (size.is_negative()) throw InputError("--lambda must not be negative");
  if (const auto exact =
          basis::rational_smoothing(*request.d, l, size, calculus::rational_value(lambda))) {
    result.value = read(*exact);
    return result;
  }
  const auto enclosed = [&](long bits) { return calculus::constant_value(lambda, {bits}); };
  const auto series = basis::smoothing_by_series(*request.d, l, enclosed, digits);
  Budget budget = Budget::of(request.digits ? work::hard_answer : work::answer);
  result.value = read.certified(
      {series ? *series : enclosure::smoothing_multiplier(*request.d, l, lambda, digits, budget)},
      "m(λ)", result);
  return result;
}

}  // namespace gegen
