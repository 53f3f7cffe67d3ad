#pragma once

#include <pthread.h>

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <vector>

namespace gegen {

/// The threads that help one call of the library. Each is started when a loop first has a seat for
/// it, and all are joined when the call ends. So between calls gegen has no thread, and a fork
/// loses none.
class Crew {
 public:
  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  /// That of the outermost call on this thread. There must be one.
  [[nodiscard]] static Crew& of_this_call();

  /// Runs `work` here, and on up to `seats` helpers that become free before it has ended here.
  /// Returns once it has ended everywhere. It must not throw. It may share work in turn, and the
  /// crew still never grows past `most` helpers.
  void share(const std::function<void()>& work, std::size_t seats, std::size_t most);

 private:
  struct Offer {
    const std::function<void()>* work;
    std::size_t seats;
    std::size_t at_work = 0;
  };

  bool hire();
  void serve();

  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable finished_;
  std::vector<Offer*> offers_;  ///< Those with a free seat, the oldest first.
  std::vector<pthread_t> helpers_;
  std::size_t busy_ = 0;
  bool is_dismissed_ = false;
};

/// Has `clean` run at the end of each thread that has worked for a call, the host's or a helper.
/// It runs after the thread_local objects that were made in those calls are destroyed.
struct AtEndOfThreads {
  explicit AtEndOfThreads(void (*clean)());
};

}  // namespace gegen
