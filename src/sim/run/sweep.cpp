#include "sim/run/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/control.hpp"
#include "sim/data/dataset.hpp"
#include "sim/kernels/threads.hpp"

namespace gegen::sim {
namespace {

std::pair<std::int64_t, std::int64_t> trials_at(const Point& point, const Trials& trials) {
  return point.own_trials.value_or(std::pair(trials.first, trials.count));
}

}  // namespace

Procedure searching_for(double level, Procedure procedure, std::int64_t first_guess) {
  const auto search = [=, run = procedure.run](std::int64_t limit, const Stream& stream,
                                               int threads) -> Outcome {
    std::int64_t low = 1;
    std::int64_t high = 0;
    double reached = 0;
    for (std::int64_t m = std::min(first_guess, limit);
         high == 0 || high - low > 1 + low / search_parts;) {
      const double overlap2 = run(m, {stream}, threads)[0][0];
      (overlap2 >= level * level ? high : low) = m;
      if (high == m) reached = overlap2;
      if (low == limit) return {overlap2, HUGE_VAL};
      m = high == 0 ? std::min(2 * m, limit) : (low + high) / 2;
    }
    return {reached, static_cast<double>(high)};
  };
  procedure.run = [search](std::int64_t limit, const std::vector<Stream>& streams, int threads) {
    return std::vector{search(limit, streams[0], threads)};
  };
  procedure.batch = 1;
  return procedure;
}

void sweep(const std::vector<Point>& points, const Trials& trials, Journal& journal) {
  struct Job {
    const Point* point;
    std::vector<std::int64_t> trials;
    [[nodiscard]] double work() const {
      return static_cast<double>(point->m) * static_cast<double>(trials.size()) *
             (point->procedure.batch > 1 ? 1.0 : static_cast<double>(point->d));
    }
  };
  const int threads = trials.threads == 0 ? available_threads() : trials.threads;
  std::vector<Job> jobs;
  double bytes = 1;
  for (const Point& point : points) {
    bytes = std::max(bytes, point.procedure.bytes(static_cast<double>(point.m)));
    const auto [first, count] = trials_at(point, trials);
    const std::size_t batch =
        std::min<std::size_t>(point.procedure.batch, (count + threads - 1) / threads);
    for (std::int64_t trial = first; trial < first + count; ++trial) {
      if (journal.trials().contains({point.d, point.m, trial})) continue;
      if (jobs.empty() || jobs.back().point != &point || jobs.back().trials.size() == batch)
        jobs.push_back({&point, {}});
      jobs.back().trials.push_back(trial);
    }
  }
  require_memory(bytes);
  double total = 0;
  for (const Job& job : jobs) total += job.work();
  // Large data sets are held one at a time, and the threads share each pass over them.
  const bool share_passes = bytes * threads > 256e6 || jobs.size() == 1;
  const Dataset::MemoryReuse reuse;
  std::mutex mutex;
  double done = 0;
  report_progress("simulating", 0);
  parallel_for(jobs.size(), share_passes ? 1 : threads, [&](std::size_t i) {
    checkpoint();
    const auto& [d, m, procedure, own_trials] = *jobs[i].point;
    std::vector<Stream> streams;
    for (const std::int64_t trial : jobs[i].trials)
      streams.push_back(Stream(trials.seed, trial).fork(d).fork(trials.share_data ? 0 : m));
    const auto outcomes = procedure.run(m, streams, share_passes ? threads : 1);
    const std::lock_guard lock(mutex);
    for (std::size_t k = 0; k < outcomes.size(); ++k)
      journal.add({d, m, jobs[i].trials[k]}, outcomes[k]);
    report_progress("simulating", (done += jobs[i].work()) / total);
  });
}

std::vector<double> column_of(const Journal& journal, const Point& point, const Trials& trials,
                              std::size_t column) {
  std::vector<double> values;
  const auto [first, count] = trials_at(point, trials);
  const auto end = journal.trials().lower_bound({point.d, point.m, first + count});
  for (auto row = journal.trials().lower_bound({point.d, point.m, first}); row != end; ++row)
    values.push_back(row->second[column]);
  return values;
}

}  // namespace gegen::sim
