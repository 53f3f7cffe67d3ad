// Curves with hard weights, against closed forms.

#include <numbers>

#include "ask.hpp"

namespace curves_test {

using gegen::Node;
using gegen::Result;

Result curve(const std::string& algorithm, const std::string& model, const std::string& transform,
             gegen::Arguments more) {
  more.insert(
      {{"algorithm", algorithm}, {"model", model}, {"transform", transform}, {"alpha", "1"}});
  return gegen::run("curve", more);
}

Result mean_curve(const std::string& model, const std::string& transform,
                  gegen::Arguments more = {}) {
  more.insert({{"degree", "1"}, {"overlap2", "0.5"}});
  return curve("spectral", model, transform, more);
}

/// The value has six digits, and its error covers a truth that is known to 1e-13.
void check_covers(const Node& data, const std::string& path, double truth) {
  const gegen::Value& value = value_at(data, path);
  CAPTURE(path, value.decimal(), value.error(), truth);
  CHECK(value.reaches(6));
  CHECK(std::abs(data.at(path).number() - truth) <=
        std::stod(value.error()) + 1e-13 * std::abs(truth));
}

bool says(const Result& result, const std::string& part) {
  return std::ranges::any_of(result.notes, [&](const auto& note) { return mentions(note, part); });
}

double density(double x) { return std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi); }
double above(double x) { return std::erfc(x / std::numbers::sqrt2) / 2; }

TEST_CASE("The weighted mean follows its weights far into the tails") {
  // With v = Var y, the α for overlap² 1/2 is E T²/E[T g]².
  const double noise = GENERATE(0.0, 0.5, 3.0);
  const double v = 1 + noise * noise;
  const std::string model = fmt::format("g + {}*noise", noise);
  CAPTURE(model);
  for (const double t : {0.25, 1.5})
    check_covers(mean_curve(model, fmt::format("exp({}*y)", t)).data, "alpha_needed",
                 std::exp(v * t * t) / (t * t));
  for (const double c : {0.5, 9.0}) {
    const double x = c / std::sqrt(v);
    check_covers(mean_curve(model, fmt::format("y > {}", c)).data, "alpha_needed",
                 v * above(x) / std::pow(density(x), 2));
  }
  // A bump far out, which no first rule reaches, carries E T².
  const double x = 14 * std::sqrt(v);
  const double bump = 1e30;
  const double square = v + 2 * bump * std::sqrt(v) * density(14) + bump * bump * above(14);
  check_covers(mean_curve(model, fmt::format("y + 1e30*(y > {:.17g})", x)).data, "alpha_needed",
               square / std::pow(1 + bump * density(14) / std::sqrt(v), 2));
}

TEST_CASE("A narrow window of labels keeps its digits") {
  // For y = g + noise and a window of half width w at 3, P = 2w φ(3/√2)/√2 and E[g | y] = 3/2.
  const double w = GENERATE(1e-7, 1e-13, 1e-17);
  const double p = std::numbers::sqrt2 * w * density(3 / std::numbers::sqrt2);
  const std::string window = fmt::format("abs(y - 3) < {}", w);
  check_covers(mean_curve("g + noise", window).data, "alpha_needed", 1 / (p * 2.25));
  // At degree 2, u − 1 = 7/4 there.
  check_covers(curve("spectral", "g + noise", window, {}).data, "threshold", 1 / (p * 1.75 * 1.75));
}

TEST_CASE("Weights without a variance have no curve, and their neighbours have one") {
  const auto [model, infinite, finite, input] =
      GENERATE(table<const char*, const char*, const char*, const char*>({
          {"g", "y*exp(y^2/4)", "y*exp(y^2/5)", "gaussian"},
          {"g + noise", "y*exp(y^2/8)", "y*exp(y^2/20)", "gaussian"},
          {"laplace(g, 1)", "exp(y/2)", "exp(y/4)", "gaussian"},
          {"g^3 + noise", "exp(y/100)", "y^3", "gaussian"},
          {"poisson(1 + g^2 + g)", "exp(y/2)", "exp(y/20)", "gaussian"},
          {"g + noise", "1/(y - 30)", "sign(y)*abs(y)^(-0.25)", "gaussian"},
          {"g", "y^3", "y", "student:6"},
      }));
  CAPTURE(model, infinite, finite);
  gegen::Arguments more{{"input", input}, {"d", "100"}};
  const Result none = mean_curve(model, infinite, more);
  CHECK(none.status == gegen::Status::done);
  CHECK(none.data.at("alpha_needed").is_null());
  CHECK(says(none, "is infinite"));
  CHECK(value_at(mean_curve(model, finite, more).data, "alpha_needed").reaches(6));
}

