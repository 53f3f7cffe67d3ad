#include "theory/single_index/exponents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "analysis/conditional_mean.hpp"
#include "analysis/inner_noise.hpp"
#include "analysis/test_functions.hpp"
#include "analysis/validate.hpp"
#include "calculus/algebra.hpp"
#include "calculus/exact_form.hpp"
#include "calculus/exact_value.hpp"
#include "channel/channel.hpp"
#include "core/control.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "enclosure/projection.hpp"
#include "theory/single_index/spectrum.hpp"
#include "theory/single_index/zero_rules.hpp"

namespace gegen::theory {
namespace {

using model::Law;

/// A search gives up after this many zeros in a row that it cannot prove.
constexpr int most_unproved_zeros = 24;

bool is_two_valued(const model::Model& model) {
  const Law law = model.components[0].law;
  return channel::of(model.components[0]).support() == channel::Support::two_values &&
         std::ranges::all_of(model.components, [&](const auto& c) { return c.law == law; });
}

/// Additive noise of one size changes no exponent: it multiplies the Fourier transform of N_k by
/// the noise's, whose zeros are isolated.
model::Model without_additive_noise(model::Model model) {
  model = analysis::without_outer(model).value_or(model);
  auto& components = model.components;
  const model::Component first = components[0];
  const auto has_same_noise = [&](const model::Component& c) {
    return !c.outer && &channel::of(c) == &channel::of(first) && same(c.scale, first.scale);
  };
  if (channel::of(first).is_additive() && !uses_index(first.scale) &&
      std::ranges::all_of(components, has_same_noise))
    for (auto& c : components) c = {c.weight, Law::noise_free, c.location, syntax::number(0)};
  return model;
}

/// Exact arithmetic is not counted by a budget, so it is tried only where it is quick.
bool is_quick_to_integrate(const calculus::ClosedForm& form) {
  constexpr std::size_t most_breakpoints = 4;
  constexpr std::size_t most_coefficients = 40;
  std::size_t coefficients = 0;
  std::size_t weights = 0;
  for (const auto& piece : form.pieces)
    for (const auto& term : piece) coefficients += term.polynomial.size(), ++weights;
  return form.breakpoints.size() <= most_breakpoints && coefficients <= most_coefficients &&
         weights <= 2 * most_breakpoints &&
         std::ranges::all_of(form.breakpoints,
                             [](const auto& at) { return (at * at).rational().has_value(); });
}

/// Collects the reasons along a search for the first coefficient that is not zero.
class Search {
 public:
  explicit Search(std::string symbol) : symbol_(std::move(symbol)) {}

  void proved_zero(int k, const std::string& reason) {
    steps_.push_back(fmt::format("{}_{} = 0: {}", symbol_, k, reason));
    if (std::ranges::find(rules_, reason) == rules_.end()) rules_.push_back(reason);
  }
  void unproved_zero(int k, const Quantity& quantity) {
    const auto value = quantity.value(1);
    doubts_.push_back(
        fmt::format("{}_{} is {}", symbol_, k, value ? value->reason() : "not reached"));
    steps_.push_back(doubts_.back());
    lost_ |= !value || value->reason() == "not resolved";
  }
  [[nodiscard]] bool goes_on() const { return !lost_ && doubts_.size() < most_unproved_zeros; }

  [[nodiscard]] Exponent found(int k, bool proved, const std::string& how) const {
    std::string reason = fmt::format("{}_{} ≠ 0: {}", symbol_, k, how);
    auto steps = steps_;
    steps.push_back(reason);
    if (!rules_.empty()) reason += "; below it 0: " + join(rules_, "; ");
    if (!doubts_.empty()) reason += "; " + join(doubts_, "; ");
    return {k, proved && doubts_.empty(), reason, true, !doubts_.empty(), steps};
  }
  [[nodiscard]] Exponent gave_up(int k) const {
    return {std::nullopt,
            false,
            fmt::format("no {}_k was found to be non-zero up to k = {}{}", symbol_, k,
                        doubts_.empty() ? "" : "; " + doubts_.back()),
            !lost_,
            false,
            steps_};
  }

