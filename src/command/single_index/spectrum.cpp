#include "analysis/validate.hpp"
#include "command/commands.hpp"
#include "command/single_index/degree_table.hpp"
#include "core/limits.hpp"

namespace gegen::command {
namespace {

Result run_spectrum(const Request& request) {
  DegreeTable table{read_dimension(request), read_digits(request, limits::spectrum_digits)};
  const auto degrees = theory::degrees_from(
      1, static_cast<int>(request.integer("max-degree", 1, limits::spectrum_degree)));
  const model::Model model = read_model(request, table.d);
  Result result;
  describe_model(model, result);
  result.data.set("d", table.d);

  Budget budget = spectrum_budget(request);
  const auto values = theory::spectrum(model, table.d, degrees, table.digits, budget);
  for (const int degree : degrees) table.xi_norm2[degree] = values[degree - 1];
  table.lower_bounds = certify_if_asked(request, model, table.d, table.xi_norm2, result);
  Budget side = side_budget(request);
  auto hermite = analysis::has_limit(model) ? gaussian_side(model, side) : std::nullopt;
  add_laws(request, model, hermite, table, result);

  result.blocks = {Heading{"Spectrum of " + model_title(model, table.d)},
                   report_degrees(table, table.digits, false, result)};
  return result;
}

}  // namespace

Command spectrum_command() {
  return {"spectrum", "the signal ‖ξ‖² at each harmonic degree, and its costs",
          "\"tanh(g) + 0.5*noise\" -d 100",
          with_model_options(
              {dimension_option(true), max_degree_option(), digits_option(), certify_option()}),
          run_spectrum};
}

}  // namespace gegen::command
