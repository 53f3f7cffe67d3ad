#include <boost/math/quadrature/exp_sinh.hpp>
#include <boost/math/tools/roots.hpp>

#include "ask.hpp"
#include "theory/groups/orthogonal/box_means.hpp"
#include "theory/groups/orthogonal/integrated_gamma.hpp"
#include "theory/groups/orthogonal/sampled_gamma.hpp"

namespace {

using gegen::Grade;

double middle_of(const gegen::Value& value) { return std::stod(value.decimal()); }

/// That its error holds the truth, and is no larger than this share of it.
void check_covers(const std::optional<gegen::Value>& value, double truth, double share) {
  REQUIRE(value);
  CAPTURE(value->decimal(), value->error(), truth);
  CHECK(std::abs(middle_of(*value) - truth) <= std::stod(value->error()));
  CHECK(std::stod(value->error()) <= share * truth);
}

std::optional<gegen::Value> threshold_of_step(const std::string& model, std::size_t step) {
  return gegen::leap({.model = {model}}).samples.steps.at(step).threshold;
}

std::vector<std::pair<int, std::size_t>> orders_and_counts(const gegen::LeapChain& chain) {
  std::vector<std::pair<int, std::size_t>> steps;
  for (const auto& step : chain.steps) steps.emplace_back(step.order, step.basis.size());
  return steps;
}

}  // namespace

TEST_CASE("Networks, products and parities of many indices have proved chains") {
  using Steps = std::vector<std::pair<int, std::size_t>>;
  const auto [model, any, correlation] = GENERATE(table<const char*, Steps, Steps>(
      {{"sum(sign(g_i), i=1..50)", {{1, 1}, {2, 49}}, {{1, 1}, {2, 49}}},
       {"sum(i*relu(g_i), i=1..9)", {{1, 9}}, {{1, 1}, {1, 8}}},
       {"prod(tanh(g_i), i=1..12)", {{2, 12}}, {{12, 12}}},
       {"g1 + sign(prod(g_i, i=1..20))", {{1, 1}, {19, 19}}, {{1, 1}, {19, 19}}},
       {"sum(relu(g_i + 0.5*g8), i=1..7)", {{1, 1}, {2, 6}}, {{1, 1}, {2, 6}}},
       {"max(g1, g2)", {{1, 1}, {2, 1}}, {{1, 1}, {2, 1}}},
       {"sign(g1) + sign(-2*g1 - 2*g2)", {{1, 1}, {2, 1}}, {{1, 1}, {2, 1}}},
       {"sign(sin(g1*g2))", {{2, 2}}, {{2, 2}}},
       {"sin(5*g1) + g2", {{1, 2}}, {{1, 1}, {1, 1}}},
       {"g1 + 1e-12*tanh(g2)", {{1, 2}}, {{1, 1}, {1, 1}}}}));
  CAPTURE(model);
  const auto result = gegen::leap({.model = {model}});
  CHECK(orders_and_counts(result.samples) == any);
  CHECK(orders_and_counts(result.correlation) == correlation);
  CHECK(result.samples.grade == Grade::certified);
  CHECK(result.correlation.grade == Grade::certified);
}

TEST_CASE("A step past a zero that is not proved is only a bound") {
  // Order 2 has no signal, but only because E[He_2(g) | g² exp(−g²)] = 0.
  const auto data = ask("leap", {{"model", "g1^2*exp(-g1^2) + sign(g1*g2*g3*g4)"}});
  const auto text_at = [&](const char* path) {
    return std::get<std::string>(data.at(path).content());
  };
  CHECK(data.at("generative_leap").number() == 4);
  CHECK(text_at("generative_leap_proof.grade") == "at most");
  CHECK(text_at("sample_exponent_grade") == "at most");
  CHECK(text_at("information_leap_proof.grade") == "certified");
}

TEST_CASE("A mixture is symmetric only if its components change places with their weights") {
  const auto even = gegen::leap({.model = {"mix(0.5, g1, g2)"}}).samples;
  CHECK(even.leap == 2);
  CHECK(even.grade == Grade::certified);
  CHECK(gegen::leap({.model = {"mix(0.3, g1, g2)"}}).samples.leap == 1);
  CHECK(gegen::leap({.model = {"mix(0.5, g1 + noise, g2 + laplace(0, 1))"}}).samples.leap == 1);
}

TEST_CASE("Rounding errors are no signal") {
  const auto result = gegen::leap({.model = {"sin(pi*floor(g1)) + g2^2"}});
  CHECK(result.samples.steps.empty());
  CHECK_THAT(result.notes.at(0), containing("seems to be constant"));
}

TEST_CASE("Labels that are rare, or nearly constant, get their leaps") {
  const auto model = GENERATE("sign(g1)*sign(g1 + 0.001*g2)", "max(abs(z[:8])) > 4");
  const auto result = gegen::leap({.model = {model}});
  CHECK(result.samples.leap == 2);
  CHECK(result.correlation.leap == 2);
}

