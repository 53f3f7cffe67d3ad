#include <cmath>

#include "catch.hpp"
#include "gegen/gegen.hpp"

namespace {

double number_in(const std::optional<gegen::Value>& value) {
  return value.value().to_double().value();
}

}  // namespace

TEST_CASE("The typed functions agree with the linear model's closed forms") {
  // Given y = g + noise, g is normal with mean y/2, and λ_k² = 2^−k.
  const gegen::ModelSpec model{"g + noise"};
  const auto link = gegen::exponents({.model = model, .max_degree = 2});
  CHECK(link.generative.value == 1);
  CHECK(link.generative.proved);
  CHECK(number_in(link.hermite.at(2).lambda2) == Approx(0.25).epsilon(1e-9));

  const auto table = gegen::transform({.model = model, .degree = 1, .labels = {0.6}});
  CHECK(number_in(table.points.at(0).xi) == Approx(0.3).epsilon(1e-9));

  const auto costs = gegen::predict({.model = model, .d = 1'000'000'000'000, .max_degree = 2});
  CHECK(number_in(costs.degrees.at(1).large_d.constant) == Approx(0.25).epsilon(1e-9));
  CHECK(costs.sample_optimal.best.degree == 1);
  CHECK(number_in(costs.mean_half_overlap_samples) == Approx(2e12).epsilon(1e-9));
  CHECK(number_in(costs.spectral_threshold_samples) == Approx(2e12).epsilon(1e-9));
  const double m = number_in(costs.detection_samples);
  CHECK(std::sqrt(m * (m - 1) / 2) == Approx(2e6).epsilon(1e-9));
}

TEST_CASE("A parity of two coordinates has one step, whose cost is its alignment") {
  const gegen::ModelSpec model{.text = "x1*x2", .input = "hypercube"};
  const auto alignment = gegen::align({.model = model, .d = 10, .group = "signed-permutation"});
  CHECK(number_in(alignment.runtime) == Approx(45));
  const auto chains = gegen::leap({.model = model, .d = 10, .group = "signed-permutation"});
  CHECK(chains.runtime.leap == 2);
  CHECK(chains.runtime.grade == gegen::Grade::certified);
  CHECK(chains.runtime.steps.at(0).coordinates == std::vector{1, 2});
  CHECK(number_in(chains.runtime.complexity) == Approx(45));
  CHECK(gegen::predict({.model = model, .d = 10}).leap.value().sq_cover == 2);
}

TEST_CASE("A field out of range is refused by name") {
  const gegen::ModelSpec g{"g"};
  const auto refused = [](const auto& function, const auto& request, const std::string& word) {
    return mentions(refusal([&] { static_cast<void>(function(request, {})); }), word);
  };
  CHECK(refused(gegen::spectrum, gegen::SpectrumRequest{g}, "dimension"));
  CHECK(refused(gegen::predict, gegen::PredictRequest{g, 10, 0}, "degree"));
  CHECK(refused(gegen::exponents, gegen::ExponentsRequest{.model = g, .digits = -1}, "digits"));
  CHECK(refused(gegen::transform, gegen::TransformRequest{g}, "degree"));
  CHECK(refused(gegen::transform, gegen::TransformRequest{g, 10, 1, {NAN}}, "label"));
  CHECK(refused(gegen::align, gegen::AlignRequest{g, 10, "cyclic"}, "group"));
  CHECK(refused(gegen::leap, gegen::LeapRequest{g, 1}, "dimension"));
}

TEST_CASE("A term that is tiny beside the rest still sets the exponents") {
  // Each link is even but for 1e-300 sin(g)/(1 + g²), so μ_1 is 1e-300 times that of this term.
  const std::string odd = "sin(g)/(1 + g^2)";
  const double unit = number_in(gegen::exponents({{odd}, {}, 1}).hermite.at(1).mu);
  const std::string link =
      GENERATE_COPY("abs(g) + 1e-300*" + odd, "softplus(g) - g/2 + 1e-300*" + odd,
                    "(1 + 1e-300*sin(g))/(1 + g^2)", "he(3, g) + 1e-300*" + odd);
  CAPTURE(link);
  const auto result = gegen::exponents({{link}, {}, 1}, {.effort = 0.1});
  CHECK(result.information.value == 1);
  CHECK(result.information.proved);
  CHECK(result.generative.value == 1);
  CHECK(result.generative.proved);
  CHECK(number_in(result.hermite.at(1).mu) * 1e300 == Approx(unit).epsilon(1e-9));
}

TEST_CASE("A λ_k too small to compute sets the power, without a constant") {
  const auto result = gegen::predict(
      {.model = {"abs(g) + 1e-200*g + noise"}, .d = 1000, .max_degree = 1}, {.effort = 0.1});
  const auto& law = result.degrees.at(0).large_d;
  CHECK(law.power == 0);
  CHECK(law.order == 1);
  CHECK(!law.constant);
  CHECK(!law.is_bound);
  CHECK(result.sample_optimal.best.degree == 2);
  CHECK(result.sample_optimal.better_degree == 1);
}

TEST_CASE("A λ_k that is neither proved 0 nor resolved makes the law a bound") {
  // λ_2 is about 1e-200, though μ_2 = 0. With a constant scale it would be 0.
  const std::string model = "normal(g^2*exp(-g^2), 1 + 1e-200*tanh(g)^2)";
  const gegen::Result result =
      gegen::run("predict", {{"model", model}, {"d", "100"}, {"max-degree", "2"}, {"digits", "3"}});
  CHECK(result.data.at("degrees.degree=2.large_d.power").number() == -1);
  CHECK(result.data.find("degrees.degree=2.large_d.is_bound") != nullptr);
  CHECK(result.data.find("algorithms.key=spectral_2.sample_exponent_is_bound") != nullptr);
  CHECK(result.data.find("algorithms.key=smoothing.sample_exponent_is_bound") != nullptr);
  const std::string text = gegen::render(result, gegen::Format::text);
  CHECK(mentions(text, "≤ d^2"));
  CHECK(mentions(text, "law at degree 2 is not proved"));
}

TEST_CASE("A fitted exponent is shown with its error, which covers the truth") {
  // ‖ξ_1‖² ~ d^(−2/3), so the samples grow as d^(7/6).
  const gegen::Result result =
      gegen::run("predict", {{"model", "g + d^(1/3)*noise"}, {"d", "1000"}, {"max-degree", "1"}});
  for (const std::string row : {"sample_optimal", "algorithms.key=spectral_1_detection"}) {
    const double error = result.data.at(row + ".sample_exponent_error").number();
    CHECK(std::abs(result.data.at(row + ".sample_exponent").number() - 7.0 / 6) <= error);
    CHECK(error < 1e-5);
  }
  // A sample carries d^(−2/3) nats, and a direction needs d of them.
  CHECK(std::abs(result.data.at("algorithms.key=spectral_1.sample_exponent").number() - 5.0 / 3) <
        1e-5);
  CHECK(mentions(gegen::render(result, gegen::Format::text), "d^(1.1666667 ± "));
}
