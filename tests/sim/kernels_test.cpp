// Statistical checks here allow five standard errors: a false alarm has probability 6e-7 each.
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "catch.hpp"
#include "sim/data/translate.hpp"
#include "sim/data/weights.hpp"
#include "sim/estimators/harmonic_tensor.hpp"
#include "sim/estimators/unfolding.hpp"
#include "sim/kernels/dense.hpp"
#include "sim/kernels/polynomials.hpp"
#include "sim/kernels/threads.hpp"
#include "sim/run/statistics.hpp"
#include "syntax/parser.hpp"

using namespace gegen;
using namespace gegen::sim;

namespace {

/// Makes the kernels of one instruction set the only choice, while it lives.
struct Target {
  explicit Target(std::int64_t target) { choose(target); }
  ~Target() { choose(0); }
  static void choose(std::int64_t target) {
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().DeInit();
  }
};

std::array<std::uint64_t, 2> plain_philox(std::uint64_t key, std::uint64_t position,
                                          std::uint64_t id) {
  using Half = std::uint32_t;
  std::array<Half, 4> x{Half(position), Half(position >> 32), Half(id), Half(id >> 32)};
  for (Half round = 0; round < 10; ++round) {
    const std::uint64_t a = 0xD2511F53ULL * x[0];
    const std::uint64_t b = 0xCD9E8D57ULL * x[2];
    x = {Half(b >> 32) ^ x[1] ^ (Half(key) + round * 0x9E3779B9U), Half(b),
         Half(a >> 32) ^ x[3] ^ (Half(key >> 32) + round * 0xBB67AE85U), Half(a)};
  }
  return {x[0] | std::uint64_t{x[1]} << 32, x[2] | std::uint64_t{x[3]} << 32};
}

template <class Function>
double z_score(std::vector<double> values, Function function, double expected) {
  for (double& value : values) value = function(value);
  const Estimate mean = mean_of(values);
  return std::abs(mean.value - expected) / (mean.standard_error + 1e-12);
}

double identity(double x) { return x; }
double square(double x) { return x * x; }

Sampler sampler_of(const std::string& text, double d, const std::string& input = "gaussian") {
  return {model::parse_model(text, model::parse_input_law(input)), d};
}

Draws draws_of(const Sampler& sampler) {
  Stream stream(1, 2);
  Draws draws;
  sampler.draw(stream, 40000, draws);
  return draws;
}

/// The value and the slope of a function of g.
std::array<double, 2> evaluate(const std::string& text, double g) {
  const Term x = Term::inputs(1)[0];
  const Term value = to_term(syntax::parse(text, {.indices = true}), {.indices = {x}});
  std::array<double, 2> out{};
  Circuit(1, {value, value.derivative(x)}).evaluate({&g}, {&out[0], &out[1]}, 1);
  return out;
}

std::vector<double> packed_power(const Monomials& monomials, const std::vector<double>& v,
                                 int order) {
  std::vector<double> power{1};
  for (int k = 0; k < order; ++k) {
    std::vector<double> next(monomials.count(k + 1));
    for (std::size_t a = 0; a < power.size(); ++a)
      for (std::size_t i = 0; i < v.size(); ++i) next[monomials.times(k, a, i)] = power[a] * v[i];
    power = next;
  }
  return power;
}

}  // namespace

TEST_CASE("Every instruction set draws Philox4x32-10, and the right laws from it") {
  REQUIRE(plain_philox(0, 0, 0)[0] == 0xE169C58D6627E8D5);  // its authors' known answer
  REQUIRE(plain_philox(0, 0, 0)[1] == 0x9B00DBD8BC57AC4C);
  const Target target(GENERATE(from_range(hwy::SupportedAndGeneratedTargets())));
  Stream stream(0x0123456789ABCDEF, 0xFEDCBA9876543210);
  std::vector<std::uint64_t> words(128);
  stream.words(words);
  for (std::size_t i = 0; i < 64; ++i) {
    const std::size_t at = i / 32 * 64 + i % 32;
    CHECK(std::array{words[at], words[at + 32]} ==
          plain_philox(0x0123456789ABCDEF, i, 0xFEDCBA9876543210));
  }

  std::vector<double> values(100001);
  std::vector<float> singles(values.size());
  stream.normals(values);
  stream.normals(singles);
  for (const auto& normals : {values, std::vector<double>(singles.begin(), singles.end())}) {
    CHECK(z_score(normals, identity, 0) < 5);
    CHECK(z_score(normals, square, 1) < 5);
    CHECK(z_score(normals, square, 1.05) > 5);
    CHECK(z_score(
              normals, [](double x) { return x > 2; }, std::erfc(std::numbers::sqrt2) / 2) < 5);
  }
  for (const double freedom : {1.0, 2.0, 7.5, 1e12}) {
    stream.chi_squares(values, freedom);
    CHECK(z_score(
              values, [&](double x) { return x - freedom; }, 0) < 5);
    CHECK(z_score(
              values, [&](double x) { return square(x - freedom); }, 2 * freedom) < 5);
  }
}

