// Online SGD on the sphere, on the correlation loss −T(y, r) σ(⟨w, x⟩) or the squared loss.

#include <fmt/format.h>

#include <cmath>

#include "algorithms/parts.hpp"
#include "algorithms/setup.hpp"
#include "analysis/conditional_mean.hpp"
#include "analysis/symmetry.hpp"
#include "analysis/validate.hpp"
#include "calculus/algebra.hpp"
#include "channel/channel.hpp"
#include "sim/data/translate.hpp"
#include "theory/single_index/moments.hpp"

namespace gegen::algorithms {
namespace {

/// A typed activation and typed weights leave no use for a degree.
bool needs_degree(const Settings& settings) {
  return !settings.degree && !(settings.activation && settings.transform.formula);
}

/// Near the overlap 1/√d, the losses of Q_ℓ and he_ℓ differ at leading order. So from a random
/// start the simulator takes ζ_k and he_k, as the curve does.
bool takes_hermite(const model::Model& model, const Settings& settings) {
  return settings.random_start && analysis::has_limit(model) && model.norm_seen;
}

syntax::Expr hermite_of_index(int degree) {
  return make(syntax::Op::hermite_normalised, {syntax::index()}, 0, degree);
}

int cheapest_sgd_degree(const model::Model& model, std::int64_t d) {
  return cheapest_degree(model, d, 1, [](int l) { return std::max(1.0, l - 1.0); });
}

/// The options as the theory takes them.
theory::SgdSetting drift_setting(const model::Model& model, Dimension d, const Settings& settings) {
  const auto degree = needs_degree(settings) ? generative_exponent(model) : settings.degree;
  if (settings.activation &&
      (uses_symbol(settings.activation, "r") || uses_symbol(settings.activation, "d")))
    throw InputError("the drift of SGD is for an activation free of r and d");
  return {d,
          settings.loss,
          settings.activation ? settings.activation : hermite_of_index(*degree),
          settings.transform,
          degree.value_or(1),
          rate_at(settings, d),
          settings.start || settings.random_start || !d ? settings.start : 1 / std::sqrt(*d)};
}

/// The best rate from a random start, where the theory has one.
std::optional<double> rate_of_the_theory(const model::Model& model, std::int64_t d,
                                         const Settings& settings) {
  if (model.indices > 1) return std::nullopt;
  try {
    const double rate = sgd_curve(model, drift_setting(model, d, settings),
                                  {{}, settings.level * settings.level, 2, true})
                            .rate;
    return std::isnan(rate) ? std::nullopt : std::optional(rate);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void choose_sgd(const model::Model& model, std::int64_t d, Settings& settings) {
  require_weights(model, settings);
  if (needs_degree(settings))
    settings.degree =
        takes_hermite(model, settings) ? generative_exponent(model) : cheapest_sgd_degree(model, d);
  if (!settings.rate && settings.random_start)
    settings.rate = rate_of_the_theory(model, d, settings);
  // The loss of Q_ℓ has its last critical point below (ℓ − 1)/√d.
  choose_step(d, settings.activation ? 1 : std::max(1, *settings.degree - 1), std::nullopt,
              settings);
}

sim::Procedure sgd_procedure(const model::Model& model, std::int64_t d, const Settings& settings) {
  const auto dimension = static_cast<double>(d);
  const int degree = settings.degree.value_or(1);
  sim::Activation activation = sim::harmonic_activation(degree, dimension);
  const bool hermite = takes_hermite(model, settings);
  if (settings.activation || hermite)
    activation = [dimension,
                  formula = settings.activation ? settings.activation : hermite_of_index(degree)](
                     const sim::Term& s, const sim::Term& r) {
      return sim::to_term(formula, {{s}, {{"r", r}, {"d", dimension}}});
    };
  return online_procedure(model, d, settings, activation,
                          weights_for(model, d, degree, settings.transform, hermite));
}

constexpr const char* transformed_labels =
    "The labels are transformed, so the generative exponent rules and not the information "
    "exponent. For SGD on the labels themselves, give --transform y and an --activation.";

Setup sgd_setup(const model::Model& model, const Settings& settings) {
  const int degree =
      needs_degree(settings) ? generative_exponent(model) : settings.degree.value_or(1);
  const bool hermite = takes_hermite(model, settings);
  return online_setup(
      settings, posterior_words(degree, hermite),
      hermite ? to_string(hermite_of_index(degree)) : fmt::format("Q_{}(g/r)", degree));
}

/// The diffusion over an e-fold of the overlap is small against it only if a² d is large.
bool starts_clear_of_chance(double start, std::int64_t d) {
  return start * start * static_cast<double>(d) >= 9;
}

/// At degree 1 there is no saddle to escape from. Typed weights may be heavy enough for one step to
/// undo a run.
bool sgd_concentrates(std::int64_t d, const Settings& settings) {
  return !settings.transform.formula && !settings.activation &&
         settings.loss == theory::Loss::correlation &&
         (settings.degree == 1 || starts_clear_of_chance(settings.start.value_or(0), d));
}

bool has_two_values(const model::Model& model) {
  const auto laws = analysis::with_two_valued_laws(model).components;
  return laws.size() == 1 && channel::of(laws[0]).support() == channel::Support::two_values;
}

/// μ_k²/Var y, the signal of the labels as they are. Missing if it is dear.
Quantity untransformed_signal(const theory::WeightedModel& labels, const Signals& signals, int k) {
  // A label with two values has no other weights, so this is λ_k².
  if (const auto law = signals.laws.find(k);
      law != signals.laws.end() && law->second.order == k && has_two_values(signals.model))
    return law->second.constant;
  Budget budget = Budget::to_try(work::attempt);
  try {
    theory::TypedMoments moments(labels);
    const auto mean = [&](int power) {
      return moments.series(power, {0, signals.digits + 1, 1e-12}, budget)[0];
    };
    const Quantity second = mean(2);
    Quantity variance = second - signals.mean.map(numeric::square);
    if (!has_digits(variance.ball(), signals.digits + 1))
      variance = second - mean(1).map(numeric::square);
    return signals.first_mu.map(numeric::square) / variance;
  } catch (const NotReached&) {
    checkpoint();
    return {};
  }
}

std::vector<theory::AlgorithmCost> sgd_costs(const Signals& signals) {
  std::vector lines{theory::cost_at_best_degree({{"sgd_harmonic", "online SGD on Q_l"},
                                                 [](int l) { return l >= 3; },
                                                 [](double l) { return Order{l - 1}; },
                                                 [](double l) { return Order{l}; }},
                                                signals.d, signals.xi_norm2, signals.laws)};
  if (!analysis::has_limit(signals.model)) return lines;
  const auto best_signal = [&](int k) {
    return signals.xi_norm2.contains(k) ? signals.xi_norm2.at(k) : Quantity();
  };
  const auto add = [&](const theory::AlgorithmCost& line, const theory::Exponent& exponent,
                       const std::function<Quantity(int)>& signal) {
    lines.push_back(cost_from_exponent(line, signals.d, exponent, [&](int k) {
      const Order samples{std::max(k - 1.0, 1.0), k == 2 ? 1 : 0};
      return theory::ExponentLaw{samples, samples.logarithms, k, samples.power, signal(k)};
    }));
  };
  // The analysis of SGD needs gradients with a variance.
  Budget budget = Budget::to_try(work::attempt);
  const theory::WeightedModel labels(signals.model, std::nullopt, syntax::symbol("y"));
  const auto has_variance = has_moment(labels, 2, budget).decision;
  if (has_variance == calculus::Decision::no) {
    lines.push_back({"sgd", "online SGD"});
    lines.back().unavailable = "the label has no variance";
  } else {
    add({"sgd", "online SGD"}, signals.information, [&](int k) {
      const Quantity own = has_variance == calculus::Decision::yes
                               ? untransformed_signal(labels, signals, k)
                               : Quantity();
      // In a small dimension the limit's signal may pass what any weights have.
      return best_signal(k).ball() < own.ball() ? best_signal(k) : own;
    });
  }
  add({"sgd_transformed", "online SGD, labels transformed"}, signals.generative, best_signal);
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

/// The settings that the curve had, in words.
Setup setup_of_curve(Settings settings, const theory::SgdSetting& setting, double rate) {
  settings.activation = setting.activation;
  settings.start = setting.start;
  settings.random_start = !setting.start;
  if (!settings.rate_formula && !std::isnan(rate)) {
    settings.rate = rate;
    if (!setting.d)
      settings.rate_formula = syntax::number(fmt::format("{}", rate)) / syntax::symbol("d");
  }
  return online_setup(settings, posterior_words(setting.degree, true), "");
}

SharpCurve sgd_sharp_curve(const model::Model& model, Dimension d, const Settings& settings,
                           theory::CurveQuestion question) {
  const auto setting = drift_setting(model, d, settings);
  const bool is_random = d && !setting.start;
  const double start = setting.start.value_or(0);
  if (!question.overlap2 && !(is_random && question.only_points))
    question.overlap2 = start < 0.5 ? 0.25 : (1 + start * start) / 2;
  if (is_random) question.digits = question.asked_digits.value_or(std::min(question.digits, 4));
  if (question.alphas.empty() && !question.only_points)
    question.alphas = alphas_around(
        sgd_curve(model, setting, {{}, question.overlap2, 2, true}).curve.alpha_needed,
        {0.25, 0.5, 0.75, 0.9, 1, 1.1, 1.3, 1.5, 2, 3, 5});
  auto drift = sgd_curve(model, setting, question);
  if (!setting.transform.formula) drift.curve.notes.emplace_back(transformed_labels);
  return {
      .method = fmt::format("online SGD on the {} loss",
                            settings.loss == theory::Loss::squared ? "squared" : "correlation"),
      .weights = "the weights " + transform_words(settings, fmt::format("ζ_{}", setting.degree)),
      .caveat = is_random
                    ? "overlap² is the mean over runs. The digits are those of the Fokker–Planck "
                      "equation, from which runs differ by terms that vanish as d grows."
                : d ? "This follows the mean drift. From a start near 1/√d, single runs scatter "
                      "widely around it; --start random gives their law."
                    : "The curve is the limit of large d at α = m/d.",
      .question = question,
      .curve = drift.curve,
      .degree = needs_degree(settings) ? setting.degree : settings.degree,
      .online = SharpCurve::Online{setting, drift},
      .warning = drift.has_heavy_steps ? "a poor guide here, as the steps have heavy tails"
                 : drift.escape && drift.escape->is_past_plateau
                     ? "a poor guide to the hitting time, as the target lies above the plateau"
                     : "",
      .setup = setup_of_curve(settings, setting, drift.rate)};
}

std::vector<Variant> sgd_variants(const model::Model& /*model*/, const Settings& settings) {
  std::vector<Variant> variants;
  const auto add = [&](std::string words) -> Settings& {
    return variants.emplace_back(Variant{std::move(words), settings}).settings;
  };
  if (settings.loss == theory::Loss::squared)
    add("the correlation loss (--loss correlation)").loss = theory::Loss::correlation;
  else
    add("the squared loss (--loss squared)").loss = theory::Loss::squared;
  if (!settings.random_start) {
    Settings& other = add("a random start (--start random)");
    other.random_start = true;
    other.start.reset();
  }
  add_plain_labels(settings, variants);
  return variants;
}

/// The experiment that is commonly run, with the label's mean as the activation, and the best one.
std::vector<Candidate> sgd_candidates(const model::Model& model) {
  Candidate common{"sgd",
                   "online SGD, squared loss on y",
                   {.name = "sgd", .transform = "y", .loss = "squared", .random_start = true}};
  if (const syntax::Expr link = analysis::label_mean(model); !link)
    common.unavailable = "no formula is known for its activation E[y | g]";
  else if (calculus::is_free_of_index(link))
    common.unavailable = "its activation E[y | g] does not depend on g";
  else
    common.spec.activation = to_string(link);
  return {
      common,
      {"sgd_transformed", "online SGD, labels transformed", {.name = "sgd", .random_start = true}}};
}

}  // namespace

Algorithm sgd() {
  return {
      .name = "sgd",
      .options = {"loss", "transform", "activation", "rate", "start", "full", "find-m", "level"},
      .measures = Measures::overlap_and_time,
      .choose = choose_sgd,
      .procedure = sgd_procedure,
      .work = online_work,
      .variants = sgd_variants,
      .knowledge = [](const model::Model& /*model*/, const Settings& settings) -> std::string {
        return settings.transform.formula ? "" : transformed_labels;
      },
      .setup = sgd_setup,
      .concentrates = sgd_concentrates,
      .costs = sgd_costs,
      .sample_law = sgd_law,
      .curve = sgd_sharp_curve,
      .candidates = sgd_candidates,
      .memory = [](double d, double /*m*/) { return online_bytes(d); }};
}

}  // namespace gegen::algorithms
