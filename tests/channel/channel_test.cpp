// What a law says of itself in expressions, against its own kernel. A new law is tested by adding
// it to the list.

#include <numbers>

#include "calculus/program.hpp"
#include "catch.hpp"
#include "channel/kernel.hpp"

namespace channel_test {

using namespace gegen;
using channel::Support;
using model::Law;

constexpr double location = 0.375;
constexpr double scale = 0.75;

syntax::Expr exactly(double x) { return calculus::to_expression(numeric::Ball(x)); }
double value_of(const syntax::Expr& x) { return calculus::constant_value(x, {}).to_double(); }

/// The labels with their probabilities: Simpson's rule on the line, with a node at the location.
std::vector<channel::Draw> rule_of(const channel::Channel& law) {
  std::vector<channel::Draw> rule;
  for (const auto& [label, probability] : law.outcomes(exactly(location)))
    rule.push_back({value_of(label), value_of(probability)});
  if (!rule.empty()) return rule;
  const auto& kernel = channel::kernel_of<double>(law);
  const double width = kernel.width(location, scale);
  const auto [low, high] = kernel.range({location, location, width, width}, 60);
  const bool counts = law.support() == Support::counts;
  const double step = counts ? 1 : 0x1p-7;
  std::vector<double> y;
  const int first = counts ? 0 : 2 * static_cast<int>((low - location) / step / 2);
  for (int i = first; (counts ? 0 : location) + i * step < high; ++i)
    y.push_back((counts ? 0 : location) + i * step);
  const auto p = kernel.at(y, {{location}, {scale}, {}, {}});
  for (std::size_t i = 0; i < y.size(); ++i)
    rule.push_back({y[i], p(i, 0) * (counts ? 1 : step * (i % 2 == 0 ? 2 : 4) / 3)});
  return rule;
}

template <class Function>
double mean_over(const std::vector<channel::Draw>& rule, Function f) {
  double sum = 0;
  for (const auto& [y, weight] : rule) sum += weight * f(y);
  return sum;
}

TEST_CASE("A law's moments, waves and quantiles are those of its kernel") {
  const Law name = GENERATE(Law::noise_free, Law::normal, Law::laplace, Law::bernoulli, Law::signs,
                            Law::poisson);
  CAPTURE(name);
  const channel::Channel& law = channel::of(name);
  const auto rule = rule_of(law);
  CHECK(mean_over(rule, [](double y) { return y; }) == Approx(location).epsilon(1e-8));
  for (int n = 0; n <= 6; ++n)
    CHECK(value_of(law.moment(n, exactly(location), exactly(scale))) ==
          Approx(mean_over(rule, [n](double y) { return std::pow(y, n); })).epsilon(1e-8));
  CHECK(value_of(law.wave_mean(exactly(1.5), exactly(0.25), exactly(location), exactly(scale))) ==
        Approx(mean_over(rule, [](double y) { return std::cos(1.5 * y + 0.25); })).epsilon(1e-8));

  constexpr int points = 4000;
  std::vector<channel::Draw> draws;
  for (int i = 0; i < points; ++i)
    law.draw(location, scale, (i + 0.5) / points, 1.0 / points, draws);
  const auto bounded = [](double y) { return std::atan(y); };
  CHECK(mean_over(draws, bounded) == Approx(mean_over(rule, bounded)).margin(1e-3));

  if (law.support() != Support::line) return;
  const auto& kernel = channel::kernel_of<double>(law);
  const auto p =
      kernel.at(std::vector{location, location + 2 * scale}, {{location}, {scale}, {}, {}});
  CHECK(p(1, 0) / p(0, 0) ==
        Approx(value_of(law.noise_density(exactly(2)) / law.noise_density(exactly(0)))));
}

TEST_CASE("The quantiles of noise have the density and the moments that its law claims") {
  const Law name = GENERATE(Law::normal, Law::laplace, Law::uniform, Law::student);
  CAPTURE(name);
  const channel::Channel& law = channel::of(name, exactly(12.5));
  constexpr int points = 4000;
  std::vector<channel::Draw> draws;
  for (int i = 0; i < points; ++i)
    law.draw(location, scale, (i + 0.5) / points, 1.0 / points, draws);
  for (const int i : {300, 1500, 3500}) {
    const auto p =
        channel::kernel_of<double>(law).at({&draws[i].y, 1}, {{location}, {scale}, {}, {}});
    CHECK(p(0, 0) * (draws[i + 1].y - draws[i - 1].y) * points == Approx(2).epsilon(1e-4));
  }
  for (int n = 0; n <= 3; ++n) {
    CAPTURE(n);
    CHECK(value_of(law.moment(n, exactly(location), exactly(scale))) ==
          Approx(mean_over(draws, [n](double y) { return std::pow(y, n); })).epsilon(0.01));
    for (const double shift : {0.0, 0.5})
      if (const auto upper = law.upper_moment(n, exactly(location - shift), exactly(scale)))
        CHECK(value_of(upper) == Approx(mean_over(draws, [=](double y) {
                                   return y > shift ? std::pow(y - shift, n) : 0;
                                 })).epsilon(0.03));
  }
}

TEST_CASE("The mean of an envelope has the order that the law claims") {
  const Law name = GENERATE(Law::normal, Law::laplace, Law::poisson);
  CAPTURE(name);
  const channel::Channel& law = channel::of(name);
  const auto& kernel = channel::kernel_of<double>(law);
  const double quadratic = law.shape().is_gaussian ? 0.125 : 0;
  std::vector<double> ratios;
  for (const double m : {4.0, 12.0, 30.0}) {
    std::vector<double> y;
    const double step = law.support() == Support::counts ? 1 : 0.05;
    for (int i = 0; i * step < 200; ++i) y.push_back(i * step);
    const auto p = kernel.at(y, {{m}, {scale}, {}, {}});
    double mean = 0;
    for (std::size_t i = 0; i < y.size(); ++i)
      if (p(i, 0) > 0)
        mean += step * std::exp(std::log(p(i, 0) * std::pow(1 + y[i], 3)) +
                                y[i] * (0.5 + quadratic * y[i]));
    const auto [order, margin] = law.envelope_mean({exactly(3), exactly(0.5), exactly(quadratic)},
                                                   exactly(m), exactly(scale));
    REQUIRE(value_of(margin) > 0);
    ratios.push_back(mean / value_of(order));
  }
  // The mean itself grows by 1e8 or more over these locations.
  CHECK(std::ranges::max(ratios) < 3 * std::ranges::min(ratios));
}

}  // namespace channel_test
