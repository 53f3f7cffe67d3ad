#include "api/single_index/degrees.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/validate.hpp"
#include "basis/harmonics.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "theory/single_index/certify.hpp"
#include "theory/single_index/prediction.hpp"

namespace gegen::api {
namespace {

/// A number of three digits that is not above the bound.
Value rounded_down(const numeric::Ball& bound) {
  const auto exponent =
      static_cast<long>(std::floor(bound.log2_magnitude() * std::log10(2.0) - 1e-6)) - 2;
  const auto mantissa =
      static_cast<long>((bound / pow(numeric::Ball(10), exponent)).to_double() * (1 - 1e-12));
  return Value::rounded(fmt::format("{}e{}", mantissa, exponent), "0", Grade::certified, 4)
      .with_reason("a lower bound");
}

CostsAgainstD costs_against_d(std::int64_t centre, int degree, const theory::LargeDLaw& law) {
  CostsAgainstD line{degree};
  for (int step = -8; step <= 8; ++step) {
    const double d = std::round(static_cast<double>(centre) * std::pow(10.0, step / 4.0));
    if (d < 10 || d > limits::dimension) continue;
    line.d.push_back(d);
    line.samples.push_back(cost_by_law(theory::Cost::samples, std::llround(d), degree, law));
    line.runtime.push_back(cost_by_law(theory::Cost::runtime, std::llround(d), degree, law));
  }
  return line;
}

void note_laws(const std::map<int, theory::LargeDLaw>& laws, Answer& answer) {
  std::map<std::pair<int, int>, std::vector<int>> measured;
  std::map<std::string, std::vector<int>> missing;
  for (const auto& [degree, law] : laws) {
    if (law.slope_error) measured[law.measured_between].push_back(degree);
    if (!law.constant.ball().is_finite()) missing[law.constant.reason()].push_back(degree);
  }
  for (const auto& [range, where] : measured)
    answer.notes.push_back(fmt::format(
        "The large-d laws{} are estimated, from the slope in d between 1e{} and 1e{}.",
        measured.size() > 1 ? " at degree " + listed(where) : "", range.first, range.second));
  for (const auto& [degree, law] : laws)
    if (!law.open_orders.empty())
      answer.notes.push_back(fmt::format(
          "The large-d law at degree {} is not proved, and only a bound: λ_k is neither "
          "proved 0 nor resolved at k = {}.",
          degree, listed(law.open_orders)));
  for (const auto& [reason, where] : missing)
    answer.notes.push_back(
        fmt::format("No large-d constant at degree {}: {}.", listed(where), reason));
}

}  // namespace

AskedAccuracy::AskedAccuracy(std::optional<int> digits, int most_digits, bool certify)
    : digits_(digits), certify_(certify) {
  require_within("the digits", this->digits(), 1, most_digits);
}

std::map<int, Value> certify_if_asked(const model::Model& model, Dimension d,
                                      const AskedAccuracy& asked, std::map<int, Quantity>& values,
                                      Answer& answer) {
  if (!asked.certify() || values.empty()) return {};
  std::vector<int> degrees;
  std::vector<Quantity> estimates;
  for (const auto& [degree, value] : values) {
    if (degree == 0) continue;
    degrees.push_back(degree);
    estimates.push_back(value);
  }
  Budget budget = asked.for_answer();
  const auto certificate = theory::certify(model, d, degrees, estimates, asked.digits(), budget);
  std::map<int, Value> bounds;
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    values[degrees[i]] = estimates[i];
    if (const auto& bound = certificate.lower_bounds[i]) bounds[degrees[i]] = rounded_down(*bound);
  }
  if (std::ranges::any_of(bounds, [&](const auto& row) { return !values[row.first].is_proved(); }))
    answer.notes.push_back(
        fmt::format("{}, so the values stay estimated; the lower bounds beside them are certified.",
                    certificate.not_enclosed.empty()
                        ? "No upper bound is known for this kind of model"
                        : "No enclosure reached the digits (" + certificate.not_enclosed + ")"));
  if (!certificate.shortfall.empty()) {
    answer.notes.push_back("Not everything was certified: " + certificate.shortfall + ".");
    answer.status = Status::accuracy_not_reached;
  }
  return bounds;
}

