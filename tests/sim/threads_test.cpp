#include "sim/kernels/threads.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <future>
#include <latch>
#include <thread>

#include "catch.hpp"
#include "core/blas_turn.hpp"
#include "core/control.hpp"
#include "gegen/gegen.hpp"
#include "numeric/flint.hpp"

namespace {

/// Runs `body` once on each of all threads. It hangs unless they do run at the same time.
void on_all_threads(const std::function<void()>& body) {
  const int count = gegen::sim::available_threads();
  std::latch together(count);
  gegen::sim::parallel_for(count, 0, [&](std::size_t /*i*/) {
    together.arrive_and_wait();
    body();
  });
}

/// Whether a forked child gets through `action`. One that hangs is ended by its alarm.
bool child_finishes(const std::function<void()>& action) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    action();
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

std::atomic<int> flint_cleanups = 0;

void count_flint_cleanup() {
  flint_register_cleanup_function([] { ++flint_cleanups; });
}

}  // namespace

TEST_CASE("A child that is forked after a parallel loop is parallel too") {
  on_all_threads([] {});
  CHECK(child_finishes([] { on_all_threads([] {}); }));
}

TEST_CASE("A child can use BLAS, though another thread was in it at the fork") {
  std::latch taken(1);
  auto other = std::async(std::launch::async, [&] {
    const gegen::BlasTurn turn;
    taken.count_down();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  });
  taken.wait();
  CHECK(child_finishes([] { const gegen::BlasTurn turn; }));
  other.get();
}

TEST_CASE("The loops of one call share its threads, and do each step once") {
  const gegen::Call call(gegen::Context{});
  std::atomic<int> threads = 0;
  std::vector<std::atomic<int>> visits(1000);
  const auto visit = [&](std::size_t i) {
    thread_local bool is_counted = false;
    if (!std::exchange(is_counted, true)) ++threads;
    ++visits[i];
    std::this_thread::yield();
  };
  for (std::size_t i = 0; i < 10; ++i)
    gegen::sim::parallel_for(10, 0, [&](std::size_t j) {
      gegen::sim::parallel_for(10, 0, [&](std::size_t k) { visit(100 * i + 10 * j + k); });
    });
  CHECK(threads <= gegen::sim::available_threads());
  CHECK(std::ranges::all_of(visits, [](const auto& count) { return count == 1; }));
}

TEST_CASE("Every thread frees FLINT's caches at its end, and a call's helpers end with it") {
  flint_cleanups = 0;
  std::thread([] {
    static_cast<void>(gegen::spectrum({.model = {"g + noise"}, .d = 10, .max_degree = 1}));
    count_flint_cleanup();
  }).join();
  CHECK(flint_cleanups == 1);

  flint_cleanups = 0;
  on_all_threads([caller = std::this_thread::get_id()] {
    if (std::this_thread::get_id() != caller) count_flint_cleanup();
  });
  CHECK(flint_cleanups == gegen::sim::available_threads() - 1);
}
