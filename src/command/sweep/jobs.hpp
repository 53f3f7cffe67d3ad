#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gegen/command.hpp"

/// Many calls of commands, side by side.
namespace gegen::command {

struct Job {
  std::string command;
  Arguments arguments;
};

/// The result of a job that gave none: it has no data, and its one note is the cause.
[[nodiscard]] Result failure(Status status, const std::string& cause);

/// Runs a job, and keeps what a table needs of its result: no blocks, and always `csv`.
/// Throws nothing but Interrupted.
[[nodiscard]] Result attempt(const Job& job);

/// Told how many of the jobs are finished.
using JobsDone = std::function<void(std::size_t)>;

/// Attempts every job, on up to `threads` threads (0: all). The results, and the integrals that
/// the current call is told of, are in the order of the jobs. `done` takes the place of their own
/// reports of progress.
[[nodiscard]] std::vector<Result> run_jobs(const std::vector<Job>& jobs, int threads,
                                           const JobsDone& done);

/// While it lives, run_jobs on this thread hands its jobs over, as to the workers of a cluster. The
/// runner works outside the current call, so it must keep the timeout itself.
class JobsElsewhere {
 public:
  using Runner = std::function<std::vector<Result>(const std::vector<Job>&, const JobsDone&)>;

  /// With null, they run here.
  explicit JobsElsewhere(const Runner* runner);
  JobsElsewhere(const JobsElsewhere&) = delete;
  JobsElsewhere& operator=(const JobsElsewhere&) = delete;
  ~JobsElsewhere();

 private:
  const Runner* previous_;
};

}  // namespace gegen::command