 private:
  std::string symbol_;
  std::vector<std::string> rules_;
  std::vector<std::string> doubts_;
  std::vector<std::string> steps_;
  bool lost_ = false;
};

}  // namespace

Exponents::Exponents(const model::Model& model, Budget& budget)
    : model_(model), symmetry_(model), mean_(model, budget) {
  if (auto damped = analysis::as_damped_link(model)) {
    model_ = std::move(damped->link);
    damping_ = std::move(damped->correlation);
  }
  model_ = analysis::with_two_valued_laws(std::move(model_));
}

Quantity Exponents::mu(int k, int digits, int ahead, Budget& budget) {
  return mean_.coefficient(k, digits, ahead, budget);
}

std::optional<std::string> Exponents::zero_reason(int k) {
  if (const auto known = zero_reasons_.find(k); known != zero_reasons_.end()) return known->second;
  auto reason = symmetry_.zero_reason(k);
  // A cheap enclosure spares the exact arithmetic wherever μ_k is plainly not zero.
  Budget glance = Budget::to_try(work::glance);
  if (!reason && (!mean_.is_enclosed() || mu(k, 1, 8, glance).ball().contains_zero())) {
    if (!is_two_valued(model_)) {
      reason = closed_form_zero_reason(model_, k);
    } else if (const auto rule = mean_.zero_reason(k)) {
      reason = "the label has two values, and its mean's coefficient is 0 (" + *rule + ")";
    }
  }
  return zero_reasons_[k] = reason;
}

std::vector<Quantity> Exponents::lambda2(const std::vector<int>& degrees, int digits,
                                         Budget& budget) {
  std::vector<Quantity> all(degrees.size());
  std::vector<int> open;
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    const int k = degrees[i];
    if (k == 0) {
      all[i] = Quantity::exactly({1}, "1");
    } else if (const auto reason = zero_reason(k)) {
      all[i] = Quantity::zero(*reason);
    } else if (is_two_valued(model_)) {
      // λ_k² = μ_k²/Var Y. Each factor of the variance is a probability, taken without
      // cancellation.
      const auto mean = analysis::label_mean(model_);
      const auto least = channel::of(model_.components[0]).outcomes(mean)[0].label;
      const Quantity top = mu(k, digits + 1, degrees.back(), budget);
      // The mean comes with μ_k, and will do unless one of the values is rare.
      const Quantity centre = value_probabilities_.empty() ? mu(0, 1, 0, budget) : Quantity();
      const Quantity variance =
          (centre - Enclosure{calculus::constant_value(least, {})}) * (Enclosure{1} - centre);
      if (variance.is_proved() && has_digits(variance.ball(), digits + 1)) {
        all[i] = top.map(numeric::square) / variance;
        continue;
      }
      if (value_probabilities_.empty())
        value_probabilities_ = {enclosure::HermiteSeries(mean - least),
                                enclosure::HermiteSeries(syntax::number(1) - mean)};
      all[i] = top.map(numeric::square);
      for (auto& series : value_probabilities_)
        all[i] = all[i] / series.coefficient(0, digits + 1, 0, budget);
    } else {
      open.push_back(k);
    }
  }
  try {
    auto estimates =
        spectrum(model_, std::nullopt, open, std::min(digits, limits::spectrum_digits), budget);
    for (std::size_t i = 0; damping_ && i < open.size(); ++i)
      if (!estimates[i].is_proved_zero())
        estimates[i] =
            estimates[i] *
            Enclosure{pow(calculus::constant_value(damping_, {2 * numeric::bits_for(digits)}),
                          2L * open[i])};
    for (std::size_t i = 0; i < open.size(); ++i)
      all[std::ranges::find(degrees, open[i]) - degrees.begin()] = estimates[i];
  } catch (const NotReached& error) {
    for (auto& quantity : all)
      if (!quantity.ball().is_finite()) quantity = Quantity::missing(error.what());
  }
  return all;
}

std::vector<ExactTerm> Exponents::exact_terms(int last) const {
  using numeric::Exact;
  // Further forms have integers too long to read.
  constexpr int last_written = 24;
  std::vector<ExactTerm> terms(last + 1);
  const syntax::Expr mean = no_mean() ? nullptr : analysis::label_mean(model_);
  try {
    const auto form = mean ? calculus::closed_form(mean) : std::nullopt;
    const auto damping = damping_ ? calculus::exact_value(damping_) : Exact(1);
    if (!form || !damping || !is_quick_to_integrate(*form)) return terms;
    calculus::HermiteIntegrals integrals(*form);
    const auto least =
        is_two_valued(model_)
            ? calculus::exact_value(channel::of(model_.components[0]).outcomes(mean)[0].label)
            : std::nullopt;
    Exact factor = 1;  // ρ^k/√k!
    Exact variance = 0;
    for (int k = 0; k <= std::min(last, last_written); ++k) {
      checkpoint();
      const auto integral = integrals(k);
      if (!integral) break;
      if (k == 0 && least) variance = (*integral - *least) * (1 - *integral);
      if (k > 0) factor = factor * *damping / sqrt(Exact(k));
      const Exact mu = *integral * factor;
      if (mu.real(64).contains_zero()) continue;
      terms[k].mu = calculus::exact_form(mu);
      if (!terms[k].mu) break;
      if (k > 0 && !variance.real(64).contains_zero())
        terms[k].lambda2 = calculus::exact_form(mu * mu / variance);
    }
  } catch (const TimedOut&) {
    throw;
  } catch (const NotReached&) {
  }
  return terms;
}

