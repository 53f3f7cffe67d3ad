#pragma once

#include <chrono>
#include <functional>
#include <string_view>

namespace gegen {

/// Throws Interrupted after Ctrl-C and TimedOut after the timeout. It costs a clock read, and any
/// thread may call it. Call it in every long loop, but never inside a FLINT callback.
void checkpoint();

/// Makes the next checkpoint() throw Interrupted. Safe in a signal handler.
void request_interrupt();
void clear_interrupt();

using Deadline = std::chrono::steady_clock::time_point;

/// This thread's deadline, which a thread that works for it must take over.
[[nodiscard]] Deadline current_deadline();

/// Sets this thread's timeout while it lives. An earlier timeout that is already set stays.
class Timeout {
 public:
  explicit Timeout(double seconds);
  explicit Timeout(Deadline end);
  Timeout(const Timeout&) = delete;
  Timeout& operator=(const Timeout&) = delete;
  ~Timeout();

 private:
  Deadline previous_;
};

/// Tells the front end what is running, and how much of it is done (negative if unknown).
void report_progress(std::string_view task, double fraction);

/// Front ends install a listener before they run a command. Calls to it are serialised.
void set_progress_listener(std::function<void(std::string_view, double)> listener);

}  // namespace gegen
