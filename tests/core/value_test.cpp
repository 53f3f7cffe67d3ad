#include <random>

#include "catch.hpp"
#include "core/text.hpp"
#include "gegen/command.hpp"
#include "gegen/format.hpp"
#include "numeric/ball.hpp"

using namespace gegen;
using numeric::Ball;

TEST_CASE("A printed value covers its ball, and its last digit is right") {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (int trial = 0; trial < 2000; ++trial) {
    const double centre = trial % 4 == 0 ? 1 - 1e-9 * uniform(random) : uniform(random);
    const Ball scale = numeric::exp(Ball(2000 * uniform(random), 200)).midpoint();
    Ball ball = trial % 2 == 0 ? Ball(centre, 200) : scale * centre;
    ball.widen(ball * std::pow(10.0, 9 * uniform(random) - 8));
    const Value value = numeric::to_value(ball, Grade::certified, 10);
    CAPTURE(value.decimal(), value.error());
    REQUIRE(numeric::to_ball(value, 300).contains(ball));
    for (int digits = 1; value.reaches(digits) && digits <= 10; ++digits)
      REQUIRE(numeric::to_ball(value, 300).accurate_bits() > (digits - 1) * 3.32 - 3);
  }
}

TEST_CASE("Exact numbers keep their form") {
  CHECK(numeric::to_value(numeric::fraction(9, 5), 10).decimal() == "1.8");
  CHECK(numeric::to_value(numeric::fraction(9, 5), 10).error() == "0");
  CHECK(numeric::to_value(numeric::fraction(-2, 3), 5).decimal() == "-0.66667");
  CHECK(numeric::to_value(numeric::fraction(-2, 3), 5).exact() == "-2/3");
  CHECK(numeric::to_value(Ball(1200), Grade::exact, 10).decimal() == "1200");
  CHECK(Value::estimated(1234567, 400).decimal() == "1.235e6");
  CHECK(Value::sampled(0.830456, 0.002).decimal() == "0.83046");
  CHECK_FALSE(Value::rounded("1e400", "0", Grade::exact, 10).to_double());
}

TEST_CASE("Whole numbers and sweeps are read exactly") {
  for (const auto* text : {"1000", "1000.0", "1e3", "10^3", "1_000", "10**3", "0.1E4"})
    CHECK(read_whole_number(text) == 1000);
  for (const auto* text : {"", "nan", "1.5", "1e19", "10^19", "1e", "0x10", ".", "1e-1"})
    CHECK_FALSE(read_whole_number(text));
  const Request request({{.name = "a"}, {.name = "b"}},
                        {{"a", "1..3,10:1e3:x10"}, {"b", "0:0.3:0.1"}});
  CHECK(request.integers("a", 1, 1000) == std::vector<std::int64_t>{1, 2, 3, 10, 100, 1000});
  CHECK(request.reals("b", 0, 1) == std::vector<double>{0, 0.1, 0.2, 0.3});
  CHECK(mentions(refusal([&] { return request.integers("a", 2, 1000); }), "--a"));
}

TEST_CASE("A user's text stays text in every format") {
  Result result;
  result.blocks = {Table{.columns = {"model"}, .rows = {{"=1|<b>\\input{x}, \"%\""}}}};
  CHECK(render(result, Format::csv) == "model\n\"'=1|<b>\\input{x}, \"\"%\"\"\"\n");
  CHECK(mentions(render(result, Format::markdown), R"(=1\|\<b\>\\input)"));
  CHECK(mentions(render(result, Format::latex), R"(\textbackslash{}input\{x\}, "\%")"));
}
