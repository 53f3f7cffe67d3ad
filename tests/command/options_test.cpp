#include "command/options.hpp"

#include "ask.hpp"

TEST_CASE("A value without a digit is an answer only if it is zero to the decimals asked for") {
  const auto status = [](double midpoint, double radius) {
    gegen::Result result;
    const gegen::Quantity quantity = gegen::Estimated{gegen::numeric::Ball(midpoint).widen(radius)};
    gegen::command::require_digits(quantity, 10, "the value", result);
    return result.status;
  };
  CHECK(status(0.13, 0.12) == gegen::Status::accuracy_not_reached);
  CHECK(status(0.13, 0.14) == gegen::Status::accuracy_not_reached);
  CHECK(status(1.3e-12, 1.2e-12) == gegen::Status::done);
  CHECK(status(0.13, 1e-13) == gegen::Status::done);
}

TEST_CASE("A missing argument says what was taken in its place") {
  CHECK_THROWS_WITH(gegen::run("curve", {{"algorithm", "abs(g)"}}),
                    Catch::Contains("'abs(g)' was taken as the algorithm"));
}
