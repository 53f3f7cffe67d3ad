#include "theory/single_index/large_d.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "analysis/validate.hpp"
#include "core/limits.hpp"
#include "theory/single_index/spectrum.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;
using numeric::factorial;
using numeric::Rational;

/// ‖ξ_ℓ‖² over λ_k² and its power of d, where k = ℓ + 2i.
Rational law_factor(int l, int i, bool norm_seen) {
  Rational factor = numeric::fraction(factorial(l + 2 * i), factorial(l));
  for (int j = 0; j < i; ++j)
    factor *= norm_seen ? numeric::fraction(1, 2 * (j + 1))
                        : numeric::pow(numeric::fraction(l + 2 * j, 2 * (j + 1)), 2);
  return factor;
}

/// What is known of each λ_k, fetched when it is first needed.
class HermiteSignals {
 public:
  HermiteSignals(Exponents& exponents, const std::vector<int>& degrees, int digits, Budget& budget)
      : exponents_(exponents), digits_(digits), budget_(budget) {
    const auto values = exponents.lambda2(degrees, digits, budget);
    for (std::size_t i = 0; i < degrees.size(); ++i) lambda2_[degrees[i]] = values[i];
  }

  const Quantity& lambda2(int k) {
    if (!lambda2_.contains(k)) lambda2_[k] = exponents_.lambda2({k}, digits_, budget_)[0];
    return lambda2_[k];
  }

  bool is_proved_not_zero(int k) {
    const auto [entry, fresh] = proofs_.try_emplace(k, false);
    try {
      if (fresh) entry->second = exponents_.nonzero_reason(k, for_proofs_).has_value();
    } catch (const OverBudget&) {
      // It stays open.
    }
    return entry->second;
  }

 private:
  Exponents& exponents_;
  int digits_;
  Budget& budget_;
  /// A λ_k² that is not resolved may have spent the other.
  Budget for_proofs_ = Budget::to_try(work::side);
  std::map<int, Quantity> lambda2_;
  std::map<int, bool> proofs_;
};

LargeDLaw law_of_degree(int l, HermiteSignals& signals, bool norm_seen, int digits) {
  // Each further λ_k costs an integral, and gives a weaker bound.
  constexpr std::size_t most_open_orders = 4;
  std::vector<int> open;
  for (int i = 0; l + 2 * i <= limits::spectrum_degree && open.size() < most_open_orders; ++i) {
    const int k = l + 2 * i;
    const Quantity& value = signals.lambda2(k);
    if (value.is_proved_zero()) continue;
    const std::string name = "λ_" + std::to_string(k) + "²";
    if (!value.ball().is_positive() && !signals.is_proved_not_zero(k)) {
      if (!value.ball().is_finite()) return {Quantity::missing(name + " was not reached")};
      open.push_back(k);
      continue;
    }
    Quantity constant =
        value * Enclosure{Ball(law_factor(l, i, norm_seen), numeric::bits_for(digits))};
    if (!has_digits(value.ball(), 1)) {
      constant = Quantity::missing(name + (value.ball().is_positive() ? " was not reached"
                                           : value.ball().is_finite()
                                               ? " is proved not to be 0, but too small to compute"
                                               : " is proved not to be 0, but was not reached"));
    } else if (!open.empty()) {
      constant = constant.as_estimate().with_reason("it rests on a λ_k = 0 that is not proved");
    }
    return {constant, (norm_seen ? -1.0 : -2.0) * i + 0.0, k, std::nullopt, open};
  }
  return {Quantity::missing("no λ_k of this parity was found to be non-zero")};
}

/// Four dimensions, 10^first, 10^(first + step), …, and the digits of the spectrum there.
struct Ladder {
  int first;
  int step;
  int digits;
};
/// Each has the digits that a correction of relative size 1/d leaves to its slope.
constexpr Ladder far_ladder{9, 3, 8};
constexpr Ladder near_ladder{4, 1, 6};