Exponent Exponents::information(Budget& budget) {
  if (no_mean()) return {std::nullopt, false, *no_mean(), mean_.is_proved_absent()};
  Search search("μ");
  int k = 1;
  const int last =
      mean_.ends_before(INT_MAX) ? 2 * limits::polynomial_degree : limits::spectrum_degree;
  for (; k <= last && search.goes_on(); ++k) {
    if (mean_.ends_before(k))
      return {std::nullopt, true, "the mean of the label does not depend on g"};
    const Quantity coefficient = mu(k, 1, (k + 7) / 8 * 8, budget);
    if (coefficient.is_proved_zero()) {
      search.proved_zero(k, coefficient.reason());
    } else if (coefficient.ball().contains_zero()) {
      search.unproved_zero(k, coefficient);
    } else {
      const bool proved = coefficient.is_proved();
      return search.found(k, proved, proved ? "its enclosure excludes 0" : "estimated, not proved");
    }
  }
  return search.gave_up(k - 1);
}

/// A polynomial link that is not constant has k* = 2 if it is even, and 1 if not.
std::optional<int> Exponents::polynomial_exponent() const {
  const auto plain = without_additive_noise(model_);
  const auto& link = plain.components[0];
  if (plain.components.size() > 1 || link.law != Law::noise_free ||
      !calculus::degree_of_part(link.location, calculus::Parity::odd))
    return std::nullopt;
  const auto form = calculus::closed_form(link.location);
  const auto coefficients =
      form && form->breakpoints.empty() ? as_polynomial(form->pieces[0]) : std::nullopt;
  if (!coefficients || coefficients->size() < 2) return std::nullopt;
  bool even = true;
  for (std::size_t j = 1; j < coefficients->size(); j += 2) {
    const auto sign = (*coefficients)[j].sign();
    if (sign.value_or(0) != 0) return 1;
    even &= sign.has_value();
  }
  return even && coefficients->back().sign().value_or(0) != 0 ? std::optional(2) : std::nullopt;
}

std::optional<std::string> Exponents::nonzero_reason(int k, Budget& budget) {
  Budget for_mean = is_two_valued(model_) || budget.seconds_left() < work::attempt
                        ? budget.share(1)
                        : Budget::to_try(work::attempt);
  if (const Quantity mean = mean_.is_enclosed() ? mu(k, 1, 8, for_mean) : Quantity();
      !mean.ball().contains_zero() && mean.is_proved())
    return fmt::format("μ_{} ≠ 0", k);
  if (is_two_valued(model_)) return std::nullopt;
  if (polynomial_exponent() == k)
    return model_.has_outer() ? "the label is one-to-one in a polynomial plus noise"
                              : "the link is a polynomial";
  for (const auto& mean : analysis::bounded_test_means(without_additive_noise(model_), {512})) {
    try {
      Budget attempt = Budget::to_try(work::attempt);
      const auto [coefficients, certified] = enclosure::project_on_hermite(mean, k, 48, attempt);
      if (certified && !coefficients[k].contains_zero())
        return "a bounded function of the label has an enclosure of this coefficient that excludes "
               "0";
    } catch (const TimedOut&) {
      throw;
    } catch (const NotReached&) {
      budget.spend(0.3e9);
    }
  }
  return std::nullopt;
}

Exponent Exponents::generative(Budget& budget) {
  if (analysis::ignores_index(model_))
    return {std::nullopt, true, "the label does not depend on g"};
  Search search("λ");
  int k = 1;
  try {
    for (; k <= limits::spectrum_degree && search.goes_on(); ++k) {
      if (const auto reason = zero_reason(k)) {
        search.proved_zero(k, *reason);
      } else if (const auto proof = nonzero_reason(k, budget)) {
        return search.found(k, true, *proof);
      } else if (const Quantity estimate = lambda2({k}, 3, budget)[0];
                 estimate.ball().contains_zero()) {
        search.unproved_zero(k, estimate);
      } else {
        const bool proved = estimate.is_proved();
        return search.found(k, proved,
                            proved ? "its enclosure excludes 0" : "estimated, not proved");
      }
    }
  } catch (const NotReached&) {
    search.unproved_zero(k++, {});
  }
  return search.gave_up(k - 1);
}

}  // namespace gegen::theory
