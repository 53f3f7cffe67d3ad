#include "core/control.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <utility>

#include "core/crew.hpp"
#include "gegen/errors.hpp"

namespace gegen {

struct Call::State {
  using Clock = std::chrono::steady_clock;

  Context context;
  Handle outer;
  State* next_to_tell = nullptr;
  Clock::time_point deadline = Clock::time_point::max();
  double effort = 1;
  std::mutex listening;
  Crew crew;  ///< Only that of the outermost call is used.
};

namespace {

thread_local Call::Handle this_call;

void (*clean_thread)() = nullptr;

void clean_when_this_thread_ends() {
  struct Cleaner {
    ~Cleaner() {
      if (clean_thread != nullptr) clean_thread();
    }
  };
  thread_local const Cleaner cleaner;
}

/// Longer timeouts would overflow the clock.
constexpr double longest_timeout = 1e9;

template <class Listener, class... Arguments>
void tell(Listener Context::*listener, const Arguments&... arguments) {
  for (Call::State* call = this_call.get(); call != nullptr; call = call->next_to_tell) {
    if (!(call->context.*listener)) continue;
    const std::lock_guard lock(call->listening);
    (call->context.*listener)(arguments...);
  }
}

}  // namespace

Call::Call(const Context& context, Reports reports) : previous_(this_call) {
  if (!(context.timeout.value_or(1) > 0 && context.effort > 0))
    throw InputError("the timeout and the effort must be positive");
  clean_when_this_thread_ends();
  auto call = std::make_shared<State>();
  call->context = context;
  call->outer = previous_;
  if (reports == Reports::to_outer_calls_too) call->next_to_tell = previous_.get();
  call->effort = context.effort * effort();
  if (context.timeout)
    call->deadline =
        State::Clock::now() +
        std::chrono::duration_cast<State::Clock::duration>(
            std::chrono::duration<double>(std::min(*context.timeout, longest_timeout)));
  if (previous_) call->deadline = std::min(call->deadline, previous_->deadline);
  this_call = std::move(call);
}

Call::Call(Handle call) : previous_(std::exchange(this_call, std::move(call))) {
  clean_when_this_thread_ends();
}

Call::~Call() { this_call = std::move(previous_); }

Call::Handle Call::current() { return this_call; }

bool Call::has_timeout() {
  return this_call && this_call->deadline != State::Clock::time_point::max();
}

double Call::effort() { return this_call ? this_call->effort : 1; }

Crew& Crew::of_this_call() {
  Call::State* call = this_call.get();
  while (call->outer) call = call->outer.get();
  return call->crew;
}

AtEndOfThreads::AtEndOfThreads(void (*clean)()) { clean_thread = clean; }

void checkpoint() {
  for (const Call::State* call = this_call.get(); call != nullptr; call = call->outer.get())
    if (call->context.stop.stop_requested()) throw Interrupted();
  if (Call::has_timeout() && Call::State::Clock::now() > this_call->deadline) throw TimedOut();
}

void report_progress(std::string_view task, double fraction) {
  tell(&Context::progress, task, fraction);
}

void report_integration(const Integration& integration) { tell(&Context::explain, integration); }

}  // namespace gegen
