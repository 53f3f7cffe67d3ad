#include "sim/kernels/threads.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

#include "core/control.hpp"
#include "core/crew.hpp"
#include "gegen/errors.hpp"
#include "sim/kernels/cgroups.hpp"

namespace gegen::sim {

int available_threads() {
#ifdef __linux__
  if (cpu_set_t cores; sched_getaffinity(0, sizeof(cores), &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& body) {
  const std::size_t cores = threads == 1 || count <= 1 ? 1 : available_threads();
  if (cores == 1) {
    for (std::size_t i = 0; i < count; ++i) body(i);
    return;
  }
  const std::size_t workers =
      std::min({count, cores, threads == 0 ? cores : static_cast<std::size_t>(threads)});
  const Call loop(Context{});  // There is then a crew, even outside any call.
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  const auto work = [&, call = Call::current()] {
    const Call joined(call);
    try {
      for (std::size_t i = next++; i < count; i = next++) body(i);
    } catch (...) {
      next = count;
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };
  Crew::of_this_call().share(work, workers - 1, cores - 1);
  if (failure) std::rethrow_exception(failure);
}

double available_memory() {
  static const double of_machine = std::min(
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
      cgroup_memory_limit());
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return std::min(of_machine, static_cast<double>(limit.rlim_cur));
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
