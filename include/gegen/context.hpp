#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gegen {

/// Asks the calls that hold it, or a copy of it, to stop. They then throw Interrupted.
class StopToken {
 public:
  /// Safe from any thread, and in a signal handler.
  void request_stop() const noexcept { *stopped_ = true; }
  [[nodiscard]] bool stop_requested() const noexcept {
    return stopped_->load(std::memory_order_relaxed);
  }

 private:
  std::shared_ptr<std::atomic<bool>> stopped_ = std::make_shared<std::atomic<bool>>(false);
};

/// How one integral was computed: a row of what --explain prints.
struct Integration {
  std::string what;                 ///< Such as "the spectrum at d = 100".
  std::vector<std::string> routes;  ///< Those that its passes took; docs/architecture.md has all.
  int passes = 0;
  long bits = 0;    ///< The precision of the last pass.
  double work = 0;  ///< Counted, in the seconds of a typical core.
  bool converged = false;
};

/// What one call may spend, and how it is watched and stopped. Calls share nothing else, so several
/// can run at once on different threads.
struct Context {
  /// In seconds. The call then returns what it has reached, or throws TimedOut. A timeout replaces
  /// every limit on work.
  std::optional<double> timeout = {};
  /// A factor on every limit on work (docs/trust.md).
  double effort = 1;
  StopToken stop = {};
  /// Told what is running, and how much of it is done (negative if that is unknown). The call's
  /// threads take turns in it.
  std::function<void(std::string_view task, double fraction)> progress = {};
  /// Told of each integral once it is finished.
  std::function<void(const Integration&)> explain = {};
};

}  // namespace gegen
