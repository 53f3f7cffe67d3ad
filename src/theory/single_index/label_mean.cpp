#include "theory/single_index/label_mean.hpp"

#include <algorithm>
#include <array>

#include "analysis/conditional_mean.hpp"
#include "analysis/inner_noise.hpp"
#include "analysis/symmetry.hpp"
#include "analysis/validate.hpp"
#include "calculus/algebra.hpp"
#include "calculus/respell.hpp"
#include "calculus/signs.hpp"
#include "channel/channel.hpp"
#include "core/limits.hpp"
#include "enclosure/projection.hpp"
#include "theory/single_index/moments.hpp"
#include "theory/single_index/zero_rules.hpp"

namespace gegen::theory {
namespace {

const std::string proved_not_integrable = "the label is not integrable: ";

std::string not_integrable(bool is_proved, const std::string& cause) {
  return (is_proved ? proved_not_integrable : "the label was not shown to be integrable: ") + cause;
}

/// Whether an enclosure over one of a few intervals excludes 0.
bool is_nonzero_somewhere(const syntax::Expr& f) {
  calculus::Evaluator<numeric::Ball> enclose(calculus::Program({f}, {64}));
  return std::ranges::any_of(std::array{-1.7, -0.3, 0.3, 1.7}, [&](double g) {
    return !enclose(numeric::Ball(g, 64).widen(1e-6)).contains_zero();
  });
}

}  // namespace

LabelMean::LabelMean(const model::Model& model, Budget& budget) {
  analysis::require_single_index(model);
  const auto damped = analysis::as_damped_link(model);
  // The moments give a polynomial its coefficients in closed form.
  if (damped && !calculus::rational_polynomial(model.components[0].outer))
    damping_ = damped->correlation;
  syntax::Expr mean = damping_ ? nullptr : analysis::label_mean(model);
  if (!mean && damped) {
    mean = analysis::label_mean(damped->link);
    damping_ = damped->correlation;
  }
  if (mean) series_.emplace(model.has_outer() ? calculus::without_null_events(mean) : mean);
  if (model.has_outer()) with_outer_ = model;
  if (damped || !model.has_outer()) {
    check_parts(damped ? damped->link : model, budget);
    // The place of the fault would be a value of the damped link's index, which is not g.
    if (damped && why_none_)
      why_none_ =
          is_proved_absent()
              ? not_integrable(true, "the function around the noise has a pole or grows too fast")
              : not_integrable(false, "no bound was found for the function around the noise");
  } else {
    check_through_outer(model, budget);
  }
}

bool LabelMean::is_proved_absent() const {
  return why_none_ && why_none_->starts_with(proved_not_integrable);
}

void LabelMean::check_parts(const model::Model& model, Budget& budget) {
  for (const auto& component : analysis::with_two_valued_laws(model).components) {
    const channel::Channel& channel = channel::of(component);
    if (channel.support() == channel::Support::two_values) continue;
    if (!channel.has_moment(1)) {
      const syntax::Expr size = component.weight * component.scale;
      why_none_ = not_integrable(calculus::has_isolated_zeros(size) ||
                                     !calculus::signs_of(size).zero || is_nonzero_somewhere(size),
                                 "its noise has no mean");
      return;
    }
    for (const auto& part : {component.location, component.scale}) {
      try {
        if (const auto cause = enclosure::divergence(component.weight * part, budget))
          why_none_ = not_integrable(true, *cause);
      } catch (const NotReached& error) {
        why_none_ = not_integrable(false, error.what());
      }
    }
  }
}

void LabelMean::check_through_outer(const model::Model& model, Budget& budget) {
  using calculus::Decision;
  const syntax::Expr y = syntax::symbol("y");
  try {
    WeightedModel weighted(model, std::nullopt, y);
    if (has_moment(weighted, 2, budget).decision == Decision::yes) {
      moments_ = std::make_shared<TypedMoments>(std::move(weighted));
      return;
    }
    const auto finding = has_moment({model, std::nullopt, make(syntax::Op::abs, {y})}, 1, budget);
    if (finding.decision != Decision::yes)
      why_none_ = not_integrable(finding.decision == Decision::no, finding.reason);
  } catch (const NotReached& error) {
    why_none_ = not_integrable(false, error.what());
  } catch (const InputError&) {
    why_none_ = not_integrable(false, "it is undefined or infinite at some values of the noise");
  }
}

Quantity LabelMean::coefficient(int k, int digits, int ahead, Budget& budget) {
  if (why_none_) return {};
  if (const auto rule = zero_by_the_law(k)) return Quantity::zero(*rule);
  Quantity value = series_ ? enclose(k, digits, ahead, budget) : estimate(k, digits, ahead, budget);
  if (series_ && moments_ && !value.ball().is_finite()) value = estimate(k, digits, ahead, budget);
  if (with_outer_ && k > 0 && value.ball().contains_zero() && !value.is_proved_zero())
    if (const auto rule = closed_form_zero_reason(*with_outer_, k)) return Quantity::zero(*rule);
  return value;
}

/// A mean over the noise hides the symmetries that the law shows.
std::optional<std::string> LabelMean::zero_by_the_law(int k) const {
  if (!with_outer_) return std::nullopt;
  if (k % 2 == 0 && analysis::is_odd(*with_outer_))
    return "parity: the label changes its sign with g";
  return analysis::Symmetry(*with_outer_).zero_reason(k);
}

Quantity LabelMean::enclose(int k, int digits, int ahead, Budget& budget) {
  if (!damping_ || k == 0) return series_->coefficient(k, digits, ahead, budget);
  Quantity plain = series_->coefficient(k, digits, ahead, budget);
  if (plain.is_proved_zero()) return plain;
  return plain.map([&](const numeric::Ball& value) {
    return value * pow(calculus::constant_value(damping_, {2 * numeric::bits_for(digits)}), k);
  });
}

std::optional<std::string> LabelMean::zero_reason(int k) {
  if (auto rule = zero_by_the_law(k)) return rule;
  return series_ ? series_->zero_reason(k) : std::nullopt;
}

Quantity LabelMean::estimate(int k, int digits, int ahead, Budget& budget) {
  // Fewer digits would cost about as much, and the next question would start again.
  constexpr int least_digits = 10;
  // How many decimals of ‖Y‖ beyond the digits are sought: at first, and for a small coefficient.
  constexpr std::array further_decimals{2, 12};
  if (!moments_)
    return Quantity::missing(
        "with noise inside the link it needs E y², which is not known to be finite");
  digits = std::clamp(digits, least_digits, limits::spectrum_digits);
  if (k >= std::ssize(estimates_) || digits > estimated_digits_) {
    estimated_digits_ = digits;
    attempts_ = 0;
  }
  const auto is_small = [&] {
    const numeric::Ball& ball = estimates_[k].ball();
    return !ball.contains_zero() && !has_digits(ball, digits);
  };
  while (attempts_ == 0 || (attempts_ < further_decimals.size() && is_small())) {
    const double enough = std::pow(10.0, -digits - further_decimals.at(attempts_++));
    try {
      const auto fresh = moments_->series(1, {std::max(k, ahead), digits, enough}, budget);
      estimates_.resize(std::max(estimates_.size(), fresh.size()));
      for (std::size_t i = 0; i < fresh.size(); ++i)
        if (!estimates_[i].ball().is_finite() ||
            fresh[i].ball().radius() < estimates_[i].ball().radius())
          estimates_[i] = fresh[i];
    } catch (const NotReached& error) {
      if (k >= std::ssize(estimates_)) return Quantity::missing(error.what());
    }
  }
  return estimates_[k];
}

}  // namespace gegen::theory
