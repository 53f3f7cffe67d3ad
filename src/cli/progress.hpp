#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>

#include "gegen/context.hpp"

namespace gegen::cli {

/// One line on a terminal, shown once the work has taken a second, and wiped at the end.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_) std::fputs("\r\033[K", stderr);
  }

  /// A context that shows its progress here. It must not outlive this.
  [[nodiscard]] Context context(const StopToken& stop) {
    if (isatty(STDERR_FILENO) == 0) return {.stop = stop};
    return {.stop = stop,
            .progress = [this](std::string_view task, double fraction) { show(task, fraction); }};
  }

 private:
  void show(std::string_view task, double fraction) {
    const double now =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (task != task_) {
      task_ = task;
      task_start_ = now;
      first_fraction_ = fraction;
    }
    if (now < next_) return;
    next_ = now + 0.2;
    shown_ = true;
    std::string line = fmt::format("\r\033[K{}, {:.0f} s", task, now);
    if (fraction >= 0) {
      constexpr std::size_t width = 20;
      const auto filled = static_cast<std::size_t>(std::min(fraction, 1.0) * width);
      line += fmt::format(" [{:<{}}] {:.0f}%", std::string(filled, '#'), width, 100 * fraction);
      if (fraction > first_fraction_)
        line += fmt::format(", about {:.0f} s left",
                            (now - task_start_) * (1 - fraction) / (fraction - first_fraction_));
    }
    std::fputs(line.c_str(), stderr);  // The work goes on if the terminal has gone.
  }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::string task_;
  double task_start_ = 0;
  double first_fraction_ = 0;
  double next_ = 1;
  bool shown_ = false;
};

}  // namespace gegen::cli
