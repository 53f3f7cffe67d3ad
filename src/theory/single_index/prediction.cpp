#include "theory/single_index/prediction.hpp"

#include <cmath>

namespace gegen::theory {

Quantity detection_samples(std::int64_t d, int degree, const Quantity& xi_norm2) {
  return cost_of(Cost::samples, d, degree, xi_norm2).map([](const numeric::Ball& m) {
    return (1 + sqrt(1 + 8 * square(m))) / 2;
  });
}

Quantity mean_half_overlap_samples(std::int64_t d, const Quantity& xi1_norm2) {
  return Enclosure{{d, xi1_norm2.ball().precision() + 64}} / xi1_norm2;
}

Quantity spectral_threshold_samples(std::int64_t d, const Quantity& xi2_norm2) {
  return Enclosure{d} * spectral_threshold(xi2_norm2, d);
}

std::optional<Order> cost_order(Cost cost, int degree, const LargeDLaw& law) {
  return over_signal({(cost == Cost::samples ? 0.5 : 1) * degree}, law);
}

double cost_by_law(Cost cost, std::int64_t d, int degree, const LargeDLaw& law) {
  return cost_of(cost, d, degree, law.constant).ball().to_double() /
         std::pow(static_cast<double>(d), law.power);
}

OrdersCompared compare_orders(Cost cost, int degree, const std::map<int, LargeDLaw>& laws) {
  OrdersCompared compared;
  const auto own = cost_order(cost, degree, laws.at(degree));
  if (!own) return compared;
  std::optional<Order> best;
  for (const auto& [other, law] : laws) {
    const auto order = cost_order(cost, other, law);
    if (!order) continue;
    const auto is_below = [&](const Order& rival) {
      return rival.power - order->power > rival.error.value_or(0) + order->error.value_or(0);
    };
    const double error = own->error.value_or(0) + order->error.value_or(0);
    if (const double gap = std::abs(order->power - own->power); gap <= error) {
      compared.ties.push_back(other);
      if (other == degree) continue;
      compared.ties_are_of_bounds |= own->is_bound || order->is_bound;
      if (error > 0) compared.tie_error = std::max(compared.tie_error.value_or(0), gap + error);
    } else if (!own->is_bound && is_below(*own) && (!best || is_below(*best))) {
      best = order;
      compared.better = other;
    }
  }
  if (compared.tie_error) {
    // Rounded up to one digit.
    const double scale = std::pow(10.0, -std::floor(std::log10(*compared.tie_error)));
    compared.tie_error = std::ceil(*compared.tie_error * scale) / scale;
  }
  return compared;
}

}  // namespace gegen::theory
