#include "gegen/transform.hpp"

#include <fmt/format.h>

#include <functional>
#include <span>

#include "api/single_index/degrees.hpp"
#include "api/single_index/transform_function.hpp"
#include "calculus/program.hpp"
#include "core/control.hpp"
#include "core/limits.hpp"
#include "syntax/parser.hpp"
#include "theory/single_index/complexity.hpp"
#include "theory/single_index/posterior.hpp"
#include "theory/single_index/typical_points.hpp"

namespace gegen {
namespace {

constexpr long label_bits = 1024;
/// u = 1 + c ξ cancels where it is small.
constexpr int spare_weight_digits = 3;

/// The decimal that a table prints, not the double that is nearest to it.
numeric::Ball as_printed(double number) {
  return {numeric::from_decimal(fmt::format("{}", number)), label_bits};
}

/// The value of a typed label, if the double that is nearest to it does not stand for it.
std::optional<numeric::Ball> beyond_double(const std::string& text, double nearest) {
  if (text == fmt::format("{}", nearest)) return std::nullopt;
  const syntax::Expr typed = syntax::parse(text, {});
  numeric::Ball exact = calculus::constant_value(typed, {label_bits});
  // A list reads -2^2 as 4, and a formula as −4.
  if (exact.is_negative() != (nearest < 0)) return std::nullopt;
  const auto value = calculus::rational_value(typed);
  if (!value) return exact;
  if (*value == numeric::from_decimal(fmt::format("{}", nearest))) return std::nullopt;
  for (int decimals = 16; decimals < 20; ++decimals)
    if (*value == numeric::from_decimal(fmt::format("{:.{}e}", nearest, decimals)))
      return std::nullopt;
  return exact;
}

std::vector<numeric::Ball> exact_values(const TransformRequest& request, TransformResult& result) {
  const auto& typed = request.typed_labels;
  if (!typed.empty() && typed.size() != request.labels.size())
    throw InputError("there must be as many typed labels as labels");
  std::vector<numeric::Ball> values;
  for (std::size_t i = 0; i < result.labels.size(); ++i) {
    const auto exact = typed.empty() ? std::nullopt : beyond_double(typed[i], result.labels[i]);
    values.push_back(exact.value_or(as_printed(result.labels[i])));
    result.exact_labels.push_back(exact ? typed[i] : "");
  }
  return values;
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

/// Takes ξ_2 again, with more digits, where it is so near to −1/c that the weight lacks its own.
void sharpen_for_weight(Quantity& xi, Dimension d, int digits,
                        const std::function<Quantity(int)>& with_spare_digits) {
  constexpr int most_cancelled_digits = 14;
  if (!xi.ball().is_negative() || !has_digits(xi.ball(), digits) ||
      has_digits(theory::spectral_weight(xi, d).ball(), digits))
    return;
  try {
    const Quantity sharper = with_spare_digits(most_cancelled_digits);
    if (sharper.ball().radius() < xi.ball().radius()) xi = sharper;
  } catch (const NotReached&) {
    checkpoint();
  }
}

}  // namespace

TransformResult transform(const TransformRequest& request, const Context& context) {
  const Call call(context);
  const api::AskedAccuracy asked(request.digits, limits::spectrum_digits);
  api::require_within("the degree", request.degree, 1, limits::spectrum_degree);
  const model::Model model = api::checked_model(request.model, request.d);
  TransformResult result;
  choose_points(request, model, result);

  const bool is_bounded = request.optimal_weights && request.degree == 2;
  bool unbounded = false;
  bool impossible = false;
  bool unreached = false;
  Budget budget = asked.for_answer();
  const auto all_labels = exact_values(request, result);
  const auto add = [&](std::size_t first, std::size_t count, std::optional<double> r) {
    const auto labels = std::span(result.labels).subspan(first, count);
    const std::vector exact_labels(&all_labels[first], &all_labels[first] + count);
    const auto transform_at = [&](const std::vector<numeric::Ball>& some, int spare_digits) {
      return theory::best_transform(model, request.d, request.degree, as_printed(r.value_or(1)),
                                    some, asked.digits() + spare_digits, budget);
    };
    auto [values, is_complete] = transform_at(exact_labels, is_bounded ? spare_weight_digits : 0);
    for (std::size_t i = 0; is_bounded && i < values.size(); ++i)
      sharpen_for_weight(values[i], request.d, asked.digits(), [&](int spare_digits) {
        return transform_at({exact_labels[i]}, spare_digits).values[0];
      });
    for (std::size_t i = 0; i < labels.size(); ++i) {
      result.points.push_back({labels[i], r, values[i].value(asked.digits())});
      (is_complete ? impossible : unreached) |= !result.points.back().xi;
      if (result.points.back().xi && result.status == Status::done)
        api::require_digits(values[i], asked.digits(), fmt::format("ξ at y = {}", labels[i]),
                            result);
      if (!request.optimal_weights || !result.points.back().xi) continue;
      const Quantity weight =
          is_bounded ? theory::spectral_weight(values[i], request.d) : values[i];
      result.points.back().weight = weight.value(asked.digits());
      unbounded |= !result.points.back().weight;
      if (result.points.back().weight && result.status == Status::done)
        api::require_digits(weight, asked.digits(), fmt::format("The weight at y = {}", labels[i]),
                            result);
    }
  };
  if (result.radii.empty()) add(0, all_labels.size(), std::nullopt);
  for (std::size_t i = 0; i < result.radii.size(); ++i) {
    if (request.pairs) {
      report_progress("transforming", static_cast<double>(i) / result.radii.size());
      budget = asked.for_answer();
    }
    add(request.pairs ? i : 0, request.pairs ? 1 : all_labels.size(), result.radii[i]);
  }
  if (is_bounded)
    result.notes.emplace_back(
        "The estimate is the top eigenvector of Σ weight × z zᵀ, where z = x/‖x‖. The weights have "
        "no lower bound; the simulator raises them to −999.");
  if (unbounded)
    result.notes.emplace_back(
        "A weight is missing where u is 0 within its error, so that it may be −∞.");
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

api::TransformFunction::TransformFunction(const TransformRequest& request)
    : request_(request),
      asked_(request.digits, limits::spectrum_digits),
      model_(checked_model(request.model, request.d)) {}

auto api::TransformFunction::at(std::span<const double> labels, double r) const -> Values {
  const bool is_bounded = request_.optimal_weights && request_.degree == 2;
  std::vector<numeric::Ball> exact;
  for (const double y : labels) exact.push_back(as_printed(y));
  Budget budget = asked_.for_answer();
  const auto [quantities, is_complete] =
      theory::best_transform(model_, request_.d, request_.degree, as_printed(r), exact,
                             asked_.digits() + (is_bounded ? spare_weight_digits : 0), budget);
  Values found;
  for (const Quantity& xi : quantities) {
    const numeric::Ball ball = (is_bounded ? theory::spectral_weight(xi, request_.d) : xi).ball();
    const bool is_lacking = !is_complete && !xi.ball().is_finite();
    found.values.push_back(ball.is_finite() ? ball.to_double() : NAN);
    found.errors.push_back(ball.is_finite() ? ball.radius().to_double()
                           : is_lacking     ? INFINITY
                                            : 0);
  }
  return found;
}

expectation::LabelMap api::TransformFunction::map(double r) const {
  Budget budget = asked_.for_answer();
  return theory::transform_map(model_, request_.d, request_.degree, as_printed(r), budget);
}

}  // namespace gegen
