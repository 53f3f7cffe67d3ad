// Uniform and Student noise, and noise inside a link, each against a route that does without them.

#include <numbers>

#include "agreement.hpp"
#include "analysis/inner_noise.hpp"
#include "syntax/parser.hpp"
#include "theory/single_index/exponents.hpp"
#include "theory/single_index/moments.hpp"

namespace noise_test {

using namespace gegen;
using expectation::Plan;
using expectation::Route;
using numeric::Ball;

constexpr int digits = 8;

std::vector<Quantity> spectrum_of(const model::Model& model, Dimension d, const Plan& plan = {}) {
  Budget budget = Budget::of(work::hard_answer);
  return theory::spectrum(model, d, {1, 2, 3}, digits, budget, {}, plan);
}

void check_same(const std::vector<Quantity>& a, const std::vector<Quantity>& b) {
  check_agreement(a, b, digits, 1e-11);
}

TEST_CASE("Normal noise inside a link damps its spectrum by powers of the correlation") {
  const std::string text = GENERATE("relu(g - 0.4 + 0.5*noise)", "round(2*g + 0.2*noise)",
                                    "gelu(0.3 + 2*noise - g)", "sin(g + 0.01*noise)");
  CAPTURE(text);
  const auto model = model::parse_model(text);
  const Plan plan({Route::relabelled});
  Budget budget = Budget::of(work::hard_answer);
  check_same(spectrum_of(model, {}, plan),
             theory::Exponents(model, budget).lambda2({1, 2, 3}, digits, budget));
  CHECK(plan.took(Route::inner_labels));
}

TEST_CASE("A size tells what a random sign does, and a threshold what a coin does") {
  const auto [form, d] = GENERATE(table<std::string, int>({
      {"abs({} + 0.3*noise)", 100},
      {"({} + uniform(-0.5, 0.5))^2", 100},
      {"abs(student(3, {}, 0.5))", 100},
      {"({} + laplace(0, 0.5) > 0.2)", 6},
      {"sign({} + uniform(-1, 0.5))", 100},
      {"tanh({} + 0.5*noise)", 6},
  }));
  const std::string text = fmt::format(fmt::runtime(form), random_link(1));
  CAPTURE(text);
  const auto model = model::parse_model(text);
  const auto plain = analysis::without_outer(model);
  REQUIRE((plain && !plain->has_outer()));
  check_same(spectrum_of(model, d, Plan({Route::relabelled})), spectrum_of(*plain, d));
}

TEST_CASE("Where the noise vanishes, the outer function takes the location") {
  check_same(spectrum_of(model::parse_model("relu(g + 1 + (g > 0)*noise)"), {}),
             spectrum_of(model::parse_model("mix(g > 0, relu(g + 1 + noise), relu(g + 1))"), {}));
}

TEST_CASE("A uniform law is the mixture of its halves, and Student's tends to the normal") {
  const std::string link = random_link(GENERATE(1U, 3U));
  CAPTURE(link);
  const auto at = [&](const char* form) {
    return spectrum_of(model::parse_model(fmt::format(fmt::runtime(form), link)), 100);
  };
  check_same(at("{0} + uniform(-1, 2)"), at("mix(1/3, {0} + uniform(-1, 0), {0} + uniform(0, 2))"));
  check_same(at("student(1e14, {0}, 0.5)"), at("{0} + 0.5*noise"));
}

TEST_CASE("The radius may be innermost or outermost under uniform and Student noise") {
  const auto model = model::parse_model(GENERATE("g + uniform(-1, 1)", "student(2, g, 0.7)"));
  check_same(spectrum_of(model, 8, Plan({}, {Route::radius_innermost})),
             spectrum_of(model, 8, Plan({Route::radius_innermost})));
}

TEST_CASE("Partial moments give the mean that the engine does") {
  const std::string text =
      GENERATE("relu(g^2 - 1 - 0.5*noise)^2", "clip(g + laplace(0.1, 0.5), -1, 2)",
               "abs(tanh(g) + uniform(0, 1))", "relu(g - 1 + 0.5*noise)");
  CAPTURE(text);
  const auto model = model::parse_model(text);
  Budget budget = Budget::of(work::hard_answer);
  theory::Exponents exponents(model, budget);
  std::vector<Quantity> enclosed;
  for (int k = 0; k <= 3; ++k)
    CHECK(enclosed.emplace_back(exponents.mu(k, digits, 3, budget)).is_proved());
  check_same(
      enclosed,
      theory::TypedMoments({model, {}, syntax::symbol("y")}).series(1, {3, digits, 1e-13}, budget));
}

TEST_CASE("A label has a mean and a variance only if its noise does") {
  const auto decide = [](const char* text, const char* weights) {
    Budget budget = Budget::of(work::answer);
    return has_moment(theory::WeightedModel(model::parse_model(text), {},
                                            syntax::parse(weights, {.symbols = {"y"}})),
                      2, budget)
        .decision;
  };
  using enum calculus::Decision;
  CHECK(decide("student(2.01, g, 1)", "y") == yes);
  CHECK(decide("student(2, g, 1)", "y") == no);
  CHECK(decide("student(4, g, 1)^2", "y") == no);
  CHECK(decide("tanh(student(0.5, g, 1))", "y") == yes);
  CHECK(decide("tanh(g) + uniform(-1, 1)", "1/(y + 3)") == yes);
  CHECK(decide("tanh(g) + uniform(-1, 1)", "1/y") == no);
  CHECK(decide("g + uniform(-1, 1)", "1/(y + 3)") != yes);
  CHECK(decide("mix(0.5, tanh(g + noise), exp((g + noise)^2))", "y") == no);
  Budget budget = Budget::of(work::answer);
  CHECK(theory::Exponents(model::parse_model("student(1, g, 1)"), budget).no_mean());
  CHECK_FALSE(theory::Exponents(model::parse_model("student(1.01, g, 1)"), budget).no_mean());
}

TEST_CASE("A pole around the noise is not given a place in g or y") {
  const auto reason = [](const char* text) {
    Budget budget = Budget::of(work::answer);
    return theory::Exponents(model::parse_model(text), budget).no_mean().value_or("");
  };
  CHECK(reason("1/(g - 3 + 0.5*noise)").ends_with("around the noise has a pole or grows too fast"));
  CHECK(reason("1/(g^2 + 2 + noise)").ends_with("a pole at the sum with noise = 0"));
}

TEST_CASE("Steps beyond the limit are not laid out, however much time there is") {
  const Arguments arguments{
      {"model", "round(g + student(1, 0, 1))"}, {"d", "40"}, {"timeout", "300"}};
  CHECK_THROWS_WITH(run("spectrum", arguments), containing("million steps"));
}

TEST_CASE("Parity sees through an outer function only where it may") {
  const auto is_zero = [](const char* text, int degree) {
    return analysis::Symmetry(model::parse_model(text)).zero_reason(degree).has_value();
  };
  CHECK(is_zero("cos(g^3 + uniform(-1, 1))", 1));
  CHECK(is_zero("(g + student(1, 0, 1) > 0)", 2));
  CHECK_FALSE(is_zero("cos(g^3 + uniform(0, 1))", 1));
  CHECK_FALSE(is_zero("relu(g + noise)", 1));
  CHECK_FALSE(is_zero("abs(g + exp(g)*noise)", 1));
  // The inner label is 0 for |g| < 1, where the comparison is not antisymmetric.
  CHECK_FALSE(is_zero("(relu(abs(g) - 1)*(g + noise) > 0)", 2));
  Budget budget = Budget::of(work::answer);
  theory::Exponents lopsided(model::parse_model("2*(relu(abs(g) - 1)*(g + noise) > 0) - 1"),
                             budget);
  CHECK(lopsided.mu(0, digits, 0, budget).ball().to_double() == Approx(-std::erf(std::sqrt(0.5))));
}

TEST_CASE("On the hypercube, a uniform law and the mixture of its halves are one law") {
  const auto directions = [](const char* text) {
    return leap({.model = {.text = text, .input = "hypercube"}}).directions;
  };
  CHECK(directions("mix((1 + x1)/2, uniform(0, 3), mix(1/3, uniform(0, 1), uniform(1, 3)))") == 0);
  CHECK(directions("mix((1 + x1)/2, uniform(0, 3), mix(1/2, uniform(0, 1), uniform(1, 3)))") == 1);
  CHECK(directions("(x1*(2 + x2) + noise)^2") == 1);
  CHECK_THROWS_AS(directions("sin(x1 + noise)"), NotReached);
}

// Each value misses by four standard errors once in 10,000 seeds or less.
TEST_CASE("The simulator draws these labels as the theory has them") {
  const std::string text = GENERATE("g + uniform(-1, 2*g^2)", "student(1.5, g + g^2/2, 0.5)",
                                    "mix(0.3, relu(g + 0.5*noise), sin(2*g + uniform(-0.5, 0.5)))");
  CAPTURE(text);
  const Node sampled = ask("simulate", {{"algorithm", "spectrum"},
                                        {"model", text},
                                        {"d", "50"},
                                        {"input", "gaussian"},
                                        {"no-norm", "true"},
                                        {"m", "4000"},
                                        {"trials", "16"},
                                        {"max-degree", "3"}});
  const auto exact = spectrum_of(model::parse_model(text), {});
  for (std::size_t k = 0; k < exact.size(); ++k) {
    const Ball value = numeric::to_ball(value_at(list_at(sampled, "degrees")[k], "lambda2"), 64);
    CAPTURE(k, value.to_double(), exact[k].ball().to_double());
    CHECK(value.overlaps(exact[k].ball()));
    CHECK(value.radius() < 0.1);
  }
}

TEST_CASE("Where a link and its noise both vanish, their sign is a third label") {
  // The label is 0 just where g ≤ 0, so it tells what sign(g) does.
  const auto model =
      model::parse_model(GENERATE("sign(relu(g)*noise)", "sign(relu(g)*(1 + noise))"));
  CHECK_FALSE(analysis::Symmetry(model).zero_reason(1));
  CHECK(std::abs(spectrum_of(model, {})[0].ball().to_double() - 2 / std::numbers::pi) < 1e-9);
}

TEST_CASE("A sign has two values where its link or its noise cannot vanish") {
  const char* text =
      GENERATE("sign(g + (2 + sign(g))*noise)", "sign(relu(g) + (1 + abs(g))*noise)");
  CHECK(model::parse_model(text).components[0].law == model::Law::signs);
}

TEST_CASE("Pure noise dilutes a label even where it hardly goes") {
  // The label is standard normal, and E[he_k(g) | y] = 0.3 ρ^k he_k(y).
  const auto [text, rho2] = GENERATE(table<std::string, double>(
      {{"mix(0.3, g, noise)", 1}, {"mix(0.3, 0.96*g + 0.28*noise, noise)", 0.9216}}));
  Budget budget = Budget::of(work::hard_answer);
  const std::vector<int> degrees{5, 40, 80};
  const auto signals = theory::spectrum(model::parse_model(text), {}, degrees, digits, budget);
  for (std::size_t i = 0; i < degrees.size(); ++i)
    CHECK(std::abs(signals[i].ball().to_double() / (0.09 * std::pow(rho2, degrees[i])) - 1) < 1e-8);
}

}  // namespace noise_test
