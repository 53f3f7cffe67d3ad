#include <filesystem>
#include <fstream>

#include "ask.hpp"

namespace {

bool holds(const std::optional<gegen::Value>& value, double truth, double widest) {
  const double error = std::stod(value.value().error());
  return std::abs(*value->to_double() - truth) <= error && error <= widest;
}

}  // namespace

TEST_CASE("The typed curve of the weighted mean of sign(g) is α/(α + π/2)") {
  const auto result = gegen::curve(
      {.model = {"sign(g)"}, .algorithm = {"spectral", 1}, .alphas = {2}, .overlap2 = 0.5});
  CHECK(result.status == gegen::Status::done);
  CHECK(holds(result.points.at(0).overlap2, 2 / (2 + M_PI / 2), 1e-6));
  CHECK(holds(result.alpha_needed, M_PI / 2, 1e-5));
  CHECK(result.weights == "the optimal weights");
}

TEST_CASE("The typed simulations refuse what is out of range") {
  using namespace gegen;
  const ModelSpec model{"abs(g)"};
  CHECK_THROWS_AS(curve({model, {"spectrl"}}), InputError);
  CHECK_THROWS_AS(curve({model, {"spectral", 0}}), InputError);
  CHECK_THROWS_AS(curve({.model = model, .algorithm = {"spectral"}, .alphas = {NAN}}), InputError);
  CHECK_THROWS_AS(simulate({model, {"spectral"}}), InputError);
  CHECK_THROWS_AS(simulate({model, {"spectral"}, {10}, {100}, {}, 0}), InputError);
  CHECK_THROWS_AS(simulate({model, {.name = "spectral", .rate = 0.1}, {10}, {100}}), InputError);
  CHECK_THROWS_AS(sampled_spectrum({model, 10, -5}), InputError);
  CHECK_THROWS_AS(verify_theory({.only = "none"}), InputError);
  CHECK_THROWS_AS(verify_runs({model, {"detection"}, "reference/runs.csv"}), InputError);
}

TEST_CASE("Every algorithm does what the registry says of it") {
  for (const auto& known : gegen::known_algorithms()) {
    CAPTURE(known.name);
    const bool has_weights = std::ranges::count(known.options, "transform") > 0;
    gegen::CurveRequest request{{"g"}, {known.name}, 50, {1}};
    if (has_weights) request.algorithm = {known.name, 1, "y"};
    if (known.has_curve) {
      const auto point = gegen::curve(request).points.at(0);
      CHECK((has_weights ? point.overlap2 : point.mse));
    } else {
      CHECK_THROWS_AS(gegen::curve(request), gegen::InputError);
    }
  }
}

TEST_CASE("A file of runs is resumed however its numbers were spelled, and not with others") {
  const auto path =
      std::filesystem::temp_directory_path() / fmt::format("gegen-{}.csv", std::random_device()());
  std::ofstream(path)
      << "# schema: 1\n# gegen simulate sgd 'g' --input 'gaussian' --degree '1' --transform 'y' "
         "--rate '1e-3' --level '1/2' --seed "
         "'0'\nd,m,trial,overlap2,hitting_time\n10,5,0,0.125,inf\n";
  gegen::SimulateRequest request{.model = {"g"},
                                 .algorithm = {"sgd", 1, "y", {}, 0.001},
                                 .dimensions = {10},
                                 .samples = {5},
                                 .trials = 1,
                                 .out = path.string(),
                                 .resume = true};
  CHECK(std::abs(*gegen::simulate(request).points.at(0).overlap2->to_double() - 0.125) < 1e-3);
  request.algorithm.rate = 0.002;
  CHECK_THROWS_AS(gegen::simulate(request), gegen::InputError);
  std::filesystem::remove(path);
}

TEST_CASE("The sampled spectrum reaches tails that plain draws never meet") {
  const auto degrees = [](const std::string& model, int last) {
    return gegen::sampled_spectrum({{model}, 50, 8000, last}).degrees;
  };
  // E[1(g > t) g] is the density at t.
  const double density = std::exp(-18) / std::sqrt(2 * M_PI);
  CHECK(holds(degrees("g > 6", 1)[0].mu, density, density));
  // E[exp(ag) he_k(g)] = exp(a²/2) a^k/√k!, and a label that is one to one has every λ² = 1.
  for (const auto& row : degrees("exp(3*g)", 4)) {
    const double mu =
        std::exp(4.5) * std::pow(3, row.degree) / std::sqrt(std::tgamma(row.degree + 1));
    CHECK(holds(row.mu, mu, mu / 4));
    CHECK(holds(row.lambda2, 1, 0.5));
  }
  CHECK(holds(degrees("bernoulli(1e-9*(g > 0))", 1)[0].mu, 1e-9 / std::sqrt(2 * M_PI), 1e-10));
  CHECK_FALSE(degrees("g > 100", 1)[0].mu);
  CHECK_FALSE(degrees("exp(g^2/2)", 1)[0].mu);
}

TEST_CASE("A label without a variance has no sampled mean") {
  const auto result = gegen::run("simulate", {{"algorithm", "spectrum"},
                                              {"model", "1/g"},
                                              {"d", "20"},
                                              {"m", "200"},
                                              {"max-degree", "1"}});
  CHECK(result.data.at("degrees.0.mu").is_null());
  CHECK_FALSE(result.data.at("degrees.0.lambda2").is_null());
}
