#include "api/checks.hpp"
#include "catch.hpp"
#include "gegen/errors.hpp"

TEST_CASE("A negative standard deviation or scale is refused at its column") {
  const auto [text, column] =
      GENERATE(table<std::string, int>({{"laplace(g, -1)", 12},
                                        {"normal(g, 0.5 - 1)", 11},
                                        {"normal(0, g)", 11},
                                        {"normal(g1, g2)", 12},
                                        {"normal(g, 5 - d)", 11},
                                        {"normal(g, (r - 3)^2 - 0.001)", 12},
                                        {"normal(g, (g - 1)^2 - 1e-10)", 12},
                                        {"2*normal(g, -1)", 13},
                                        {"sign(normal(g, -1))", 16},
                                        {"mix(0.5, g, laplace(g, -2))", 24}}));
  const gegen::ModelSpec spec{text};
  const std::string message = refusal([&] { return gegen::api::checked_model(spec, 10); });
  CAPTURE(message);
  CHECK(mentions(message, "negative"));
  CHECK(mentions(message, "column " + std::to_string(column)));
}

TEST_CASE("Under a typed law of r, a scale is checked where that law has mass") {
  const auto check = [](const char* text) {
    return gegen::api::checked_model({text, "radius:(r > 1)*(r < 2)"}, 5);
  };
  for (const char* text : {"normal(g, 1.9 - g)", "normal(g, r - 1.1)", "laplace(g, r - g - 0.01)"})
    CHECK(mentions(refusal([&] { return check(text); }), "negative"));
  for (const char* text : {"normal(g, 2 - g)", "normal(g, r - 1)", "laplace(g, r - g)"})
    CHECK_NOTHROW(check(text));
}

TEST_CASE("A factor of noise may have either sign") {
  const std::string text = GENERATE("g - 0.5*noise", "g*noise", "-normal(g, 1)", "normal(g, 0)",
                                    "normal(0, abs(g))", "laplace(g, g^2)", "normal(g, d - 5)");
  CHECK_NOTHROW(gegen::api::checked_model({text}, 10));
}
