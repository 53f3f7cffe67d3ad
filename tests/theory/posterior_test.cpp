// The best transformation at labels that come from a tiny mass of g.

#include <boost/math/special_functions/bessel.hpp>
#include <numbers>

#include "ask.hpp"

TEST_CASE("Where the noise vanishes, the error of ξ covers the truth at every label") {
  // For y = g × noise, E[g² | y] = |y| K_1(|y|)/K_0(|y|), which tends to 0.
  const auto [y, digits] = GENERATE(table<double, int>(
      {{0, 3}, {1e-30, 3}, {1e-30, 10}, {1e-14, 3}, {1e-14, 10}, {1e-3, 3}, {1e-3, 10}}));
  using boost::math::cyl_bessel_k;
  const double square = y == 0 ? 0 : y * cyl_bessel_k(1, y) / cyl_bessel_k(0, y);
  const auto xi =
      gegen::transform({.model = {"g*noise"}, .degree = 2, .labels = {y}, .digits = digits})
          .points.at(0)
          .xi.value();
  CAPTURE(std::log10(y), xi.decimal(), xi.error());
  CHECK(std::abs(std::stod(xi.decimal()) - (square - 1) / std::numbers::sqrt2) <=
        std::stod(xi.error()));
  CHECK((y == 0 || xi.reaches(digits)));
}

TEST_CASE("So it does where the noise vanishes at a g that is rounded") {
  // Given y = (g − 1) × noise, E u^n ∝ Σ_k y^((n+k)/2) K_((n+k)/2)(y)/k! over k with n + k even,
  // for u = 1 − g.
  constexpr double y = 1e-14;
  const auto moment = [](int n) {
    double sum = 0;
    for (int k = n; k < 30; k += 2)
      sum +=
          std::pow(y, (n + k) / 2) * boost::math::cyl_bessel_k((n + k) / 2, y) / std::tgamma(k + 1);
    return sum;
  };
  const auto xi =
      gegen::transform({.model = {"(g - 1)*noise"}, .degree = 1, .labels = {y}, .digits = 6})
          .points.at(0)
          .xi.value();
  CHECK(xi.reaches(6));
  CHECK(std::abs(std::stod(xi.decimal()) - (1 - moment(1) / moment(0))) <= std::stod(xi.error()));
}

TEST_CASE("A rare label takes in the far events that give it") {
  const auto density = [](double g) {
    return std::exp(-g * g / 2) / std::sqrt(2 * std::numbers::pi);
  };
  const auto above = [](double g) { return std::erfc(g / std::numbers::sqrt2) / 2; };
  const auto xi_at = [](const char* model, double y, int degree) {
    const auto xi =
        gegen::transform({.model = {model}, .degree = degree, .labels = {y}}).points.at(0).xi;
    return xi ? std::stod(xi->decimal()) : NAN;
  };
  CHECK(xi_at("bernoulli(1e-33 + (g > 12)/2)", 1, 1) ==
        Approx(density(12) / (2e-33 + above(12))).epsilon(1e-9));
  CHECK(xi_at("bernoulli(1e-138 + (g > 25)/2)", 1, 1) ==
        Approx(density(25) / (2e-138 + above(25))).epsilon(1e-9));
  CHECK(xi_at("mix(1e-30, relu(g), normal(g, 1))", 0, 1) == Approx(-2 * density(0)).epsilon(1e-9));
  // Only the g beside the pole, on either side, have noise that reaches so far.
  CHECK(xi_at("normal(0, 0.1 + 1e-8/abs(g - 2))", 5, 1) == Approx(2).epsilon(1e-9));
  // The label is a function of g φ(g), whose derivative is −He_2 φ, so its roots cancel at
  // degree 2.
  CHECK(std::abs(xi_at("g^2*exp(-g^2)", 1e-50, 2)) < 1e-12);
  CHECK_FALSE(std::abs(xi_at("g^2*exp(-g^2)", 1e-300, 2)) > 1e-12);
}

TEST_CASE("With the norm hidden, a rare label takes in the large norms that give it") {
  // At d = 3, Q_1 = √3 g/r, and P(g > c) and E[g/r; g > c] come from a uniform g/r.
  constexpr double c = 14;
  double mass = 0;
  double mean = 0;
  constexpr double step = 1.0 / 4096;
  for (int i = 0; i < 4 * 4096; ++i) {
    const double r = c + i * step;
    const double weight = (i % 2 == 0 ? 2 : 4) * r * r * std::exp((c * c - r * r) / 2);
    mass += weight * (1 - c / r);
    mean += weight * (1 - c * c / (r * r)) / 2;
  }
  const auto table = gegen::transform(
      {.model = {.text = "g > 14", .norm_seen = false}, .d = 3, .degree = 1, .labels = {1}});
  CHECK(std::stod(table.points.at(0).xi.value().decimal()) ==
        Approx(std::numbers::sqrt3 * mean / mass).epsilon(1e-9));
}

TEST_CASE("A label keeps the digits that a double would lose") {
  const auto xi = [](const std::string& model, const std::string& labels) {
    return column(ask("transform", {{"model", model}, {"degree", "1"}, {"y", labels}}), "points",
                  "xi");
  };
  // At degree 1, ξ is the g that gives the label: artanh(1 − ε) = log(2/ε − 1)/2.
  CHECK(agree(xi("tanh(g)", "0.25:0.5:0.25,0.999999999999999999"),
              {std::atanh(0.25), std::atanh(0.5), std::log(2e18) / 2}, 1e-9));
  CHECK(agree(xi("1 + 1e-14*g", "1.0000000000000123"), {1.23}, 1e-9));
  // Beside an atom the link is invertible.
  CHECK(agree(xi("min(g, 1)", "0.99999999999999999999999"), {1}, 1e-9));
  CHECK(agree(xi("tanh(g)", "0.9999999999997:0.9999999999999:2e-13"),
              {std::log(2 / 3e-13) / 2, std::log(2e13) / 2}, 1e-9));
  // NumPy saves 0.1 so.
  CHECK(agree(xi("0.1*sign(g)", "1.000000000000000056e-01"), {std::sqrt(2 / M_PI)}, 1e-9));
}