TEST_CASE("Whether weights are bounded does not depend on their scale") {
  const std::string scale = GENERATE("1", "1e-30", "1e30");
  const auto threshold = [&](const char* model, const char* weights) {
    return curve("spectral", model, fmt::format("{}*({})", scale, weights), {});
  };
  for (const char* weights : {"log(1 + y)", "y^0.01", "min(y, 3) + (y > 1e6)*y"})
    CHECK(says(threshold("abs(g)", weights), "not bounded above"));
  // The best weights, typed, have the threshold 1/E(g² − 1)².
  check_covers(threshold("g^2", "1 - 1/y").data, "threshold", 0.5);
}

TEST_CASE("A spectral curve finds every transition") {
  // For weights that are steps in g², gain and loss are sums over the steps.
  const double dip = GENERATE(101.0, 1e3);
  const std::array<double, 2> edges{std::sqrt(2.0), 3};
  const auto means = [&](double lambda) {
    const double high = (1 - dip) / (lambda - 1 + dip);
    const double middle = 1 / (lambda - 1);
    const auto excess = [](double x) { return 2 * x * density(x); };
    return std::pair(middle * (excess(edges[0]) - excess(edges[1])) + high * excess(edges[1]),
                     2 * (middle * middle * (above(edges[0]) - above(edges[1])) +
                          high * high * above(edges[1])));
  };
  const auto is_informative = [&](double x) {
    return means(1 + std::exp(x)).first > means(1 + std::exp(x)).second;
  };
  std::vector<double> expected;
  for (int i = -500; i < 2000; ++i) {
    double low = i / 100.0;
    double high = (i + 1) / 100.0;
    if (is_informative(low) == is_informative(high)) continue;
    while (high - low > 1e-14)
      (is_informative((low + high) / 2) == is_informative(low) ? low : high) = (low + high) / 2;
    expected.push_back(1 / means(1 + std::exp(low)).first);
  }
  REQUIRE(expected.size() == 2);
  const Node data = curve("spectral", "g^2", fmt::format("(y > 2) - {}*(y > 9)", dip),
                          {{"alpha", fmt::format("{},{}", expected[1] * 0.99, expected[1] * 1.01)}})
                        .data;
  CHECK(agree(column(data, "transitions", "alpha"), expected, 1e-9));
  CHECK(data.at("points.0.overlap2").number() > 0);
  CHECK(data.at("points.1.overlap2").number() == 0);
}

TEST_CASE("The best weights give one curve, whether they are typed or found") {
  // For y = |g|, u = y².
  const gegen::Arguments question{{"alpha", "0.6,2,50"}, {"overlap2", "0.9"}};
  const Node found = curve("spectral", "abs(g)", "optimal", question).data;
  const Node typed = curve("spectral", "abs(g)", "1 - 1/y^2", question).data;
  CHECK(agree(column(found, "points", "overlap2"), column(typed, "points", "overlap2"), 1e-8));
  CHECK(found.at("alpha_needed").number() ==
        Approx(typed.at("alpha_needed").number()).epsilon(1e-8));
}

TEST_CASE("The drift of a ReLU on a ReLU is that of the arc-cosine kernel") {
  constexpr double rate = 0.004;
  const auto drift = [](double a) {
    const double angle = std::numbers::pi - std::acos(a);
    return (rate * (1 - a * a) * angle -
            rate * rate * 49.5 * a * (angle + a * std::sqrt(1 - a * a))) /
           (2 * std::numbers::pi);
  };
  const Node data =
      curve("sgd", "relu(g)", "y",
            {{"d", "100"}, {"activation", "relu(g)"}, {"rate", "0.004"}, {"start", "0.1"}})
          .data;
  for (std::size_t i = 0; i < 8; ++i)
    check_covers(data, fmt::format("drift.{}.drift", i),
                 drift(data.at(fmt::format("drift.{}.overlap", i)).number()));
  CHECK(std::abs(drift(data.at("final_overlap").number())) < 1e-9);
}

