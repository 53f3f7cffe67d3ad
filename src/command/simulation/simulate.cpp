#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/validate.hpp"
#include "command/commands.hpp"
#include "command/simulation/algorithm_options.hpp"
#include "command/simulation/curve_plot.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "sim/estimators/sampled_spectrum.hpp"

namespace gegen::command {
namespace {

constexpr std::int64_t most_samples = 1'000'000'000'000'000;
constexpr std::int64_t most_trials = 1'000'000;

/// Without repeats, in the order typed.
std::vector<std::int64_t> distinct(std::vector<std::int64_t> values) {
  std::set<std::int64_t> seen;
  std::erase_if(values, [&](std::int64_t value) { return !seen.insert(value).second; });
  return values;
}

class Simulation {
 public:
  explicit Simulation(const Request& request)
      : request_(request),
        dimensions_(distinct(request.integers("dimension", 2, most_samples))),
        model_(read_model(request, dimensions_[0])),
        algorithm_(read_settings(request)),
        trials_(read_trials(request, request.integer("trials", 1, most_trials))) {
    trials_.first = request.integer("first-trial", 0, most_trials);
    algorithm_.full = request.flag("full");
    algorithm_.search = request.flag("find-m");
    algorithm_.level = request.real("level", 1e-3, 0.999999);
    if (request.given("boost")) algorithm_.boost = request.integer("boost", 0, 1000);
    if (request.given("boost-degree"))
      algorithm_.boost_degree = request.integer("boost-degree", 2, 40);
    const bool recovers = algorithm_.name != "detection" && algorithm_.name != "spectrum";
    if (!recovers) refuse_options(request, {"find-m", "level"}, algorithm_.name);
    if (!recovers || is_online())
      refuse_options(request, {"boost", "boost-degree"}, algorithm_.name);
    if (algorithm_.name == "sequential")
      refuse_options(request, {"transform", "boost", "boost-degree"}, algorithm_.name);
    if (!is_online()) refuse_options(request, {"full"}, algorithm_.name);
  }

