#include "verify/comparison.hpp"

#include <functional>
#include <random>

#include "catch.hpp"
#include "syntax/parameters.hpp"
#include "verify/exclusion.hpp"

namespace {

namespace verify = gegen::verify;
using RunLaw = std::function<double(std::mt19937&)>;

double normal_run(std::mt19937& random) { return std::normal_distribution(0.5, 0.05)(random); }

/// Most runs converge, and one in fifty is stuck.
double rarely_stuck_run(std::mt19937& random) {
  return random() % 50 == 0 ? 0.01 : 1 - 1e-3 * std::lognormal_distribution()(random);
}

struct Drawn {
  verify::Sample sample;
  verify::Reference reference;
};

/// Six points of twelve runs. With a `memory`, a run mostly keeps its value from one m to the next.
Drawn draw_file(const RunLaw& file, const RunLaw& claim, unsigned seed, bool as_means = false,
                double memory = 0) {
  std::mt19937 random(seed);
  verify::RunFile rows{
      .runs = {}, .decimals = 6, .digits = 6, .columns = {}, .warnings = {}, .notes = {}};
  verify::Reference reference;
  std::vector<double> values(12, NAN);
  for (int m = 100; m <= 600; m += 100) {
    for (double& value : values)
      if (std::isnan(value) || !std::bernoulli_distribution(memory)(random)) value = file(random);
    const verify::Moments moments(values);
    if (as_means)
      rows.runs.push_back({50, 1.0 * m, moments.mean, 12, std::sqrt(moments.variance())});
    else
      for (const double value : values) rows.runs.push_back({50, 1.0 * m, value});
    auto& cell = reference.cells.emplace_back();
    for (int i = 0; i < 100; ++i) cell.values.push_back(claim(random)), cell.ms.push_back(m);
  }
  return {{rows, verify::Measured::overlap2}, reference};
}

int failures_in(unsigned files, const RunLaw& file, const RunLaw& claim, bool as_means = false,
                double memory = 0) {
  int failures = 0;
  for (unsigned seed = 0; seed < files; ++seed) {
    const auto [sample, reference] = draw_file(file, claim, seed, as_means, memory);
    failures += compare(sample, reference, false).fails() ? 1 : 0;
  }
  return failures;
}

}  // namespace

TEST_CASE("Right runs fail at most once in a hundred, whatever their law") {
  const bool as_means = GENERATE(false, true);
  CHECK(failures_in(300, normal_run, normal_run, as_means) <= 3);
  CHECK(failures_in(300, rarely_stuck_run, rarely_stuck_run, as_means) <= 3);
}

TEST_CASE("So do runs that are followed through several m") {
  CHECK(failures_in(300, normal_run, normal_run, false, 0.9) <= 3);
  const auto [sample, reference] = draw_file(normal_run, normal_run, 0, false, 0.9);
  CHECK(compare(sample, reference, false).dependence > 0.8);
}

TEST_CASE("A shift of under one deviation fails, and so does another spread") {
  const bool as_means = GENERATE(false, true);
  const auto [mean, deviation] =
      GENERATE(table<double, double>({{0.54, 0.05}, {0.5, 0.12}, {0.5, 0.01}}));
  const auto other = [mean = mean, deviation = deviation](std::mt19937& random) {
    return std::normal_distribution(mean, deviation)(random);
  };
  CAPTURE(as_means, mean, deviation);
  CHECK(failures_in(20, other, normal_run, as_means) >= 18);
}

TEST_CASE("What a pass excludes is never the truth, and not much above it") {
  constexpr double shift = 0.015;
  const auto shifted = [](std::mt19937& random) { return normal_run(random) + shift; };
  for (unsigned seed = 0; seed < 100; ++seed) {
    const auto [sample, reference] = draw_file(shifted, normal_run, seed);
    const auto comparison = compare(sample, reference, false);
    const auto bounds = exclusion_of(sample, comparison);
    CAPTURE(seed);
    CHECK(bounds.shift > shift);
    CHECK((comparison.dependence > 0 || bounds.shift < 5 * shift));
  }
}

TEST_CASE("The runs that stand for a row of means have its moments") {
  const double deviation = GENERATE(0.01, 0.05, 0.3);
  const verify::RunFile file{{{50, 100, 0.6, 10, deviation}}, false, 12, 12, {}, {}, {}};
  const verify::Sample sample(file, verify::Measured::overlap2);
  const verify::Moments moments(
      sample.values_at(sample.points[0], std::vector{0.42, 0.45, 0.5, 0.53, 0.54}));
  CHECK(moments.count == 10);
  CHECK(std::abs(moments.mean - 0.6) < 1e-9);
  // With the divisor that is nearer to the simulation.
  CHECK(std::abs(moments.squares / (deviation * deviation) - (deviation == 0.01 ? 10 : 9)) < 1e-6);
}

TEST_CASE("A fitted parameter takes the place of the given one") {
  using gegen::syntax::value_of_parameter;
  using gegen::syntax::with_value;
  const std::string text = "σ·g + b*noise with σ=max(1, 2), b=1/3";
  CHECK(value_of_parameter(text, "b") == "1/3");
  CHECK(value_of_parameter("a*g + b with a=max(1, 2), b=1", "a") == "max(1, 2)");
  CHECK_FALSE(value_of_parameter("normal(g, b=1)", "b"));
  CHECK(with_value("a*g + b with a=1, b=2", "a", "-7") == "a*g + b with a=-7 , b=2");
  CHECK(with_value("a*g", "a", "2") == "a*g with a=2");
  CHECK(with_value("g", "a", "2") == "g");
}