TEST_CASE("A linear activation follows the Riccati solution, through 0 if it must") {
  // da/dm = η (c (1 − a²) − b a) for T = c y, with the rest points p and q = −1/p.
  const double c = GENERATE(1.0, -1.0);
  constexpr double rate = 0.002;
  constexpr double start = 0.2;
  const double b = rate * 49.5;
  const double p = (-b + std::hypot(b, 2.0)) / (2 * c);
  const double q = -1 / p;
  const Node data =
      curve(
          "sgd", "g", fmt::format("{}*y", c),
          {{"d", "100"}, {"activation", "g"}, {"rate", "0.002"}, {"start", "0.2"}, {"alpha", "3"}})
          .data;
  const double ratio = (start - p) / (start - q) * std::exp(-rate * c * (p - q) * 300);
  check_covers(data, "final_overlap", p);
  check_covers(data, "points.0.overlap2", std::pow((p - q * ratio) / (1 - ratio), 2));
}

TEST_CASE("Weights with a pole where the link saturates keep their tail") {
  // y = Φ(g) is uniform, so E T² = 1/(1 − 2p), and E[T g] = p E[(1 − y)^(−p−1) φ(g)].
  constexpr double p = 0.4;
  constexpr double step = 1.0 / 64;
  double correlation = 0;
  for (int i = -640; i < 1280; ++i)
    correlation += step * p * std::pow(above(i * step), -p - 1) * std::pow(density(i * step), 2);
  check_covers(mean_curve("ndtr(g)", "(1 - y)^(-0.4)").data, "alpha_needed",
               1 / (1 - 2 * p) / std::pow(correlation, 2));
}

TEST_CASE("A bounded bump is integrated, however narrow") {
  // y has the variance 2, and E[g | y] = y/2.
  const auto mean = [](double c) { return std::exp(-c / (1 + 4 * c)) / std::sqrt(1 + 4 * c); };
  constexpr double c = 1e10;
  check_covers(mean_curve("g + noise", "exp(-1e10*(y - 1)^2)").data, "alpha_needed",
               mean(2 * c) / std::pow(mean(c) * 2 * c / (1 + 4 * c), 2));
}

TEST_CASE("Weights that grow exponentially in a count have the Poisson law's means") {
  // E[b^y | g] = exp((b − 1) × rate), and the rate is 1 or 2.
  const auto mean = [](double b, double sign) {
    return std::exp(2 * (b - 1)) + sign * std::exp(b - 1);
  };
  check_covers(mean_curve("poisson(1 + (g > 0))", "2^y").data, "alpha_needed",
               mean(4, 1) / 2 / std::pow(mean(2, -1) * density(0), 2));
}

TEST_CASE("An overlap that is driven through 0 reaches its square on the other side") {
  gegen::Arguments setting{
      {"d", "100"}, {"activation", "g"}, {"rate", "1e-3"}, {"start", "0.1"}, {"overlap2", "0.25"}};
  setting["alpha"] = value_at(curve("sgd", "g", "-y", setting).data, "alpha_needed").decimal();
  const auto points = list_at(curve("sgd", "g", "-y", setting).data, "points");
  CHECK(points.at(0).at("overlap2").number() == Approx(0.25).epsilon(1e-7));
}

TEST_CASE("Weights need not be defined where |g| would pass r") {
  const auto result = mean_curve("g/r", "log(1 + y)", {{"d", "5"}});
  CHECK(says(result, "not shown to be finite"));
}

TEST_CASE("A jump of the activation is named as left out") {
  const auto is_named = [](const char* activation) {
    return says(curve("sgd", "g", "y", {{"d", "100"}, {"activation", activation}}), "jump");
  };
  CHECK(is_named("g + (g > 1)"));
  CHECK_FALSE(is_named("relu(g)"));
}

}  // namespace curves_test
