// Ridge regression with a kernel of the cosine between two inputs: the baseline that learns no
// direction.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "algorithms/parts.hpp"
#include "analysis/conditional_mean.hpp"
#include "calculus/algebra.hpp"
#include "calculus/pieces.hpp"
#include "core/text.hpp"
#include "sim/data/translate.hpp"
#include "sim/estimators/kernel_ridge.hpp"
#include "theory/single_index/weighted_model.hpp"

namespace gegen::algorithms {
namespace {

using KernelKind = theory::Kernel::Kind;

constexpr double usual_ridge = 1e-3;
/// From this d on, runs matched the equivalent to a few per cent away from interpolation.
constexpr std::int64_t least_faithful_dimension = 20;

void check_kernel(const Settings& settings) {
  if (!settings.activation) return;
  if (settings.kernel && settings.kernel->kind == KernelKind::typed)
    throw InputError("a typed --kernel has no use for --activation");
  if (uses_symbol(settings.activation, "r"))
    throw InputError("the activation of a kernel must be free of r");
}

/// By default, the tangent kernel of ReLU.
theory::Kernel kernel_of(const Settings& settings) {
  theory::Kernel chosen = settings.kernel.value_or(theory::Kernel());
  if (!chosen.formula)
    chosen.formula = settings.activation
                         ? settings.activation
                         : make(syntax::Op::max, {syntax::index(), syntax::number(0)});
  return chosen;
}

std::string kernel_words(const theory::Kernel& chosen) {
  if (chosen.kind == KernelKind::typed)
    return to_string(calculus::with_index(chosen.formula, syntax::symbol("t")));
  return (chosen.kind == KernelKind::tangent ? "the NTK of " : "random features of ") +
         to_string(chosen.formula);
}

Setup kernel_setup(const model::Model& model, const Settings& settings) {
  const bool is_on_sphere = model.input.kind == model::InputLaw::Kind::sphere;
  return {{"loss", "squared"},
          {"transform", "y"},
          {"kernel", kernel_words(kernel_of(settings))},
          {"ridge", fmt::format("{}", settings.ridge.value_or(usual_ridge))},
          {"vectors", is_on_sphere ? "x" : "x rescaled to length √d"}};
}

std::string kernel_assumptions(const model::Model& model, const Settings& settings) {
  std::string note =
      "The estimator is k(x)ᵀ(K + ridge·I)⁻¹y, and the mse is that on a fresh label, noise "
      "included.";
  const theory::Kernel chosen = kernel_of(settings);
  if (chosen.kind != KernelKind::typed)
    note += " The network has one hidden layer of infinite width, and no biases.";
  if (chosen.kind == KernelKind::tangent && calculus::may_jump(chosen.formula))
    note += " A gradient does not see a jump of the activation, so none enters σ′.";
  if (model.input.kind != model::InputLaw::Kind::sphere)
    note +=
        " The label comes from x, but the kernel sees x rescaled to length √d: what the norm "
        "tells of the label counts as noise.";
  return note;
}

void choose_kernel(const model::Model& model, std::int64_t d, Settings& settings) {
  theory::require_positive_kernel(kernel_of(settings), d);
  settings.ridge = settings.ridge.value_or(usual_ridge);
  if (model.indices > 1 || model.input.kind == model::InputLaw::Kind::hypercube) return;
  Budget budget = Budget::to_try(work::attempt);
  if (has_moment(theory::WeightedModel(model, d, syntax::symbol("y")), 2, budget).decision ==
      calculus::Decision::no)
    throw InputError("the label has no variance, so the mean squared error is infinite");
}

sim::Procedure kernel_procedure(const model::Model& model, std::int64_t d,
                                const Settings& settings) {
  const auto dimension = static_cast<double>(d);
  const theory::Kernel chosen = kernel_of(settings);
  const auto formula = [&](const sim::Term& x) {
    return sim::to_term(chosen.formula, {{x}, {{"d", dimension}}});
  };
  return kernel_ridge(sim::Sampler(model, dimension),
                      chosen.kind == KernelKind::typed
                          ? sim::formula_kernel(formula)
                          : sim::network_kernel(formula, chosen.kind == KernelKind::tangent),
                      *settings.ridge);
}

/// Two points a decade in m, from below d to past the step of degree 3.
std::vector<double> staircase_alphas(double d) {
  std::vector<double> alphas;
  for (double decade = std::pow(10, std::floor(std::log10(d / 2))); decade < d * d * d;
       decade *= 10)
    alphas.insert(alphas.end(), {decade / d, 3 * decade / d});
  std::erase_if(alphas, [](double alpha) { return alpha > 1e15; });
  return alphas;
}

SharpCurve kernel_sharp_curve(const model::Model& model, Dimension d, const Settings& asked,
                              theory::CurveQuestion question) {
  if (!d)
    throw InputError(
        "the curve of a kernel needs -d: it learns degree ℓ from about d^ℓ/ℓ! samples");
  if (question.alphas.empty() && !question.only_points)
    question.alphas = staircase_alphas(static_cast<double>(*d));
  Settings settings = asked;
  const theory::Kernel chosen = kernel_of(settings);
  auto found = kernel_curve(
      model, *d, chosen, question.overlap2 ? settings.ridge : settings.ridge.value_or(usual_ridge),
      question);
  if (!std::isnan(found.ridge)) settings.ridge = found.ridge;
  auto& notes = found.curve.notes;
  std::vector<std::string> warnings;
  if (!found.rough_at.empty()) {
    warnings.emplace_back("a poor guide at some m, as d is small");
    notes.push_back(
        fmt::format("At m = {} the fit is near interpolation for so small a d, and runs may have "
                    "many times this error. Simulate them, or raise the ridge.",
                    fmt::join(found.rough_at, ", ")));
  } else if (*d < least_faithful_dimension) {
    warnings.emplace_back("a rough guide, as d is small");
    notes.emplace_back("At so small a d, the mean of runs may differ from this error by a tenth.");
  }
  if (model.input.kind != model::InputLaw::Kind::sphere)
    warnings.emplace_back("the kernel sees x rescaled to the sphere");
  notes.push_back(kernel_assumptions(model, settings));
  if (question.overlap2)
    notes.emplace_back(
        "A kernel finds no direction. Its overlap² is that of a direction whose best predictor has "
        "the same mse.");
  if (question.overlap2 && !asked.ridge)
    notes.emplace_back("The ridge is the power of ten that needs the fewest samples for it.");
  return {.method = "kernel ridge regression",
          .weights = kernel_words(chosen),
          .caveat =
              "The digits are those of the deterministic equivalent, which the mean of runs "
              "nears as m and d grow.",
          .question = question,
          .curve = found.curve,
          .kernel = found,
          .warning = join(warnings, "; "),
          .setup = kernel_setup(model, settings)};
}

/// On the sphere exp(t) is the Gaussian kernel, which has every degree.
std::vector<Candidate> kernel_candidates(const model::Model& model) {
  const syntax::Expr mean = analysis::label_mean(model);
  return {
      {"kernel",
       "kernel baseline, same error",
       {.name = "kernel", .kernel = "exp(t)"},
       mean && calculus::is_free_of_index(mean) ? "the label's mean does not depend on g" : ""}};
}

}  // namespace

Algorithm kernel() {
  return {.name = "kernel",
          .options = {"kernel", "activation", "ridge"},
          .measures = Measures::error,
          .has_degree = false,
          .check = check_kernel,
          .choose = choose_kernel,
          .procedure = kernel_procedure,
          .work = [](const model::Model& /*model*/, double d, double m,
                     const Settings& /*settings*/) { return sim::kernel_ridge_work(d, m); },
          .knowledge = kernel_assumptions,
          .setup = kernel_setup,
          .curve = kernel_sharp_curve,
          .candidates = kernel_candidates,
          .memory = sim::kernel_ridge_bytes};
}

}  // namespace gegen::algorithms