TEST_CASE("The evaluator agrees with the standard library, and its slopes with differences") {
  const Target target(GENERATE(from_range(hwy::SupportedAndGeneratedTargets())));
  const double g = GENERATE(-1.7, 0.6);
  const std::vector<std::pair<std::string, double>> cases{
      {"tanh(g) * exp(-g^2) / (2 + sin(g))", std::tanh(g) * std::exp(-g * g) / (2 + std::sin(g))},
      {"abs(g)^1.5 + g^-3 + 2^g", std::pow(std::abs(g), 1.5) + 1 / (g * g * g) + std::pow(2, g)},
      {"relu(g) + min(g, 0.1) + (g > 0) + sign(g)", g > 0 ? g + 2.1 : g - 1},
      {"He(4, g) + H(3, g)", std::pow(g, 4) - 6 * g * g + 3 + 8 * g * g * g - 12 * g},
      {"softplus(g) - sigmoid(g)", std::log1p(std::exp(g)) - 1 / (1 + std::exp(-g))},
      {"gelu(g) + erf(g)", g * std::erfc(-g / std::numbers::sqrt2) / 2 + std::erf(g)},
      {"atan(g) * cos(g) + log(sqrt(3 + g))", std::atan(g) * std::cos(g) + std::log(3 + g) / 2}};
  for (const auto& [text, value] : cases) {
    CAPTURE(text, g);
    CHECK(evaluate(text, g)[0] == Approx(value).epsilon(1e-12));
    const double difference = (evaluate(text, g + 1e-6)[0] - evaluate(text, g - 1e-6)[0]) / 2e-6;
    CHECK(evaluate(text, g)[1] == Approx(difference).epsilon(1e-7));
  }
  CHECK(std::isnan(evaluate("max(tanh(sqrt(-g^2)), 0) > 1", g)[0]));
  CHECK(evaluate("exp(-1e6 * g^2)", g)[0] == 0);
}

TEST_CASE("Each input law has E g^2 = 1 and its own fourth moment") {
  const double d = 6;
  const std::vector<std::pair<std::string, double>> laws{{"gaussian", 3},
                                                         {"sphere", 3 * d / (d + 2)},
                                                         {"ball", 3 * (d + 2) / (d + 4)},
                                                         {"student:20", 3.0 * 18 / 16},
                                                         {"hypercube", 1},
                                                         {"radius:r^(d-1)*exp(-r^2/2)", 3}};
  for (const auto& [law, fourth] : laws) {
    CAPTURE(law);
    const Draws draws = draws_of(sampler_of("g2^2", d, law));
    CHECK(z_score(draws.y, identity, 1) < 5);
    CHECK(z_score(draws.y, square, fourth) < 5);
    CHECK(std::hypot(draws.g[0][0], draws.g[1][0], draws.rest[0]) == Approx(draws.r[0]));
  }
}

TEST_CASE("A typed radial density is sampled however narrow or large it is") {
  const Draws gamma = draws_of(sampler_of("g", 1e6, "radius:r^(d-1)*exp(-r)"));
  CHECK(z_score(gamma.r, identity, 1e6) < 5);
  CHECK(z_score(
            gamma.r, [](double r) { return square(r - 1e6); }, 1e6) < 5);
  CHECK(z_score(draws_of(sampler_of("g", 3, "radius:(r<1)*sqrt(1-r^2)")).r, square, 0.25) < 5);
  CHECK(mentions(refusal([] { sampler_of("g", 3, "radius:1/(1+r)"); }), "integrable"));
  CHECK(mentions(refusal([] { sampler_of("g", 3, "radius:1-r"); }), "negative"));
}

TEST_CASE("Each label law has its mean square") {
  const std::vector<std::pair<std::string, double>> laws{
      {"g + 2*noise", 5},        {"laplace(g, 2)", 9},
      {"bernoulli(0.3)", 0.3},   {"signed(tanh(g))", 1},
      {"poisson(20*g^2)", 1220}, {"mix(0.25, 2, mix(0.5, 1, noise))", 1.75}};
  for (const auto& [law, moment] : laws) {
    CAPTURE(law);
    CHECK(z_score(draws_of(sampler_of(law, 10)).y, square, moment) < 5);
  }
  CHECK(z_score(draws_of(sampler_of("signed(0.4)", 10)).y, identity, 0.4) < 5);
  CHECK(mentions(refusal([] { draws_of(sampler_of("bernoulli(g)", 10)); }), "probability"));
  CHECK(mentions(refusal([] { draws_of(sampler_of("log(g)", 10)); }), "undefined"));
}

