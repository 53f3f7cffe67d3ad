#include <fmt/core.h>

#include "analysis/validate.hpp"
#include "command/commands.hpp"
#include "command/single_index/degree_table.hpp"
#include "core/limits.hpp"

namespace gegen::command {
namespace {

model::Model read_gaussian_link(const Request& request) {
  const auto d = read_optional_dimension(request);
  model::Model model = read_model(request, d);
  if (d) model = analysis::at_dimension(model, *d);
  analysis::require_single_index(model);
  if (!analysis::has_limit(model))
    throw InputError(model.uses_symbol("r") || model.input.text != "gaussian"
                         ? "the exponents are defined for Gaussian input and a link free of r; for "
                           "this model use predict"
                         : "the model uses d: give the dimension with -d");
  return model;
}

Result run_exponents(const Request& request) {
  const int digits = read_digits(request, limits::digits);
  const auto last = static_cast<int>(request.integer("max-degree", 0, limits::spectrum_degree));
  const model::Model model = read_gaussian_link(request);
  Result result;
  describe_model(model, result);

  Budget for_mean = main_budget(request);
  theory::Exponents exponents(model, for_mean);
  const auto information = exponents.information(for_mean);
  Budget for_labels = main_budget(request);
  const auto generative = exponents.generative(for_labels);
  result.blocks = {
      Heading{"Exponents of " + model.text},
      Paragraph{fmt::format(
          "  {}\n    {}\n  {}\n    {}",
          report_exponent("information_exponent", information, result), information.reason,
          report_exponent("generative_exponent", generative, result), generative.reason)}};

  std::vector<Quantity> mu;
  for (int k = 0; k <= last; ++k) mu.push_back(exponents.mu(k, digits, last, for_mean));
  Budget side = side_budget(request);
  std::map<int, Quantity> lambda2;
  for (const auto& value : exponents.lambda2(theory::degrees_from(0, last), digits, side))
    lambda2.emplace(static_cast<int>(lambda2.size()), value);
  const auto bounds = certify_if_asked(request, model, std::nullopt, lambda2, result);

  Table table{.columns = {"k", "μ_k", "λ_k²"}, .keys = {"degree", "mu", "lambda2"}};
  if (!bounds.empty()) {
    table.columns.emplace_back("λ_k² at least");
    table.keys.emplace_back("lower_bound");
  }
  Node rows;
  std::vector<int> short_of_digits;
  for (int k = 0; k <= last; ++k) {
    auto& row = table.rows.emplace_back(
        std::vector<Node>{k, cell(mu[k], digits), cell(lambda2[k], digits)});
    if (!bounds.empty()) row.push_back(bounds.contains(k) ? Node(bounds.at(k)) : Node());
    Node data;
    for (std::size_t i = 0; i < row.size(); ++i) data.set(table.keys[i], row[i]);
    rows.push(data);
    if (!exponents.no_mean()) require_digits(mu[k], digits, fmt::format("μ_{}", k), result);
    // An estimated λ_k² is a nested integral, for which the limit on digits is that of spectra.
    const int wanted =
        lambda2[k].grade() == Grade::estimated ? std::min(digits, limits::spectrum_digits) : digits;
    if (request.given("digits"))
      require_digits(lambda2[k], wanted, fmt::format("λ_{}²", k), result);
    const auto value = lambda2[k].value(digits);
    if (!value || (value->decimal() != "0" && !value->reaches(digits)))
      short_of_digits.push_back(k);
    if (request.flag("certify") && mu[k].grade() == Grade::estimated && mu[k].ball().is_finite() &&
        !mu[k].ball().contains_zero()) {
      result.status = Status::accuracy_not_reached;
      result.notes.push_back(fmt::format(
          "μ_{} is only estimated: a tail or a singular point could not be bounded.", k));
    }
  }
  if (!short_of_digits.empty())
    result.notes.push_back(
        fmt::format("λ_k² has fewer digits than asked for, or none, at k = {}; its limit is {} "
                    "digits, and less where it is hard.",
                    listed(short_of_digits), limits::spectrum_digits));
  result.data.set("hermite", rows);
  result.blocks.emplace_back(std::move(table));
  return result;
}

}  // namespace

Command exponents_command() {
  return {"exponents", "the information and generative exponents, with μ_k and λ_k²",
          "\"g^2*exp(-g^2)\"",
          with_model_options(
              {max_degree_option(), digits_option(), certify_option(), dimension_option(false)}),
          run_exponents};
}

}  // namespace gegen::command
