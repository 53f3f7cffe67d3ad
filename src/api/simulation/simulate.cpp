#include "gegen/simulate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/conditional_mean.hpp"
#include "analysis/validate.hpp"
#include "api/checks.hpp"
#include "api/simulation/settings.hpp"
#include "calculus/supremum.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "sim/estimators/sampled_spectrum.hpp"
#include "theory/single_index/weighted_model.hpp"

namespace gegen {
namespace {

using algorithms::Measures;

/// Without repeats, in the order given.
std::vector<std::int64_t> distinct_sizes(std::vector<std::int64_t> values) {
  std::set<std::int64_t> seen;
  std::erase_if(values, [&](std::int64_t value) { return !seen.insert(value).second; });
  return values;
}

algorithms::Settings simulation_settings(const SimulateRequest& request) {
  auto settings = api::checked_settings(request.algorithm);
  api::require_procedure(settings.algorithm());
  for (const auto& [option, given] : {std::pair("find-m", request.find_m),
                                      {"level", request.level.has_value()},
                                      {"full", request.full}})
    api::require_use(settings.algorithm(), option, given);
  settings.full = request.full;
  settings.search = request.find_m;
  settings.level = request.level.value_or(settings.level);
  api::set_boost(request.boost, request.boost_degree, settings);
  api::require_within("the level", settings.level, 1e-3, 0.999999);
  if (request.resume && !request.out) throw InputError("--resume needs the file, as --out");
  return settings;
}

/// What a trial depends on, beside its d, m and number.
std::string settings_line(const SimulateRequest& request, const algorithms::Settings& settings) {
  const AlgorithmSpec& algorithm = request.algorithm;
  std::string text = fmt::format("gegen simulate {} '{}' --input '{}'", algorithm.name,
                                 trim(request.model.text), request.model.input);
  const auto add = [&](const char* name, const auto& value) {
    if (value) text += fmt::format(" --{} '{}'", name, *value);
  };
  add("degree", algorithm.degree);
  text += fmt::format(" --transform '{}'", algorithm.transform.value_or("optimal"));
  add("activation", algorithm.activation);
  add("rate", algorithm.rate);
  add("start", algorithm.start);
  add("rate", algorithm.rate_formula);
  if (algorithm.random_start) text += " --start 'random'";
  if (settings.loss == theory::Loss::squared) text += " --loss 'squared'";
  add("kernel", algorithm.kernel);
  add("ridge", algorithm.ridge);
  if (std::ranges::count(settings.algorithm().options, "prior") > 0)
    text += fmt::format(" --prior '{}'", settings.prior.text());
  if (algorithm.raw_x) text += " --raw-x";
  add("boost", request.boost);
  add("boost-degree", request.boost_degree);
  text += fmt::format(" --level '{}' --seed '{}'", settings.level, request.randomness.seed);
  if (!request.model.norm_seen) text += " --no-norm";
  if (request.full) text += " --full";
  if (request.find_m) text += " --find-m";
  std::ranges::replace_if(
      text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return text;
}

sim::Journal journal_for(const SimulateRequest& request, const algorithms::Settings& settings) {
  if (!request.out) return {};
  const Measures measures = settings.algorithm().measures;
  const std::string outcomes = measures == Measures::statistic ? "statistic,null_statistic"
                               : measures == Measures::error   ? "mse,training_mse"
                                                               : "overlap2,hitting_time";
  return {*request.out, settings_line(request, settings),
          (settings.search ? "d,limit,trial," : "d,m,trial,") + outcomes, request.resume,
          settings.algorithm().revision};
}

/// The most that one term y he_k(g) can be on a peak of the label's mean in the bulk |g| < 3, if
/// that is proved to be far above all that was drawn; otherwise 0. By Cramér's inequality
/// |he_k(g)| < 1.09 exp(g²/4).
double term_of_missed_peak(const model::Model& model, double largest_drawn) {
  constexpr int bulk = 3;
  const syntax::Expr mean = analysis::label_mean(model);
  if (!mean) return 0;
  Budget budget = Budget::to_try(work::attempt);
  const auto peak = calculus::supremum(syntax::make(syntax::Op::abs, {mean}), numeric::Ball(-bulk),
                                       numeric::Ball(bulk), budget);
  if (peak.is_bounded != calculus::Decision::yes || !(peak.least.to_double() > 2 * largest_drawn))
    return 0;
  return 1.09 * std::exp(bulk * bulk / 4.0) * peak.most.to_double();
}

/// Few runs may all lack a rare sample, which changes a fit on m of them by a few shares 1/m.
void add_squared_errors(const std::vector<double>& fresh, const std::vector<double>& training,
                        SimulateResult::Point& point) {
  const double mse = sim::mean_of(fresh).value;
  const double reach = mse * 16 / static_cast<double>(point.m);
  const sim::Estimate on_fresh = sim::mean_of(fresh, {.least = 0, .reach = reach});
  // An input is fitted no better than a fresh one if another nearly coincides with it. The training
  // error falls like the square of the kernel's gap, and so at most like the angle⁴ between them.
  // An angle that is x times the usual one has a chance near x^(d−1).
  sim::Estimate on_training = sim::mean_of(training, {.least = 0});
  const double chance = std::pow(on_training.value / mse, static_cast<double>(point.d - 1) / 4);
  const double unseen = sim::unseen_probability(static_cast<double>(training.size())) * reach;
  on_training.error = std::max(on_training.error, std::fmin(chance * mse, unseen));
  point.mse = sampled_value(on_fresh);
  point.training_mse = sampled_value(on_training);
}

/// `first` and `second` are the columns of the outcomes, and the settings are completed.
SimulateResult::Point summary_of(const sim::Point& at, const algorithms::Settings& settings,
                                 const std::vector<double>& first,
                                 const std::vector<double>& second) {
  SimulateResult::Point point{at.d, at.m, std::ssize(first)};
  const auto& algorithm = settings.algorithm();
  if (algorithm.measures == Measures::statistic) {
    point.signal_to_noise = sampled_value(sim::mean_statistic(first));
    point.null_mean = sampled_value(sim::mean_statistic(second));
    point.null_variance = sampled_value(sim::mean_square_statistic(second));
    return point;
  }
  if (algorithm.measures == Measures::error) {
    add_squared_errors(first, second, point);
    return point;
  }
  const auto quantiles = [](const auto& at_level) {
    return SimulateResult::Quantiles{sampled_value(at_level(0.1)), sampled_value(at_level(0.5)),
                                     sampled_value(at_level(0.9))};
  };
  if (!settings.search) {
    const auto terms = sim::overlap_terms(
        first, static_cast<double>(at.d), static_cast<double>(at.m),
        algorithm.concentrates != nullptr && algorithm.concentrates(at.d, settings));
    point.overlap2 = sampled_value(mean_of(first, terms));
    point.overlap2_quantiles =
        quantiles([&](double level) { return quantile_of(first, level, terms); });
  }
  if (!std::isnan(second[0])) {
    point.reached = std::ranges::count_if(second, [](double time) { return std::isfinite(time); });
    point.hitting_time = quantiles([&](double level) {
      return sim::time_quantile(second, level, resolution_of_times(settings));
    });
  }
  return point;
}

/// Nothing without medians at two dimensions.
std::optional<Value> exponent_of_times(const std::vector<sim::Point>& points,
                                       const sim::Journal& journal, const sim::Trials& trials,
                                       double resolution) {
  std::vector<double> dimensions;
  std::vector<sim::Estimate> medians;
  for (const auto& point : points)
    if (const auto median =
            sim::time_quantile(column_of(journal, point, trials, 1), 0.5, resolution))
      dimensions.push_back(static_cast<double>(point.d)), medians.push_back(*median);
  if (std::set(dimensions.begin(), dimensions.end()).size() < 2) return std::nullopt;
  return sampled_value(sim::power_law_exponent(dimensions, medians));
}

}  // namespace

std::vector<std::int64_t> sample_sizes(const SimulateRequest& request, std::int64_t d) {
  api::require_within("the dimension", static_cast<double>(d), 2, limits::samples);
  if (!request.samples.empty() && !request.alphas.empty())
    throw InputError("give -m or --alpha, not both");
  std::vector<std::int64_t> sizes = request.samples;
  for (const auto m : sizes)
    api::require_within("the number of samples", static_cast<double>(m), 2, limits::samples);
  for (const double alpha : request.alphas) {
    api::require_within("--alpha", alpha, 1e-9, limits::samples / static_cast<double>(d));
    sizes.push_back(std::max(2LL, std::llround(alpha * static_cast<double>(d))));
  }
  if (!sizes.empty()) return distinct_sizes(sizes);
  if (!request.find_m)
    throw InputError(
        "give the number of samples with -m or --alpha, or search for it with --find-m");
  // A search may take this many steps, or hold this many numbers.
  constexpr std::int64_t usual_limit = 100'000'000;
  const bool online = algorithms::Settings{request.algorithm.name}.is_online();
  return {online ? usual_limit : std::max(4 * d, usual_limit / d)};
}

SimulateResult simulate(const SimulateRequest& request, const Context& context) {
  const Call call(context);
  if (request.dimensions.empty()) throw InputError("give at least one dimension");
  const model::Model model = api::checked_model(request.model, request.dimensions[0]);
  const auto settings = simulation_settings(request);
  const auto trials = api::checked_trials(request.randomness, request.trials, request.first_trial);

  SimulateResult result;
  std::vector<sim::Point> points;
  std::map<std::int64_t, algorithms::Settings> chosen;
  for (const std::int64_t d : distinct_sizes(request.dimensions)) {
    const auto sizes = sample_sizes(request, d);
    analysis::validate(model, d);
    const auto& own = chosen[d] = completed(model, d, settings);
    result.settings.push_back({d, own.degree, own.rate, own.start, own.boost, own.boost_degree});
    api::add_setup_of(model, own, result.setup);
    const auto procedure = procedure_for(model, d, own);
    for (const std::int64_t m : sizes) points.push_back({d, m, procedure});
    if (std::ssize(points) * trials.count > 10 * limits::trials)
      throw InputError("a sweep is limited to 1e7 trials in all");
  }
  sim::Journal journal = journal_for(request, settings);
  if (const auto knowledge = settings.algorithm().knowledge)
    if (const std::string note = knowledge(model, settings); !note.empty())
      result.notes.push_back(note);
  if (journal.predates_method())
    result.notes.push_back(fmt::format(
        "{} was begun by an earlier sequential learner, which was given the steps and the true "
        "directions. Its trials count with the new ones; begin a new file to keep them apart.",
        *request.out));
  try {
    sweep(points, trials, journal);
  } catch (const TimedOut&) {
    if (journal.trials().empty()) throw;
    result.status = Status::accuracy_not_reached;
    result.notes.emplace_back(
        "The timeout passed. Only finished trials count, which favours short ones.");
  }

  for (const auto& point : points)
    if (const auto first = column_of(journal, point, trials, 0); !first.empty())
      result.points.push_back(
          summary_of(point, chosen.at(point.d), first, column_of(journal, point, trials, 1)));
  result.regresses = settings.algorithm().measures == Measures::error;
  result.detects = settings.algorithm().measures == Measures::statistic;
  if (result.regresses)
    result.notes.emplace_back(
        "The errors assume that no rare run has a far larger mse than these. With few samples and "
        "a small ridge one can: more trials show it.");
  if (settings.search || settings.is_online()) {
    result.level = settings.level;
    result.notes.push_back(
        fmt::format("The hitting time is the median number of samples until the overlap is {}; a "
                    "quantile is null if too few trials reached it. Past the slowest trial, the "
                    "errors assume an exponential tail.",
                    settings.level));
  }
  if (settings.search)
    result.exponent = exponent_of_times(points, journal, trials, resolution_of_times(settings));
  result.curve = api::curve_under(model, settings);
  result.thresholds = api::thresholds_under(model, settings);
  return result;
}

SampledSpectrumResult sampled_spectrum(const SampledSpectrumRequest& request,
                                       const Context& context) {
  const Call call(context);
  const auto d = static_cast<double>(request.d);
  api::require_within("the dimension", d, 2, limits::samples);
  const model::Model model = api::checked_model(request.model, request.d);
  analysis::require_single_index(model);
  const auto trials = api::checked_trials(request.randomness, request.trials, request.first_trial);
  if (request.samples < 16 || trials.count < 2)
    throw InputError("the sampled spectrum takes an m of at least 16, and at least 2 trials");
  api::require_within("the last degree", request.max_degree, 1, 40);
  const auto sample = [&](bool hermite) {
    return sim::sample_spectrum(model, d, hermite, request.max_degree, request.samples, trials);
  };

  SampledSpectrumResult result;
  for (const auto& row : sample(false))
    result.degrees.push_back(
        {static_cast<int>(result.degrees.size()) + 1, sampled_value(row.signal), row.bias});
  result.notes.emplace_back(
      "The bias bounds what pairing neighbouring labels may miss. It is part of the error, and "
      "falls with m but not with more trials.");
  if (!analysis::has_limit(model)) {
    result.notes.emplace_back("μ and λ² are defined for Gaussian input and a link of g alone.");
    return result;
  }
  const auto hermite = sample(true);
  Budget budget = Budget::to_try(work::side);
  const auto variance =
      has_mean_square(theory::WeightedModel(model, {}, syntax::symbol("y")), "E y²", budget);
  const bool is_infinite = variance.decision == calculus::Decision::no;
  const bool has_heavy_noise = std::ranges::any_of(
      model.components, [](const model::Component& c) { return c.law == model::Law::student; });
  const bool has_error =
      has_heavy_noise ? variance.decision == calculus::Decision::yes : !is_infinite;
  const double missed =
      term_of_missed_peak(model, hermite[0].largest_mean) *
      sim::unseen_probability(static_cast<double>(request.samples * trials.count));
  if (has_error && missed > 0)
    result.notes.emplace_back(
        "The label's mean has a peak that the draws missed. The error of μ allows for it.");
  for (auto& row : result.degrees) {
    auto [signal, bias, correlation, largest_mean] = hermite[row.degree - 1];
    if (correlation) correlation->error += missed;
    if (has_error) row.mu = sampled_value(correlation);
    row.lambda2 = sampled_value(signal);
    row.lambda2_bias = bias;
  }
  if (!has_error)
    result.notes.push_back(
        fmt::format("μ is null, since no sample bounds its error: {}.", variance.reason));
  else if (!std::ranges::all_of(result.degrees, [](const auto& row) { return row.mu.has_value(); }))
    result.notes.emplace_back(
        "μ is null where the draws cannot bound its error: every label was 0, or its terms still "
        "grow where the draws end.");
  return result;
}

}  // namespace gegen
