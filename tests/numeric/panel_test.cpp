#include "numeric/adaptive.hpp"
#include "numeric/expansion.hpp"
#include "numeric/reals.hpp"

namespace gegen::numeric {
namespace {

TEST_CASE("A Gauss rule of n nodes integrates the powers below 2n, and no more") {
  const int n = GENERATE(1, 2, 7, 32);
  const long precision = GENERATE(64, 300);
  const auto& [nodes, weights] = gauss_legendre(n, precision);
  CAPTURE(n, precision);
  for (int i = 1; i < n; ++i) CHECK(nodes[i - 1] < nodes[i]);
  for (long k = 0; k <= 2 * n; ++k) {
    Ball error = k % 2 == 0 ? Ball(-2, precision) / (k + 1) : Ball(0);
    for (int i = 0; i < n; ++i) error += weights[i] * pow(nodes[i], k);
    if (k < 2 * n || precision > 2 * n + 32) CHECK(error.contains_zero() == (k < 2 * n));
    CHECK(error.radius().log2_magnitude() < 10 - precision);
  }
}

TEST_CASE("A panel with a root end integrates an inverse square root to full precision") {
  in_each_type([]<class Real>(const Real&) {
    using std::sqrt;
    const PanelRule<Real> rule(12);
    WorstError error;
    for (const bool is_left : {true, false}) {
      const auto [x, weight] =
          rule.place({0, 4, is_left ? End::root : End::smooth, is_left ? End::smooth : End::root});
      CHECK(std::ranges::is_sorted(x));
      Real sum = 0;
      for (std::size_t i = 0; i < x.size(); ++i)
        sum += weight[i] * x[i] / sqrt(is_left ? x[i] : 4 - x[i]);
      error.add(sum, Ball(is_left ? 16 : 32, reference_bits) / 3, 10);
    }
    CHECK(error.units() < 4);
  });
}

// It is no bound: the coefficients that it looks at can be small by chance.
TEST_CASE(
    "The error that a panel estimates for a pole nearby is seldom too small, and never by far") {
  int too_small = 0;
  Dice dice(8);
  const PanelRule<double> rule(20);
  const auto [x, weight] = rule.place({-1, 1});
  for (int round = 0; round < rounds(200); ++round) {
    const double centre = dice.uniform(-1.2, 1.2);
    const double width = dice.uniform(0.15, 0.6);
    std::vector<double> terms;
    double sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i)
      sum += terms.emplace_back(weight[i] * width / (std::pow(x[i] - centre, 2) + width * width));
    const double truth = std::atan((1 - centre) / width) + std::atan((1 + centre) / width);
    CAPTURE(centre, width);
    too_small += std::abs(sum - truth) > rule.error(terms) + 1e-14 ? 1 : 0;
    CHECK(std::abs(sum - truth) < 32 * rule.error(terms) + 1e-14);
    // The true error falls like ρ^−2n, and ρ exceeds 1 + width.
    CHECK(rule.error(terms) < 100 * std::pow(1 + width, -30));
  }
  CHECK(too_small < rounds(10));
}

TEST_CASE("Panels are refined towards a singular edge and a peak") {
  using Sums = std::array<double, 2>;
  const PanelRule<double> rule(16);
  const auto refined = refine_panels<double, Sums>(
      panels_between<double>({0, End::edge}, {1}, {{0.7}, {0.7}, {3}}), rule,
      [](const Nodes<double>& nodes) {
        PanelSample<double, Sums> sample{Matrix<double>(2, nodes.x.size()), 0, {}};
        for (std::size_t i = 0; i < nodes.x.size(); ++i) {
          const double x = nodes.x[i];
          sample.payload[0] += sample.terms(0, i) = nodes.weight[i] * std::log(x);
          sample.payload[1] += sample.terms(1, i) = nodes.weight[i] / (1e-4 + std::pow(x - 0.5, 2));
        }
        return sample;
      },
      [](std::size_t, const double& sum) { return 1e-11 * std::abs(sum); });
  Sums total{};
  for (const auto& sums : refined.payloads) total = {total[0] + sums[0], total[1] + sums[1]};
  // At an edge the coefficients fall more slowly than the estimate assumes.
  CHECK(std::abs(total[0] + 1) < 1e-10);
  CHECK(total[1] == Approx(200 * std::atan(50)).epsilon(1e-11));
  CHECK(refined.shortfall == std::vector<double>{0, 0});
  CHECK(refined.payloads.size() < 50);
}

TEST_CASE("An expansion gives the values and the partial integrals of exp, and refuses a kink") {
  in_each_type([]<class Real>(const Real&) {
    using std::abs, std::exp;
    Dice dice(9);
    const PanelRule<Real> rule(bits_of<Real>() / 4 + 10);
    const auto [x, weight] = rule.place({-1, 1});
    const Expansion<Real> expansion(rule);
    Matrix<Real> smooth(1, x.size());
    Matrix<Real> kinked(1, x.size());
    for (std::size_t k = 0; k < x.size(); ++k) {
      smooth(0, k) = exp(x[k]);
      kinked(0, k) = abs(x[k]);
    }
    CHECK_FALSE(expansion.fit(kinked, 1e-6).has_value());
    const auto series = expansion.fit(smooth, 64 * epsilon<Real>());
    REQUIRE(series.has_value());
    const auto points = random_reals<Real>(dice, 5, -1, 1);
    const auto values = expansion.at(*series, points);
    const auto shares = expansion.shares_below(points);
    WorstError error;
    for (std::size_t i = 0; i < points.size(); ++i) {
      Real integral = 0;
      for (std::size_t k = 0; k < x.size(); ++k)
        integral += shares(k, i) * weight[k] * smooth(0, k);
      error.add(values(0, i), numeric::exp(exactly(points[i])), 1);
      error.add(integral, numeric::exp(exactly(points[i])) - numeric::exp(exactly(-1.0)), 1);
    }
    CHECK(error.units() < 256);
  });
}

}  // namespace
}  // namespace gegen::numeric
