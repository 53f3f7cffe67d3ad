#include "sim/kernels/cgroups.hpp"

#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <map>

#include "catch.hpp"
#include "core/files.hpp"

namespace {

using FileTree = std::map<std::string, std::string>;

double limit_on_machine_with(const FileTree& files) {
  const auto root = std::filesystem::temp_directory_path() / ("gegen-" + std::to_string(getpid()));
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    gegen::write_file(root / name, text + "\n");
  }
  const double limit = gegen::sim::cgroup_memory_limit(root);
  std::filesystem::remove_all(root);
  return limit;
}

}  // namespace

TEST_CASE("The lowest limit of all enclosing control groups counts, in version 2") {
  const std::string top = "sys/fs/cgroup/";
  FileTree files{{"proc/self/cgroup", "0::/slurm/job_7/step_0/task:0"},
                 {"proc/self/mountinfo",
                  "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                  "31 20 0:27 / /sys/fs/cgroup rw shared:9 - cgroup2 cgroup2 rw,nsdelegate"},
                 {top + "slurm/memory.max", "9000"},
                 {top + "slurm/job_7/memory.max", "4000"},
                 {top + "slurm/job_7/step_0/task:0/memory.max", "max"},
                 {top + "slurm/job_8/memory.max", "10"}};
  CHECK(limit_on_machine_with(files) == 4000);
  files[top + "slurm/job_7/step_0/task:0/memory.max"] = "3000";
  CHECK(limit_on_machine_with(files) == 3000);
  files[top + "memory.max"] = "2000";
  CHECK(limit_on_machine_with(files) == 2000);
}

TEST_CASE("In version 1 the limit is in the hierarchy of the memory controller") {
  const std::string top = "cgroup/memory/";
  FileTree files{
      {"proc/self/cgroup", "5:cpu,cpuacct:/other\n4:hugetlb,memory:/slurm/job_7/step_0\n0::/"},
      {"proc/self/mountinfo",
       "30 20 0:26 / /cgroup/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
       "31 20 0:27 / /cgroup/memory rw - cgroup cgroup rw,hugetlb,memory\n"
       "32 20 0:28 / /cgroup/unified rw - cgroup2 cgroup2 rw"},
      {top + "memory.limit_in_bytes", "9223372036854771712"},
      {top + "other/memory.limit_in_bytes", "10"},
      {top + "slurm/job_7/memory.limit_in_bytes", "4000"},
      {top + "slurm/job_7/step_0/memory.limit_in_bytes", "9223372036854771712"}};
  CHECK(limit_on_machine_with(files) == 4000);
}

TEST_CASE("A container sees its own control group at the top") {
  FileTree files{{"proc/self/cgroup", "4:memory:/box\\x2d1/job"},
                 {"proc/self/mountinfo",
                  "31 20 0:27 /box\\134x2d1 /my\\040groups rw - cgroup cgroup rw,memory"},
                 {"my groups/memory.limit_in_bytes", "5000"},
                 {"my groups/job/memory.limit_in_bytes", "4000"}};
  CHECK(limit_on_machine_with(files) == 4000);
  files["proc/self/cgroup"] = "4:memory:/job";
  CHECK(limit_on_machine_with(files) == 5000);
  CHECK(limit_on_machine_with({}) == HUGE_VAL);
}
