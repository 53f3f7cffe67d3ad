#include "ask.hpp"

TEST_CASE("The moments of the trace count permutations without a long increasing run") {
  // For N = 2 they are the Catalan numbers.
  double catalan = 1;
  for (int k = 1; k <= 20; ++k) {
    catalan = catalan * (4 * k - 2) / (k + 1);
    CHECK(value_at(ask("powersum", {{"f", fmt::format("t1^{}", k)}, {"N", "2"}}), "inner_product")
              .exact() == fmt::format("{:.0f}", catalan));
  }
}

TEST_CASE("The Gram matrix holds the single products") {
  const std::string n = GENERATE("1", "3", "7");
  const auto gram = ask("powersum", {{"gram", "6"}, {"N", n}});
  const auto& names = list_at(gram, "products");
  REQUIRE(names.size() == 11);
  for (std::size_t a = 0; a < names.size(); ++a) {
    std::string row;
    for (const auto& name : names)
      row += value_at(ask("powersum", {{"f", *names[a].get_if<std::string>()},
                                       {"g", *name.get_if<std::string>()},
                                       {"N", n}}),
                      "inner_product")
                 .exact() +
             ",";
    CHECK(row == list_at(gram, "gram")[a].get_if<gegen::Integers>()->joined + ",");
  }
}

TEST_CASE("The ODE solver and the quadrature of the first integral give one time") {
  std::mt19937 random(GENERATE(range(0U, 6U)));
  const auto s = random() % 5 + 1;
  const auto size = random() % 4 + 1;
  const double cos = static_cast<double>(random() % 19) / 10 - 0.9;
  gegen::Arguments start{{"s", std::to_string(s)},
                         {"delta", "0.002"},
                         {"r0", fmt::format("3e-{}", size)},
                         {"cos0", fmt::format("{:.1f}", cos)},
                         {"method", "ode"}};
  CAPTURE(s, size, cos);
  const double stepped = ask("deepsets flow", start).at("time").number();
  start["method"] = "quadrature";
  const auto time = value_at(ask("deepsets flow", start), "time");
  CHECK(time.grade() == gegen::Grade::certified);
  CHECK(std::stod(time.decimal()) == Approx(stepped).epsilon(2e-9));
}

TEST_CASE("The full loss has a local minimum, where the loss L recovers") {
  gegen::Arguments start{{"r0", "0.3"}, {"theta0", "2.1"}, {"delta", "0.001"}};
  CHECK(ask("deepsets flow", start).at("final.r").number() == Approx(0.99));
  start["loss"] = "full";
  const auto stuck = ask("deepsets flow", start);
  CHECK(stuck.at("time").is_null());
  CHECK(stuck.at("limit.r").number() < 0.8);
}

TEST_CASE("δ is the teacher's distance from one column") {
  // With c = (1, 1/2, 0, …) and a = 1, the column is (1, 1/√2), and h* = (1, 0).
  const auto data = ask("deepsets model", {{"activation", "z + z^2/2"},
                                           {"N", "4"},
                                           {"weights", "0"},
                                           {"teacher", "1"},
                                           {"link", "z^2"}});
  CHECK(data.at("delta").number() == Approx(1.0 / 3).epsilon(1e-9));
}

TEST_CASE("The squared loss has the paper's closed form in the stable range") {
  // ‖t² − u²‖² = 2 + 2 − 4⟨t, u⟩² for unit vectors.
  const auto data =
      ask("deepsets model",
          {{"N", "4"}, {"M", "8"}, {"link", "z^2"}, {"teacher", "1"}, {"student", "0.6,0.8"}});
  CHECK(data.at("squared_loss").number() == Approx(4 - 4 * 0.36).epsilon(1e-9));
}
