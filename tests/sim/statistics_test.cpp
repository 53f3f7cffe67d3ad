#include "sim/run/statistics.hpp"

#include "ask.hpp"

namespace {

/// In how many of 400 samples of 16 terms the estimate is further from the truth than its error.
template <class Draw, class Estimator>
int misses(double truth, Draw draw, Estimator estimator) {
  std::mt19937 random(1);
  int count = 0;
  for (int round = 0; round < 400; ++round) {
    std::vector<double> values(16);
    for (double& value : values) value = draw((random() + 0.5) / std::pow(2, 32));
    const gegen::sim::Estimate estimate = estimator(values);
    count += std::abs(estimate.value - truth) > estimate.error;
  }
  return count;
}

}  // namespace

TEST_CASE("Student's quantile has its closed forms, and tends to the normal one") {
  using gegen::sim::student_quantile;
  const double tail = GENERATE(0.1, 1e-3, 1e-5);
  CHECK(agree({student_quantile(1, tail), student_quantile(2, tail)},
              {1 / std::tan(M_PI * tail), (1 - 2 * tail) / std::sqrt(2 * tail * (1 - tail))},
              1e-8));
  for (const double freedom : {9'999.0, HUGE_VAL})
    CHECK(agree({std::erfc(student_quantile(freedom, tail) / std::sqrt(2)) / 2}, {tail}, 0.02));
}

TEST_CASE("The error of a mean covers skewed terms and failures that no trial met") {
  using namespace gegen::sim;
  const auto exponential = [](double u) { return -std::log(u); };
  CHECK(misses(1, exponential, [](const auto& values) { return mean_of(values); }) <= 2);
  // One run in ten fails, so one sample in five has no failure.
  const auto overlap2 = [](double u) { return u < 0.1 ? 0 : 0.89 + u / 55; };
  const auto honest = [](const auto& values) {
    return mean_of(values, overlap_terms(values, 100, 1e4, false));
  };
  const auto plain = [&](const auto& values) {
    return Estimate{honest(values).value, honest(values).standard_error};
  };
  CHECK(misses(0.81, overlap2, honest) == 0);
  CHECK(misses(0.81, overlap2, plain) > 40);
}

TEST_CASE("The error of a quantile covers it, also beyond the ends of the sample") {
  const double level = GENERATE(0.1, 0.5, 0.9);
  const auto time = [](double u) { return -1e6 * std::log(1 - u); };
  CHECK(misses(time(level), time, [&](const auto& values) {
          return *gegen::sim::time_quantile(values, level, 0);
        }) <= 2);
}

TEST_CASE("Equal trials have an error, which falls as they grow in number") {
  using namespace gegen::sim;
  const std::vector<double> few(16, 1);
  const std::vector<double> many(1600, 1);
  const Terms terms = overlap_terms(few, 30, 1e4, GENERATE(false, true));
  CHECK(mean_of(many, terms).error > 0);
  CHECK(mean_of(many, terms).error < mean_of(few, terms).error / 50);
  CHECK(quantile_of(many, 0.5, terms)->error > 0);
  CHECK(time_quantile(many, 0.5, 0)->error > 0);
  CHECK(mean_square_statistic({0, 0, 0}).error > 0);
  CHECK_FALSE(sampled_value(mean_of(few)));
}
