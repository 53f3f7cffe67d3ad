#include "api/simulation/settings.hpp"

#include <algorithm>

#include "analysis/validate.hpp"
#include "api/checks.hpp"
#include "calculus/respell.hpp"
#include "core/ascii.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "syntax/parameters.hpp"
#include "syntax/parser.hpp"

namespace gegen {
namespace {

/// As in a model, the one unknown name is the variable. A bare word is a kernel's name.
syntax::Expr typed_kernel(const std::string& text, const std::string& word) {
  const bool is_word =
      std::ranges::all_of(word, [](char c) { return ascii::is_letter(c) || c == '-' || c == '_'; });
  if (!is_word && !syntax::uses_name(text, "t")) {
    try {
      return syntax::parse(text, {.indices = true, .symbols = {"d"}});
    } catch (const InputError& fault) {
      // A list of the variables should have t and not g, so it comes from the other reading.
      if (std::string_view(fault.what()).find("the variables are") == std::string_view::npos) throw;
    }
  }
  return substitute(syntax::parse(text, {.symbols = {"t", "d"}}), "t", syntax::index());
}

theory::Kernel checked_kernel(const std::string& text) {
  using Kind = theory::Kernel::Kind;
  const std::string word = lower_case(trim(text));
  if (word == "ntk") return {Kind::tangent};
  if (word == "random-features" || word == "rf" || word == "nngp") return {Kind::random_features};
  try {
    const syntax::Expr h = typed_kernel(text, word);
    if (count_indices(h) > 1) throw InputError("it has several variables");
    if (count_indices(h) == 0 && uses_symbol(h, "d"))
      throw InputError("it has no t, and d is the dimension, not a distance");
    return {Kind::typed, calculus::respelled(h)};
  } catch (const InputError& fault) {
    throw InputError(
        std::string("the kernel is ntk, random-features, or an expression in t = ⟨x,x′⟩/d: ") +
        fault.what());
  }
}

void set_online_options(const AlgorithmSpec& spec, algorithms::Settings& settings) {
  if (spec.rate) api::require_within("the rate", *spec.rate, 1e-100, 1e6);
  if (spec.start) api::require_within("the start", *spec.start, 1e-12, 0.999999);
  if (spec.rate && spec.rate_formula)
    throw InputError("give the rate as a number or as a formula, not both");
  if (spec.start && spec.random_start) throw InputError("a random start has no given overlap");
  const std::string loss = lower_case(spec.loss.value_or("correlation"));
  if (loss != "correlation" && loss != "squared")
    throw InputError("the loss must be correlation or squared, not '" + loss + "'");
  if (loss == "squared") settings.loss = theory::Loss::squared;
  settings.random_start = spec.random_start;
  try {
    if (spec.rate_formula) settings.rate_formula = api::checked_constant(*spec.rate_formula, {"d"});
  } catch (const InputError& fault) {
    throw InputError(std::string("the rate must be a number, or an expression in d: ") +
                     fault.what());
  }
}

template <class Function>
std::vector<AlgorithmInfo> algorithms_with(Function algorithms::Algorithm::*part) {
  std::vector<AlgorithmInfo> known;
  for (const auto& one : algorithms::registry())
    if (one.*part != nullptr)
      known.push_back({one.name, one.options, one.degree_is_hermite_order, one.curve != nullptr,
                       one.sample_law != nullptr});
  return known;
}

}  // namespace

std::vector<AlgorithmInfo> known_algorithms() {
  return algorithms_with(&algorithms::Algorithm::procedure);
}

std::vector<AlgorithmInfo> known_curves() { return algorithms_with(&algorithms::Algorithm::curve); }

void api::require_use(const algorithms::Algorithm& algorithm, const std::string& option,
                      bool given) {
  if (given && std::ranges::count(algorithm.options, option) == 0)
    throw InputError(algorithm.name + " has no use for --" + option);
}

void api::require_procedure(const algorithms::Algorithm& algorithm) {
  if (algorithm.procedure == nullptr)
    throw InputError(algorithm.name + " has a curve only, and no runs to simulate or verify: use " +
                     "curve " + algorithm.name);
}

void api::set_boost(std::optional<int> steps, std::optional<int> degree,
                    algorithms::Settings& settings) {
  require_use(settings.algorithm(), "boost", steps.has_value());
  require_use(settings.algorithm(), "boost-degree", degree.has_value());
  if (steps) require_within("the boost", *steps, 0, 1000);
  if (degree) require_within("its degree", *degree, 2, 40);
  settings.boost = steps;
  settings.boost_degree = degree;
}

sim::Trials api::checked_trials(const Randomness& randomness, std::int64_t count,
                                std::int64_t first) {
  if (randomness.seed > limits::seed) throw InputError("the seed must be at most 2^53");
  require_within("threads", randomness.threads, 0, limits::threads);
  require_within("trials", static_cast<double>(count), 1, limits::trials);
  require_within("the first trial", static_cast<double>(first), 0, limits::trials);
  return {count, randomness.seed, randomness.threads, first};
}

void api::require_prediction(const model::Model& model, const algorithms::Settings& settings) {
  if (!is_predicted(model, settings.algorithm())) analysis::require_single_index(model);
}

CurveToDraw api::curve_under(const model::Model& model, const algorithms::Settings& settings,
                             std::optional<double> target2) {
  if (!has_curve(settings) || !is_predicted(model, settings.algorithm())) return {};
  return [=](std::int64_t d, const std::vector<double>& alphas) {
    require_within("the dimension", static_cast<double>(d), 2, limits::dimension);
    for (const double alpha : alphas) require_within("alpha", alpha, 1e-30, 1e30);
    return curve_to_draw(model, d, settings, alphas, target2);
  };
}

ThresholdsToDraw api::thresholds_under(const model::Model& model,
                                       const algorithms::Settings& settings) {
  if (!curve_under(model, settings) ||
      settings.algorithm().measures != algorithms::Measures::overlap)
    return {};
  return [=](std::int64_t d) {
    require_within("the dimension", static_cast<double>(d), 2, limits::dimension);
    return thresholds_to_draw(model, d, settings);
  };
}

void api::add_setup_of(const model::Model& model, const algorithms::Settings& settings,
                       Setup& all) {
  const auto setup = settings.algorithm().setup;
  if (setup == nullptr) return;
  const Setup own = setup(model, settings);
  if (all.empty()) all = own;
  for (std::size_t i = 0; i < own.size(); ++i)
    if (all[i] != own[i]) all[i].second = "chosen for each d";
}

algorithms::Settings api::checked_settings(const AlgorithmSpec& spec) {
  algorithms::Settings settings{.name = spec.name,
                                .degree = spec.degree,
                                .rate = spec.rate,
                                .start = spec.start,
                                .raw_x = spec.raw_x,
                                .ridge = spec.ridge};
  const auto& algorithm = settings.algorithm();
  for (const auto& [option, given] : {std::pair("transform", spec.transform.has_value()),
                                      {"rate", spec.rate || spec.rate_formula},
                                      {"start", spec.start || spec.random_start},
                                      {"activation", spec.activation.has_value()},
                                      {"loss", spec.loss.has_value()},
                                      {"raw-x", spec.raw_x},
                                      {"kernel", spec.kernel.has_value()},
                                      {"ridge", spec.ridge.has_value()},
                                      {"prior", spec.prior.has_value()},
                                      {"degree", spec.degree && !algorithm.has_degree}})
    require_use(algorithm, option, given);
  if (spec.degree) require_within("the degree", *spec.degree, 1, 40);
  if (spec.ridge) require_within("the ridge", *spec.ridge, 0, 1e30);
  set_online_options(spec, settings);
  if (spec.kernel) settings.kernel = checked_kernel(*spec.kernel);
  if (spec.prior) settings.prior = model::parse_prior(*spec.prior);
  const std::string transform = lower_case(spec.transform.value_or("optimal"));
  if (transform == "xi") {
    settings.transform = {theory::Transform::Kind::xi};
  } else if (transform != "optimal") {
    settings.transform = {
        theory::Transform::Kind::typed,
        calculus::respelled(syntax::parse(*spec.transform, {.symbols = {"y", "r", "d"}}))};
  }
  if (spec.activation) {
    settings.activation = calculus::respelled(
        syntax::parse(*spec.activation, {.indices = true, .symbols = {"r", "d"}}));
    if (count_indices(settings.activation) != 1)
      throw InputError("the activation must be a function of one index, g");
  }
  if (algorithm.check != nullptr) algorithm.check(settings);
  return settings;
}

}  // namespace gegen
