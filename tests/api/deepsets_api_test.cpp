#include "ask.hpp"

namespace {

double real_of(const std::optional<gegen::Value>& value) {
  return value.value().to_double().value();
}

/// A student of two weights, which takes little time.
gegen::DeepSetsModelRequest small_student(const std::string& activation) {
  return {.model = {.link = "z^2",
                    .activation = activation,
                    .rows = 6,
                    .weights = {"0", "1/3"},
                    .teacher = {"1", "3"}},
          .n = 4,
          .epsilon = "1e-9"};
}

}  // namespace

TEST_CASE("The typed flow for s = 1 is an exponential approach") {
  // With δ = 0 and θ = 0, r = 1 − (1 − r₀) exp(−t).
  const auto flow = gegen::deepsets_flow({.r0 = "1/4", .exponent = 1, .cos0 = "1", .until = "2"});
  CHECK(real_of(flow.end.value().r) == Approx(1 - 0.75 * std::exp(-2.0)).epsilon(1e-9));
  CHECK(flow.methods_agree == true);
  CHECK_THROWS_AS(gegen::deepsets_flow({.r0 = "0.1", .exponent = 0}), gegen::InputError);
  CHECK_THROWS_AS(gegen::deepsets_flow({.r0 = "0.1", .points = -1}), gegen::InputError);
}

TEST_CASE("Typed weights and teachers are not rounded to doubles") {
  // The cube roots of 1 give the columns (1, 1, 1) and (ω, ω², 1), which leave out (ω², ω, 1).
  // So δ = |ω + 3ω²|²/(3 × 10) = 7/30.
  auto request = small_student("z + z^2/sqrt(2) + z^3/sqrt(3)");
  request.digits = 30;
  const auto model = gegen::deepsets_model(request);
  CHECK(model.delta.value().decimal() == "0.2" + std::string(29, '3'));
  CHECK(real_of(model.tail) == 0);
}

TEST_CASE("The tail sum is bounded, or else not decided") {
  // c_k = 0.999^k has not fallen by the last term that is summed.
  const auto slow = gegen::deepsets_model(small_student("1/(1 - 0.999*z) - 1"));
  CHECK_FALSE(slow.tail);
  CHECK(slow.assumptions.back().holds == false);
  // These terms look settled and tiny, and yet their sum diverges.
  const auto hidden = gegen::deepsets_model(small_student("z + z^5/100 + 1e-40*z/(1 - z)"));
  CHECK_FALSE(hidden.tail);
  CHECK_FALSE(hidden.assumptions.back().holds.has_value());
  // Σ k/4^k over k > 4 is 1/144.
  const auto fast = gegen::deepsets_model(small_student("z/(2 - z)"));
  CHECK(fast.tail.value().grade() == gegen::Grade::certified);
  CHECK(real_of(fast.tail) == Approx(1.0 / 144).epsilon(1e-9));
}

TEST_CASE("Weights that share a power lower the rank, or leave it undecided") {
  auto request = small_student("z + z^3");
  request.model.teacher = {"1"};
  const auto apart = gegen::deepsets_survey({.model = request.model, .sizes = {4}, .seeds = 2});
  CHECK(apart.sizes.at(0).trials.at(0).delta.value().error() == "0");
  request.model.weights = {"0", "1/2"};  // The columns are parallel, and δ is 3/4.
  const auto model = gegen::deepsets_model(request);
  CHECK(model.status == gegen::Status::done);
  CHECK(real_of(model.delta) == 0.75);
  CHECK_FALSE(model.condition_number);
  // Uneven rows, and roots of unity of too high an order for exact elimination.
  request.model.activation = "z + z^3 + z^7";
  request.model.rows = 7;
  request.model.weights = {"0", "1/2", "1/101"};
  const auto undecided = gegen::deepsets_model(request);
  CHECK(undecided.status == gegen::Status::accuracy_not_reached);
  CHECK(std::stod(undecided.delta->error()) >= 0.5);
}

TEST_CASE("A survey's estimates hold the certified numbers of each seed") {
  const gegen::DeepSetsSpec spec{.activation = "arctan", .width = 10, .seed = 5};
  const auto trial =
      gegen::deepsets_survey({.model = spec, .sizes = {4}, .seeds = 2}).sizes.at(0).trials.at(0);
  const auto model = gegen::deepsets_model({.model = spec, .n = 4, .digits = 15});
  for (const auto& [estimate, truth] :
       {std::pair(trial.delta, model.delta), {trial.r0, model.r0}, {trial.time, model.time}}) {
    CHECK(truth.value().grade() == gegen::Grade::certified);
    CHECK(estimate.value().reaches(3));
    CHECK(std::abs(real_of(estimate) - real_of(truth)) <= std::stod(estimate->error()));
  }
}

TEST_CASE("The typed experiment follows its flow, and checks its fields") {
  gegen::DeepSetsSimulateRequest plan{.model = {.link = "z", .width = 6},
                                      .n = 4,
                                      .samples = 4000,
                                      .steps = 400,
                                      .runs = 1,
                                      .loss = gegen::DeepSetsLoss::correlation,
                                      .points = 2};
  const auto last = gegen::deepsets_simulate(plan).runs.at(0).trajectory.back();
  CHECK(last.step == 400);
  CHECK(last.r == Approx(real_of(last.flow.r)).margin(4 / std::sqrt(4000.0)));
  plan.points = 0;
  CHECK_THROWS_AS(gegen::deepsets_simulate(plan), gegen::InputError);
  CHECK_THROWS_AS(gegen::deepsets_model({.n = 1}), gegen::InputError);
  CHECK_THROWS_AS(gegen::deepsets_survey({.sizes = {}}), gegen::InputError);
}
