#include "core/control.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <mutex>

#include "gegen/errors.hpp"

namespace gegen {
namespace {

using Clock = std::chrono::steady_clock;
constexpr Clock::rep never = std::numeric_limits<Clock::rep>::max();

std::atomic<bool> interrupted{false};
std::atomic<Clock::rep> deadline{never};
std::mutex progress_mutex;
std::function<void(std::string_view, double)> progress_listener;

}  // namespace

void checkpoint() {
  if (interrupted.load(std::memory_order_relaxed)) throw Interrupted();
  const auto end = deadline.load(std::memory_order_relaxed);
  if (end != never && Clock::now().time_since_epoch().count() > end) throw TimedOut();
}

void request_interrupt() { interrupted = true; }
void clear_interrupt() { interrupted = false; }

Timeout::Timeout(double seconds) : previous_(deadline) {
  const auto span =
      std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
  deadline = std::min(previous_, (Clock::now() + span).time_since_epoch().count());
}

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
