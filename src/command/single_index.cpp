#include "present/single_index/single_index.hpp"

#include <fmt/format.h>

#include "command/commands.hpp"
#include "command/options.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "present/simulation/planning.hpp"

namespace gegen::command {
namespace {

std::optional<int> digits_if_given(const Request& request, int most) {
  return request.given("digits") ? std::optional(read_digits(request, most)) : std::nullopt;
}

SpectrumRequest read_spectrum_request(const Request& request) {
  return {read_model_spec(request), read_dimension(request),
          static_cast<int>(request.integer("max-degree", 1, limits::spectrum_degree)),
          digits_if_given(request, limits::spectrum_digits), request.flag("certify")};
}

Result run_spectrum(const Request& request) {
  const SpectrumRequest typed = read_spectrum_request(request);
  return present::present(typed, gegen::spectrum(typed));
}

Result run_predict(const Request& request) {
  const PredictRequest typed = read_spectrum_request(request);
  if (request.given("prior") && !request.given("overlap"))
    throw InputError("predict uses --prior only in a plan: give --overlap too");
  if (!request.given("overlap")) return present::present(typed, gegen::predict(typed));
  const PlanningRequest planning{typed.model, typed.d, request.real("overlap", 1e-3, 0.999999),
                                 read_prior(request)};
  const PredictResult prediction = gegen::predict(typed);
  Result result = present::present(typed, prediction);
  present::add_planning(planning, plan_experiment(planning), prediction, result);
  return result;
}

Result run_exponents(const Request& request) {
  const ExponentsRequest typed{
      read_model_spec(request), read_optional_dimension(request),
      static_cast<int>(request.integer("max-degree", 0, limits::spectrum_degree)),
      digits_if_given(request, limits::digits), request.flag("certify")};
  return present::present(typed, gegen::exponents(typed));
}

/// One text for each number of a valid list, with its ranges spelled out.
std::vector<std::string> texts_of_labels(const std::string& list) {
  std::vector<std::string> texts;
  for (const std::string& item : split(list, ",")) {
    if (read_real_number(item)) {
      texts.push_back(join(split(trim(item), "_"), ""));
      continue;
    }
    for (const double y : Request({{.name = "y"}}, {{"y", item}}).reals("y", -1e300, 1e300))
      texts.push_back(fmt::format("{}", y));
  }
  return texts;
}

Result run_transform(const Request& request) {
  const bool has_weights = request.choice("weights", {"xi", "optimal"}) == "optimal";
  TransformRequest typed{
      .model = read_model_spec(request),
      .d = read_optional_dimension(request),
      .degree = has_weights && !request.given("degree")
                    ? 2
                    : static_cast<int>(request.integer("degree", 1, limits::spectrum_degree)),
      .pairs = request.flag("pairs"),
      .digits = digits_if_given(request, limits::spectrum_digits),
      .optimal_weights = has_weights};
  if (request.given("y") || typed.pairs) {
    typed.labels = request.reals("y", -1e300, 1e300);
    typed.typed_labels = texts_of_labels(request.text("y"));
  } else {
    typed.points = static_cast<int>(request.integer("points", 2, 10'000));
  }
  if (request.given("radius") || typed.pairs) typed.radii = request.reals("radius", 1e-100, 1e100);
  return present::present(typed, gegen::transform(typed));
}

}  // namespace

Command predict_command() {
  return {"predict", "how many samples and how much time each algorithm needs",
          "\"g^2*exp(-g^2) + 0.05*noise\" -d 1000",
          with_model_options(
              {dimension_option(true),
               max_degree_option(),
               digits_option(),
               certify_option(),
               {.name = "overlap",
                .help = "also plan for this overlap: each algorithm's samples and memory",
                .takes = Takes::real},
               {.name = "prior",
                .help = "in that plan, the law of the weights: gaussian (the default), rademacher "
                        "or sparse:RHO",
                .takes = Takes::input_law}}),
          run_predict};
}

Command spectrum_command() {
  return {"spectrum", "the signal ‖ξ‖² at each harmonic degree, and its costs",
          "\"tanh(g) + 0.5*noise\" -d 100",
          with_model_options(
              {dimension_option(true), max_degree_option(), digits_option(), certify_option()}),
          run_spectrum};
}

Command exponents_command() {
  return {"exponents", "the information and generative exponents, with μ_k and λ_k²",
          "\"g^2*exp(-g^2)\"",
          with_model_options(
              {max_degree_option(), digits_option(), certify_option(), dimension_option(false)}),
          run_exponents};
}

Command transform_command() {
  return {"transform", "the best label transformation ξ(y, r), as a table",
          "\"abs(g) + 0.3*noise\" -d 100 -l 2",
          with_model_options(
              {dimension_option(false),
               {.name = "degree",
                .help = "the harmonic degree; with --weights optimal, 2 by default",
                .letter = 'l',
                .takes = Takes::whole},
               {.name = "weights",
                .help = "xi, or optimal for the spectral method's own weights",
                .fallback = "xi"},
               {.name = "y",
                .help = "the labels, as a list or range; by default they span the label's law"},
               {.name = "radius",
                .help = "the norms, as a list or range; by default three typical ones",
                .letter = 'r'},
               {.name = "pairs",
                .help = "take --y and -r side by side, not as a grid",
                .kind = Option::Kind::flag},
               {.name = "points", .help = "about how many labels, without --y", .fallback = "30"},
               digits_option()}),
          run_transform};
}

}  // namespace gegen::command
