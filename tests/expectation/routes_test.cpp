// Every route of the engine against the others, by barring and forcing them.

#include "agreement.hpp"
#include "expectation/label/sources.hpp"
#include "syntax/parser.hpp"
#include "theory/single_index/exponents.hpp"
#include "theory/single_index/moments.hpp"
#include "theory/single_index/spectrum.hpp"

namespace routes_test {

using namespace gegen;
using expectation::Plan;
using expectation::Route;
using numeric::Ball;

constexpr int digits = 8;

std::vector<Quantity> spectrum_by(const model::Model& model, Dimension d, const Plan& plan,
                                  const std::vector<int>& degrees = {1, 2, 3}) {
  Budget budget = Budget::of(work::hard_answer);
  return theory::spectrum(model, d, degrees, digits, budget, {}, plan);
}

void check_same(const std::vector<Quantity>& a, const std::vector<Quantity>& b) {
  check_agreement(a, b, digits, 1e-16);
}

struct Choice {
  Route route;
  const char* model;  ///< {} stands for a seeded link.
  Dimension d;
  bool norm_seen = true;
  std::set<Route> also_barred = {};
  std::vector<int> degrees = {1, 2, 3};
};

TEST_CASE("Barring a route changes no digit") {
  const auto choice = GENERATE(values<Choice>({
      {Route::one_wave, "sin(3*g) + 0.5*noise", 60},
      {Route::one_wave, "bernoulli(sigmoid(2*cos(1 - 4*g)))", {}},
      {Route::one_grid, "tanh({}) + 0.7*noise", 200},
      {Route::one_grid, "tanh({}) + 0.7*noise", {}},
      {Route::gauss_radii, "{} + 0.5*noise", 100, true, {Route::one_grid}},
      {Route::gauss_radii, "bernoulli(sigmoid({}))", 100, false},
      {Route::fixed_radii, "bernoulli(sigmoid({}))", 100, false},
      {Route::weight_table, "laplace({}, 0.5)", 9, false},
      {Route::exponential_tails, "laplace({}, 2)", {}},
      {Route::relabelled, "exp({}/2)", {}},
      {Route::pooled_branches, "sin(3*g) + {}/20", {}},
      {Route::mirrored, "g*abs(g) + sin(g) + 0.3*noise", 100},
      {Route::mirrored, "laplace(tanh(g), 0.4)", {}},
      {Route::folded, "poisson(1 + g^2)", 100, true, {}, {2, 4}},
  }));
  const unsigned seed = GENERATE(1U, 3U);
  const std::string text = fmt::format(fmt::runtime(choice.model), random_link(seed));
  CAPTURE(choice.route, text);
  const auto model = model::parse_model(text, {}, choice.norm_seen);
  const Plan with(choice.also_barred);
  std::set<Route> barred = choice.also_barred;
  barred.insert(choice.route);
  const Plan without(barred);
  check_same(spectrum_by(model, choice.d, with, choice.degrees),
             spectrum_by(model, choice.d, without, choice.degrees));
  CHECK(with.took(choice.route));
  CHECK_FALSE(without.took(choice.route));
}

TEST_CASE("The radius innermost gives what the radius outermost does") {
  const std::string text = GENERATE("g^2 + g + 0.5*noise", "g^2 + g", "laplace(g, 0.5)");
  CAPTURE(text);
  const auto model = model::parse_model(text);
  const Plan inner({}, {Route::radius_innermost});
  const Plan outer({Route::radius_innermost});
  check_same(spectrum_by(model, 13, inner), spectrum_by(model, 13, outer));
  CHECK(inner.took(Route::radius_innermost));
  CHECK(outer.took(Route::radial_panels));
}

TEST_CASE("Each number type gives the same spectrum") {
  const std::string text = fmt::format(
      fmt::runtime(GENERATE("{}", "{} + 0.6*noise", "laplace({}, 1)", "poisson(4*sigmoid({}))")),
      random_link(2));
  const long bits =
      GENERATE(expectation::two_part_bits, expectation::triple_bits, expectation::first_wide_bits);
  CAPTURE(text, bits);
  const auto model = model::parse_model(text);
  check_same(spectrum_by(model, {}, Plan()), spectrum_by(model, {}, Plan({}, {}, bits)));
}

TEST_CASE("Typed weights have the same coefficients by labels, by their mean, and by enclosure") {
  const auto [label, formula] = GENERATE(table<const char*, const char*>({
      {"{}", "exp(y/3)*(y > 0.2)"},
      {"{}", "log(1 + y^2)"},
      {"{} + 0.4*noise", "y^3 - y"},
      {"laplace({}, 0.3)", "y^2"},
      {"poisson(300*sigmoid({}))", "y"},
      {"mix(0.3, signed(tanh(g)), {})", "abs(y - 1)"},
  }));
  const std::string text = fmt::format(fmt::runtime(label), random_link(GENERATE(0U, 2U)));
  CAPTURE(text, formula);
  theory::TypedMoments moments(
      {model::parse_model(text), {}, syntax::parse(formula, {.symbols = {"y"}})});
  Budget budget = Budget::of(work::hard_answer);
  for (const int power : {1, 2}) {
    const theory::Wanted wanted{3, digits, 0};
    const auto enclosed = moments.series(power, wanted, budget);
    CHECK(enclosed[1].is_proved());
    check_same(enclosed, moments.by_quadrature(power, wanted, true, budget));
    check_same(enclosed, moments.by_quadrature(power, wanted, false, budget));
  }
}

TEST_CASE("The rule for sources gives the signal that panels in g do") {
  // For y = f(sign g) + noise, λ_1² = (2/π) E[E(sign g | y)²].
  const std::string label =
      GENERATE("{} + 0.3*noise", "laplace({}, 2)", "poisson(5 + 3*{})", "{} + 1e4*noise");
  CAPTURE(label);
  const auto on_line = model::parse_model(fmt::format(fmt::runtime(label), "sign(g)"));
  const Node on_cube = ask("align", {{"model", fmt::format(fmt::runtime(label), "x1")},
                                     {"input", "hypercube"},
                                     {"group", "signed-permutation"},
                                     {"d", "5"},
                                     {"explain", "true"}});
  CHECK(*on_cube.at("plan.0.routes.0").get_if<std::string>() == "sources");
  CHECK(on_cube.at("irreps.0.trace").number() * 2 / std::numbers::pi ==
        Approx(spectrum_by(on_line, {}, Plan())[0].ball().to_double()).epsilon(2e-8));
}

TEST_CASE("What a rule proves to be 0 is 0 by quadrature, and its neighbour is not") {
  const auto [text, d, zero, other] = GENERATE(table<const char*, Dimension, int, int>({
      {"cos(g) + g^2/3 + 0.3*noise", 40, 3, 2},  // The law is even.
      {"signed(tanh(g + sin(g)))", 40, 2, 1},    // Two values that swap.
      {"exp(sign(g)) + 0.5*noise", {}, 4, 3},    // The same, under a function and noise.
      {"hard_sphere(4)", 12, 2, 4},              // Orthogonal by construction.
      {"hard(3)", {}, 1, 3},                     // Two values, and a closed form.
      {"g*exp(-g^2/2) + 0.2*noise", {}, 2, 1},   // A function of the primitive.
      {"g^2*exp(-g^2) + 0.1*noise", {}, 2, 4},
      {"(g > -1)*(g < 1)*(2 + sign(g))", {}, 5, -1},    // No rule: the control.
      {"mix(0.4, hard(3), abs(g) + noise)", {}, 1, 2},  // Each component by its own rule.
  }));
  CAPTURE(text);
  const auto model = model::parse_model(text);
  Budget budget = Budget::of(work::hard_answer);
  const Quantity by_rule = d ? spectrum_by(model, d, Plan(), {zero})[0]
                             : theory::Exponents(model, budget).lambda2({zero}, 3, budget)[0];
  // A value that is 0 to 16 decimals is not followed further.
  const Plan no_rules({Route::zero_rules, Route::folded, Route::mirrored});
  const auto by_quadrature = [&, d = d](int degree) {
    return theory::spectrum(model, d, {degree}, digits, budget, {Ball(1e-16)}, no_rules)[0];
  };
  if (other < 0) {
    CHECK_FALSE(by_rule.is_proved_zero());
    CHECK(by_quadrature(zero).ball().is_positive());
    return;
  }
  CHECK(by_rule.is_proved_zero());
  CHECK_FALSE(by_quadrature(zero).is_proved());
  CHECK(abs(by_quadrature(zero).ball()) < 1e-16);
  CHECK(by_quadrature(other).ball() > 1e-8);
}

}  // namespace routes_test
