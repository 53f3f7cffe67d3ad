#include "gegen/exponents.hpp"

#include <fmt/format.h>

#include "analysis/validate.hpp"
#include "api/single_index/degrees.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace gegen {
namespace {

model::Model checked_gaussian_link(const ExponentsRequest& request) {
  model::Model model = api::checked_model(request.model, request.d);
  if (request.d) model = analysis::at_dimension(model, *request.d);
  analysis::require_single_index(model);
  if (!analysis::has_limit(model))
    throw InputError(model.uses_symbol("r") || model.input.text != "gaussian"
                         ? "the exponents are defined for Gaussian input and a link free of r; for "
                           "this model use predict"
                         : "the model uses d: give the dimension with -d");
  return model;
}

}  // namespace

ExponentsResult exponents(const ExponentsRequest& request, const Context& context) {
  const Call call(context);
  const api::AskedAccuracy asked(request.digits, limits::digits, request.certify);
  const int digits = asked.digits();
  const int last = request.max_degree;
  api::require_within("the last degree", last, 0, limits::spectrum_degree);
  const model::Model model = checked_gaussian_link(request);

  ExponentsResult result;
  Budget for_mean = asked.for_answer();
  theory::Exponents link(model, for_mean);
  const auto information = link.information(for_mean);
  Budget for_labels = asked.for_answer();
  result.generative = api::noted_exponent("generative", link.generative(for_labels), result);
  result.information = api::noted_exponent("information", information, result);

  std::vector<Quantity> mu;
  for (int k = 0; k <= last; ++k) mu.push_back(link.mu(k, digits, last, for_mean));
  Budget side = asked.for_side_column();
  std::map<int, Quantity> lambda2;
  for (const auto& value : link.lambda2(theory::degrees_from(0, last), digits, side))
    lambda2.emplace(static_cast<int>(lambda2.size()), value);
  // The proofs come last, so that a timeout within them keeps the rest.
  const auto exact = link.exact_terms(last);
  const auto bounds = certify_if_asked(model, std::nullopt, asked, lambda2, result);

  std::vector<int> short_of_digits;
  for (int k = 0; k <= last; ++k) {
    const auto value = lambda2[k].value(digits);
    result.hermite.push_back({k, mu[k].value(digits), value,
                              bounds.contains(k) ? std::optional(bounds.at(k)) : std::nullopt,
                              exact[k].mu, exact[k].lambda2});
    if (!link.no_mean()) api::require_digits(mu[k], digits, fmt::format("μ_{}", k), result);
    // An estimated λ_k² is a nested integral, for which the limit on digits is that of spectra.
    const int wanted = lambda2[k].is_proved() ? digits : std::min(digits, limits::spectrum_digits);
    if (request.digits) api::require_digits(lambda2[k], wanted, fmt::format("λ_{}²", k), result);
    const bool is_small = abs(lambda2[k].ball()) < pow(numeric::Ball(10), -wanted);
    if (!value || (value->decimal() == "0" ? !is_small : !value->reaches(digits)))
      short_of_digits.push_back(k);
    if (request.certify && !mu[k].is_proved() && !mu[k].ball().contains_zero()) {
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
  return result;
}

}  // namespace gegen