std::optional<theory::Exponents> gaussian_side(const model::Model& model, Budget& budget) {
  model::Model gaussian = model;
  gaussian.input = {};
  if (!analysis::has_limit(gaussian)) return std::nullopt;
  try {
    if (model.input.kind != model::InputLaw::Kind::gaussian)
      analysis::validate(gaussian, std::nullopt);
  } catch (const InputError&) {
    return std::nullopt;
  }
  return theory::Exponents(gaussian, budget);
}

void add_laws(const model::Model& model, std::optional<theory::Exponents>& hermite,
              const AskedAccuracy& asked, DegreeTable& table, Answer& answer) {
  std::vector<int> degrees;
  for (const auto& row : table.xi_norm2) degrees.push_back(row.first);
  const bool by_formula = hermite && analysis::has_limit(model);
  const auto store = [&](const std::vector<int>& some, const std::vector<theory::LargeDLaw>& laws) {
    for (std::size_t i = 0; i < some.size(); ++i) table.laws[some[i]] = laws[i];
  };
  for (const int degree : degrees) table.laws[degree] = {Quantity::missing("the timeout passed")};
  try {
    if (by_formula) {
      Budget budget = asked.for_side_column();
      store(degrees, laws_from_hermite(*hermite, model.norm_seen, degrees, asked.digits(), budget));
    } else {
      // A signal that was not found may be 0 at every d, and its search would take all the work.
      std::vector<int> found;
      std::vector<int> lost;
      for (const auto& [degree, value] : table.xi_norm2)
        (value.is_proved_zero() || value.ball().is_positive() ? found : lost).push_back(degree);
      Budget for_found = Budget::to_try(work::side / 2);
      Budget for_lost = Budget::to_try(work::attempt / 2);
      store(found, theory::measured_laws(model, found, for_found));
      store(lost, theory::measured_laws(model, lost, for_lost));
    }
  } catch (const TimedOut&) {
    // The answer stands without this column.
  }
  note_laws(table.laws, answer);
}

void set_degrees(const DegreeTable& table, int digits, SpectrumResult& result) {
  std::map<std::string, std::vector<int>> zeros;
  for (const auto& [degree, value] : table.xi_norm2) {
    const theory::LargeDLaw& law = table.laws.at(degree);
    result.degrees.push_back(
        {degree,
         Value::integer(basis::harmonic_dimension(table.d, degree).get_str()),
         value.value(digits),
         cost_of(theory::Cost::samples, table.d, degree, value).value(digits),
         cost_of(theory::Cost::runtime, table.d, degree, value).value(digits),
         {law.constant.value(digits), law.has_power() ? std::optional(law.power) : std::nullopt,
          law.slope_error, law.order, !law.open_orders.empty()},
         table.lower_bounds.contains(degree) ? std::optional(table.lower_bounds.at(degree))
                                             : std::nullopt});
    require_digits(value, digits, fmt::format("‖ξ‖² at degree {}", degree), result);
    if (const auto rough = value.value(1); rough && value.ball().contains_zero())
      zeros[rough->reason()].push_back(degree);
  }
  for (const auto& [reason, where] : zeros)
    result.notes.push_back(
        fmt::format("No signal{}, and so no costs, at degree {} ({}).",
                    reason.ends_with("not proved") || reason == "not resolved" ? " was found" : "",
                    listed(where), reason));
  for (const auto& [degree, law] : table.laws)
    if (law.constant.ball().is_positive() && result.against_d.size() < 3)
      result.against_d.push_back(costs_against_d(table.d, degree, law));
}

LinkExponent noted_exponent(const std::string& name, const theory::Exponent& exponent,
                            Answer& answer) {
  if (!exponent.value)
    answer.notes.push_back(fmt::format("No {} exponent: {}.", name, exponent.reason));
  if (exponent.value && !exponent.proved) {
    // The proof itself is printed a line a degree, so the note has only its gaps.
    auto gaps = exponent.steps;
    std::erase_if(gaps, [](const std::string& step) { return !step.ends_with("not proved"); });
    answer.notes.push_back(fmt::format("The {} exponent is not proved: {}.", name,
                                       gaps.empty() ? exponent.reason : join(gaps, "; ")));
  }
  if (!exponent.reached) answer.status = Status::accuracy_not_reached;
  return {exponent.value, exponent.proved, exponent.reason, exponent.reached, exponent.steps};
}

}  // namespace gegen::api
