#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "sim/kernels/random.hpp"

namespace gegen::sim {

/// What one trial measured: the squared overlap and the hitting time, or for detection the
/// statistic and its value under the null. NaN is "not measured", and infinity "never".
using Outcome = std::array<double, 2>;

/// An algorithm, set up for one model and one dimension. Safe to share between threads.
struct Procedure {
  /// One outcome for each stream, from m samples. It may use `threads` itself.
  std::function<std::vector<Outcome>(std::int64_t m, std::vector<Stream> streams, int threads)> run;
  /// The memory of one call.
  std::function<double(double m)> bytes = [](double /*m*/) { return 0.0; };
  std::size_t batch = 1;  ///< The number of streams that suits one call.
};

/// A search ends once it knows m to one part in this many.
inline constexpr int search_parts = 50;

/// Each trial searches for the least m ≤ limit at which its overlap reaches `level`, to 2%, on
/// ever longer beginnings of one data set. That m is its hitting time.
[[nodiscard]] Procedure searching_for(double level, Procedure procedure, std::int64_t first_guess);

/// The finished trials of a run, by (d, m, trial). With a path, each is appended to that file at
/// once.
class Journal {
 public:
  using Key = std::array<std::int64_t, 3>;

  Journal() = default;
  /// The file must be new, or with `resume` have been begun with the same settings and columns.
  /// `method` follows the settings of an algorithm that has changed since a release, whose files
  /// lack it.
  Journal(const std::string& path, const std::string& settings, const std::string& columns,
          bool resume, const std::string& method = {});

  void add(const Key& key, const Outcome& outcome);
  [[nodiscard]] const std::map<Key, Outcome>& trials() const { return trials_; }
  /// Whether the file was begun without the method.
  [[nodiscard]] bool predates_method() const { return predates_method_; }

 private:
  void read(const std::string& head, const std::string& former_head);

  std::map<Key, Outcome> trials_;
  std::optional<GrowingFile> file_;
  bool predates_method_ = false;
};

struct Point {
  std::int64_t d;
  std::int64_t m;
  Procedure procedure;
  /// The first of its trials and their count, if they are not those of the sweep.
  std::optional<std::pair<std::int64_t, std::int64_t>> own_trials = {};
};

struct Trials {
  std::int64_t count = 16;
  std::uint64_t seed = 0;
  int threads = 0;
  std::int64_t first = 0;
  bool share_data = false;  ///< A trial's stream is then free of m.
};

/// Runs the trials that the journal lacks. A trial's stream depends on the seed, d, m and its
/// number alone. Throws InputError beforehand if one of them would not fit in memory.
void sweep(const std::vector<Point>& points, const Trials& trials, Journal& journal);

/// Column `column` of the outcomes that the journal has of these trials at one point.
[[nodiscard]] std::vector<double> column_of(const Journal& journal, const Point& point,
                                            const Trials& trials, std::size_t column);

}  // namespace gegen::sim