TEST_CASE("The contractions of the harmonic tensor add up to the Gegenbauer polynomial") {
  // sum_p C(l, p) H[v^p, w^(l-p)] = |v + w|^l Q_l(<z, v + w>/|v + w|), for monic Q_l.
  const Target target(GENERATE(from_range(hwy::SupportedAndGeneratedTargets())));
  const int l = GENERATE(range(1, 8));
  const std::size_t d = GENERATE(2, 4);
  Stream stream(3, 4);
  const Dataset data(sampler_of("g + noise", d), 300, stream);
  const Monomials monomials(d, l);
  const HarmonicTensor tensor(data, data.y, l, monomials, 20, 290);
  const auto v = random_direction(d, stream);
  const auto w = random_direction(d, stream);

  double contracted = 0;
  double binomial = 1;
  for (int p = 0; p <= l; binomial *= (l - p) / (p + 1.0), ++p) {
    const auto image = tensor.contract(p, packed_power(monomials, v, p));
    const auto other = packed_power(monomials, w, l - p);
    for (std::size_t a = 0; a < image.size(); ++a)
      contracted += binomial * monomials.multiplicity(l - p, a) * image[a] * other[a];
  }
  double length = 0;
  for (std::size_t j = 0; j < d; ++j) length = std::hypot(length, v[j] + w[j]);
  const double leading = gegenbauer_terms(l, d, 1e6).back().number() / std::pow(1e6, l);
  double direct = 0;
  for (std::size_t i = 20; i < 290; ++i) {
    double t = 0;
    for (std::size_t j = 0; j < d; ++j) t += data.z(i, j) * (v[j] + w[j]) / length;
    direct += data.y[i] * std::pow(length, l) * gegenbauer_terms(l, d, t).back().number() / leading;
  }
  CAPTURE(l, d);
  CHECK(contracted == Approx(direct).margin(2e-4));
}

TEST_CASE("Unfolding recovers a direction at every degree, and a plane") {
  const int l = GENERATE(range(1, 8));
  Stream stream(5, 6);
  const Dataset data(sampler_of("Q(" + std::to_string(l) + ", g/r)", 5), 20000, stream);
  CAPTURE(l);
  CHECK(std::abs(unfold(data, data.y, {.degree = l}, stream)[0][0]) > 0.98);
  CHECK(sim::boost(data, data.y, l, 10, {0.96, 0.28, 0, 0, 0})[0] > 0.98);

  const Dataset plane(sampler_of("Q(4, g1/r) + Q(4, g2/r)", 8), 20000, stream);
  for (const auto& w :
       unfold(plane, plane.y, {.degree = 4, .directions = 2, .eigentensors = 2}, stream))
    CHECK(std::hypot(w[0], w[1]) > 0.95);
}

TEST_CASE("he_k(r t) is the sum of its harmonic parts") {
  const double d = GENERATE(2, 30);
  const auto c = hermite_in_harmonics(5, d, 2.5);
  const auto q = gegenbauer_terms(5, d, 0.3);
  double sum = 0;
  for (std::size_t l = 0; l < c.size(); ++l) sum += c[l].number() * q[l].number();
  CHECK(sum == Approx(hermite_terms(5, 0.75).back().number()));
  // In three dimensions <u, w> is uniform, and m_1 = 2/(3 lambda) for lambda >= 1.
  CHECK(smoothing_factors(1, 3, 2)[1] == Approx(1.0 / 3).epsilon(1e-5));
}

TEST_CASE("A table of weights keeps an atom apart from its neighbours") {
  const auto exact = [](double y, double r) { return y == 0 ? -5 : std::sin(y) * r; };
  const Weights weights = tabulated_weights(sampler_of("relu(g)", 20), [&](double r, auto labels) {
    for (double& y : labels) y = exact(y, r);
    return labels;
  });
  const std::vector<double> y{0, 0.002, 1.3};
  const std::vector<double> r{4, 5, 3.3};
  std::vector<double> out(3);
  weights(y, r, out);
  for (std::size_t i = 0; i < 3; ++i) CHECK(out[i] == Approx(exact(y[i], r[i])).margin(1e-3));
}

TEST_CASE("An error in one thread reaches the caller") {
  const auto fail_once = [](std::size_t i) {
    if (i == 40) throw InputError("forty");
  };
  CHECK(refusal([&] { parallel_for(100, 2, fail_once); }) == "forty");
  CHECK(mentions(refusal([] { require_memory(1e18); }), "1e+09 GB"));
}

TEST_CASE("A positive system of several blocks is solved, and an indefinite one is refused") {
  // min(i, j) is the covariance of a random walk, so each of its pivots is 1.
  const std::size_t n = GENERATE(1, 192, 450);
  gegen::sim::Dense matrix(n, n);
  std::vector<double> right(n);
  for (std::size_t i = 0; i < n; ++i)
    for (std::size_t j = 0; j < n; ++j)
      right[i] += matrix(i, j) = static_cast<double>(std::min(i, j) + 1);
  const auto solution = gegen::sim::solve_positive(matrix, right).value();
  CHECK(std::ranges::all_of(solution, [](double x) { return std::abs(x - 1) < 1e-9; }));
  matrix(n - 1, n - 1) -= 2;
  CHECK_FALSE(gegen::sim::solve_positive(matrix, right).has_value());
}
