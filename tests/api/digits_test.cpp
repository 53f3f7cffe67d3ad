#include "api/checks.hpp"
#include "catch.hpp"

TEST_CASE("A value without a digit is an answer only if it is zero to the decimals asked for") {
  const auto status = [](double midpoint, double radius) {
    gegen::Answer result;
    const gegen::Quantity quantity = gegen::Estimated{gegen::numeric::Ball(midpoint).widen(radius)};
    gegen::api::require_digits(quantity, 10, "the value", result);
    return result.status;
  };
  CHECK(status(0.13, 0.12) == gegen::Status::accuracy_not_reached);
  CHECK(status(0.13, 0.14) == gegen::Status::accuracy_not_reached);
  CHECK(status(1.3e-12, 1.2e-12) == gegen::Status::done);
  CHECK(status(0.13, 1e-13) == gegen::Status::done);
}
