#include "command/sweep/jobs.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "core/control.hpp"
#include "gegen/errors.hpp"
#include "report/formats.hpp"
#include "sim/kernels/threads.hpp"

namespace gegen::command {
namespace {

thread_local const JobsElsewhere::Runner* runner_of_jobs = nullptr;

}  // namespace

Result failure(Status status, const std::string& cause) {
  Result result;
  result.status = status;
  result.notes = {cause};
  return result;
}

Result attempt(const Job& job) {
  try {
    checkpoint();
    Result result = run(job.command, job.arguments);
    result.csv = report::main_table(result);
    result.blocks.clear();
    return result;
  } catch (const Interrupted&) {
    throw;
  } catch (const InputError& error) {
    return failure(Status::bad_input, error.what());
  } catch (const NotReached& error) {
    return failure(Status::accuracy_not_reached, error.what());
  } catch (const std::bad_alloc&) {
    return failure(Status::accuracy_not_reached, "out of memory");
  } catch (const std::exception& error) {
    return failure(Status::accuracy_not_reached, std::string("internal error: ") + error.what());
  }
}

std::vector<Result> run_jobs(const std::vector<Job>& jobs, int threads, const JobsDone& done) {
  done(0);
  if (const auto* runner = runner_of_jobs) {
    const JobsElsewhere here(nullptr);
    // The runner may fork its workers, which must not inherit this call's deadline and threads.
    const Call::Handle whole = Call::current();
    const Call none(Call::Handle{});
    return (*runner)(jobs, [&](std::size_t finished) {
      const Call joined(whole);
      done(finished);
    });
  }
  std::vector<Result> results(jobs.size());
  std::vector<std::vector<Integration>> plans(jobs.size());
  std::mutex counting;
  std::size_t finished = 0;
  const auto count = [&, whole = Call::current()](std::size_t more) {
    const Call joined(whole);
    const std::lock_guard lock(counting);
    done(finished += more);
  };
  // A simulation fills the cores itself, and counts on having the memory to itself.
  const bool take_turns = std::ranges::any_of(
      jobs, [](const Job& job) { return find_command(job.command).uses_all_cores; });
  sim::parallel_for(jobs.size(), take_turns ? 1 : threads, [&](std::size_t i) {
    // A job's own progress only keeps the clock of the whole running.
    const Call own({.progress = [&](std::string_view /*task*/, double /*fraction*/) { count(0); },
                    .explain = [&](const Integration& one) { plans[i].push_back(one); }},
                   Call::Reports::to_its_context_only);
    results[i] = attempt(jobs[i]);
    count(1);
  });
  for (const auto& plan : plans) std::ranges::for_each(plan, report_integration);
  return results;
}

JobsElsewhere::JobsElsewhere(const Runner* runner)
    : previous_(std::exchange(runner_of_jobs, runner)) {}

JobsElsewhere::~JobsElsewhere() { runner_of_jobs = previous_; }

}  // namespace gegen::command
