#include "cli/program.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "cli/arguments.hpp"
#include "core/control.hpp"
#include "gegen/errors.hpp"

namespace gegen::cli {
namespace {

constexpr int interrupted_status = 130;
constexpr int internal_error_status = 70;

/// One line on a terminal, shown once the work has taken a second, and wiped at the end.
class ProgressLine {
 public:
  ProgressLine() {
    if (isatty(STDERR_FILENO) != 0)
      set_progress_listener(
          [this](std::string_view task, double fraction) { show(task, fraction); });
  }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    set_progress_listener(nullptr);
    if (shown_) std::fputs("\r\033[K", stderr);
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
    fmt::print(stderr, "\r\033[K{}, {:.0f} s", task, now);
    if (fraction > first_fraction_)
      fmt::print(stderr, ": {:.0f}%, about {:.0f} s left", 100 * fraction,
                 (now - task_start_) * (1 - fraction) / (fraction - first_fraction_));
  }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::string task_;
  double task_start_ = 0;
  double first_fraction_ = 0;
  double next_ = 1;
  bool shown_ = false;
};

/// The first Ctrl-C stops at the next checkpoint; a second one stops at once.
void on_interrupt(int signal) {
  request_interrupt();
  std::signal(signal, SIG_DFL);
}

void write_output(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw InputError("cannot write the output: " + std::generic_category().message(errno));
}

Result run_with_progress(const Invocation& invocation) {
  const ProgressLine progress;
  return run(invocation.command, invocation.arguments);
}

int run_invocation(const Invocation& invocation) {
  if (invocation.reply) {
    write_output(*invocation.reply);
    return 0;
  }
  const Result result = run_with_progress(invocation);
  write_output(render(result, invocation.format));
  if (invocation.format == Format::csv)  // A CSV file has no place for them.
    for (const auto& note : result.notes) fmt::print(stderr, "Note: {}\n", note);
  return static_cast<int>(result.status);
}

int fail(const char* message, int status) {
  fmt::print(stderr, "gegen: {}\n", message);
  return status;
}

}  // namespace

int run_program(std::vector<std::string> words) {
  std::signal(SIGINT, on_interrupt);
  try {
    return run_invocation(read_arguments(std::move(words)));
  } catch (const InputError& error) {
    return fail(error.what(), static_cast<int>(Status::bad_input));
  } catch (const NotReached& error) {
    return fail(error.what(), static_cast<int>(Status::accuracy_not_reached));
  } catch (const Interrupted& error) {
    return fail(error.what(), interrupted_status);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", static_cast<int>(Status::accuracy_not_reached));
  } catch (const std::exception& error) {
    return fail((std::string("internal error: ") + error.what()).c_str(), internal_error_status);
  }
}

}  // namespace gegen::cli
