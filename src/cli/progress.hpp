#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>

#include "gegen/context.hpp"

namespace gegen::cli {

/// One line on a terminal, shown once the work has taken a second, and wiped at the end. A thread
/// of its own draws it, so its clock also runs during work that reports nothing.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (!drawing_.joinable()) return;
    {
      const std::lock_guard lock(mutex_);
      is_over_ = true;
    }
    ending_.notify_one();
    drawing_.join();
  }

  /// A context that shows its progress here. It must not outlive this. Call it once.
  [[nodiscard]] Context context(const StopToken& stop) {
    if (isatty(STDERR_FILENO) == 0) return {.stop = stop};
    try {
      drawing_ = std::thread([this] { draw(); });
    } catch (const std::system_error&) {
      return {.stop = stop};  // The work needs no thread.
    }
    return {.stop = stop,
            .progress = [this](std::string_view task, double fraction) { hear(task, fraction); }};
  }

 private:
  struct Report {
    double seconds = 0;
    double fraction = -1;
  };

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  void hear(std::string_view task, double fraction) {
    const std::lock_guard lock(mutex_);
    const bool is_finished = fraction >= 1;
    const bool is_new = task != task_ || fraction < last_.fraction;
    task_ = is_finished ? unnamed : task;
    last_ = {seconds(), is_finished ? -1 : fraction};
    if (is_new || is_finished) first_ = last_;
  }

  [[nodiscard]] std::string line() const {
    std::string text = fmt::format("{}, {:.0f} s", task_, seconds());
    if (last_.fraction < 0) return text;
    constexpr std::size_t width = 20;
    const std::string bar(static_cast<std::size_t>(last_.fraction * width), '#');
    text += fmt::format(" [{:<{}}] {:.0f}%", bar, width, 100 * last_.fraction);
    if (last_.fraction > first_.fraction)
      text += fmt::format(", about {:.0f} s left", (last_.seconds - first_.seconds) *
                                                       (1 - last_.fraction) /
                                                       (last_.fraction - first_.fraction));
    return text;
  }

  /// The work goes on if the terminal has gone.
  void draw() {
    using std::chrono_literals::operator""ms;
    const std::string wipe = "\r\033[K";
    const auto is_over = [this] { return is_over_; };
    std::unique_lock lock(mutex_);
    if (ending_.wait_for(lock, 1000ms, is_over)) return;
    do {
      std::fputs((wipe + line()).c_str(), stderr);
    } while (!ending_.wait_for(lock, 200ms, is_over));
    std::fputs(wipe.c_str(), stderr);
  }

  static constexpr std::string_view unnamed = "working";

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::condition_variable ending_;
  std::string task_{unnamed};
  Report first_;  ///< Of this task.
  Report last_;
  bool is_over_ = false;
  std::thread drawing_;
};

}  // namespace gegen::cli
