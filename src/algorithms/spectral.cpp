// The weighted mean Σ T z (degree 1), or the top eigenvector of Σ T z zᵀ (degree 2).

#include <fmt/format.h>

#include <cmath>

#include "algorithms/parts.hpp"
#include "algorithms/setup.hpp"
#include "analysis/validate.hpp"
#include "sim/estimators/matrix_spectral.hpp"
#include "sim/estimators/unfolding.hpp"
#include "theory/matrix_spectral/several_curve.hpp"
#include "theory/single_index/spectrum.hpp"

namespace gegen::algorithms {
namespace {

int spectral_degree(const Settings& settings) { return settings.degree.value_or(2); }

void check_spectral(const Settings& settings) {
  if (settings.degree > 2)
    throw InputError("the spectral method has degree 1 or 2; use unfolding above that");
}

bool has_matrix_weights(const model::Model& model, const Settings& settings) {
  return model.indices > 1 && !settings.transform.formula &&
         model.input.kind != model::InputLaw::Kind::hypercube;
}

void check_raw_x(const model::Model& model, const Settings& settings) {
  if (!settings.raw_x) return;
  if (!model.norm_seen) throw InputError("--raw-x needs the norm, which --no-norm hides");
  if (has_matrix_weights(model, settings))
    throw InputError("with several indices, --raw-x needs a typed --transform, such as y");
}

void choose_spectral(const model::Model& model, std::int64_t d, Settings& settings) {
  check_raw_x(model, settings);
  settings.degree = spectral_degree(settings);
  if (!has_matrix_weights(model, settings)) {
    require_weights(model, settings);
    choose_boost(model, d, settings);
  } else if (settings.transform.kind == theory::Transform::Kind::xi) {
    throw InputError(
        "with several indices, the --transform of spectral is optimal or typed, such as y");
  } else if (settings.boost > 0 || settings.boost_degree) {
    throw InputError("with several indices, --boost needs a typed --transform, such as y");
  }
}

std::string spectral_knowledge(const model::Model& model, const Settings& settings) {
  if (!has_matrix_weights(model, settings)) return "";
  return fmt::format(
      "The method knows the link: its weights come from {}, which the simulator samples "
      "beforehand. overlap² is the share of the estimate that lies in the span of the indices.",
      settings.degree == 1 ? "E[g | y]" : "E[g gᵀ | y]");
}

sim::Procedure spectral_procedure(const model::Model& model, std::int64_t d,
                                  const Settings& settings) {
  return has_matrix_weights(model, settings) ? sim::matrix_spectral(model, d, *settings.degree)
                                             : harmonic_procedure(model, d, settings);
}

Setup spectral_setup(const model::Model& model, const Settings& asked) {
  if (has_matrix_weights(model, asked))
    return {{"transform", asked.degree == 1 ? "E[g | y]" : "I − E[g gᵀ | y]⁻¹"}};
  Settings settings = asked;
  settings.degree = spectral_degree(settings);
  Setup setup = harmonic_setup(model, settings);
  setup.emplace_back("vectors", settings.raw_x ? "x" : "x/‖x‖");
  return setup;
}

/// The optimal weights are ξ_1 at degree 1. At degree 2 they are bounded above, as ξ_2 need not be.
bool spectral_concentrates(std::int64_t /*d*/, const Settings& settings) {
  return !settings.transform.formula && !settings.boost && !settings.raw_x &&
         (settings.degree == 1 || settings.transform.kind == theory::Transform::Kind::optimal);
}

std::vector<theory::AlgorithmCost> spectral_costs(const Signals& signals) {
  const auto row = [&](const theory::AlgorithmCost& line, bool (*applies)(int),
                       Order (*runtime)(double)) {
    return theory::cost_at_best_degree(
        {line, applies, [](double l) { return Order{l / 2}; }, runtime}, signals.d,
        signals.xi_norm2, signals.laws);
  };
  const auto first = [](int l) { return l == 1; };
  const auto mean_time = [](double /*l*/) { return Order{1.5}; };
  return {row({"spectral_1_detection", "weighted mean", false}, first, mean_time),
          row({"spectral_1", "weighted mean, boosted"}, first, mean_time),
          row(
              {"spectral_2", "spectral"}, [](int l) { return l == 2; },
              [](double l) {
                return Order{l, 1};
              })};
}

/// On x the weights gain the factor (r/√d)^degree, which tends to 1 where the norm concentrates.
theory::Transform transform_on_directions(const model::Model& model, const Settings& settings) {
  using Input = model::InputLaw::Kind;
  check_raw_x(model, settings);
  theory::Transform transform = settings.transform;
  if (!settings.raw_x || (model.input.kind != Input::student && model.input.kind != Input::radius))
    return transform;
  if (!transform.formula)
    throw InputError("under this input law, the curve with --raw-x needs a typed --transform");
  transform.formula =
      transform.formula * power(syntax::symbol("r") / make(syntax::Op::sqrt, {syntax::symbol("d")}),
                                syntax::number(spectral_degree(settings)));
  return transform;
}

theory::Curve curve_of(const model::Model& model, Dimension d, const Settings& settings,
                       const theory::CurveQuestion& question) {
  const int degree = spectral_degree(settings);
  const theory::Transform transform = transform_on_directions(model, settings);
  auto curve = model.indices > 1 ? several_indices_curve(model, degree, transform, question)
                                 : spectral_curve(model, d, degree, transform, question);
  if (settings.raw_x && transform.formula == settings.transform.formula)
    curve.notes.emplace_back("The norm concentrates, so x and x/‖x‖ have one curve in the limit.");
  return curve;
}

/// Says so if the weighted mean has a signal, which needs no threshold. Where the model has a limit
/// the signal must last there.
void warn_of_degree_one(const model::Model& model, Dimension d, SharpCurve& sharp) {
  Budget budget = Budget::to_try(work::attempt);
  try {
    const auto signal =
        theory::spectrum(model, analysis::has_limit(model) ? Dimension() : d, {1}, 3, budget)[0];
    if (!signal.ball().is_positive()) return;
    sharp.warning = "this link has signal at degree 1";
    sharp.curve.notes.push_back(fmt::format(
        "The link has signal at degree 1, with ‖ξ_1‖² = {}. The weighted mean has an overlap at "
        "every α, with no threshold: use --degree 1.",
        signal.value(2)->decimal()));
  } catch (const NotReached&) {
    checkpoint();
  } catch (const InputError&) {
    // Typed weights may have a curve where the spectrum needs a dimension.
  }
}

SharpCurve spectral_sharp_curve(const model::Model& model, Dimension d, const Settings& settings,
                                theory::CurveQuestion question) {
  const int degree = spectral_degree(settings);
  const theory::Transform& transform = settings.transform;
  if (question.alphas.empty() && !question.only_points) {
    const auto rough = curve_of(model, d, settings, {{}, 0.5, 2});
    question.alphas = alphas_around(degree == 1 ? rough.alpha_needed : rough.threshold,
                                    {0.5, 0.9, 1.1, 1.25, 1.5, 2, 3, 4, 6, 10, 20});
  }
  SharpCurve sharp{.method = fmt::format("the spectral method of degree {}", degree),
                   .weights = transform.formula ? "the weights " + to_string(transform.formula)
                              : transform.kind == theory::Transform::Kind::xi
                                  ? fmt::format("the weights {}_{}", d ? "ξ" : "ζ", degree)
                              : model.indices > 1 && degree == 2
                                  ? "the matrix weights I − E[g gᵀ | y]⁻¹"
                                  : "the optimal weights",
                   .caveat = "The curve is the limit of large d at α = m/d.",
                   .question = question,
                   .curve = curve_of(model, d, settings, question),
                   .degree = degree,
                   .setup = spectral_setup(model, settings)};
  if (degree == 2 && model.indices <= 1 && !question.only_points)
    warn_of_degree_one(model, d, sharp);
  return sharp;
}

std::vector<Variant> spectral_variants(const model::Model& model, const Settings& settings) {
  using Input = model::InputLaw::Kind;
  std::vector<Variant> variants;
  if (!settings.raw_x && model.norm_seen && !has_matrix_weights(model, settings) &&
      model.input.kind != Input::sphere && model.input.kind != Input::hypercube) {
    variants.push_back({"the method on x itself, and not on x/‖x‖ (--raw-x)", settings, true});
    variants.back().settings.raw_x = true;
  }
  add_plain_labels(settings, variants);
  return variants;
}

}  // namespace

Algorithm spectral() {
  return {
      .name = "spectral",
      .options = {"transform", "raw-x", "boost", "boost-degree", "find-m", "level"},
      .check = check_spectral,
      .choose = choose_spectral,
      .procedure = spectral_procedure,
      .work = harmonic_work,
      .variants = spectral_variants,
      .knowledge = spectral_knowledge,
      .setup = spectral_setup,
      .concentrates = spectral_concentrates,
      .costs = spectral_costs,
      .sample_law =
          [](const model::Model& /*model*/, std::int64_t /*d*/, const Settings& settings) {
            return unfolding_law(spectral_degree(settings), settings);
          },
      .curve = spectral_sharp_curve,
      .predicts_several_indices = true,
      .candidates = [](const model::Model& /*model*/) -> std::vector<Candidate> {
        return {{"spectral_1", "weighted mean", {"spectral", 1}},
                {"spectral_2", "spectral", {"spectral", 2}}};
      },
      .memory = [](double d,
                   double m) { return sim::Dataset::bytes(d, m) + sim::unfolding_bytes(d, 2); }};
}

}  // namespace gegen::algorithms