/// From a slope that was measured between two powers of 10, and the signal at the last of them.
LargeDLaw law_with_slope(double measured, double error, const Quantity& at_last,
                         std::pair<int, int> between) {
  const int last = between.second;
  // The power's error enters twice: up to the last d, and in the drift beyond it.
  const Quantity constant =
      at_last / Estimated{exp(Ball(measured).widen(2 * error) * last * log(Ball(10, 128)))};
  const double scale = std::pow(10.0, std::min(-std::floor(std::log10(error)), 12.0));
  const double power = std::round(measured * scale) / scale + 0.0;
  return {.constant = has_digits(constant.ball(), 1)
                          ? constant
                          : Quantity::missing("the error of the slope leaves it open"),
          .power = power,
          .slope_error = std::ceil((error + std::abs(power - measured)) * scale) / scale,
          .measured_between = between};
}

/// From the last two rungs, whose signals are the same within their errors.
LargeDLaw level_law(const Quantity& lower, const Quantity& upper, const Ladder& ladder) {
  // About what fitted_law allows for where the slopes differ only by their errors.
  constexpr int margin = 16;
  const Ball slope = log(upper.ball() / lower.ball()) / (ladder.step * log(Ball(10, 128)));
  return law_with_slope(0, margin * abs(slope).upper().to_double(), upper,
                        {ladder.first + 2 * ladder.step, ladder.first + 3 * ladder.step});
}

/// The laws from four spectra. Nothing for a degree that one of them does not resolve.
std::vector<std::optional<LargeDLaw>> laws_on_ladder(const model::Model& model,
                                                     const std::vector<int>& degrees,
                                                     const Ladder& ladder, Budget& budget) {
  // These give a power to about three decimals.
  constexpr int rough_digits = 4;
  constexpr int least_digits = 3;
  // A model that names d may have any power, and that gets all its digits.
  const bool names_d = model.uses_symbol("d");
  // Otherwise a signal that would need MPFR is left to a ladder of smaller d.
  const double least_signal = names_d ? 0 : 1e-56;
  constexpr int top = 3;
  const auto [first, step, digits] = ladder;
  std::vector<std::array<Quantity, top + 1>> values(degrees.size());
  std::vector<std::size_t> open(degrees.size());
  std::iota(open.begin(), open.end(), 0);
  const auto take = [&](int rung, int wanted_digits) {
    if (open.empty()) return;
    std::int64_t d = 1;
    for (int i = 0; i < ladder.first + rung * ladder.step; ++i) d *= 10;
    analysis::validate(model, d);
    std::vector<int> wanted;
    for (const std::size_t i : open) wanted.push_back(degrees[i]);
    const auto here = spectrum(model, d, wanted, wanted_digits, budget,
                               std::vector(wanted.size(), Ball(least_signal)));
    for (std::size_t k = 0; k < open.size(); ++k) values[open[k]].at(rung) = here[k];
    std::erase_if(open, [&](std::size_t i) {
      return !values[i].at(rung).is_proved_zero() &&
             !has_digits(values[i].at(rung).ball(), least_digits);
    });
  };
  // The largest d is the hardest. A rough look there tells how many digits the ladder can afford.
  const double before = budget.seconds_spent();
  bool is_sharp = names_d;
  if (!is_sharp) take(top, rough_digits);
  is_sharp |= budget.seconds_spent() - before < work::glance;
  if (is_sharp) take(top, digits);
  take(top - 1, is_sharp ? digits : rough_digits);
  std::vector<std::optional<LargeDLaw>> laws(degrees.size());
  std::erase_if(open, [&](std::size_t i) {
    const auto& [lowest, low, high, highest] = values[i];
    if (!is_sharp && high.ball().is_positive() && high.ball().overlaps(highest.ball()))
      laws[i] = level_law(high, highest, ladder);
    return laws[i].has_value();
  });
  for (int rung = top - 2; rung >= 0; --rung) take(rung, is_sharp ? digits : rough_digits);
  for (const std::size_t i : open) {
    const auto zeros = std::ranges::count_if(values[i], &Quantity::is_proved_zero);
    if (zeros == 0) laws[i] = fitted_law(values[i], first, step);
    if (zeros > top) laws[i] = {values[i][0]};
  }
  return laws;
}

}  // namespace

