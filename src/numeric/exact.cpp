#include "numeric/exact.hpp"

#include "gegen/errors.hpp"
#include "numeric/calcium.hpp"
#include "numeric/complex_ball.hpp"

namespace gegen::numeric {
namespace {

ca_ctx_struct* context() {
  struct Context {
    Context() { ca_ctx_init(value); }
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context() { ca_ctx_clear(value); }
    ca_ctx_t value;
  };
  thread_local Context context;
  return context.value;
}

}  // namespace

struct Exact::Number {
  Number() { ca_init(value, context()); }
  Number(const Number&) = delete;
  Number& operator=(const Number&) = delete;
  ~Number() { ca_clear(value, context()); }
  ca_t value;
};

template <class Function, class... Operands>
Exact Exact::computed(Function function, const Operands&... operands) {
  Exact result;
  function(result.number_->value, operands.number_->value..., context());
  return result;
}

Exact::Exact(int whole) : number_(std::make_shared<Number>()) {
  ca_set_si(number_->value, whole, context());
}

Exact::Exact(const Rational& number) : Exact() {
  fmpq_t value;
  fmpq_init(value);
  fmpq_set_mpq(value, number.get_mpq_t());
  ca_set_fmpq(number_->value, value, context());
  fmpq_clear(value);
}

Exact Exact::pi() { return computed(ca_pi); }
Exact Exact::i() { return computed(ca_i); }

std::vector<Exact> Exact::real_roots(const Polynomial& irreducible) {
  const int count = irreducible.degree();
  qqbar_ptr all = _qqbar_vec_init(count);
  qqbar_roots_fmpq_poly(all, irreducible.get(), QQBAR_ROOTS_IRREDUCIBLE);
  std::vector<Exact> roots;
  for (int k = 0; k < count; ++k)
    if (qqbar_is_real(all + k) != 0)
      ca_set_qqbar(roots.emplace_back().number_->value, all + k, context());
  _qqbar_vec_clear(all, count);
  return roots;
}

bool Exact::is_zero() const { return ca_check_is_zero(number_->value, context()) == T_TRUE; }

bool Exact::is_plain_zero() const {
  return ca_is_zero_check_fast(number_->value, context()) == T_TRUE;
}

std::optional<int> Exact::sign() const {
  if (is_zero()) return 0;
  const Exact zero;
  if (ca_check_gt(number_->value, zero.number_->value, context()) == T_TRUE) return 1;
  if (ca_check_lt(number_->value, zero.number_->value, context()) == T_TRUE) return -1;
  return std::nullopt;
}

std::optional<Rational> Exact::rational() const {
  if (!CA_IS_QQ(number_->value, context())) return std::nullopt;
  Rational result;
  fmpq_get_mpq(result.get_mpq_t(), CA_FMPQ(number_->value));
  return result;
}

Ball Exact::real(long precision) const {
  ComplexBall enclosure(Ball(0, precision));
  ca_get_acb(enclosure.get(), number_->value, precision, context());
  return enclosure.is_finite() ? enclosure.real() : Ball::whole_line();
}

std::string Exact::expression() const {
  fexpr_t tree;
  fexpr_init(tree);
  ca_get_fexpr(tree, number_->value, 0, context());
  const std::unique_ptr<char, void (*)(void*)> text(fexpr_get_str(tree), flint_free);
  fexpr_clear(tree);
  return text.get();
}

Exact operator+(const Exact& a, const Exact& b) { return Exact::computed(ca_add, a, b); }
Exact operator-(const Exact& a, const Exact& b) { return Exact::computed(ca_sub, a, b); }
Exact operator*(const Exact& a, const Exact& b) { return Exact::computed(ca_mul, a, b); }
Exact operator/(const Exact& a, const Exact& b) { return Exact::computed(ca_div, a, b); }
Exact pow(const Exact& base, const Exact& exponent) {
  return Exact::computed(ca_pow, base, exponent);
}
Exact conjugate(const Exact& x) { return Exact::computed(ca_conj, x); }
Exact sqrt(const Exact& x) { return Exact::computed(ca_sqrt, x); }
Exact exp(const Exact& x) { return Exact::computed(ca_exp, x); }
Exact log(const Exact& x) { return Exact::computed(ca_log, x); }
Exact atan(const Exact& x) { return Exact::computed(ca_atan, x); }
Exact erf(const Exact& x) {
  // Further out, 1 − erf would cancel more digits than an enclosure of it is given.
  constexpr double far = 30;
  const Ball rough = x.real(64);
  if (rough > far) return 1 - Exact::computed(ca_erfc, x);
  if (rough < -far) return Exact::computed(ca_erfc, 0 - x) - 1;
  return Exact::computed(ca_erf, x);
}

int decided_sign(const Exact& x) {
  if (const auto rational = x.rational()) return sgn(*rational);
  for (const long precision : {64, 4096, 16384}) {
    const Ball ball = x.real(precision);
    if (!ball.contains_zero()) return ball.is_positive() ? 1 : -1;
    if (x.is_zero()) return 0;
  }
  throw NotReached("exact arithmetic could not decide whether two numbers are equal");
}

double exact_cost(const Exact& x) {
  const auto rational = x.rational();
  return rational ? 500 + 20.0 * mpz_size(rational->get_num_mpz_t()) : 3e4;
}

}  // namespace gegen::numeric
