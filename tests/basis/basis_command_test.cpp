#include <numbers>

#include "ask.hpp"

namespace {

/// E f(Z), by the midpoint rule in the angle, which is exact for polynomials at even d.
template <class Function>
double sphere_mean(int d, const Function& f) {
  constexpr int nodes = 200;
  double sum = 0;
  double mass = 0;
  for (int i = 0; i < nodes; ++i) {
    const double angle = std::numbers::pi * (i + 0.5) / nodes;
    sum += std::pow(std::sin(angle), d - 2) * f(std::cos(angle));
    mass += std::pow(std::sin(angle), d - 2);
  }
  return sum / mass;
}

auto gegenbauer_at(int d, int l) {
  const auto data = ask("basis gegenbauer",
                        {{"d", std::to_string(d)}, {"l", std::to_string(l)}, {"digits", "17"}});
  return [powers = column(data, "coefficients", "power"),
          coefficients = column(data, "coefficients", "coefficient")](double t) {
    double sum = 0;
    for (std::size_t i = 0; i < powers.size(); ++i) sum += coefficients[i] * std::pow(t, powers[i]);
    return sum;
  };
}

/// A formula in d as it is printed, read back as a constant link.
double formula_at(const gegen::Node& formula, int d) {
  std::string text = std::get<gegen::Formula>(formula.at("formula").content()).text;
  for (auto at = text.find('d'); at != std::string::npos; at = text.find('d'))
    text.replace(at, 1, fmt::format("({})", d));
  return ask("exponents", {{"model", "g + " + text}, {"max-degree", "1"}})
      .at("hermite.0.mu")
      .number();
}

}  // namespace

TEST_CASE("The Gegenbauer polynomials are orthonormal, with Q(1)² = n") {
  const int d = GENERATE(2, 4, 10, 60);
  for (int l = 0; l <= 6; ++l) {
    const auto q = gegenbauer_at(d, l);
    CHECK(q(1) * q(1) ==
          Approx(ask("basis dimension", {{"d", std::to_string(d)}, {"l", std::to_string(l)}})
                     .at("dimension")
                     .number())
              .epsilon(1e-12));
    for (int j = 0; j <= l; ++j) {
      const auto other = gegenbauer_at(d, j);
      CHECK(sphere_mean(d, [&](double t) { return q(t) * other(t); }) ==
            Approx(j == l ? 1 : 0).margin(1e-11));
    }
  }
}

TEST_CASE("The formulas in d for c(k, l) agree with direct projection") {
  const int d = GENERATE(2, 6, 30);
  const auto [k, l] = GENERATE(table<int, int>({{3, 1}, {4, 0}, {4, 2}, {5, 3}, {6, 2}, {7, 7}}));
  constexpr double r = 1.7;
  const auto data =
      ask("basis hermite", {{"d", "d"}, {"k", std::to_string(k)}, {"l", std::to_string(l)}});
  double by_formula = 0;
  for (const auto& term : list_at(data, "coefficients"))
    by_formula += formula_at(term.at("coefficient"), d) * std::pow(r, term.at("power").number());
  const double projected = sphere_mean(d, [k = k, q = gegenbauer_at(d, l)](double t) {
    double lower = 0;
    double he = 1;
    for (int j = 0; j < k; ++j) lower = std::exchange(he, r * t * he - j * lower);
    return he * q(t);
  });
  CAPTURE(d, k, l);
  CHECK(by_formula == Approx(projected).epsilon(1e-7));
}

TEST_CASE("The mean squares of the harmonic parts of He_k add up to k!") {
  const int d = GENERATE(2, 3, 1000);
  double sum = 0;
  for (const char* l : {"0", "2", "4", "6"})
    sum += formula_at(ask("basis hermite", {{"d", "d"}, {"k", "6"}, {"l", l}}).at("norm2"), d);
  CHECK(sum == Approx(720).epsilon(1e-9));
}

TEST_CASE("Smoothing multiplies a degree by the mean of P_l over the perturbed direction") {
  const double lambda = GENERATE(0.5, 2.0);
  const auto q = gegenbauer_at(8, 3);
  const double direct = sphere_mean(8, [&](double t) {
    return q((1 + lambda * t) / std::sqrt(1 + 2 * lambda * t + lambda * lambda)) / q(1);
  });
  CHECK(ask("basis smoothing", {{"d", "8"}, {"l", "3"}, {"lambda", std::to_string(lambda)}})
            .at("value")
            .number() == Approx(direct).epsilon(1e-9));
}
