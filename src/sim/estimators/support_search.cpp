#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "core/control.hpp"
#include "gegen/errors.hpp"
#include "sim/data/dataset.hpp"
#include "sim/estimators/sequential.hpp"

namespace gegen::sim {
namespace {

/// The label itself if it has few values, else its octile.
std::vector<std::int64_t> label_classes(const std::vector<double>& labels) {
  std::vector<double> edges = labels;
  std::ranges::sort(edges);
  std::vector<double> octiles;
  for (std::size_t k = 1; k < 8; ++k) octiles.push_back(edges[k * edges.size() / 8]);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  if (edges.size() > 64) edges = octiles;
  std::vector<std::int64_t> classes;
  for (const double y : labels)
    classes.push_back(std::ranges::upper_bound(edges, y) - edges.begin());
  return classes;
}

/// The score of a set S is Σ_c (Σ_(i∈c) x_(i,S))²/|c| over the classes c of samples.
class ParityTests {
 public:
  ParityTests(const Dataset& data, const std::vector<std::int64_t>& classes,
              const std::set<int>& known) {
    std::map<std::int64_t, std::vector<std::size_t>> members;
    for (std::size_t i = 0; i < data.size(); ++i) members[classes[i]].push_back(i);
    for (const auto& entry : members) sizes_.push_back(entry.second.size());
    for (int j = 0; j < static_cast<int>(data.dimension()); ++j) {
      if (known.contains(j)) continue;
      std::vector<std::uint64_t>& bits = columns_.emplace_back(j, 0).second;
      for (const auto& entry : members) {
        for (std::size_t k = 0; k < entry.second.size(); ++k) {
          if (k % 64 == 0) bits.push_back(0);
          bits.back() |= static_cast<std::uint64_t>(data.z(entry.second[k], j) < 0) << (k % 64);
        }
      }
    }
  }

  /// The coordinates of the best sets of this size, until there are `count` of them.
  std::set<int> best_coordinates(int size, std::size_t count) {
    search(0, size, std::vector<std::uint64_t>(columns_[0].second.size()));
    std::set<int> found;
    for (const auto& entry : best_)
      for (const int j : entry.second)
        if (found.size() < count) found.insert(j);
    return found;
  }

 private:
  void search(std::size_t first, int left, const std::vector<std::uint64_t>& parity) {
    checkpoint();
    std::vector<std::uint64_t> longer(parity.size());
    for (std::size_t j = first; j < columns_.size(); ++j) {
      std::ranges::transform(parity, columns_[j].second, longer.begin(), std::bit_xor());
      set_.push_back(columns_[j].first);
      left > 1 ? search(j + 1, left - 1, longer) : score(longer.data());
      set_.pop_back();
    }
  }

  void score(const std::uint64_t* word) {
    constexpr std::size_t kept = 4096;
    double total = 0;
    for (const std::size_t size : sizes_) {
      auto sum = static_cast<double>(size);
      for (std::size_t k = 0; k < size; k += 64) sum -= 2 * std::popcount(*word++);
      total += sum * sum / size;
    }
    if (best_.size() < kept || total > best_.rbegin()->first) best_.emplace(total, set_);
    if (best_.size() > kept) best_.erase(std::prev(best_.end()));
  }

  std::vector<std::size_t> sizes_;
  std::vector<std::pair<int, std::vector<std::uint64_t>>> columns_;
  std::vector<int> set_;
  std::multimap<double, std::vector<int>, std::greater<>> best_;
};

}  // namespace

Procedure support_search(const model::Model& model, std::int64_t d,
                         const std::vector<Stage>& stages) {
  const auto dimension = static_cast<double>(d);
  std::set<int> truth;
  for (const Stage& stage : stages) {
    if (std::pow(dimension, stage.degree) / std::tgamma(stage.degree + 1) > 1e11)
      throw InputError("the search is limited to 1e11 parities a step");
    truth.insert(stage.coordinates.begin(), stage.coordinates.end());
  }
  const auto run = [=, sampler = Sampler(model, dimension)](
                       std::int64_t m, std::vector<Stream> streams, int threads) {
    Dataset data(sampler, m, streams[0], threads);
    // Ties go to the first set, so the support must not stand first.
    std::vector<int> place(d);
    for (int j = 0; j < d; ++j) place[j] = j;
    for (int j = 0; j < d; ++j) {
      const auto other = static_cast<int>(j + streams[0]() % (d - j));
      std::swap(place[j], place[other]);
      for (std::size_t i = 0; i < data.size(); ++i) std::swap(data.z(i, j), data.z(i, other));
    }
    std::vector<std::int64_t> classes = label_classes(data.y);
    std::set<int> known;
    for (const Stage& stage : stages) {
      for (const int j : ParityTests(data, classes, known)
                             .best_coordinates(stage.degree, stage.coordinates.size())) {
        known.insert(j);
        for (std::size_t i = 0; i < data.size(); ++i)
          classes[i] = 2 * classes[i] + (data.z(i, j) < 0 ? 1 : 0);
      }
    }
    const bool right = known.size() == truth.size() &&
                       std::ranges::all_of(known, [&](int j) { return truth.contains(place[j]); });
    return std::vector{Outcome{right ? 1.0 : 0.0, NAN}};
  };
  return {run, [=](double m) { return 2 * Dataset::bytes(dimension, m); }};
}

}  // namespace gegen::sim
