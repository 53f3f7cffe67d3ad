#include <future>
#include <latch>
#include <thread>

#include "catch.hpp"
#include "gegen/gegen.hpp"

namespace {

/// Each pair is one integral, and one report of progress.
gegen::TransformRequest pairs_of_points(std::size_t count) {
  return {.model = {"g + noise"},
          .d = 10,
          .degree = 1,
          .labels = std::vector(count, 1.0),
          .radii = std::vector(count, 3.0),
          .pairs = true};
}

/// Calls `action` with the fraction done before each pair.
gegen::Context watching(const std::function<void(double)>& action) {
  return {.progress = [action](std::string_view task, double fraction) {
    if (task == "transforming") action(fraction);
  }};
}

}  // namespace

TEST_CASE("Two calls on two threads are stopped apart") {
  // Both are under way when one is asked to stop, and neither goes on before that.
  std::latch running(2);
  std::latch asked(1);
  const auto wait = [&](double fraction) {
    if (fraction != 0.25) return;
    running.count_down();
    asked.wait();
  };
  const gegen::Context stopped = watching(wait);
  const gegen::Context spared = watching(wait);
  auto first = std::async(std::launch::async, gegen::transform, pairs_of_points(4), stopped);
  auto second = std::async(std::launch::async, gegen::transform, pairs_of_points(4), spared);
  running.wait();
  stopped.stop.request_stop();
  asked.count_down();
  CHECK_THROWS_AS(first.get(), gegen::Interrupted);
  const auto points = second.get().points;
  REQUIRE(points.size() == 4);
  CHECK(points.back().xi.has_value());
}

TEST_CASE("Progress goes to its own call") {
  std::latch running(2);
  const auto fractions_of = [&](std::size_t count) {
    std::vector<double> seen;
    static_cast<void>(gegen::transform(pairs_of_points(count), watching([&](double fraction) {
                                         if (seen.empty()) running.arrive_and_wait();
                                         seen.push_back(fraction);
                                       })));
    return seen;
  };
  auto other = std::async(std::launch::async, fractions_of, 2);
  CHECK(fractions_of(4) == std::vector{0.0, 0.25, 0.5, 0.75});
  CHECK(other.get() == std::vector{0.0, 0.5});
}

TEST_CASE("A timeout reaches the work, and ends with its call") {
  // The listener sleeps past the timeout, so the speed of the machine does not matter.
  int begun = 0;
  gegen::Context context = watching([&](double /*fraction*/) {
    ++begun;
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  });
  context.timeout = 0.02;
  CHECK_THROWS_AS(gegen::transform(pairs_of_points(4), context), gegen::TimedOut);
  CHECK(begun <= 1);
  CHECK(gegen::transform(pairs_of_points(1)).points.at(0).xi.has_value());
}

TEST_CASE("Effort scales the limit on work, and a timeout replaces it") {
  const gegen::SpectrumRequest request{.model = {"g + noise"}, .d = 10, .max_degree = 1};
  CHECK_THROWS_AS(gegen::spectrum(request, {.effort = 1e-9}), gegen::NotReached);
  CHECK(gegen::spectrum(request).status == gegen::Status::done);
  CHECK(gegen::spectrum(request, {.timeout = 1e6, .effort = 1e-9}).status == gegen::Status::done);
  CHECK_THROWS_AS(gegen::spectrum(request, {.effort = 0}), gegen::InputError);
}

TEST_CASE("The context of a command by name reaches its typed function") {
  const gegen::Arguments arguments{{"model", "tanh(g) + noise"}, {"d", "10"}};
  CHECK_THROWS_AS(gegen::run("spectrum", arguments, {.effort = 1e-9}), gegen::NotReached);
  const gegen::Context context;
  context.stop.request_stop();
  CHECK_THROWS_AS(gegen::run("predict", arguments, context), gegen::Interrupted);
}