TEST_CASE("Boxes enclose Hermite coefficients that have closed forms") {
  using namespace gegen::theory;
  auto budget = gegen::Budget::of(gegen::work::answer);
  // max(g1, g2) = (g1 + g2)/2 + |g1 − g2|/2
  const auto link = gegen::model::parse_model("max(g1, g2)").components[0].location;
  const auto means = means_on_boxes(link, 2, {{0, 0}, {1, 0}, {1, 1}, {3, 0}}, budget).value();
  const std::vector truths{1 / std::sqrt(M_PI), 0.5, -0.5 / std::sqrt(M_PI), 0.0};
  for (std::size_t k = 0; k < truths.size(); ++k) {
    CHECK(means[k].contains(truths[k]));
    CHECK(means[k].radius() < 0.15);
  }
  CHECK_FALSE(means_on_boxes(gegen::model::parse_model("exp(g1*g2)").components[0].location, 2,
                             {{1, 1}}, budget));
}

TEST_CASE("Only directions that change nothing are dropped") {
  const auto [model, count] =
      GENERATE(table<const char*, int>({{"exp(g1)/exp(sqrt(2)*g2)", 1},
                                        {"2^g1*3^g2/exp(g3)", 1},
                                        {"2^g1*3^(g2^2)", 2},
                                        {"tanh(sum(g_i, i=1..20))", 1},
                                        {"argmax(g1, g2, g3)", 2},
                                        {"sin(g1)*cos(g1)^0 + 0*g2", 1},
                                        {"g1 + atan(g2) + atan(1/g2)", 2},
                                        {"g1 + relu(-relu(g1) - 0.1)*g2", 1},
                                        {"g1 + (g2^2 >= 0) + (abs(g3) < 0)", 1},
                                        {"g1 + (g2 > 30)", 2}}));
  CAPTURE(model);
  CHECK(gegen::align({.model = {model}, .d = 100'000, .max_degree = 1}).hidden == count);
}

TEST_CASE("Thresholds agree with closed forms") {
  // Given |h| of K coordinates the threshold is K/2, and the sum of two neurons gives |g1 − g2|.
  check_covers(threshold_of_step("sqrt(sum(g_i^2, i=1..50))", 0), 25, 1e-7);
  check_covers(threshold_of_step("tanh(g1) + tanh(g2)", 1), 0.5, 1e-7);
  check_covers(threshold_of_step("g1 + max(g1, g2) + g2", 1), 0.5, 1e-7);
  // Known and hidden parts of correlated neurons are a rotation away from those of plain ones.
  check_covers(threshold_of_step("exp(g1) + exp(0.6*g1 + 0.8*g2)", 1), 0.5, 1e-7);
  // Given g1 > 0 the label gives |g2|, over bands in which its density falls a thousandfold.
  check_covers(threshold_of_step("relu(g1)*g2^2", 1), 1, 1e-8);
  // Given g1 + g2, the label is ±h/√2 plus noise for the hidden h, and λ_2 = (0.5/0.51)².
  check_covers(threshold_of_step("mix(0.5, g1 + 0.1*noise, g2 + 0.1*noise)", 1), 0.5202, 1e-8);
  // Two labels: E[g1 g2 | y] = ±(2/π) × 0.8.
  check_covers(threshold_of_step("bernoulli(0.5 + 0.4*sign(g1*g2))", 0), std::pow(M_PI / 1.6, 2),
               1e-7);
}

TEST_CASE("Nested quadrature, characteristic functions and samples give one Γ") {
  using namespace gegen::theory;
  const auto [link, indices] =
      GENERATE(table<const char*, int>({{"abs(g1) + 2*g2^2 + 0.4*noise", 2},
                                        {"g1*(g2 + 1)", 2},
                                        {"abs(g1) + abs(g2) + abs(g3)", 3}}));
  CAPTURE(link);
  const auto model = gegen::model::parse_model(link);
  auto budget = gegen::Budget::of(gegen::work::survey);
  const Split split{{indices, 0}, gegen::numeric::Dense::identity(indices)};
  const HarmonicSet harmonics{2, indices};
  const GammaGoal goal{indices == 2 ? 8 : 5, 0};
  const MeasuredMatrix nested = nested_gamma({model, indices, 0, {}, 2}, goal, budget);
  const MeasuredMatrix summed =
      sum_gamma(as_independent_sum(model, split, harmonics).value(), {8, 0}, budget);
  const MeasuredMatrix sampled =
      sample_gamma({model, {}, split, harmonics, Query::any, Purpose::value}, {}, budget);
  CHECK(nested.error() + summed.error() < (indices == 2 ? 1e-6 : 1e-4));
  CHECK((nested.mean() - summed.mean()).norm() <= nested.error() + summed.error());
  CHECK(nested.trace().ball().overlaps(sampled.trace().ball()));
  CHECK((nested.mean() - sampled.mean()).norm() < 0.01);
}

TEST_CASE("At finite d, a link of one direction in disguise has the single-index spectrum") {
  using namespace gegen::theory;
  const auto [plain, rotated, input] = GENERATE(table<const char*, const char*, const char*>(
      {{"abs(g) + 0.5*noise", "abs(0.6*g1 + 0.8*g2) + 0.5*noise", "sphere"},
       {"poisson(g^2)", "poisson((0.6*g1 + 0.8*g2)^2)", "gaussian"},
       {"max(g, 0.5)", "max(0.6*g1 + 0.8*g2, 0.5)", "ball"}}));
  CAPTURE(plain, input);
  auto budget = gegen::Budget::of(gegen::work::survey);
  const auto model = gegen::model::parse_model(rotated, gegen::model::parse_input_law(input));
  const MeasuredMatrix gamma = nested_gamma({model, 2, 0, 30, 2}, {7, 0}, budget);
  const auto single =
      ask("spectrum", {{"model", plain}, {"input", input}, {"d", "30"}, {"max-degree", "2"}});
  CHECK(gamma.error() < 1e-6);
  CHECK(std::abs(gamma.mean().trace() - column(single, "degrees", "xi_norm2").back()) <=
        gamma.error() + 1e-10);
}

TEST_CASE("Sampling many indices agrees with the quadrature of their norm") {
  // The bound is met with a chance that is below the error, but it spoils the symmetry.
  const std::string squares = "sum(g_i^2, i=1..9)";
  const auto trace = [](const std::string& model) {
    return gegen::align({.model = {model}, .d = 40, .max_degree = 2}).irreducibles.at(1).trace;
  };
  const auto sampled = trace("sum(min(g_i^2, 100), i=1..9) + noise");
  CHECK(sampled.value().grade() == Grade::sampled);
  check_covers(sampled, middle_of(trace(squares + " + noise").value()), 0.05);
}

TEST_CASE("The seed changes what is sampled, threads do not, and effort narrows it") {
  const auto threshold = [](gegen::Randomness randomness, double effort) {
    return gegen::leap(
               {.model = {"max(abs(g1), abs(g2), abs(g3), abs(g4))*g5"}, .randomness = randomness},
               {.effort = effort})
        .samples.steps.at(1)
        .threshold.value();
  };
  const gegen::Value plain = threshold({0, 1}, 1);
  CHECK(plain.grade() == Grade::sampled);
  CHECK(threshold({0, 2}, 1).decimal() == plain.decimal());
  CHECK(threshold({1, 1}, 1).decimal() != plain.decimal());
  CHECK(std::stod(threshold({0, 0}, 8).error()) < std::stod(plain.error()) / 2);
}

TEST_CASE("The curve of complex phase retrieval solves its scalar equation") {
  // C = u I, with u exponential. D solves E (u − 1)(1 + D)/(1 + u D) = −D/α.
  const double alpha = GENERATE(1.3, 4.0);
  const auto mean = [](auto f) {
    return boost::math::quadrature::exp_sinh<double>().integrate(
        [&](double u) { return u < 700 ? f(u) * std::exp(-u) : 0; });
  };
  const auto ratio = [](double u, double excess) { return (u - 1) / (1 + u * excess); };
  const double excess =
      boost::math::tools::bisect(
          [&](double x) {
            return x / alpha + (1 + x) * mean([&](double u) { return ratio(u, x); });
          },
          1e-4, 100.0, boost::math::tools::eps_tolerance<double>(45))
          .first;
  const double rise = 1 / alpha - mean([&](double u) { return std::pow(ratio(u, excess), 2); });
  const double fall = mean([&](double u) { return u * std::pow(ratio(u, excess), 2); });
  const auto curve =
      gegen::curve({.model = {"sqrt(g1^2 + g2^2)"}, .algorithm = {"spectral"}, .alphas = {alpha}});
  check_covers(curve.threshold, 1, 1e-7);
  check_covers(curve.points.at(0).overlap2, rise / (rise + fall), 1e-6);
}

TEST_CASE("A second index that the weights cannot see leaves the single-index curve") {
  const auto [degree, transform] = GENERATE(
      table<int, const char*>({{2, "optimal"}, {2, "min(y, 2)"}, {1, "optimal"}, {1, "tanh(y)"}}));
  CAPTURE(degree, transform);
  const auto curve_of = [&, degree = degree, transform = transform](const char* model) {
    return gegen::curve(
        {.model = {model},
         .algorithm = {.name = "spectral", .degree = degree, .transform = transform},
         .alphas = {6},
         .overlap2 = 0.5});
  };
  // The parity flips no label, but makes the model one of two indices.
  const auto one = curve_of("abs(g + 0.3) + 0.3*noise");
  const auto two = curve_of("abs(g1 + 0.3) + 0.3*noise*sign(g2)");
  check_covers(two.points.at(0).overlap2, middle_of(one.points.at(0).overlap2.value()), 1e-6);
  check_covers(two.alpha_needed, middle_of(one.alpha_needed.value()), 1e-6);
}
