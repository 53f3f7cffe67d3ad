// Kernel ridge regression, against closed forms and one route against the other.

#include "ask.hpp"

namespace kernel_test {

using gegen::Arguments;
using gegen::Node;

Node kernel_curve(const std::string& model, Arguments more) {
  more.insert({{"algorithm", "kernel"}, {"model", model}, {"input", "sphere"}});
  return ask("curve", more);
}

std::vector<double> errors(const std::string& model, const Arguments& more) {
  return column(kernel_curve(model, more), "points", "mse");
}

TEST_CASE("The linear kernel without a ridge is least squares, with its pole at m = d") {
  const Node data = kernel_curve(
      "g + 0.5*noise", {{"kernel", "t"}, {"ridge", "0"}, {"d", "100"}, {"m", "40,100,250"}});
  CHECK(agree({data.at("points.0.mse").number(), data.at("points.2.mse").number()},
              {0.6 + 0.25 / 0.6, 0.25 / 0.6}, 1e-9));
  CHECK(data.at("points.1.mse").is_null());
}

TEST_CASE("A network's kernel by its Hermite series is the same as typed in closed form") {
  for (const auto& [kind, activation, typed] :
       {std::tuple("ntk", "relu(g)", "(sqrt(1 - t^2) + 2*t*(pi - acos(t)))/(2*pi)"),
        {"random-features", "erf(g)", "2/pi*asin(2*t/3)"},
        {"random-features", "sign(g)", "2/pi*np.arcsin(rho)"},
        {"ntk", "exp(g/2)", "exp((1 + t)/4)*(1 + t/4)"},
        {"ntk", "g^2 + g", "1 + 2*t + 6*t^2"}}) {
    CAPTURE(kind, activation);
    const std::string model = "sin(2*g) + abs(g) + 0.1*noise";
    const Arguments sizes{{"d", "25"}, {"m", "10,320,1e5"}};
    Arguments network = sizes;
    network.insert({{"kernel", kind}, {"activation", activation}});
    Arguments formula = sizes;
    formula["kernel"] = typed;
    CHECK(agree(errors(model, network), errors(model, formula), 1e-7));
  }
}

TEST_CASE("At large d the error is a staircase, whose steps are the Hermite energies") {
  const auto steps = errors("1 + 2*g + he(2, g) + 0.5*he(3, g) + 0.1*noise",
                            {{"kernel", "exp(t)"}, {"d", "1e8"}, {"alpha", "1e-4,1e4,1e12"}});
  CHECK(agree(steps, {5.26, 1.26, 0.26}, 2e-3));
}

TEST_CASE("Under another input law the norm counts as noise") {
  // For y = g the direction gives the share (E r)²/d of the label, and a linear kernel finds it
  // all.
  const double share = 2 * std::pow(std::tgamma(3.0) / std::tgamma(2.5), 2) / 5;
  CHECK(agree(errors("g", {{"input", "gaussian"},
                           {"kernel", "t"},
                           {"ridge", "0"},
                           {"digits", "10"},
                           {"d", "5"},
                           {"m", "50"}}),
              {(1 - share) / 0.9}, 1e-9));
}

TEST_CASE("The samples for an overlap give back the error that it leaves") {
  const Arguments common{
      {"d", "200"}, {"kernel", "exp(t)"}, {"ridge", "0.1"}, {"overlap2", "0.64"}};
  const Node plan = kernel_curve("g + he(2, g)", common);
  Arguments there = common;
  there["alpha"] = value_at(plan, "alpha_needed").decimal();
  const Node point = kernel_curve("g + he(2, g)", there).at("points.0");
  CHECK(agree({point.at("mse").number(), point.at("overlap2").number()},
              {plan.at("target_mse").number(), 0.64}, 1e-7));
  CHECK(agree({plan.at("target_mse").number()}, {2 - 0.64 - 0.64 * 0.64}, 0.02));
}

TEST_CASE("Near interpolation in a small dimension, the heading warns") {
  const auto warning = [](const char* d, const char* ridge) -> std::string {
    const Node data = kernel_curve("sin(g) + 0.1*noise",
                                   {{"kernel", "exp(t)"}, {"d", d}, {"ridge", ridge}, {"m", "30"}});
    const auto* text = data.at("warning").get_if<std::string>();
    return text != nullptr ? *text : "";
  };
  CHECK(warning("3", "1e-4") == "a poor guide at some m, as d is small");
  CHECK(warning("3", "1") == "a rough guide, as d is small");
  CHECK(warning("20", "1e-4").empty());
}

TEST_CASE("A kernel that is not one is refused by the curve and by the simulator") {
  for (const char* command : {"curve", "simulate"})
    for (const char* kernel : {"1 - t", "cos(3*t)", "1/(1 - t)", "log(t)", "0", "rbf", "exp(g1*g2)",
                               "(1 + d)*exp(-d)"}) {
      CAPTURE(command, kernel);
      CHECK_THROWS_AS(gegen::run(command, {{"algorithm", "kernel"},
                                           {"model", "g"},
                                           {"d", "10"},
                                           {"m", "20"},
                                           {"kernel", kernel}}),
                      gegen::InputError);
    }
}

}  // namespace kernel_test
