#include "theory/single_index/growth.hpp"

#include <functional>

namespace gegen::theory {
namespace {

using numeric::Ball;

Ball evaluate(const Order& order, std::int64_t d, long precision) {
  const Ball size(d, precision);
  return pow(size, Ball(order.power)) * pow(log(size), order.logarithms);
}

std::optional<double> power_of(int degree, const std::map<int, LargeDLaw>& laws) {
  const auto law = laws.find(degree);
  if (law == laws.end() || !(law->second.constant.ball().is_positive() || law->second.slope_error))
    return std::nullopt;
  return law->second.power;
}

/// One row of the table in docs/mathematics.md: its costs times ‖ξ_ℓ‖².
struct Method {
  AlgorithmCost line;
  std::function<bool(int)> applies;
  std::function<Order(double)> samples;
  std::function<Order(double)> runtime;
};

std::vector<Method> methods() {
  const auto half = [](double l) { return Order{l / 2}; };
  const auto mean_time = [](double) { return Order{1.5}; };
  const auto even_time = [](double l) { return Order{l, 1}; };
  const auto first = [](int l) { return l == 1; };
  return {{{"spectral_1_detection", "weighted mean", false}, first, half, mean_time},
          {{"spectral_1", "weighted mean, boosted"}, first, half, mean_time},
          {{"spectral_2", "spectral"}, [](int l) { return l == 2; }, half, even_time},
          {{"unfolding_odd", "tensor unfolding, odd"},
           [](int l) { return l >= 3 && l % 2 == 1; },
           half,
           [](double l) {
             return Order{l + 0.5, 1};
           }},
          {{"unfolding_even", "tensor unfolding, even"},
           [](int l) { return l >= 4 && l % 2 == 0; },
           half,
           even_time},
          {{"sgd_harmonic", "online SGD on Q_l"},
           [](int l) { return l >= 3; },
           [](double l) { return Order{l - 1}; },
           [](double l) { return Order{l}; }}};
}

}  // namespace

std::optional<double> cost_exponent(Cost cost, int degree, const std::map<int, LargeDLaw>& laws) {
  const auto power = power_of(degree, laws);
  return power ? std::optional((cost == Cost::samples ? 0.5 : 1) * degree - *power) : std::nullopt;
}

std::vector<AlgorithmCost> harmonic_algorithms(std::int64_t d,
                                               const std::map<int, Quantity>& xi_norm2,
                                               const std::map<int, LargeDLaw>& laws) {
  std::vector<AlgorithmCost> lines;
  for (const auto& method : methods()) {
    AlgorithmCost& line = lines.emplace_back(method.line);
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
        if (const auto power = power_of(degree, laws))
          result.order = Order{std::max(order.power - *power, floor), order.logarithms};
        return result;
      };
      const Growth samples = growth(method.samples(degree), 1);
      if (line.degree && !(samples.at_d.ball() < line.samples.at_d.ball())) continue;
      line.degree = degree;
      line.samples = samples;
      line.runtime = growth(method.runtime(degree), 2);
    }
    if (!line.degree) line.unavailable = "no signal at its degrees";
  }
  return lines;
}

std::vector<AlgorithmCost> gaussian_algorithms(std::int64_t d, bool norm_seen,
                                               const Exponent& information,
                                               const Exponent& generative, int digits) {
  std::vector<AlgorithmCost> lines;
  const auto add = [&](AlgorithmCost line, const Exponent& exponent, const auto& sample_power) {
    const auto growth = [&](double power) {
      const Quantity at_d = Enclosure{evaluate({power}, d, numeric::bits_for(digits))};
      return Growth{exponent.proved ? at_d : at_d.as_estimate(), Order{power}};
    };
    if (exponent.value) {
      const double power = std::max<double>(sample_power(*exponent.value), 1);
      line.samples = growth(power);
      line.runtime = growth(power + 1);
    } else {
      line.unavailable = exponent.reason;
    }
    lines.push_back(std::move(line));
  };
  const auto sgd = [](int k) { return k - 1; };
  // Without the norm, the statistics of degree 1 and 2 on which these two rest lose a power of d a
  // step.
  const auto smoothed = [&](int k) { return norm_seen ? k / 2.0 : k % 2 == 0 ? k - 1.0 : k - 0.5; };
  add({"sgd", "online SGD"}, information, sgd);
  add({"sgd_transformed", "online SGD, labels transformed"}, generative, sgd);
  add({"smoothing", "landscape smoothing"}, generative, smoothed);
  add({"partial_trace", "partial trace"}, generative, smoothed);
  return lines;
}

}  // namespace gegen::theory
