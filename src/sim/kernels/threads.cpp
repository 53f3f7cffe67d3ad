#include "sim/kernels/threads.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>

#include "core/control.hpp"
#include "gegen/errors.hpp"

namespace gegen::sim {

int available_threads() { return tbb::info::default_concurrency(); }

void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& body) {
  const int most = threads == 0 ? available_threads() : threads;
  if (most == 1 || count <= 1) {
    for (std::size_t i = 0; i < count; ++i) body(i);
    return;
  }
  const auto workers =
      std::min(count, static_cast<std::size_t>(std::min(most, available_threads())));
  std::atomic<std::size_t> next = 0;
  const auto work = [&, call = Call::current()] {
    const Call joined(call);
    try {
      for (std::size_t i = next++; i < count; i = next++) body(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  tbb::task_arena(static_cast<int>(workers)).execute([&] {
    tbb::task_group group;
    for (std::size_t i = 1; i < workers; ++i) group.run(work);
    group.run_and_wait(work);
  });
}

double available_memory() {
  static const double bytes = [] {
    double least =
        static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
      least = std::min(least, static_cast<double>(limit.rlim_cur));
    }
    for (const char* path :
         {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
      if (double limit = 0; std::ifstream(path) >> limit) least = std::min(least, limit);
    }
    return least;
  }();
  return bytes;
}

void require_memory(double bytes) {
  // A fifth is left to the system.
  const double usable = 0.8 * available_memory();
  if (bytes > usable) {
    throw InputError(fmt::format("this run needs {:.4g} GB of memory, and {:.4g} GB can be used",
                                 bytes / 1e9, usable / 1e9));
  }
}

}  // namespace gegen::sim