  Result run() {
    describe_model(model_, result_);
    result_.data.set("algorithm", algorithm_.name)
        .set("trials", trials_.count)
        .set("seed", trials_.seed);
    result_.blocks = {Heading{fmt::format("Simulation of {}: {}, {} trials", algorithm_.name,
                                          model_title(model_, std::nullopt), trials_.count)}};
    if (algorithm_.name == "spectrum") {
      estimate_spectrum();
    } else {
      run_sweep();
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_online() const {
    return algorithm_.name != "spectrum" &&
           algorithm_.algorithm().measures == algorithms::Measures::overlap_and_time;
  }

  static algorithms::Settings read_settings(const Request& request) {
    auto names = algorithm_names();
    names.emplace_back("spectrum");
    const auto spec = read_algorithm_spec(request, names);
    if (spec.name != "spectrum") return api::checked_settings(spec);
    refuse_options(request, {"rate", "start", "activation"}, spec.name);
    return {spec.name};
  }

  [[nodiscard]] std::vector<std::int64_t> sample_sizes(std::int64_t d) const {
    if (request_.given("samples") && request_.given("alpha"))
      throw InputError("give -m or --alpha, not both");
    if (request_.given("samples")) return distinct(request_.integers("samples", 2, most_samples));
    std::vector<std::int64_t> sizes;
    if (request_.given("alpha")) {
      for (const double alpha : request_.reals(
               "alpha", 1e-9, static_cast<double>(most_samples) / static_cast<double>(d)))
        sizes.push_back(std::max(2LL, std::llround(alpha * static_cast<double>(d))));
    } else if (algorithm_.search) {
      sizes.push_back(is_online() ? 100'000'000 : std::max(4 * d, 100'000'000 / d));
    } else {
      throw InputError(
          "give the number of samples with -m or --alpha, or search for it with --find-m");
    }
    return distinct(sizes);
  }

  /// What a trial depends on, beside its d, m and number.
  [[nodiscard]] std::string settings() const {
    std::string text = fmt::format("gegen simulate {} '{}'", algorithm_.name, model_.text);
    for (const char* name : {"input", "degree", "transform", "activation", "rate", "start", "boost",
                             "boost-degree", "level", "seed"})
      if (request_.has(name)) text += fmt::format(" --{} '{}'", name, request_.text(name));
    for (const char* name : {"no-norm", "full", "find-m"})
      if (request_.flag(name)) text += fmt::format(" --{}", name);
    std::ranges::replace_if(
        text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    return text;
  }

  void run_sweep() {
    if (request_.flag("resume") && !request_.given("out"))
      throw InputError("--resume needs the file, as --out");
    Table choices{.title = "Settings",
                  .columns = {"d", "degree", "rate", "start", "boost", "boost_degree"}};
    Node chosen;
    for (const std::int64_t d : dimensions_) {
      const auto sizes = sample_sizes(d);
      analysis::validate(model_, d);
      const auto algorithm = completed(model_, d, algorithm_);
      add_row(choices, chosen,
              {d, algorithm.degree, algorithm.rate, algorithm.start, algorithm.boost,
               algorithm.boost_degree});
      const auto procedure = procedure_for(model_, d, algorithm);
      for (const std::int64_t m : sizes) points_.push_back({d, m, procedure});
      if (std::ssize(points_) * trials_.count > 10 * most_trials)
        throw InputError("a sweep is limited to 1e7 trials in all");
    }
    const std::string outcomes =
        algorithm_.name == "detection" ? "statistic,null_statistic" : "overlap2,hitting_time";
    sim::Journal journal =
        request_.given("out")
            ? sim::Journal(request_.text("out"), settings(),
                           (algorithm_.search ? "d,limit,trial," : "d,m,trial,") + outcomes,
                           request_.flag("resume"))
            : sim::Journal();
    try {
      sweep(points_, trials_, journal);
    } catch (const TimedOut&) {
      if (journal.trials().empty()) throw;
      result_.status = Status::accuracy_not_reached;
      result_.notes.emplace_back(
          "The timeout passed. Only finished trials count, which favours short ones.");
    }
    report(journal);
    result_.data.set("settings", chosen);
    result_.blocks.emplace_back(without_empty_columns(choices));
  }

  void report(const sim::Journal& journal) {
    const bool detects = algorithm_.name == "detection";
    Table table{.columns = {"d", algorithm_.search ? "m at most" : "m", "trials", "overlap²", "10%",
                            "median", "90%", "reached", "hitting time", "10%", "90%"},
                .keys = {"d", "m", "trials", "overlap2", "q10", "median", "q90", "reached",
                         "hitting_time", "hitting_q10", "hitting_q90"}};
    if (detects)
      table = {.columns = {"d", "m", "trials", "signal-to-noise", "null mean", "null variance"},
               .keys = {"d", "m", "trials", "signal_to_noise", "null_mean", "null_variance"}};
    Node list;
    std::map<std::int64_t, Series> lines;
    std::vector<double> dimensions;
    std::vector<sim::Estimate> medians;
    for (const auto& point : points_) {
      const auto first = column_of(journal, point, trials_, 0);
      auto second = column_of(journal, point, trials_, 1);
      if (first.empty()) continue;
      std::vector<Node> cells{point.d, point.m, first.size()};
      // n equal outcomes leave room for others with a chance of up to 4/n.
      sim::Estimate mean = sim::mean_of(first);
      if (mean.standard_error == 0) mean.standard_error = 1 / static_cast<double>(first.size());
      // A squared overlap lies in [0, 1], so one run deviates by at most 1/2.
      cells.push_back(algorithm_.search ? Node() : sampled(mean, detects ? HUGE_VAL : 0.5));
      if (detects) {
        cells.push_back(sampled(sim::mean_of(second)));
        for (double& value : second) value *= value;
        cells.push_back(sampled(sim::mean_of(second)));
      } else {
        for (const double level : {0.1, 0.5, 0.9})
          cells.push_back(algorithm_.search ? Node() : sampled(sim::quantile_of(first, level)));
        const bool timed = !std::isnan(second[0]);
        cells.push_back(timed ? Node(std::ranges::count_if(
                                    second, [](double time) { return std::isfinite(time); }))
                              : Node());
        for (const double level : {0.5, 0.1, 0.9})
          cells.push_back(timed ? sampled(sim::quantile_of(second, level)) : Node());
      }
      add_row(table, list, cells);
      const auto shown = algorithm_.search ? sim::quantile_of(second, 0.5) : sim::mean_of(first);
      if (!shown) continue;
      const auto d = static_cast<double>(point.d);
      add_point(lines[algorithm_.search ? 0 : point.d],
                algorithm_.search ? d : static_cast<double>(point.m) / d, *shown);
      dimensions.push_back(static_cast<double>(point.d)), medians.push_back(*shown);
    }
    result_.data.set("points", list);
    result_.csv = without_empty_columns(table);
    result_.blocks.emplace_back(*result_.csv);
    if (algorithm_.search || is_online()) {
      result_.data.set("level", algorithm_.level);
      result_.notes.push_back(
          fmt::format("The hitting time is the median number of samples until the overlap is {}; a "
                      "quantile is null if too few trials reached it.",
                      algorithm_.level));
    }
    if (algorithm_.search && std::set(dimensions.begin(), dimensions.end()).size() > 1) {
      result_.data.set("exponent", sampled(sim::power_law_exponent(dimensions, medians)));
      result_.blocks.emplace_back(
          Table{.columns = {"exponent in d"}, .rows = {{result_.data.at("exponent")}}});
    }
    if (algorithm_.search) {
      result_.plots = {{model_.text, "d", "hitting time", true, true, {lines[0]}}};
    } else {
      plot_learning_curves(lines, model_, algorithm_, result_);
    }
  }

  void estimate_spectrum() {
    analysis::require_single_index(model_);
    refuse_options(request_, {"degree", "transform", "out", "resume"}, "spectrum");
    const std::int64_t d = dimensions_[0];
    const auto sizes = sample_sizes(d);
    if (dimensions_.size() > 1 || sizes.size() > 1 || sizes[0] < 16 || trials_.count < 2)
      throw InputError(
          "the sampled spectrum takes one d, one m of at least 16, and at least 2 trials");
    const int last = static_cast<int>(request_.integer("max-degree", 1, 40));
    const auto harmonic =
        sim::sample_spectrum(model_, static_cast<double>(d), false, last, sizes[0], trials_);
    const bool gaussian = analysis::has_limit(model_);
    const auto hermite = gaussian ? sim::sample_spectrum(model_, static_cast<double>(d), true, last,
                                                         sizes[0], trials_)
                                  : harmonic;
    Table table{.columns = {"degree", "‖ξ‖²", "bias", "μ", "λ²", "bias"},
                .keys = {"degree", "xi_norm2", "xi_norm2_bias", "mu", "lambda2", "lambda2_bias"}};
    Node list;
    const auto rough = [](double bias) { return std::stod(fmt::format("{:.1g}", bias)); };
    for (int k = 0; k < last; ++k) {
      std::vector<Node> cells{k + 1,
                              sampled(harmonic[k].signal),
                              rough(harmonic[k].bias),
                              sampled(hermite[k].correlation),
                              sampled(hermite[k].signal),
                              rough(hermite[k].bias)};
      if (!gaussian) std::fill(cells.begin() + 3, cells.end(), Node());
      add_row(table, list, cells);
    }
    result_.data.set("d", d).set("m", sizes[0]).set("degrees", list);
    result_.blocks.emplace_back(without_empty_columns(table));
    result_.notes.emplace_back(
        "‖ξ‖² and λ² are estimated from below, and miss what lies in tails rarer than 1/m. The "
        "bias is how much lower they are with m/4 samples; the errors leave it out.");
    if (!gaussian)
      result_.notes.emplace_back("μ and λ² are defined for Gaussian input and a link of g alone.");
  }

  const Request& request_;
  std::vector<std::int64_t> dimensions_;
  model::Model model_;
  algorithms::Settings algorithm_;
  sim::Trials trials_;
  std::vector<sim::Point> points_;
  Result result_;
};

}  // namespace

Command simulate_command() {
  constexpr auto flag = Option::Kind::flag;
  auto options = with_model_options(with_algorithm_options(with_random_options(
      {{.name = "dimension",
        .help = "the dimensions: a list or a range",
        .letter = 'd',
        .required = true},
       {.name = "samples", .help = "the numbers of samples: a list or a range", .letter = 'm'},
       {.name = "alpha", .help = "values of m/d, in place of -m"},
       {.name = "trials", .help = "the independent runs at each point", .fallback = "16"},
       {.name = "first-trial",
        .help = "the number of the first, to split a run among machines",
        .fallback = "0"},
       {.name = "full", .help = "sgd: run in R^d, not as the chain of the overlap", .kind = flag},
       {.name = "boost", .help = "follow the estimate with this many tensor power steps"},
       {.name = "boost-degree", .help = "their degree"},
       {.name = "level", .help = "the overlap of the hitting time", .fallback = "0.5"},
       {.name = "find-m",
        .help = "search for the m at which the overlap crosses the level, up to -m",
        .kind = flag},
       {.name = "max-degree", .help = "spectrum: the last degree", .fallback = "4"},
       {.name = "out", .help = "append each finished trial to this CSV file"},
       {.name = "resume", .help = "go on with that file", .kind = flag}})));
  options.insert(
      options.begin(),
      {.name = "algorithm",
       .help =
           "spectral, sgd, unfolding, smoothing, partial-trace, sequential, detection or spectrum",
       .kind = Option::Kind::positional,
       .required = true});
  return {"simulate", "run an algorithm on sampled data",
          "spectral \"abs(g) + 0.3*noise\" -d 500 -m 500,1000,2000", options,
          [](const Request& request) { return Simulation(request).run(); }};
}

}  // namespace gegen::command
