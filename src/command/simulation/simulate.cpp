#include "present/simulation/simulate.hpp"

#include <set>

#include "command/commands.hpp"
#include "command/simulation/algorithm_options.hpp"
#include "core/limits.hpp"

namespace gegen::command {
namespace {

/// The one thing to simulate that is no algorithm.
constexpr const char* spectrum_word = "spectrum";

std::vector<std::string> things_to_simulate() {
  auto names = algorithm_names();
  names.emplace_back(spectrum_word);
  return names;
}

SimulateRequest read_simulation(const Request& request) {
  SimulateRequest typed{.model = read_model_spec(request),
                        .algorithm = read_algorithm_spec(request, things_to_simulate()),
                        .dimensions = request.integers("dimension", 2, limits::samples),
                        .trials = request.integer("trials", 1, limits::trials),
                        .first_trial = request.integer("first-trial", 0, limits::trials),
                        .randomness = read_randomness(request),
                        .full = request.flag("full"),
                        .find_m = request.flag("find-m"),
                        .resume = request.flag("resume")};
  if (request.given("samples")) typed.samples = request.integers("samples", 2, limits::samples);
  if (request.given("alpha")) typed.alphas = request.reals("alpha", 1e-9, limits::samples);
  // A run file's line of settings names the default also for an algorithm without an overlap.
  if (request.differs_from_default("level")) typed.level = request.real("level", 1e-3, 0.999999);
  std::tie(typed.boost, typed.boost_degree) = read_boost(request);
  if (request.given("out")) typed.out = request.text("out");
  return typed;
}

Result run_simulate(const Request& request) {
  const SimulateRequest typed = read_simulation(request);
  if (typed.algorithm.name != spectrum_word) return present::present(typed, simulate(typed));
  refuse_options(request,
                 with_algorithm_option_names(
                     {"find-m", "level", "boost", "boost-degree", "full", "out", "resume"}),
                 spectrum_word);
  const auto sizes = sample_sizes(typed, typed.dimensions[0]);
  if (std::set(typed.dimensions.begin(), typed.dimensions.end()).size() > 1 || sizes.size() > 1)
    throw InputError("the sampled spectrum takes one d and one m");
  const SampledSpectrumRequest spectrum{
      typed.model,     typed.dimensions[0],
      sizes[0],        static_cast<int>(request.integer("max-degree", 1, 40)),
      typed.trials,    typed.first_trial,
      typed.randomness};
  return present::present(spectrum, sampled_spectrum(spectrum));
}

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
       option_of_some("full", "run in R^d, not as the chain of the overlap", flag),
       boost_option(),
       boost_degree_option(),
       {.name = "level",
        .help = "the overlap of the hitting time",
        .fallback = "0.5",
        .takes = Takes::real},
       {.name = "find-m",
        .help = "search for the m at which the overlap crosses the level, up to -m",
        .kind = flag},
       {.name = "max-degree", .help = "spectrum: the last degree", .fallback = "4"},
       {.name = "out", .help = "append each finished trial to this CSV file"},
       {.name = "resume", .help = "go on with that file", .kind = flag}})));
  options.insert(options.begin(), {.name = "algorithm",
                                   .help = one_of(things_to_simulate()),
                                   .kind = Option::Kind::positional,
                                   .required = true});
  return {"simulate", "run an algorithm on sampled data",
          "spectral \"abs(g) + 0.3*noise\" -d 500 -m 500,1000,2000", options, run_simulate};
}

}  // namespace gegen::command
