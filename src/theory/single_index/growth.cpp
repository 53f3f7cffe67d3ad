#include "theory/single_index/growth.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

Ball evaluate(const Order& order, std::int64_t d, long precision) {
  const Ball size(d, precision);
  return pow(size, Ball(order.power)) * pow(log(size), order.logarithms);
}

}  // namespace

AlgorithmCost cost_at_best_degree(const HarmonicMethod& method, std::int64_t d,
                                  const std::map<int, Quantity>& xi_norm2,
                                  const std::map<int, LargeDLaw>& laws) {
  AlgorithmCost line = method.line;
  for (const auto& entry : xi_norm2) {
    const int degree = entry.first;
    const Quantity& value = entry.second;
    if (!method.applies(degree) || !value.ball().is_positive()) continue;
    // Recovery needs d samples and time d², whatever detection needs.
    const auto growth = [&](Order order, double floor) {
      const long precision = value.ball().precision();
      if (!line.recovers) floor = 0;
      Growth result{max(Enclosure{evaluate(order, d, precision)} / value,
                        Enclosure{evaluate({floor}, d, precision)}),
                    {}};
      if (laws.contains(degree)) result.order = over_signal(order, laws.at(degree), floor);
      return result;
    };
    const Growth samples = growth(method.samples(degree), 1);
    if (line.degree && !(samples.at_d.ball() < line.samples.at_d.ball())) continue;
    line.degree = degree;
    line.samples = samples;
    line.runtime = growth(method.runtime(degree), 2);
  }
  if (!line.degree) line.unavailable = "no signal at its degrees";
  return line;
}

AlgorithmCost cost_from_exponent(AlgorithmCost line, std::int64_t d, const Exponent& exponent,
                                 const std::function<double(int)>& sample_power, int digits) {
  const auto growth = [&](double power) {
    const Quantity at_d = Enclosure{evaluate({power}, d, numeric::bits_for(digits))};
    return Growth{exponent.proved ? at_d : at_d.as_estimate(),
                  Order{.power = power, .is_bound = exponent.is_bound}};
  };
  if (exponent.value) {
    const double power = std::max<double>(sample_power(*exponent.value), 1);
    line.samples = growth(power);
    line.runtime = growth(power + 1);
  } else {
    line.unavailable = exponent.reason;
  }
  return line;
}

}  // namespace gegen::theory
