// Typed laws of r, against moments that are known in closed form.

#include "expectation/radial/radial_law.hpp"

#include "api/checks.hpp"
#include "ask.hpp"

namespace radial_law_test {

using namespace gegen;

/// E log r by the law's own panels.
double mean_log_radius(const std::string& density) {
  Budget budget = Budget::of(work::answer);
  const auto rule = numeric::PanelRule<double>::of(24);
  expectation::RadialLaw<double> law(model::parse_input_law("radius:" + density), 5, {}, 1e-14,
                                     rule, budget);
  double mass = 0;
  double sum = 0;
  for (const auto& panel : law.panels()) {
    const auto [t, weight] = rule.place(panel);
    for (std::size_t i = 0; i < t.size(); ++i) {
      mass += weight[i] * law.density(t[i]);
      sum += weight[i] * law.density(t[i]) * std::log(law.radius(t[i]));
    }
  }
  return sum / mass;
}

TEST_CASE("Every peak of a typed law is found, be it far or narrow") {
  // Beside a log-normal law of unit mass stands a second one, at log r = centre.
  const auto [centre, width] = GENERATE(table<double, double>({{1, 1e-4}, {-30, 1e-3}, {50, 0.5}}));
  const std::string density =
      fmt::format("(exp(-log(r)^2/2) + exp(-((log(r) - {0})/{1})^2/2)/{1})/r", centre, width);
  CAPTURE(density);
  CHECK(mean_log_radius(density) == Approx(centre / 2).epsilon(1e-6));
}

TEST_CASE("A pole does not hide the rest of the mass, and a strong one is refused") {
  // The arcsine law on (0, 2) has E log r = 0.
  CHECK(mean_log_radius("(r < 2)/sqrt(abs(4 - r^2))") == Approx(0).margin(1e-9));
  CHECK_THROWS_AS(mean_log_radius("exp(-r)*abs(r - 2)^(-0.75)"), NotReached);
}

TEST_CASE("A peak beyond the stated range is not left out in silence") {
  CHECK_THROWS_AS(mean_log_radius("exp(-r) + exp(-1e4*(r/1e30 - 1)^2)"), NotReached);
}

TEST_CASE("An infinite mass is refused, however small its factor") {
  const std::string more = GENERATE("1/(1 + r)", "exp(-r)/r^2", "exp(-r)/abs(r - 2)");
  const ModelSpec spec{"g", "radius:r^4*exp(-r) + 1e-40*" + more};
  CHECK(mentions(refusal([&] { return api::checked_model(spec, 5); }), "not integrable"));
}

TEST_CASE("Weights are followed under a law with much mass near r = 0") {
  // E[g Q_1] = E r/√d and E g² = E r²/d, so the α for overlap² 1/2 is E r²/(E r)².
  const auto data = ask("curve", {{"algorithm", "spectral"},
                                  {"model", "g"},
                                  {"input", "radius:exp(-r)"},
                                  {"d", "10"},
                                  {"degree", "1"},
                                  {"transform", "y"},
                                  {"overlap2", "0.5"}});
  CHECK(data.at("alpha_needed").number() == Approx(2).epsilon(1e-6));
}

}  // namespace radial_law_test
