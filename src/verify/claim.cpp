#include "verify/claim.hpp"

#include <cmath>
#include <map>

#include "analysis/validate.hpp"
#include "core/control.hpp"

namespace gegen::verify {

algorithms::Settings Claim::settings_at(double d) const {
  analysis::validate(model, std::llround(d));
  algorithms::Settings chosen = completed(model, std::llround(d), settings);
  if (rate_factor != 1) {
    chosen.rate = chosen.rate.value() * rate_factor;
    chosen.rate_formula = nullptr;
  }
  return chosen;
}

std::vector<algorithms::Variant> Claim::variants() const {
  const auto of = settings.algorithm().variants;
  return of != nullptr ? of(model, settings) : std::vector<algorithms::Variant>();
}

bool has_prediction(const Claim& claim) {
  return has_curve(claim.settings) && is_predicted(claim.model, claim.settings.algorithm());
}

Prediction predict(const Claim& claim, double d, const std::vector<double>& ms, int digits) {
  Prediction prediction{std::vector<Quantity>(ms.size())};
  if (!has_prediction(claim)) return prediction;
  std::vector<double> alphas;
  for (const double m : ms) alphas.push_back(claim.m_factor * m / d);
  try {
    const auto chosen = claim.settings_at(d);
    const auto sharp = curve_of_runs(claim.model, std::llround(d), chosen, alphas,
                                     chosen.random_start ? std::min(digits, 3) : digits);
    const auto& values = sharp.kernel ? sharp.kernel->mse : sharp.curve.overlap2;
    if (values.size() == ms.size()) prediction.values = values;
    prediction.why_not = sharp.curve.why_not;
    prediction.is_guide = !sharp.online || !sharp.online->drift.has_heavy_steps;
  } catch (const NotReached& fault) {
    checkpoint();
    prediction.why_not = fault.what();
  } catch (const InputError& fault) {
    prediction.why_not = fault.what();
  }
  return prediction;
}

std::vector<std::vector<double>> run_orders(const Claim& claim, const std::vector<Order>& orders,
                                            const sim::Trials& random) {
  std::map<double, sim::Procedure> procedures;
  std::vector<sim::Point> points;
  std::int64_t first = 0;
  for (const auto& [d, m, trials] : orders) {
    if (!procedures.contains(d))
      procedures[d] = procedure_for(claim.model, std::llround(d), claim.settings_at(d));
    points.push_back(
        {std::llround(d),
         std::max(claim.settings.is_online() ? 1LL : 2LL, std::llround(claim.m_factor * m)),
         procedures[d], std::pair(first, trials)});
    first += trials;
  }
  // No user's seed has this bit.
  const sim::Trials own{
      .seed = random.seed | std::uint64_t{1} << 62U, .threads = random.threads, .share_data = true};
  sim::Journal journal;
  sweep(points, own, journal);
  std::vector<std::vector<double>> outcomes;
  for (const sim::Point& point : points) outcomes.push_back(column_of(journal, point, own, 0));
  return outcomes;
}

}  // namespace gegen::verify
