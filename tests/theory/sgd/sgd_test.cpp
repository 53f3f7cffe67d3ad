// The squared loss and the random start, against closed forms and a plain finite-difference scheme.

#include <boost/math/distributions/normal.hpp>
#include <numbers>

#include "ask.hpp"
#include "theory/sgd/inversion.hpp"

namespace sgd_test {

using gegen::Arguments;
using gegen::Node;
using gegen::theory::Diffusion;
using gegen::theory::Motion;

gegen::Result squared(const std::string& link, const std::string& noise, Arguments more) {
  more.insert({{"algorithm", "sgd"},
               {"model", link + " + " + noise + "*noise"},
               {"loss", "squared"},
               {"transform", "y"},
               {"activation", link}});
  return gegen::run("curve", more);
}

/// The printed error covers the truth, and leaves these digits.
void check_value(const Node& data, const std::string& path, double truth, int digits,
                 double slack = 1e-12) {
  const gegen::Value& value = value_at(data, path);
  CAPTURE(path, value.decimal(), value.error(), truth);
  CHECK(value.reaches(digits));
  CHECK(std::abs(data.at(path).number() - truth) <=
        std::stod(value.error()) + slack * std::abs(truth));
}

/// a(α) by Runge and Kutta's steps.
double flow(const std::function<double(double)>& drift, double a, double alpha) {
  constexpr int steps = 4000;
  const double h = alpha / steps;
  for (int i = 0; i < steps; ++i) {
    const double k1 = drift(a);
    const double k2 = drift(a + h * k1 / 2);
    const double k3 = drift(a + h * k2 / 2);
    a += h * (k1 + 2 * k2 + 2 * k3 + drift(a + h * k3)) / 6;
  }
  return a;
}

TEST_CASE("Phase retrieval with the squared loss is logistic in a²") {
  // da/dα = c a (4 (1 − 6c)(1 − a²) − 2cD), for noise of variance D.
  const double c = 0.04;
  const double growth = 2 * c * (4 * (1 - 6 * c) - 2 * c * 0.49);
  const double plateau = growth / (8 * c * (1 - 6 * c));
  const Node limit =
      squared("g^2", "0.7", {{"rate", "0.04/(d + 3)"}, {"start", "0.2"}, {"alpha", "9"}}).data;
  check_value(limit, "final_overlap", std::sqrt(plateau), 8);
  check_value(limit, "points.0.overlap2",
              plateau / (1 + (plateau / 0.04 - 1) * std::exp(-9 * growth)), 8);
  // The drift first fails at the target 1/2.
  check_value(limit, "largest_rate", 3 / (18 + 2 * 0.49), 8);
}

TEST_CASE("A ReLU student of a ReLU teacher follows the arc-cosine formulas, and ends at 1") {
  const auto drift = [](double a) {
    constexpr double pi = std::numbers::pi;
    const double angle = std::acos(a);
    const double sine = std::sin(angle);
    const double gain2 = (pi - angle + a * sine) / (2 * pi) - (sine + (pi - angle) * a) / pi + 0.5;
    return 0.8 * (1 - a * a) * (pi - angle) / (2 * pi) - 0.32 * a * gain2;
  };
  const Node data = squared("relu(g)", "0", {{"rate", "0.8/d"}, {"alpha", "3,20"}}).data;
  check_value(data, "final_overlap", 1, 8);
  check_value(data, "points.0.overlap2", std::pow(flow(drift, 0, 3), 2), 8, 1e-10);
  check_value(data, "points.1.overlap2", std::pow(flow(drift, 0, 20), 2), 3, 1e-10);
}

TEST_CASE("A fast oscillation past the last term is not taken for a tail that falls") {
  // With w = 22, the part sin(w g) adds w² e^(−w²) cosh(w² a) to Φ′ = E σ′(g) σ′(h).
  const std::string link = "abs(g) + sin(22*g)";
  const Node data = gegen::run("curve", {{"algorithm", "sgd"},
                                         {"model", link},
                                         {"transform", "y"},
                                         {"activation", link},
                                         {"rate", "1e-9/d"},
                                         {"start", "0.995"},
                                         {"overlap", "0.996"},
                                         {"alpha", "1"},
                                         {"digits", "2"}})
                        .data;
  const double a = 0.995;
  const double slope = 2 / std::numbers::pi * std::asin(a) + 242 * std::exp(-484 * (1 - a));
  check_value(data, "drift.0.drift", 1e-9 * (1 - a * a) * slope, 2, 1e-5);
}

TEST_CASE("Without -d the rate must be c/d, and a random start leaves 0 only at the exponent 1") {
  for (const char* rate : {"0.01", "1/d^2", "1/(d*log(d))", "-1/d", "1/n"})
    CHECK_THROWS_AS(squared("g", "1", {{"rate", rate}}), gegen::InputError);
  const auto stuck = squared("g^2", "1", {{"rate", "0.01/d"}, {"alpha", "1e6"}});
  CHECK(stuck.data.at("points.0.overlap2").number() == 0);
  CHECK(stuck.data.at("alpha_needed").is_null());
}

TEST_CASE("A random start at the exponent 1 has the limit's mean, and a normal hitting time") {
  // For y = σ = g, K = g − h has the variance 2(1 − a), and is normal together with g − a h.
  const double c = 0.5;
  const auto drift = [&](double a) { return c * (1 - a * a) - c * c * a * (1 - a); };
  const auto variance = [&](double a) {
    const double room = 1 - a * a;
    const double gain2 = 2 * (1 - a);
    return c * c * (gain2 * room + 2 * room * room) - c * c * c * a * 3 * gain2 * room +
           std::pow(c * c * a / 2, 2) * 3 * gain2 * gain2 - std::pow(drift(a), 2);
  };
  double time = 0;
  double spread2 = 1 / std::pow(drift(0), 2);
  for (int i = 0; i < 10000; ++i) {
    const double a = 0.8 * (i + 0.5) / 10000;
    time += 0.8e-4 / drift(a);
    spread2 += 0.8e-4 * variance(a) / std::pow(drift(a), 3);
  }
  for (const double d : {1e6, 1e12}) {
    const Node data = squared("g", "0",
                              {{"rate", "0.5/d"},
                               {"start", "random"},
                               {"d", fmt::format("{}", d)},
                               {"overlap", "0.8"},
                               {"alpha", "0.1,1,4"},
                               {"digits", "5"}})
                          .data;
    const double late = quantile(boost::math::normal(), 0.9) * std::sqrt(spread2 * d);
    check_value(data, "hitting_time", time * d, 5, 10 / d);
    check_value(data, "hitting_q90", time * d + late, 5, 10 / d);
    check_value(data, "hitting_q10", time * d - late, 5, 10 / d);
    check_value(data, "points.0.overlap2", std::pow(flow(drift, 0, 0.1), 2), 3, 1000 / d);
    check_value(data, "points.2.overlap2", std::pow(flow(drift, 0, 4), 2), 3, 10 / d);
  }
}

TEST_CASE("At large d the best rate of the exponent 2 nears that of the fastest growth") {
  const double fastest = 4 / (2 * (24 + 2 * 0.25));
  double distance = 1;
  for (const double d : {1e3, 1e7, 1e15}) {
    const Node data =
        squared("g^2", "0.5", {{"start", "random"}, {"d", fmt::format("{}", d)}, {"alpha", "1"}})
            .data;
    const double next = std::abs(data.at("best_rate").number() * d / fastest - 1);
    CHECK(next < distance);
    distance = next;
  }
  CHECK(distance < 0.03);
}

TEST_CASE("The transforms agree with explicit finite differences, with a trap on one side") {
  const double d = 12;
  const auto motion = [](double a) {
    return Motion{(1 - a * a) * (a + 2.5 * a * a) - 0.2 * a, 0.03 * (1 - a * a) * (1 + a / 2)};
  };
  // The backward equation from `first`, averaged over the start.
  const auto stepped = [&](double end, double t, bool absorbs) {
    constexpr int n = 240;
    const double h = 2 * end / n;
    const auto steps = static_cast<int>(t / (10 * h * h));
    std::vector<double> u;
    for (int i = 0; i <= n; ++i)
      u.push_back(absorbs ? (i % n == 0 ? 0 : 1) : std::pow(i * h - end, 2));
    std::vector<Motion> motions;
    for (int i = 0; i <= n; ++i) motions.push_back(motion(i * h - end));
    for (int step = 0; step < steps; ++step) {
      double left = u[0];
      for (int i = 1; i < n; ++i) {
        const double change = motions[i].drift * (u[i + 1] - left) / (2 * h) +
                              motions[i].diffusivity * (u[i + 1] - 2 * u[i] + left) / (h * h);
        left = std::exchange(u[i], u[i] + t / steps * change);
      }
      if (!absorbs) u[0] = 2 * u[1] - u[2], u[n] = 2 * u[n - 1] - u[n - 2];
    }
    double mean = 0;
    for (int i = 1; i < n; ++i)
      mean += h * u[i] * std::pow(1 - std::pow(i * h - end, 2), (d - 3) / 2);
    return mean / std::beta(0.5, (d - 1) / 2);
  };
  gegen::Budget budget = gegen::Budget::of(gegen::work::answer);
  const Diffusion sphere(motion, d, gegen::theory::cuts_for(motion, d, 1), 3, budget);
  const Diffusion between(motion, d, gegen::theory::cuts_for(motion, d, 0.7), 3, budget);
  for (const double t : {0.5, 3.0}) {
    CAPTURE(t);
    CHECK(agree({gegen::theory::MeanSquare(sphere, t, d).read(sphere).value,
                 chance_of_staying(between, t).value},
                {stepped(1, t, false), stepped(0.7, t, true)}, 1e-3));
  }
  const double median = std::exp(log_exit_quantile(between, 0.5, {0, 1}, 20).value);
  CHECK(std::abs(stepped(0.7, median, true) - 0.5) < 1e-3);
}

TEST_CASE("A trap on one side holds half of the runs") {
  const Node data = squared("he(2, g) + he(3, g)", "0",
                            {{"rate", "0.001/d"},
                             {"start", "random"},
                             {"overlap", "0.8"},
                             {"d", "1e6"},
                             {"alpha", "1e6"}})
                        .data;
  CHECK(std::abs(data.at("points.0.failure").number() - 0.5) < 0.002);
  CHECK_FALSE(data.at("hitting_q10").is_null());
  CHECK(data.at("hitting_q90").is_null());
}

TEST_CASE("A rate past the largest keeps the overlap at its stationary law, and every run fails") {
  // Near 0 the overlap is Ornstein and Uhlenbeck's: its variance is η E K²/(2 (η d E K²/2 − 4)).
  const double gain2 = 49;
  const Node data =
      squared("g^2", "0.5",
              {{"rate", "0.2/d"}, {"start", "random"}, {"d", "1e8"}, {"alpha", "100"}})
          .data;
  check_value(data, "points.0.overlap2", 0.2e-8 * gain2 / (0.2 * gain2 - 8), 3, 1e-5);
  check_value(data, "points.0.failure", 1, 3);
  CHECK(data.at("hitting_q10").is_null());
}

TEST_CASE("Heavy steps are named in the heading, and light ones are not") {
  const auto warning = [](const std::string& model, const char* rate) {
    return !gegen::run("curve", {{"algorithm", "sgd"},
                                 {"model", model},
                                 {"transform", "y"},
                                 {"activation", "he(3, g)"},
                                 {"rate", rate},
                                 {"start", "random"},
                                 {"d", "64"},
                                 {"alpha", "1"}})
                .data.at("warning")
                .is_null();
  };
  CHECK(warning("he(3, g)", "1e-3"));
  CHECK_FALSE(warning("he(3, g)", "3e-5"));
  CHECK(warning("he(3, g) + student(3, 0, 1)", "3e-5"));
}

TEST_CASE("So are they from a given start, where the drift misses that runs learn") {
  const auto is_heavy = [](const char* rate) {
    return *squared("exp(g)", "0", {{"rate", rate}, {"start", "0.3"}, {"d", "100"}})
                .data.at("heavy_steps")
                .get_if<bool>();
  };
  CHECK(is_heavy("0.01/d"));
  CHECK_FALSE(is_heavy("1e-8"));
}

TEST_CASE("A target above the plateau is named, and a chosen rate holds its target") {
  Arguments run{{"start", "random"}, {"d", "30"}, {"overlap", "0.85"}, {"alpha", "1"}};
  CHECK(squared("sin(g)", "3", run).data.at("final_overlap").number() > 0.85);
  run["rate"] = "0.1/d";
  CHECK(mentions(*squared("sin(g)", "3", run).data.at("warning").get_if<std::string>(), "plateau"));
}

TEST_CASE("Near the rate at which a matching student leaves 1, the mean is that of the runs") {
  for (const auto& [link, rate] : {std::pair("tanh(g)", "3/d"), {"relu(g)", "2.05/d"}}) {
    Arguments run{{"rate", rate}, {"start", "random"}, {"d", "200"}, {"m", "8000"}};
    const Node theory = squared(link, "0", run).data;
    run.insert({{"algorithm", "sgd"},
                {"model", link},
                {"loss", "squared"},
                {"transform", "y"},
                {"activation", link},
                {"trials", "400"}});
    CAPTURE(link);
    CHECK(std::abs(theory.at("points.0.overlap2").number() -
                   ask("simulate", run).at("points.0.overlap2").number()) < 3.0 / 200);
  }
}

TEST_CASE("The chain and the run in R^d have one law under the squared loss from a random start") {
  Arguments run{{"algorithm", "sgd"},
                {"model", "abs(g)"},
                {"loss", "squared"},
                {"transform", "y"},
                {"activation", "abs(g)"},
                {"rate", "0.5/d"},
                {"start", "random"},
                {"d", "40"},
                {"m", "2,400"}};
  const auto theory = column(gegen::run("curve", run).data, "points", "overlap2");
  run["trials"] = "4000";
  CHECK(agree(column(ask("simulate", run), "points", "overlap2"), theory, 0.07));
  run["full"] = "true";
  CHECK(agree(column(ask("simulate", run), "points", "overlap2"), theory, 0.07));
  run["loss"] = "correlation";
  CHECK_FALSE(agree(column(ask("simulate", run), "points", "overlap2"), theory, 0.07));
}

}  // namespace sgd_test
