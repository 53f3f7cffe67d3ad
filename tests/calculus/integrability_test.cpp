#include "calculus/integrability.hpp"

#include "calculus/expressions.hpp"

namespace gegen::calculus {
namespace {

Finding integrability_of(const std::string& text, const std::optional<Ball>& low = {},
                         const std::optional<Ball>& high = {}) {
  Budget budget = Budget::to_try(work::side);
  return is_integrable(parsed(text), low, high, budget);
}

Finding gaussian_mean_of(const std::string& text) {
  return integrability_of("(" + text + ")*exp(-g^2/2)");
}

TEST_CASE("Means at the border of integrability are decided") {
  for (const char* text :
       {"He(40,g)", "exp(5*g)", "exp(g^2/4)^2/(1+g^2)", "abs(g)^-0.999", "sin(g)/g", "g/(exp(g)-1)",
        "abs(g^2-2)^-0.5", "abs(tanh(g)-0.5)^-0.5", "1/(2+sin(g))", "exp(-1/g^2)/g^5", "sin(1/g)",
        "where(g>0,log(g),0)", "1/sqrt(ndtr(g))", "1/(g^2+1e-40)", "exp(g*sin(g))",
        "g - g^2*log(abs(cos(g)))", "abs(sin(2*g))^-0.5"}) {
    INFO(text);
    CHECK(gaussian_mean_of(text).decision == Decision::yes);
  }
  for (const auto& [text, reason] : std::initializer_list<std::pair<const char*, const char*>>{
           {"1/abs(g)", "it has a pole at g = 0"},
           {"1/(g-1000)", "it has a pole at g = 1000"},
           {"1/(g-1e20)", "it has a pole at g = 1e+20"},
           {"(g-sin(g))/g^4", "it has a pole at g = 0"},
           {"1/(g^2-2)", "it has a pole at g = -1.414"},
           {"1/(tanh(g)-0.5)", "it has a pole at g = 0.5493"},
           {"1/he(14,g)", "it has a pole at g = -6.087"},
           {"abs(sin(g))^-0.5*abs(g)^-0.5", "it has a pole at g = 0"},
           {"abs(cos(g))^-0.5*(g*abs(cos(g))^-0.5)", "it has a pole at g = -14.14"},
           {"sin(1/g)/g", "it has a pole at g = 0"},
           {"exp(g^2/4)^2", "it grows too fast as g → +∞"},
           {"exp(g^2/2)*sin(g)/g", "it grows too fast as g → +∞"},
           {"1/ndtr(g)", "it grows too fast as g → −∞"}}) {
    INFO(text);
    const Finding finding = gaussian_mean_of(text);
    CHECK(finding.decision == Decision::no);
    CHECK(finding.reason == reason);
  }
}

TEST_CASE("Bertrand's integrals are decided, whatever bounded factor they have") {
  int undecided = 0;
  for (int round = 0; round < rounds(60); ++round) {
    Dice dice(round);
    const double p = dice.one_of({0.5, 0.999, 1.0, 1.0, 1.001});
    const double q = dice.one_of({-1.0, 0.0, 1.0, 1.01});
    const std::string point = dice.one_of({"", "", "0", "1/3", "sqrt(2)", "log(3)", "1000"});
    const std::string u = point.empty() ? "g" : "abs(g-" + point + ")";
    const std::string text = "(2+tanh" + random_text(dice, 2, Language::analytic) + ")/(" + u +
                             "^" + std::to_string(p) + "*abs(log(" + u + "))^" + std::to_string(q) +
                             ")";
    const Ball centre = value_at(parsed(point.empty() ? "0" : point), 0, 64).midpoint();
    const Decision decision = (point.empty() ? integrability_of(text, 2)
                                             : integrability_of(text, centre - 0.5, centre + 0.5))
                                  .decision;
    const bool converges = p == 1 ? q > 1 : (p > 1) == point.empty();
    INFO(text);
    CHECK(decision != (converges ? Decision::no : Decision::yes));
    undecided += decision == Decision::unknown ? 1 : 0;
  }
  CHECK(undecided <= rounds(3));
}

TEST_CASE("A change of variable keeps the decision") {
  int decided = 0;
  for_random_expressions(60, Language::whole, [&](const Expr& part, Dice& dice) {
    const Expr f = part * parsed(dice.one_of({"exp(-g^2/2)", "1/(1+g^2)"}));
    Budget budget = Budget::to_try(work::glance);
    const Decision plain = is_integrable(f, {}, {}, budget).decision;
    const Decision moved = is_integrable(with_index(f, parsed("1-2*g")), {}, {}, budget).decision;
    if (plain == Decision::unknown || moved == Decision::unknown) return;
    CHECK(plain == moved);
    ++decided;
  });
  CHECK(decided > rounds(45));
}

TEST_CASE("Only the poles between the ends count") {
  const Ball root = sqrt(Ball(3));
  CHECK(integrability_of("(1-g^2/3)^-0.5", -root, root).decision == Decision::yes);
  CHECK(integrability_of("1/(1-g^2/3)", -root, root).decision == Decision::no);
  CHECK(integrability_of("exp(-1/g)", 0, 1).decision == Decision::yes);
  CHECK(integrability_of("exp(-1/g)", -1, 0).decision == Decision::no);
  // These poles lie closer to the end, or to another point, than the precision resolves.
  CHECK(integrability_of("1/(g-1+1e-70)", 1, 2).decision != Decision::no);
  CHECK(integrability_of("1/(g-1-1e-70)", 1, 2).decision != Decision::yes);
  CHECK(integrability_of("sin(g-1/3)/(g-1/3) + 1/(g-1/3-1e-70)", 0, 1).decision != Decision::yes);
}

TEST_CASE("An exponent without a bound is no power") {
  CHECK(gaussian_mean_of("abs(g)^(1/sin(g/100+1)^2)").decision != Decision::yes);
}

TEST_CASE("Without a budget integrability is unknown, and an undefined function is refused") {
  Budget none = Budget::to_try(1e-9);
  CHECK(is_integrable(parsed("1/g"), {}, {}, none).decision == Decision::unknown);
  CHECK(mentions(refusal([] { return gaussian_mean_of("sqrt(g)"); }), "undefined"));
}

}  // namespace
}  // namespace gegen::calculus
