#include "gegen/spectrum.hpp"

#include "analysis/validate.hpp"
#include "api/single_index/degrees.hpp"
#include "core/limits.hpp"

namespace gegen {

SpectrumResult spectrum(const SpectrumRequest& request, const Context& context) {
  const Call call(context);
  const api::AskedAccuracy asked(request.digits, limits::spectrum_digits, request.certify);
  api::require_within("the last degree", request.max_degree, 1, limits::spectrum_degree);
  const model::Model model = api::checked_model(request.model, request.d);

  SpectrumResult result;
  api::DegreeTable table{request.d};
  const auto degrees = theory::degrees_from(1, request.max_degree);
  Budget budget = asked.for_spectrum();
  const auto values = theory::spectrum(model, table.d, degrees, asked.digits(), budget);
  for (const int degree : degrees) table.xi_norm2[degree] = values[degree - 1];
  table.lower_bounds = certify_if_asked(model, table.d, asked, table.xi_norm2, result);
  Budget side = asked.for_side_column();
  auto hermite = analysis::has_limit(model) ? api::gaussian_side(model, side) : std::nullopt;
  add_laws(model, hermite, asked, table, result);
  set_degrees(table, asked.digits(), result);
  return result;
}

}  // namespace gegen
