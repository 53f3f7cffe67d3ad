#include "theory/single_index/zero_rules.hpp"

#include <algorithm>

#include "analysis/symmetry.hpp"
#include "calculus/algebra.hpp"
#include "channel/channel.hpp"
#include "enclosure/hermite_series.hpp"

namespace gegen::theory {
namespace {

using syntax::Expr;

/// With F = He_(k−1) φ, any E[T(F) He_k] is −∫ T(F) dF between zeros of F, which is 0.
bool is_function_of_primitive(const Expr& f, int k) {
  if (!uses_index(f)) return true;
  if (const auto form = calculus::closed_form(f);
      form && is_function_of_hermite_primitive(*form, k))
    return true;
  return !f->args.empty() && std::ranges::all_of(f->args, [&](const Expr& arg) {
    return is_function_of_primitive(arg, k);
  });
}

bool has_balanced_level_sets(const Expr& f, int k) {
  const auto form = calculus::closed_form(f);
  const auto indicators = form ? level_indicators(*form) : std::nullopt;
  return indicators && std::ranges::all_of(*indicators, [&](const calculus::ClosedForm& indicator) {
           const auto integral = calculus::HermiteIntegrals(indicator)(k);
           return integral && integral->is_zero();
         });
}

std::optional<std::string> component_rule(model::Model model, const model::Component& component,
                                          int k) {
  model.components = {component};
  if (auto reason = analysis::Symmetry(model).zero_reason(k)) return reason;
  // What is 0 for an inner label is 0 for every function of it.
  const Expr& location = component.location;
  if (std::ranges::all_of(model.expressions(),
                          [&](const Expr& f) { return is_function_of_primitive(f, k); }))
    return "the label depends on g only through He_(k-1)(g) exp(-g^2/2)";
  if (uses_index(component.weight) || uses_index(component.scale)) return std::nullopt;
  if (channel::of(component).support() == channel::Support::two_values &&
      enclosure::HermiteSeries(location).zero_reason(k))
    return "the label has two values, and its mean's coefficient is 0";
  if (std::ranges::any_of(analysis::sufficient_parts(location),
                          [&](const Expr& f) { return has_balanced_level_sets(f, k); }))
    return "the integral of He_k over each level set is exactly 0";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> closed_form_zero_reason(const model::Model& model, int k) {
  std::optional<std::string> reason;
  for (const auto& component : model.components)
    if (reason = component_rule(model, component, k); !reason) return std::nullopt;
  return model.components.size() == 1 ? reason : "a rule gives 0 for each component of the mixture";
}

}  // namespace gegen::theory
