#pragma once

#include <memory>
#include <string_view>

#include "gegen/context.hpp"

namespace gegen {

/// Makes this thread work for one call of the library while it lives. The functions below, and
/// Budget, then answer for that call's Context. Outside any call nothing stops the work.
class Call {
 public:
  struct State;
  using Handle = std::shared_ptr<State>;
  enum class Reports { to_outer_calls_too, to_its_context_only };

  /// Begins a call. One that begins within another is also stopped and timed by the outer one, and
  /// reports to it. Throws InputError unless the timeout and the effort are positive.
  explicit Call(const Context& context, Reports reports = Reports::to_outer_calls_too);
  /// Joins a call from another thread.
  explicit Call(Handle call);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  [[nodiscard]] static Handle current();
  [[nodiscard]] static bool has_timeout();
  [[nodiscard]] static double effort();

 private:
  Handle previous_;
};

/// Throws Interrupted once the call is asked to stop, and TimedOut after its timeout. It costs a
/// clock read. Call it in every long loop, but never inside a FLINT callback.
void checkpoint();

/// Tells the caller what is running, and how much of it is done (negative if unknown).
void report_progress(std::string_view task, double fraction);
void report_integration(const Integration& integration);

}  // namespace gegen
