#include "core/crew.hpp"

#include <algorithm>

namespace gegen {
namespace {

/// That of a main thread, for which the limits on the depth of a model are set. A std::thread
/// cannot choose, and gets a sixteenth of it on macOS.
constexpr std::size_t helper_stack_bytes = std::size_t{8} << 20U;

}  // namespace

Crew::~Crew() {
  {
    const std::lock_guard lock(mutex_);
    is_dismissed_ = true;
  }
  offered_.notify_all();
  for (const pthread_t helper : helpers_) pthread_join(helper, nullptr);
}

void Crew::share(const std::function<void()>& work, std::size_t seats, std::size_t most) {
  Offer offer{&work, seats};
  std::unique_lock lock(mutex_);
  helpers_.reserve(most);
  if (seats > 0) offers_.push_back(&offer);
  std::size_t wanted = busy_;
  for (const Offer* open : offers_) wanted += open->seats;
  // If the system refuses a thread, the work is done by fewer.
  while (helpers_.size() < std::min(wanted, most))
    if (!hire()) break;
  lock.unlock();
  offered_.notify_all();
  work();
  lock.lock();
  std::erase(offers_, &offer);
  finished_.wait(lock, [&] { return offer.at_work == 0; });
}

bool Crew::hire() {
  const auto begin = [](void* crew) -> void* {
    static_cast<Crew*>(crew)->serve();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, helper_stack_bytes);
  pthread_t helper{};
  const bool has_begun = pthread_create(&helper, &attributes, begin, this) == 0;
  pthread_attr_destroy(&attributes);
  if (has_begun) helpers_.push_back(helper);
  return has_begun;
}

void Crew::serve() {
  std::unique_lock lock(mutex_);
  for (;;) {
    offered_.wait(lock, [&] { return is_dismissed_ || !offers_.empty(); });
    if (is_dismissed_) return;
    Offer& offer = *offers_.front();
    if (--offer.seats == 0) offers_.erase(offers_.begin());
    ++offer.at_work;
    ++busy_;
    lock.unlock();
    (*offer.work)();
    lock.lock();
    --busy_;
    if (--offer.at_work == 0) finished_.notify_all();
  }
}

}  // namespace gegen
