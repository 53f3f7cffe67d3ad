// The integral over r, and waves far out in g, each against a plainer route.

#include <cmath>
#include <numeric>

#include "agreement.hpp"
#include "expectation/layout/slow_waves.hpp"
#include "expectation/radial/weighted_rule.hpp"
#include "theory/single_index/spectrum.hpp"

namespace radii_test {

using namespace gegen;
using expectation::Plan;
using expectation::Route;

constexpr int digits = 8;

std::vector<Quantity> spectrum_by(const model::Model& model, Dimension d, const Plan& plan) {
  Budget budget = Budget::of(work::hard_answer);
  return theory::spectrum(model, d, {1, 2, 3}, digits, budget, {}, plan);
}

TEST_CASE("A weighted rule has the moments of its measure, and sees a kink") {
  const int n = GENERATE(6, 13, 24);
  const double rate = GENERATE(0.0, 40.0);
  CAPTURE(n, rate);
  auto measure = numeric::PanelRule<double>::of(60).place({0, 1});
  for (std::size_t i = 0; i < measure.x.size(); ++i)
    measure.weight[i] *= std::exp(-rate * measure.x[i]);
  const expectation::WeightedRule rule(measure, n);
  const auto terms = [](const numeric::Nodes<double>& nodes, const auto& f) {
    std::vector<double> all;
    for (std::size_t i = 0; i < nodes.x.size(); ++i) all.push_back(nodes.weight[i] * f(nodes.x[i]));
    return all;
  };
  const auto sum = [](const std::vector<double>& all) {
    return std::accumulate(all.begin(), all.end(), 0.0);
  };
  for (const int k : {0, 1, n, 2 * n - 1}) {
    const auto power = [k](double x) { return std::pow(x, k); };
    CHECK(std::abs(sum(terms(rule.nodes(), power)) / sum(terms(measure, power)) - 1) < 1e-11);
  }
  CHECK(rule.error(terms(rule.nodes(), [](double x) { return 1 + x; })) < 1e-13);
  CHECK(rule.error(terms(rule.nodes(), [](double x) { return std::abs(x - 0.1); })) > 1e-8);
}

TEST_CASE("Rules for the law of r give what full panels do") {
  const auto [text, input, d, norm_seen] = GENERATE(table<const char*, const char*, int, bool>({
      {"relu(g - 0.8) + 0.5*noise", "gaussian", 2, true},
      {"bernoulli(sigmoid(g + 1))", "ball", 1'000'000, true},
      {"signed(0.5*tanh(g/9 - 1))", "student:3", 30, true},
      {"laplace(g > 5, 1)", "radius:r^(d-1)*exp(-r*sqrt(d))", 40, true},
      {"bernoulli(sigmoid(abs(g - 1) - r))", "gaussian", 3, true},
      {"bernoulli(sigmoid(g + r^2/d))", "student:8", 30, false},
  }));
  CAPTURE(text, input);
  const auto model = model::parse_model(text, model::parse_input_law(input), norm_seen);
  check_agreement(spectrum_by(model, d, Plan()), spectrum_by(model, d, Plan({Route::gauss_radii})),
                  digits, 1e-16);
}

TEST_CASE("Slowing a wave far out changes no digit") {
  const auto [text, input, norm_seen] = GENERATE(table<const char*, const char*, bool>({
      {"sin(3*g) + 0.5*noise", "student:5", true},
      {"bernoulli(sigmoid(cos(4*g + 1) + tanh(g)))", "student:5", false},
      {"poisson(2 + sin(g^4 + g))", "gaussian", true},
  }));
  CAPTURE(text, input);
  const auto model = model::parse_model(text, model::parse_input_law(input), norm_seen);
  const Plan slow({Route::one_wave});
  check_agreement(spectrum_by(model, 60, slow),
                  spectrum_by(model, 60, Plan({Route::one_wave, Route::slow_waves})), digits,
                  1e-16);
  CHECK(slow.took(Route::slow_waves));
}

TEST_CASE("A wave keeps its speed where another, or a trend, would then tell") {
  const char* text = GENERATE("bernoulli(sigmoid(sin(4*g) + cos(8*g)))",
                              "mix(0.5 + 0.4*sin(4*g), 0, 1)", "sin(g^4) + g^2 + 0.1*noise");
  CAPTURE(text);
  const expectation::Problem problem(model::parse_model(text, model::parse_input_law("student:5")),
                                     60, {1, 2});
  Budget budget = Budget::of(work::answer);
  CHECK_FALSE(expectation::with_slow_waves(problem, {}, budget));
}

}  // namespace radii_test
