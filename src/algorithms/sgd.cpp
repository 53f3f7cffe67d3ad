// Online SGD on the sphere, on the correlation loss −T(y, r) σ(⟨w, x⟩).

#include <fmt/core.h>

#include <cmath>

#include "algorithms/parts.hpp"
#include "analysis/validate.hpp"
#include "sim/data/translate.hpp"
#include "theory/single_index/weighted_model.hpp"

namespace gegen::algorithms {
namespace {

/// A typed activation and typed weights leave no use for a degree.
bool needs_degree(const Settings& settings) {
  return !settings.degree && !(settings.activation && settings.transform.formula);
}

int cheapest_sgd_degree(const model::Model& model, std::int64_t d) {
  return cheapest_degree(model, d, 1, [](int l) { return std::max(1.0, l - 1.0); });
}

void choose_sgd(const model::Model& model, std::int64_t d, Settings& settings) {
  require_weights(model, settings);
  if (needs_degree(settings)) settings.degree = cheapest_sgd_degree(model, d);
  // The loss of Q_ℓ has its last critical point below (ℓ − 1)/√d.
  choose_step(d, settings.activation ? 1 : std::max(1, *settings.degree - 1), std::nullopt,
              settings);
}

sim::Procedure sgd_procedure(const model::Model& model, std::int64_t d, const Settings& settings) {
  const auto dimension = static_cast<double>(d);
  const int degree = settings.degree.value_or(1);
  sim::Activation activation = sim::harmonic_activation(degree, dimension);
  if (settings.activation)
    activation = [dimension, formula = settings.activation](const sim::Term& s,
                                                            const sim::Term& r) {
      return sim::to_term(formula, {{s}, {{"r", r}, {"d", dimension}}});
    };
  return online_procedure(model, d, settings, activation,
                          weights_for(model, d, degree, settings.transform));
}

/// The diffusion over an e-fold of the overlap is small against it only if a² d is large.
bool starts_clear_of_chance(double start, std::int64_t d) {
  return start * start * static_cast<double>(d) >= 9;
}

/// At degree 1 there is no saddle to escape from. Typed weights may be heavy enough for one step to
/// undo a run.
bool sgd_concentrates(std::int64_t d, const Settings& settings) {
  return !settings.transform.formula && !settings.activation &&
         (settings.degree == 1 || starts_clear_of_chance(*settings.start, d));
}

std::vector<theory::AlgorithmCost> sgd_costs(const Signals& signals) {
  std::vector lines{theory::cost_at_best_degree({{"sgd_harmonic", "online SGD on Q_l"},
                                                 [](int l) { return l >= 3; },
                                                 [](double l) { return Order{l - 1}; },
                                                 [](double l) { return Order{l}; }},
                                                signals.d, signals.xi_norm2, signals.laws)};
  if (!analysis::has_limit(signals.model)) return lines;
  const auto add = [&](const theory::AlgorithmCost& line, const theory::Exponent& exponent) {
    lines.push_back(cost_from_exponent(
        line, signals.d, exponent, [](int k) { return k - 1; }, signals.digits));
  };
  // The analysis of SGD needs gradients with a variance.
  Budget budget = Budget::to_try(work::attempt);
  const theory::WeightedModel labels(signals.model, std::nullopt, syntax::symbol("y"));
  if (has_moment(labels, 2, budget).decision == calculus::Decision::no) {
    lines.push_back({"sgd", "online SGD"});
    lines.back().unavailable = "the label has no variance";
  } else {
    add({"sgd", "online SGD"}, signals.information);
  }
  add({"sgd_transformed", "online SGD, labels transformed"}, signals.generative);
  return lines;
}

SampleLaw sgd_law(const model::Model& model, std::int64_t d, const Settings& settings) {
  std::optional<int> degree = settings.degree;
  if (!degree && settings.transform.formula && analysis::has_limit(model)) {
    Budget budget = Budget::of(work::answer);
    degree = theory::Exponents(model, budget).information(budget).value;
  }
  if (!degree) degree = cheapest_sgd_degree(model, d);
  return {*degree, std::max(1.0, *degree - 1.0)};
}

/// The options as the theory takes them.
theory::SgdSetting drift_setting(const model::Model& model, std::int64_t d,
                                 const Settings& settings) {
  const auto degree = needs_degree(settings) ? generative_exponent(model) : settings.degree;
  if (settings.activation &&
      (uses_symbol(settings.activation, "r") || uses_symbol(settings.activation, "d")))
    throw InputError("the drift of SGD is for an activation free of r and d");
  return {d,
          settings.activation ? settings.activation
                              : make(syntax::Op::hermite_normalised, {syntax::index()}, 0, *degree),
          settings.transform,
          degree.value_or(1),
          settings.rate,
          settings.start.value_or(1 / std::sqrt(d))};
}

SharpCurve sgd_sharp_curve(const model::Model& model, Dimension d, const Settings& settings,
                           theory::CurveQuestion question) {
  if (!d) throw InputError("the curve of sgd needs a dimension: give -d");
  const auto setting = drift_setting(model, *d, settings);
  if (!question.overlap2)
    question.overlap2 = setting.start < 0.5 ? 0.25 : (1 + setting.start * setting.start) / 2;
  if (question.alphas.empty())
    question.alphas =
        alphas_around(sgd_curve(model, setting, {{}, question.overlap2, 2}).curve.alpha_needed,
                      {0.25, 0.5, 0.75, 0.9, 1, 1.1, 1.3, 1.5, 2, 3, 5});
  const auto drift = sgd_curve(model, setting, question);
  return {
      .method = "online SGD on the correlation loss",
      .weights = "the weights " + (setting.transform.formula ? to_string(setting.transform.formula)
                                                             : fmt::format("ζ_{}", setting.degree)),
      .caveat =
          "This follows the mean drift. From a start near 1/√d, single runs scatter widely around "
          "it.",
      .question = question,
      .curve = drift.curve,
      .online = SharpCurve::Online{setting, drift}};
}

std::vector<Expected> expect_of_sgd(const model::Model& model, std::int64_t d,
                                    const Settings& settings, const std::vector<double>& alphas,
                                    std::vector<std::string>& notes) {
  if (!settings.rate)
    throw InputError(
        "give the --rate of the runs, and their --start, --activation and --transform");
  const auto setting = drift_setting(model, d, settings);
  theory::CurveQuestion question{{}, (1 + setting.start) / 2, 5};
  // The drift is a mean: the runs lead or lag it, here by up to a third.
  for (const double alpha : alphas)
    question.alphas.insert(question.alphas.end(), {alpha, 0.75 * alpha, 1.33 * alpha});
  const auto curve = sgd_curve(model, setting, question).curve;
  if (!curve.reached) notes.push_back(fmt::format("At d = {}, {}.", d, curve.why_not));
  const bool binds = starts_clear_of_chance(setting.start, d);
  if (!binds)
    notes.push_back(
        fmt::format("At d = {} the start is below 3/√d, where chance rules the escape: the points "
                    "are not judged.",
                    d));
  std::vector<Expected> expected;
  for (std::size_t i = 0; i < curve.overlap2.size(); i += 3) {
    Leeway leeway = leeway_at(static_cast<double>(d), 1);
    if (const auto lag = curve.overlap2[i + 2].ball() - curve.overlap2[i + 1].ball();
        lag.is_finite()) {
      leeway.allowance += std::abs(lag.to_double()) / 2;
      leeway.spread += std::abs(lag.to_double());
    }
    expected.push_back({curve.overlap2[i], binds ? std::optional(leeway) : std::nullopt});
  }
  return expected;
}

}  // namespace

Algorithm sgd() {
  return {.name = "sgd",
          .options = {"transform", "activation", "rate", "start", "full", "find-m", "level"},
          .measures = Measures::overlap_and_time,
          .choose = choose_sgd,
          .procedure = sgd_procedure,
          .concentrates = sgd_concentrates,
          .costs = sgd_costs,
          .sample_law = sgd_law,
          .curve = sgd_sharp_curve,
          .expect = expect_of_sgd};
}

}  // namespace gegen::algorithms
