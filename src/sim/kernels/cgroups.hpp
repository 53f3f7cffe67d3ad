#pragma once

#include <string>

namespace gegen::sim {

/// The lowest limit on memory, in bytes, of this process's control groups and of all that enclose
/// them, in versions 1 and 2. Slurm sets it on the job, some levels above the task. Infinite if
/// there is none. `root` is put before every path, such as /proc/self/cgroup.
[[nodiscard]] double cgroup_memory_limit(const std::string& root = "");

}  // namespace gegen::sim
