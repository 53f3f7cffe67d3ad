#pragma once

#include <pthread.h>

#include <mutex>

namespace gegen {

/// Declared beside a global mutex, it makes fork() wait for that. The child has only the thread
/// that forked, so a mutex that another one held would stay locked for ever. No thread may hold
/// two.
template <std::mutex& mutex>
struct FreeAfterFork {
  FreeAfterFork() {
    pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  }
};

}  // namespace gegen
