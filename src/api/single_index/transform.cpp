#include "gegen/transform.hpp"

#include <fmt/core.h>

#include "api/single_index/degrees.hpp"
#include "core/limits.hpp"
#include "theory/single_index/posterior.hpp"
#include "theory/single_index/typical_points.hpp"

namespace gegen {
namespace {

/// The decimal that a table prints, not the double that is nearest to it.
numeric::Ball as_printed(double number) {
  return {numeric::from_decimal(fmt::format("{}", number)), 1024};
}

void choose_points(const TransformRequest& request, const model::Model& model,
                   TransformResult& result) {
  for (const double y : request.labels) api::require_within("a label", y, -1e300, 1e300);
  for (const double r : request.radii) api::require_within("a norm", r, 1e-100, 1e100);
  const bool has_radius =
      request.d && model.norm_seen && model.input.kind != model::InputLaw::Kind::sphere;
  if (!request.radii.empty() && !has_radius)
    throw InputError("-r needs -d and a norm that is seen and can vary");
  if (request.pairs && (request.labels.size() != request.radii.size() || request.labels.empty()))
    throw InputError("--pairs needs as many norms as labels");
  result.labels = request.labels;
  result.radii = request.radii;
  if (result.labels.empty()) {
    api::require_within("the number of points", request.points, 2, 10'000);
    result.labels = theory::default_labels(model, request.d, request.points);
    if (result.labels.empty())
      throw NotReached("the labels lie too close together to choose among them: give them, as --y");
  }
  if (has_radius && result.radii.empty()) result.radii = theory::default_radii(model, *request.d);
  const std::size_t norms = request.pairs || !has_radius ? 1 : result.radii.size();
  if (result.labels.size() * norms > limits::sweep_points)
    throw InputError(fmt::format("too many points: the limit is {}", limits::sweep_points));
}

}  // namespace

TransformResult transform(const TransformRequest& request, const Context& context) {
  const Call call(context);
  const api::AskedAccuracy asked(request.digits, limits::spectrum_digits);
  api::require_within("the degree", request.degree, 1, limits::spectrum_degree);
  const model::Model model = api::checked_model(request.model, request.d);
  TransformResult result;
  choose_points(request, model, result);

  bool impossible = false;
  bool unreached = false;
  Budget budget = asked.for_answer();
  const auto add = [&](const std::vector<double>& labels, std::optional<double> r) {
    std::vector<numeric::Ball> exact_labels;
    for (const double y : labels) exact_labels.push_back(as_printed(y));
    const auto [values, is_complete] =
        theory::best_transform(model, request.d, request.degree, as_printed(r.value_or(1)),
                               exact_labels, asked.digits(), budget);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      result.points.push_back({labels[i], r, values[i].value(asked.digits())});
      (is_complete ? impossible : unreached) |= !result.points.back().xi;
      if (result.points.back().xi && result.status == Status::done)
        api::require_digits(values[i], asked.digits(), fmt::format("ξ at y = {}", labels[i]),
                            result);
    }
  };
  if (result.radii.empty()) add(result.labels, std::nullopt);
  for (std::size_t i = 0; i < result.radii.size(); ++i) {
    if (request.pairs) {
      report_progress("transforming", static_cast<double>(i) / result.radii.size());
      budget = asked.for_answer();
    }
    add(request.pairs ? std::vector{result.labels[i]} : result.labels, result.radii[i]);
  }
  if (unreached) {
    result.status = Status::accuracy_not_reached;
    result.notes.emplace_back("Some labels were not reached: they are very rare, or cannot occur.");
  }
  if (impossible)
    result.notes.emplace_back(
        "A label without a value cannot occur there, is at an end of the labels' range, or may "
        "depend on events rarer than 1e-200.");
  return result;
}

}  // namespace gegen
