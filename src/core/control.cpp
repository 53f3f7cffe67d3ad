#include "core/control.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "gegen/errors.hpp"

namespace gegen {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<bool> interrupted{false};
thread_local Deadline deadline = Deadline::max();
std::mutex progress_mutex;
std::function<void(std::string_view, double)> progress_listener;

}  // namespace

void checkpoint() {
  if (interrupted.load(std::memory_order_relaxed)) throw Interrupted();
  if (deadline != Deadline::max() && Clock::now() > deadline) throw TimedOut();
}

void request_interrupt() { interrupted = true; }
void clear_interrupt() { interrupted = false; }

Deadline current_deadline() { return deadline; }

Timeout::Timeout(double seconds)
    : Timeout(Clock::now() +
              std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds))) {
}

Timeout::Timeout(Deadline end) : previous_(deadline) { deadline = std::min(previous_, end); }

Timeout::~Timeout() { deadline = previous_; }

void report_progress(std::string_view task, double fraction) {
  const std::lock_guard lock(progress_mutex);
  if (progress_listener) progress_listener(task, fraction);
}

void set_progress_listener(std::function<void(std::string_view, double)> listener) {
  const std::lock_guard lock(progress_mutex);
  progress_listener = std::move(listener);
}

}  // namespace gegen
