#include "theory/single_index/large_d.hpp"

#include <cmath>
#include <random>

#include "catch.hpp"
#include "theory/single_index/prediction.hpp"

namespace {

/// The law that is fitted to a function of d, known to eight digits.
gegen::theory::LargeDLaw law_fitted_to(const std::function<double(double)>& signal) {
  std::array<gegen::Quantity, 4> values;
  for (int i = 0; i < 4; ++i) {
    const double value = signal(std::pow(10.0, 9 + 3 * i));
    values.at(i) = gegen::Estimated{gegen::numeric::Ball(value).widen(4e-9 * value)};
  }
  return gegen::theory::fitted_law(values, 9, 3);
}

}  // namespace

TEST_CASE("A fitted power and constant cover the truth, however slowly it is approached") {
  std::mt19937 random(13);
  const auto uniform = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random() % 10'000) / 10'000;
  };
  int with_power = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const double power = uniform(-5, 0);
    const double size = uniform(-0.9, 3);
    const double rate = std::exp(uniform(-4, 0));
    const int logarithms = trial % 3 == 0 ? trial % 5 - 2 : 0;
    const auto law = law_fitted_to([&](double d) {
      return 7 * std::pow(d, power) * (1 + size * std::pow(d, -rate)) *
             std::pow(std::log(d), logarithms);
    });
    CAPTURE(power, size, rate, logarithms);
    if (!law.slope_error) continue;
    ++with_power;
    CHECK(std::abs(law.power - power) <= *law.slope_error);
    if (logarithms == 0) CHECK(law.constant.ball().contains(7));
    if (logarithms != 0) CHECK(!law.constant.ball().is_finite());
    if (logarithms == 0 && rate > 0.6) CHECK(*law.slope_error < 1e-5);
  }
  CHECK(with_power > 250);
}

TEST_CASE("A slope near a half is not rounded to it, and one that drifts gives no law") {
  const auto near = law_fitted_to([](double d) { return std::pow(d, -0.5001); });
  CHECK(near.power == Approx(-0.5001).margin(1e-7));
  CHECK(!law_fitted_to([](double d) { return std::exp(-std::pow(d, 0.1)); }).has_power());
  CHECK(!law_fitted_to([](double d) { return 1 / d + 1e-22; }).has_power());
}

TEST_CASE("Orders tie within their errors, and nothing is surely better than a bound") {
  using gegen::theory::Cost;
  const auto fitted = [](double power) {
    return gegen::theory::LargeDLaw{.constant = {}, .power = power, .slope_error = 1e-3};
  };
  const auto close =
      compare_orders(Cost::samples, 3, {{1, fitted(-1.001)}, {2, fitted(-0.49)}, {3, fitted(0)}});
  CHECK(close.ties == std::vector{1, 3});
  CHECK(close.tie_error >= 3e-3);
  CHECK(close.better == 2);

  const gegen::theory::LargeDLaw bound{.constant = {}, .power = -1, .order = 3, .open_orders = {1}};
  const gegen::theory::LargeDLaw exact{.constant = {}, .order = 2};
  CHECK(cost_order(Cost::samples, 1, bound).value().is_bound);
  CHECK(!compare_orders(Cost::samples, 1, {{1, bound}, {2, exact}}).better);
}
