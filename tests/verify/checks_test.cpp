#include "ask.hpp"
#include "verify/comparison.hpp"
#include "verify/suites.hpp"

using gegen::Verdict;

namespace {

/// No check fails as it stands, and each fails with a prediction that is wrong by this much.
void test_checks(const std::vector<gegen::verify::Check>& checks, double factor, double shift) {
  REQUIRE_FALSE(checks.empty());
  for (auto check : checks) {
    const double predicted = check.predicted.ball().to_double();
    CAPTURE(check.subject, check.quantity, predicted, check.simulated.value);
    CHECK(judge(check, checks.size()).verdict != Verdict::fail);
    const double wrong = check.at_least ? 5 : factor * predicted + std::copysign(shift, predicted);
    check.predicted = check.predicted + gegen::Enclosure{wrong - predicted};
    CHECK(judge(check, checks.size()).verdict == Verdict::fail);
  }
}

}  // namespace

TEST_CASE("Each built-in check passes, and fails on a wrong prediction") {
  test_checks(gegen::verify::spectrum_checks({}), 1.1, 0.02);
  test_checks(gegen::verify::detection_checks({}), 1.5, 0.5);
  test_checks(gegen::verify::curve_checks({}), 1.1, 0.05);
  test_checks(gegen::verify::escape_checks({}), 1.4, 0.05);
  test_checks(gegen::verify::kernel_checks({}), 1.25, 0);
  test_checks(gegen::verify::multi_index_checks({}), 1.4, 0);
  test_checks(gegen::verify::deepsets_checks({}), 1.5, 0.1);
}

TEST_CASE("So does each slope", "[slow]") { test_checks(gegen::verify::slope_checks({}), 1, 1.5); }

TEST_CASE("A slope in d passes at its order, fails at another, and is open between rivals") {
  const auto model = gegen::model::parse_model("hard(4)", {}, true);
  const auto check_of = [&](double slope, double error) {
    const std::vector<double> dimensions{200, 400, 800};
    std::vector<gegen::sim::Estimate> samples;
    for (const double d : dimensions)
      samples.push_back({std::pow(d, slope), error * std::pow(d, slope)});
    auto check = gegen::verify::slope_check(model, {"unfolding", 4}, dimensions, samples);
    check.rival = 3;
    return judge(check, 1).verdict;
  };
  CHECK(check_of(2, 0.02) == Verdict::pass);
  CHECK(check_of(3, 0.02) == Verdict::fail);
  CHECK(check_of(2.5, 0.3) == Verdict::inconclusive);
}

TEST_CASE("A pass that rests on a rough prediction is inconclusive") {
  const auto verdict_at = [](double simulated) {
    const gegen::Estimated between{gegen::numeric::Ball(0.5).widen(0.2)};
    return judge(gegen::verify::Check{"", "", between, {simulated, 0.01}}, 1).verdict;
  };
  CHECK(verdict_at(0.51) == Verdict::pass);
  CHECK(verdict_at(0.65) == Verdict::inconclusive);
  CHECK(verdict_at(0.8) == Verdict::fail);
}

TEST_CASE("A user's runs agree with their own model alone") {
  gegen::Arguments arguments{
      {"file", "reference/runs.csv"}, {"model", "abs(g) + 0.3*noise"}, {"algorithm", "spectral"}};
  CHECK(gegen::run("verify", arguments).status == gegen::Status::done);
  arguments["model"] = "abs(g) + 0.5*noise";
  CHECK(gegen::run("verify", arguments).status == gegen::Status::verification_failed);
}

TEST_CASE("Runs far from the transition are said to test nothing") {
  const auto model = gegen::model::parse_model("abs(g) + 0.3*noise", {}, true);
  CHECK_FALSE(
      gegen::verify::compare_runs({{1000, 20, 0.001}, {1000, 30, 0.002}}, model, {"spectral"})
          .informative);
}
