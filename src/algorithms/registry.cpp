#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "algorithms/parts.hpp"
#include "core/text.hpp"

namespace gegen::algorithms {

// clang-format off
// One line an algorithm, in the order of the help and of the rows of predict.
#define GEGEN_ALGORITHMS(each) \
  each(spectral)               \
  each(unfolding)              \
  each(sgd)                    \
  each(smoothing)              \
  each(partial_trace)          \
  each(sequential)             \
  each(detection)              \
  each(kernel)                 \
  each(amp)                    \
  each(bayes)
// clang-format on

#define GEGEN_DECLARE(name) Algorithm name();
#define GEGEN_LIST(name) name(),

GEGEN_ALGORITHMS(GEGEN_DECLARE)

const std::vector<Algorithm>& registry() {
  static const std::vector<Algorithm> all{GEGEN_ALGORITHMS(GEGEN_LIST)};
  return all;
}

const Algorithm& Settings::algorithm() const {
  std::vector<std::string> names;
  for (const Algorithm& known : registry()) {
    if (known.name == name) return known;
    names.push_back(known.name);
  }
  throw InputError("the algorithm must be one of " + join(names, ", ") + ", not '" + name + "'");
}

bool Settings::is_online() const { return algorithm().measures == Measures::overlap_and_time; }

Settings completed(const model::Model& model, std::int64_t d, Settings settings) {
  const Algorithm& algorithm = settings.algorithm();
  if (algorithm.check != nullptr) algorithm.check(settings);
  if (settings.rate_formula) settings.rate = rate_at(settings, d);
  if (algorithm.choose != nullptr) algorithm.choose(model, d, settings);
  return settings;
}

sim::Procedure procedure_for(const model::Model& model, std::int64_t d, const Settings& settings) {
  const Algorithm& algorithm = settings.algorithm();
  const sim::Procedure procedure = algorithm.procedure(model, d, settings);
  return settings.search && algorithm.measures == Measures::overlap
             ? searching_for(settings.level, procedure, d)
             : procedure;
}

double resolution_of_times(const Settings& settings) {
  return settings.algorithm().measures == Measures::overlap ? 1.0 / sim::search_parts : 0;
}

bool is_predicted(const model::Model& model, const Algorithm& algorithm) {
  return model.input.kind != model::InputLaw::Kind::hypercube &&
         (model.indices <= 1 || algorithm.predicts_several_indices);
}

bool has_curve(const Settings& settings) {
  return settings.algorithm().curve != nullptr && !settings.boost;
}

SharpCurve curve_of_runs(const model::Model& model, std::int64_t d, const Settings& settings,
                         const std::vector<double>& alphas, int digits,
                         std::optional<double> target2) {
  const Settings chosen = completed(model, d, settings);
  theory::CurveQuestion question{alphas, target2, digits, true};
  question.is_of_best_direction = target2.has_value();
  if (chosen.start) question.overlap2 = (1 + *chosen.start) / 2;
  return chosen.algorithm().curve(model, d, chosen, question);
}

namespace {

/// As doubles, with NaN for what is missing. Empty if the theory has no answer.
std::vector<double> drawn_values(const std::function<std::vector<Quantity>()>& compute) {
  std::vector<double> line;
  try {
    for (const Quantity& value : compute())
      line.push_back(value.ball().is_finite() ? value.ball().to_double() : NAN);
  } catch (const NotReached&) {
    return {};
  } catch (const InputError&) {
    return {};
  }
  return line;
}

}  // namespace

std::vector<double> curve_to_draw(const model::Model& model, std::int64_t d,
                                  const Settings& settings, const std::vector<double>& alphas,
                                  std::optional<double> target2) {
  return drawn_values([&] {
    const SharpCurve sharp = curve_of_runs(model, d, settings, alphas, 3, target2);
    return sharp.kernel && !target2 ? sharp.kernel->mse : sharp.curve.overlap2;
  });
}

std::vector<double> curve_to_draw(const model::Model& model, Dimension d, Settings settings,
                                  const SharpCurve& known, const std::vector<double>& alphas) {
  if (known.online && !settings.rate_formula && !std::isnan(known.online->drift.rate)) {
    const double rate = known.online->drift.rate;
    // In the limit it is the c of c/d.
    if (d) {
      settings.rate = rate;
    } else {
      settings.rate_formula = syntax::number(fmt::format("{}", rate)) / syntax::symbol("d");
    }
  }
  if (known.kernel && !std::isnan(known.kernel->ridge)) settings.ridge = known.kernel->ridge;
  return drawn_values([&] {
    const SharpCurve sharp = settings.algorithm().curve(
        model, d, settings,
        {alphas, known.online ? known.question.overlap2 : std::nullopt, 3, true});
    return sharp.kernel ? sharp.kernel->mse : sharp.curve.overlap2;
  });
}

std::vector<double> thresholds_to_draw(const model::Model& model, std::int64_t d,
                                       const Settings& settings) {
  auto alphas = drawn_values([&] {
    const SharpCurve sharp =
        settings.algorithm().curve(model, d, completed(model, d, settings), {{1}, {}, 4});
    std::vector<Quantity> all;
    for (const auto& transition : sharp.curve.transitions) all.push_back(transition.alpha);
    if (all.empty()) all = {sharp.curve.threshold};
    if (!sharp.bayes) return all;
    const auto& thresholds = sharp.bayes->thresholds;
    all.push_back(thresholds.exact_amp);
    for (const auto& hard : thresholds.hard_phases) all.push_back(hard.algorithmic);
    for (const auto& onset : thresholds.onsets) all.push_back(onset.alpha);
    return all;
  });
  std::erase_if(alphas, [](double alpha) { return !(alpha > 0); });
  std::ranges::sort(alphas);
  alphas.erase(std::unique(alphas.begin(), alphas.end()), alphas.end());
  return alphas;
}

std::vector<theory::AlgorithmCost> costs(const Signals& signals) {
  std::vector<theory::AlgorithmCost> lines;
  for (const Algorithm& algorithm : registry())
    if (algorithm.costs != nullptr)
      std::ranges::move(algorithm.costs(signals), std::back_inserter(lines));
  return lines;
}

}  // namespace gegen::algorithms
