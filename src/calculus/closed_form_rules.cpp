#include <algorithm>

#include "calculus/closed_form.hpp"
#include "core/control.hpp"

namespace gegen::calculus {

using numeric::Rational;

HermiteIntegrals::HermiteIntegrals(const ClosedForm& f) {
  for (std::size_t i = 0; i < f.pieces.size(); ++i)
    for (const auto& term : f.pieces[i])
      add(term, i == 0 ? nullptr : &f.breakpoints[i - 1],
          i == f.breakpoints.size() ? nullptr : &f.breakpoints[i]);
}

void HermiteIntegrals::add(const ExponentialTerm& term, const Exact* low, const Exact* high) {
  const Exact twice_a = 1 - 2 * term.quadratic;
  const bool real = term.quadratic.sign() && term.linear.sign();
  if (!twice_a.real(64).is_positive() || (!real && (low != nullptr || high != nullptr))) {
    solvable_ = false;
    return;
  }
  const Exact centre = term.linear / twice_a;
  Moments moments{term, {}, {}};
  Exact share = 0;
  for (const auto& [end, side] : {std::pair(low, -1), std::pair(high, 1)}) {
    share = share + (end == nullptr ? 1 : side * erf(sqrt(twice_a / 2) * (*end - centre))) / 2;
    if (end != nullptr)
      moments.ends.emplace_back(
          *end, side * exp((term.linear - twice_a * *end / 2) * *end) / sqrt(2 * Exact::pi()));
  }
  moments.values.push_back(share * exp(term.linear * centre / 2) / sqrt(twice_a));
  moments_.push_back(std::move(moments));
}

std::optional<Exact> HermiteIntegrals::operator()(int k) {
  if (!solvable_) return std::nullopt;
  for (auto j = power_means_.size(); std::cmp_less_equal(j, k); ++j) {
    Exact mean = 0;
    for (auto& [term, ends, values] : moments_) {
      checkpoint();
      // By parts, 2A M_(n+1) = b M_n + n M_(n−1) − [g^n × weight].
      for (auto n = values.size() - 1; n + 1 < j + term.polynomial.size(); ++n) {
        Exact next = term.linear * values[n];
        if (n > 0) next = next + static_cast<int>(n) * values[n - 1];
        for (auto& [end, boundary] : ends) next = next - std::exchange(boundary, boundary * end);
        values.push_back(next / (1 - 2 * term.quadratic));
      }
      for (std::size_t i = 0; i < term.polynomial.size(); ++i)
        if (!term.polynomial[i].is_plain_zero()) mean = mean + term.polynomial[i] * values[i + j];
    }
    power_means_.push_back(mean);
  }
  const auto coefficients = numeric::hermite_coefficients(k);
  Exact integral = 0;
  for (int j = k % 2; j <= k; j += 2)
    integral = integral + Rational(coefficients[j]) * power_means_[j];
  return integral;
}

bool is_function_of_hermite_primitive(const ClosedForm& f, int k) {
  const auto whole = numeric::hermite_coefficients(k - 1);
  const numeric::Polynomial hermite(std::vector<Rational>(whole.begin(), whole.end()));
  const auto is_zero_of_primitive = [&](const Exact& g) {
    Exact value = 0;
    for (int j = k - 1; j >= 0; --j) value = value * g + hermite[j];
    return value.is_zero();
  };
  const auto is_power_of_primitive = [&](const ExponentialTerm& term) {
    const auto m = (-2 * term.quadratic).rational();
    const auto degree = std::ssize(term.polynomial) - 1;
    if (!term.linear.is_zero() || !m || m->get_den() != 1 || *m < 0 || *m * (k - 1) != degree)
      return false;
    numeric::Polynomial power({1});
    while (power.degree() < degree) power = power * hermite;
    for (int j = 0; j < degree; ++j)
      if (!(term.polynomial[j] - term.polynomial.back() * power[j]).is_zero()) return false;
    return true;
  };
  return std::ranges::all_of(f.breakpoints, is_zero_of_primitive) &&
         std::ranges::all_of(f.pieces, [&](const ExponentialSum& piece) {
           return std::ranges::all_of(piece, is_power_of_primitive);
         });
}

std::optional<std::vector<ClosedForm>> level_indicators(const ClosedForm& f) {
  std::vector<Exact> levels;
  std::vector<ClosedForm> indicators;
  for (std::size_t i = 0; i < f.pieces.size(); ++i) {
    const auto polynomial = as_polynomial(f.pieces[i]);
    if (!polynomial || polynomial->size() > 1) return std::nullopt;
    const Exact value = polynomial->empty() ? 0 : polynomial->front();
    // Two levels that are equal without a proof stay apart, which only shows the learner more.
    const auto level = std::ranges::find_if(
                           levels, [&](const Exact& other) { return (other - value).is_zero(); }) -
                       levels.begin();
    if (level == std::ssize(levels)) {
      levels.push_back(value);
      indicators.push_back({f.breakpoints, std::vector<ExponentialSum>(f.pieces.size())});
    }
    indicators[level].pieces[i] = {{{1}}};
  }
  return indicators;
}

}  // namespace gegen::calculus