std::optional<Order> over_signal(const Order& cost, const LargeDLaw& law, double floor) {
  if (!law.has_power()) return std::nullopt;
  // Both are short decimals, and this takes the binary rounding out of their difference.
  const double power = std::round((cost.power - law.power) * 1e12) / 1e12;
  if (power + law.slope_error.value_or(0) < floor) return Order{floor, cost.logarithms};
  return Order{std::max(power, floor), cost.logarithms, law.slope_error, !law.open_orders.empty()};
}

std::vector<LargeDLaw> laws_from_hermite(Exponents& exponents, bool norm_seen,
                                         const std::vector<int>& degrees, int digits,
                                         Budget& budget) {
  HermiteSignals signals(exponents, degrees, digits, budget);
  std::vector<LargeDLaw> laws;
  for (const int l : degrees) {
    const auto reason = exponents.symmetry().zero_reason(l);
    laws.push_back(reason ? LargeDLaw{Quantity::zero(*reason)}
                          : law_of_degree(l, signals, norm_seen, digits));
  }
  return laws;
}

LargeDLaw fitted_law(const std::array<Quantity, 4>& values, int first, int step) {
  const Ball log10 = log(Ball(10, 128));
  const auto slope = [&](std::size_t i) {
    return log(values.at(i + 1).ball() / values.at(i).ball()) / (step * log10);
  };
  const Ball earlier = abs(slope(1) - slope(0));
  const Ball change = abs(slope(2) - slope(1));
  // How many such changes are still to come. A factor (log d)^c leaves the slope off by c/log d,
  // which is the first count. Changes that shrink more slowly are summed as a geometric series.
  Ball to_come = 1.5 + static_cast<double>(first) / step;
  const bool shrinks = change < earlier;
  if (shrinks) to_come = max(to_come, (change / (earlier - change)).upper());
  // The factor 2 is a margin. The earlier change stands in if the last is small by accident.
  const double error = (2 * to_come * change + earlier + slope(2).radius()).upper().to_double();
  // Exponents differ by halves, so a larger error tells nothing.
  if ((change.is_positive() && !shrinks) || !(error < 0.5))
    return {Quantity::missing("the slope in d has not settled")};

  return law_with_slope(slope(2).to_double(), error, values[3], {first, first + 3 * step});
}

std::vector<LargeDLaw> measured_laws(const model::Model& model, const std::vector<int>& degrees,
                                     Budget& budget) {
  if (degrees.empty()) return {};
  std::map<int, LargeDLaw> found;
  std::string why_not = "the spectrum was not resolved at large d";
  // Returns the degrees that it leaves open.
  const auto climb = [&](const std::vector<int>& wanted, const Ladder& ladder, Budget& available) {
    std::vector<int> open;
    try {
      const auto laws = laws_on_ladder(model, wanted, ladder, available);
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (laws[i]) found[wanted[i]] = *laws[i];
        if (!laws[i]) open.push_back(wanted[i]);
      }
    } catch (const NotReached& error) {
      why_not = error.what();
      return wanted;
    }
    return open;
  };
  try {
    Budget for_all = budget.share(1);
    Budget for_pairs = budget.share(1);
    const auto open = climb(degrees, far_ladder, for_all);
    if (!open.empty()) climb(open, near_ladder, budget);
    // A signal that falls fast is costly at large d, and must not keep the low degrees from it.
    for (auto next = open.begin(); open.size() > 2 && open.end() - next >= 2; next += 2)
      if (!climb({next, next + 2}, far_ladder, for_pairs).empty()) break;
  } catch (const InputError&) {
    why_not = "at large d the model is invalid, or its constants are past the limit";
  }
  std::vector<LargeDLaw> laws;
  for (const int degree : degrees)
    laws.push_back(found.contains(degree) ? found[degree] : LargeDLaw{Quantity::missing(why_not)});
  return laws;
}

}  // namespace gegen::theory
