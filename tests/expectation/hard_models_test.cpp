// Models on which quadrature fails silently, each against a closed form or an easier twin.

#include <numbers>

#include "ask.hpp"

namespace {

std::vector<double> lambda2_of(const std::string& model) {
  auto values =
      column(ask("exponents", {{"model", model}, {"max-degree", "4"}}), "hermite", "lambda2");
  values.erase(values.begin());
  return values;
}

}  // namespace

TEST_CASE("Under wide Laplace noise the signal falls like a power of the scale") {
  // For y beyond all locations ξ_1 = ±1/s + O(1/s³); the labels between them weigh O(1/s).
  const double scale = GENERATE(1e3, 1e5);
  const char* d = "50";
  const auto values = signals(fmt::format("laplace(g + 1.5, {})", scale), {{"d", d}});
  CHECK(values[0] * scale * scale == Approx(1).epsilon(2 / scale));
  // The even degrees come from those labels alone, so they go like 1/s³.
  const auto wider = signals(fmt::format("laplace(g + 1.5, {})", 2 * scale), {{"d", d}});
  CHECK(values[1] / wider[1] == Approx(8).epsilon(10 / scale));
}

TEST_CASE("Saturation, an offset and cancellation leave the signal as it is") {
  const auto [hard, easy] = GENERATE(table<const char*, const char*>(
      {{"tanh(1e5*(g^2 - g))", "g^2 - g"},
       {"cos(sigmoid(g^3 - g))", "g^3 - g"},
       {"cos(0.3*erf(g^3 - g))", "abs(g^3 - g)"},
       {"g^2 + g + 1e12 + 0.3*noise", "g^2 + g + 0.3*noise"},
       {"(g + 1e9)^2 - 1e18 - 2e9*g + g + 0.3*noise", "g^2 + g + 0.3*noise"},
       {"mix(0.3, tanh(40*(g^2 - g)), 2 + abs(g))", "mix(0.3, g^2 - g, -1 - abs(g))"}}));
  CAPTURE(hard);
  CHECK(agree(signals(hard, {{"d", "100"}}), signals(easy, {{"d", "100"}}), 2e-9));
}

TEST_CASE("A function that is not one-to-one on the range of the link is not dropped") {
  CHECK(signals("cos(4*sigmoid(g))", {{"d", "12"}})[0] < 0.99);
  CHECK(signals("cos(3*sigmoid(g))", {{"d", "12"}})[0] == Approx(1).epsilon(1e-9));
}

TEST_CASE("A wave of many branches has the signal of its phase") {
  // y = sin(a g) gives g up to 2πk/a and a reflection. As a grows, E[He_k(g) | y] → 0 by Poisson's
  // summation formula, whose first term is λ_1² = 2a² exp(−a²), within a share exp(−a²).
  const double a = 5;
  CHECK(lambda2_of(fmt::format("sin({}*g)", a))[0] ==
        Approx(2 * a * a * std::exp(-a * a)).epsilon(1e-9).scale(0));
}

TEST_CASE("Very narrow noise has the signal of its closed form") {
  // For y = g + s × noise, λ_k² = (1 + s²)^(−k).
  const auto values = lambda2_of("g + 1e-4*noise");
  for (std::size_t k = 1; k <= values.size(); ++k)
    CHECK(values[k - 1] == Approx(std::pow(1 + 1e-8, -static_cast<double>(k))).epsilon(2e-10));
}

TEST_CASE("Each arithmetic gives the digits of the closed form") {
  // λ_3² = 1/8. These digits take two doubles, three, and MPFR.
  const int digits = GENERATE(16, 28, 45);
  const auto data = ask("exponents", {{"model", "g + 0*tanh(g) + noise"},
                                      {"max-degree", "3"},
                                      {"digits", std::to_string(digits)}});
  CHECK(value_at(data, "hermite.3.lambda2")
            .decimal()
            .starts_with("0.125" + std::string(static_cast<std::size_t>(digits) - 4, '0')));
}

TEST_CASE("A rough answer covers the precise one") {
  // Two minima a few million roundings apart; and a threshold just short of the largest |g|.
  const auto [model, d, rough] = GENERATE(table<const char*, const char*, const char*>(
      {{"he(4, g) + 2e-11*g^3", "1000", "5"}, {"(g > 8)", "4", "8"}}));
  CAPTURE(model);
  gegen::Arguments arguments{{"model", model}, {"d", d}, {"max-degree", "1"}, {"digits", rough}};
  const auto low = value_at(ask("spectrum", arguments), "degrees.0.xi_norm2");
  arguments["digits"] = "12";
  const auto high = value_at(ask("spectrum", arguments), "degrees.0.xi_norm2");
  CHECK(std::abs(std::stod(low.decimal()) - std::stod(high.decimal())) <= std::stod(low.error()));
}

TEST_CASE("The best transformation tells apart labels that double would round together") {
  const auto xi = [](const char* model, const char* y) {
    return gegen::run("transform", {{"model", model}, {"degree", "1"}, {"y", y}})
        .data.at("points.0.xi");
  };
  // atanh(1 − ε) = log(2/ε)/2 + O(ε).
  CHECK(xi("tanh(g)", "0.9999999999999999").number() == Approx(std::log(2e16) / 2).epsilon(1e-9));
  CHECK(xi("g + noise", "42").number() == Approx(21).epsilon(1e-9));
  CHECK(xi("min(g, 1)", "0.999999999999999").number() == Approx(1).epsilon(1e-9));
  CHECK(xi("1 + 1e-20*(g - 0.5)", "1").number() == Approx(0.5).epsilon(1e-9));
  CHECK(xi("1 + 1e-20*(g > 0)", "1").number() == Approx(-std::sqrt(2 / std::numbers::pi)));
  CHECK(xi("1 + 1e-20*sign(g)", "1").is_null());
}

TEST_CASE("A factor that is 0 leaves no signal, however it is spelled") {
  const std::string factor = GENERATE("(r > 2)", "(pi > 4)", "relu(r - 2)", "sin(pi)");
  CAPTURE(factor);
  const gegen::Arguments sphere{{"d", "3"}, {"input", "sphere"}};
  CHECK(agree(signals(factor + "*g + sign(g - 0.5)", sphere), signals("sign(g - 0.5)", sphere),
              2e-9));
}
