#include "present/simulation/curve.hpp"

#include <algorithm>

#include "command/commands.hpp"
#include "command/simulation/algorithm_options.hpp"
#include "core/limits.hpp"

namespace gegen::command {
namespace {

std::vector<std::string> with_curve_names(std::vector<std::string> names) {
  for (const auto& known : known_curves())
    if (std::ranges::count(names, known.name) == 0) names.push_back(known.name);
  return names;
}

Result run_curve(const Request& request) {
  // An algorithm without a curve is refused by curve(), which says what to use instead.
  CurveRequest typed{read_model_spec(request),
                     read_algorithm_spec(request, with_curve_names(algorithm_names())),
                     read_optional_dimension(request)};
  if (request.given("digits")) typed.digits = read_digits(request, limits::spectrum_digits);
  if (request.given("alpha")) typed.alphas = request.reals("alpha", 1e-12, 1e15);
  if (request.given("samples")) typed.samples = request.integers("samples", 1, limits::dimension);
  if (request.given("overlap")) {
    refuse_options(request, {"overlap2"}, "with --overlap, curve");
    const double overlap = request.real("overlap", 1e-3, 0.999999);
    typed.overlap2 = overlap * overlap;
  }
  if (request.given("overlap2")) typed.overlap2 = request.real("overlap2", 1e-6, 0.999999);
  return present::present(typed, curve(typed, {.effort = read_effort(request)}));
}

}  // namespace

Command curve_command() {
  Option digits = digits_option();
  digits.fallback = "6";
  auto options = with_model_options(with_algorithm_options(
      {dimension_option(false),
       {.name = "alpha", .help = "values of m/d: a list or a range"},
       {.name = "samples", .help = "values of m, in place of --alpha", .letter = 'm'},
       {.name = "overlap",
        .help = "also give the samples needed for this overlap",
        .takes = Takes::real},
       {.name = "overlap2", .help = "the same for a squared overlap", .takes = Takes::real},
       digits,
       effort_option()}));
  options.insert(options.begin(), {.name = "algorithm",
                                   .help = one_of(with_curve_names({})),
                                   .kind = Option::Kind::positional,
                                   .required = true});
  return {"curve", "learning curves with sharp constants",
          "spectral \"abs(g) + 0.3*noise\" --alpha 1,2,4 --overlap 0.9", options, run_curve};
}

}  // namespace gegen::command
