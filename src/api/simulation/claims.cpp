#include "api/simulation/claims.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "api/checks.hpp"
#include "api/simulation/settings.hpp"
#include "core/text.hpp"
#include "syntax/parameters.hpp"
#include "verify/diagnosis.hpp"

namespace gegen::api {
namespace {

/// A parameter is sought within this many doublings of its start.
constexpr int doublings_of_a_parameter = 10;

std::vector<std::string*> formulas_of(VerifyRunsRequest& request) {
  std::vector<std::string*> formulas{&request.model.text};
  AlgorithmSpec& spec = request.algorithm;
  for (auto* option : {&spec.transform, &spec.activation, &spec.rate_formula, &spec.kernel})
    if (*option) formulas.push_back(&**option);
  return formulas;
}

/// After the colon of the input law.
std::string formula_of_input(const VerifyRunsRequest& request) {
  const auto colon = request.model.input.find(':');
  return colon == std::string::npos ? "" : request.model.input.substr(colon + 1);
}

verify::Claim claim_with(VerifyRunsRequest request, double d, double value) {
  const std::string text = fmt::format("{:.4g}", value);
  for (std::string* formula : formulas_of(request))
    *formula = syntax::with_value(*formula, *request.fit, text);
  if (const std::string law = formula_of_input(request); !law.empty())
    request.model.input.replace(request.model.input.size() - law.size(), law.size(),
                                syntax::with_value(law, *request.fit, text));
  return checked_claim(request, d);
}

/// The first guess that gives a model. If none does, the fault of the last is the user's.
double guessed_start(const verify::Family& family, double d) {
  for (const double guess : {0.5, 1.0, 0.1, 8.0}) {
    try {
      static_cast<void>(family.at(guess).settings_at(d));
      return guess;
    } catch (const InputError&) {
      continue;
    }
  }
  return 1;
}

std::optional<Unknown> unknown_parameter(VerifyRunsRequest request, double d) {
  const std::string& name = *request.fit;
  std::string law = formula_of_input(request);
  auto formulas = formulas_of(request);
  formulas.push_back(&law);
  std::erase_if(formulas, [&](const std::string* text) { return !syntax::uses_name(*text, name); });
  if (formulas.empty() || name == "noise") return std::nullopt;
  syntax::require_parameter_name(name);
  const auto given = syntax::value_of_parameter(*formulas[0], name);
  if (!given && (name == "d" || name == "r"))
    throw InputError(name + " cannot be fitted: it has a meaning of its own");
  verify::Family family{.name = name,
                        .words = name,
                        .at = [=](double value) { return claim_with(request, d, value); },
                        .doublings = doublings_of_a_parameter,
                        .may_change_sign = true};
  const double start = given ? read_real_number(*given).value_or(0) : 0;
  family.start = start != 0 ? start : guessed_start(family, d);
  return Unknown{family, given.has_value()};
}

}  // namespace

verify::Claim checked_claim(const VerifyRunsRequest& request, double d) {
  auto settings = checked_settings(request.algorithm);
  set_boost(request.boost, request.boost_degree, settings);
  return {checked_model(request.model, std::llround(d)), settings};
}

Unknown checked_unknown(const VerifyRunsRequest& request, double d) {
  if (const auto parameter = unknown_parameter(request, d)) return *parameter;
  const std::string& name = request.fit.value();
  const verify::Claim claim = checked_claim(request, d);
  std::vector<std::string> names;
  for (const verify::Family& factor : factors_of(claim)) {
    if (factor.name == name) return {factor, true};
    names.push_back(factor.name);
  }
  const auto chosen = claim.settings_at(d);
  for (const auto& [option, start, field] :
       {std::tuple("start", chosen.start, &AlgorithmSpec::start),
        {"ridge", chosen.ridge, &AlgorithmSpec::ridge}}) {
    if (!(start > 0)) continue;
    names.emplace_back(option);
    const auto at = [request, d, field = field](double value) {
      VerifyRunsRequest other = request;
      other.algorithm.*field = value;
      return checked_claim(other, d);
    };
    if (name == option) return {{name, name, at, *start, doublings_of_a_parameter}, true};
  }
  if (chosen.prior.kind == model::Prior::Kind::sparse) {
    names.emplace_back("density");
    const auto at = [request, d](double value) {
      VerifyRunsRequest other = request;
      other.algorithm.prior = fmt::format("sparse:{:.4g}", value);
      return checked_claim(other, d);
    };
    if (name == names.back())
      return {{name, name, at, chosen.prior.density, doublings_of_a_parameter}, true};
  }
  throw InputError(fmt::format(
      "no formula uses the parameter '{}' of --fit. Write it in the model, as in sigma*noise, or "
      "fit one of {}",
      name.substr(0, 40), join(names, ", ")));
}

}  // namespace gegen::api
