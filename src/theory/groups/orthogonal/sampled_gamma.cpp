#include "theory/groups/orthogonal/sampled_gamma.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "numeric/batch.hpp"
#include "theory/groups/orthogonal/conditions.hpp"
#include "theory/groups/orthogonal/label_bins.hpp"

namespace gegen::theory {
namespace {

using numeric::Dense;

constexpr std::size_t replicate_count = 16;
/// The independent point sets in a replicate.
constexpr std::size_t set_count = 4;

/// For each set, a column for each bin: the sums of weight × Y_α, and below them that of the
/// weights.
using BinSums = std::array<Dense, set_count>;

/// Adds Σ_bins mass × ζ ζᵀ. With sums a and masses w, ζ ζᵀ = Σ a_A a_Bᵀ/Σ w_A w_B over pairs of
/// sets.
void add_products(const BinSums& sums, double weight, bool divide, Dense& gamma) {
  const long size = gamma.rows();
  const long bins = sums[0].cols();
  numeric::Matrix<double> left(size, (set_count - 1) * bins);
  numeric::Matrix<double> right = left;
  for (long bin = 0; bin < bins; ++bin) {
    double mass = 0;
    double pairs = 0;
    for (const Dense& set : sums) pairs += mass * set(size, bin), mass += set(size, bin);
    const double scale = !divide     ? 2.0 / (set_count * (set_count - 1))
                         : pairs > 0 ? mass / (set_count * pairs)
                                     : 0;
    for (long i = 0; i < size; ++i) {
      double before = 0;
      for (std::size_t set = 1; set < set_count; ++set) {
        left(i, (set - 1) * bins + bin) = before += sums[set - 1](i, bin);
        right(i, (set - 1) * bins + bin) = weight * scale * sums[set](i, bin);
      }
    }
  }
  numeric::add_product(left, right, gamma.all());
}

/// What one replicate adds.
struct Replicate {
  Dense fine;
  Dense coarse;
  double unresolved = 0;
  double unseen = 0;
  double squares = 0;  ///< For correlations: the variance of the label, and its largest term.
  double largest_square = 0;
  double floor_under_signal = 0;
};

/// The values of what is known in a replicate, the points of a set for each of those, and the bins.
struct SampleSizes {
  std::size_t conditions;
  std::size_t points;
  std::size_t bins;
};

SampleSizes sizes_for(const LabelDraws& draws, const SampleQuestion& question) {
  const long size = question.harmonics.size();
  const bool many = question.split.hidden.cols() > 12;
  const std::size_t conditions = draws.outer_axes() == 0            ? 1
                                 : question.split.known.cols() == 0 ? 4
                                 : many                             ? 8
                                                                    : 16;
  const std::size_t total =
      (question.purpose == Purpose::span || size >= 100 ? 1U << 14U : 1U << 15U) / (many ? 2 : 1);
  const auto more = std::bit_ceil(static_cast<std::size_t>(std::clamp(Call::effort(), 1.0, 256.0)));
  const std::size_t points = total * more / conditions;
  const bool wide = question.purpose == Purpose::span;
  return {
      conditions, points,
      std::min<std::size_t>(wide ? 64 : 1e5 / size, points / (wide || points > 4096 ? 64 : 32))};
}

class GammaSampler {
 public:
  GammaSampler(LabelDraws draws, const SampleQuestion& question, const SampleSizes& sizes,
               std::uint64_t stream, Budget& budget)
      : draws_(std::move(draws)),
        basis_(question.harmonics,
               question.d ? Dimension(*question.d - question.split.known.cols()) : question.d),
        size_(question.harmonics.size()),
        correlation_(question.query == Query::correlation),
        points_(sizes.points),
        bin_count_(sizes.bins),
        outer_(draws_, sizes.conditions, correlation_),
        inner_(draws_.inner_axes(), points_),
        generator_(stream),
        budget_(budget) {}

  Replicate run() {
    Dense fine(size_, size_);
    Dense coarse = fine;
    double total = 0;
    for (const auto& [cube, point, weight] : outer_.choose(generator_, budget_)) {
      budget_.spend(set_count * points_ * (draws_.nanoseconds() + 3.0 * size_));
      draws_.condition(*cube, point);
      total += weight;
      correlation_ ? add_correlation(weight, fine) : add_binned(weight, fine, coarse);
    }
    // Given the rest, tr Γ is at most the number of harmonics.
    return {(fine + fine.transposed()) / (2 * total),
            (coarse + coarse.transposed()) / (2 * total),
            unresolved_ / total,
            outer_.unseen(replicate_count) * size_,
            squares_,
            largest_square_,
            floor_under_signal_};
  }

 private:
  /// Calls add(labels, Y, sum) for each block of each set, where Y[α] holds the values of Y_α, and
  /// the last of them is 1.
  template <class Add>
  BinSums sum_over_sets(long columns, Add add) {
    BinSums sums;
    std::vector<numeric::SampleBlock> values(size_ + 1);
    values.back().fill(1);
    for (Dense& sum : sums) {
      sum = Dense(size_ + 1, columns);
      inner_.scramble(generator_);
      for (std::size_t first = 0; first < points_; first += numeric::block_size) {
        const auto& labels = draws_.draw(inner_, first);
        basis_.evaluate(draws_.hidden_coordinates(), std::span(values.data(), size_));
        add(labels, values, sum);
      }
      sum = sum / points_;
    }
    return sums;
  }

  std::vector<LabelDraws::Label> pilot() {
    std::vector<LabelDraws::Label> labels;
    inner_.scramble(generator_);
    for (std::size_t first = 0; first < points_ / 2; first += numeric::block_size) {
      const auto& drawn = draws_.draw(inner_, first).all;
      labels.insert(labels.end(), drawn.begin(), drawn.end());
    }
    return labels;
  }

  /// The ties of the pilot that hold labels which are not equal, as where a term saturates or is
  /// tiny beside another. A tie is missed only if few of its labels are of that kind.
  std::vector<bool> false_ties(const LabelBins& bins) {
    constexpr int comparisons = 8;
    std::vector<bool> is_false(bins.size());
    std::vector<int> left(bins.size());
    for (const std::size_t bin : bins.ties()) left[bin] = comparisons;
    std::map<std::size_t, LabelDraws::Source> first_met;
    std::vector<std::size_t> found;
    for (std::size_t first = 0; first < points_ / 2 && std::ranges::max(left) > 0;
         first += numeric::block_size) {
      bins.find(draws_.draw(inner_, first).all, found);
      for (std::size_t i = 0; i < found.size(); ++i) {
        if (left[found[i]] == 0) continue;
        const auto [other, is_first] = first_met.try_emplace(found[i], draws_.source(i));
        if (is_first) continue;
        is_false[found[i]] = draws_.differ(draws_.source(i), other->second, budget_);
        left[found[i]] = is_false[found[i]] ? 0 : left[found[i]] - 1;
      }
    }
    return is_false;
  }

  /// Σ mass × tr Cov(Y | bin) over the chosen bins, on the pilot. Telling their labels apart could
  /// add no more than that to tr Γ.
  double variance_within(const LabelBins& bins, const std::vector<bool>& is_chosen) {
    const std::size_t count = points_ / 2;
    std::vector<numeric::SampleBlock> values(size_);
    Dense sums(size_, bins.size());
    std::vector<double> mass(bins.size());
    double variance = 0;
    std::vector<std::size_t> found;
    for (std::size_t first = 0; first < count; first += numeric::block_size) {
      const auto& drawn = draws_.draw(inner_, first);
      basis_.evaluate(draws_.hidden_coordinates(), values);
      bins.find(drawn.all, found);
      for (std::size_t i = 0; i < found.size(); ++i) {
        if (!is_chosen[found[i]]) continue;
        mass[found[i]] += drawn.all[i].weight;
        for (long a = 0; a < size_; ++a) {
          const double value = values[a][drawn.sample[i]];
          sums(a, found[i]) += drawn.all[i].weight * value;
          variance += drawn.all[i].weight * value * value;
        }
      }
    }
    for (std::size_t bin = 0; bin < bins.size(); ++bin)
      for (long a = 0; a < size_ && mass[bin] > 0; ++a)
        variance -= sums(a, bin) * sums(a, bin) / mass[bin];
    return std::max(variance, 0.0) / count;
  }

  /// Whether the first labels of a block are not all equal.
  bool label_varies() {
    constexpr std::size_t comparisons = 8;
    const std::size_t count = std::min(draws_.draw(inner_, 0).all.size(), comparisons + 1);
    for (std::size_t i = 1; i < count; ++i)
      if (draws_.differ(draws_.source(i), draws_.source(0), budget_)) return true;
    return false;
  }

  void add_binned(double weight, Dense& fine, Dense& coarse) {
    std::vector<double> labels;
    for (const auto& label : pilot()) labels.push_back(label.y);
    LabelBins bins(std::move(labels), bin_count_);
    if (const auto is_false = false_ties(bins); std::ranges::count(is_false, true) > 0) {
      bins.merge_small(is_false);
      unresolved_ += weight * variance_within(bins, false_ties(bins));
    }
    std::vector<std::size_t> found;
    const auto add = [&](const LabelDraws::Labels& drawn, const auto& values, Dense& sum) {
      bins.find(drawn.all, found);
      for (std::size_t i = 0; i < found.size(); ++i) {
        double* column = &sum(0, found[i]);
        const double mass = drawn.all[i].weight;
        for (std::size_t a = 0; a < values.size(); ++a)
          column[a] += mass * values[a][drawn.sample[i]];
      }
    };
    const BinSums sums = sum_over_sets(bins.size(), add);
    const double before = fine.trace();
    add_products(sums, weight, true, fine);
    // Where the posterior jumps, as between two modes, the pilot misplaces an edge. The coarse bins
    // may share that edge, and then do not show the loss. This share of Γ, over √points, covers it.
    constexpr double misplaced_share = 0.15;
    if (bins.size() > 2 * bins.ties().size() + 1)
      unresolved_ += std::max(fine.trace() - before, 0.0) * misplaced_share / std::sqrt(points_);
    BinSums wide;
    for (std::size_t set = 0; set < set_count; ++set) {
      wide[set] = Dense(size_ + 1, bins.coarse(bins.size() - 1) + 1);
      for (long bin = 0; bin < sums[set].cols(); ++bin)
        wide[set].add_to_column(bins.coarse(bin), 1, sums[set].col(bin));
    }
    add_products(wide, weight, true, coarse);
  }

  void add_correlation(double weight, Dense& gamma) {
    double mass = 0;
    double centre = 0;
    for (const auto& label : pilot()) mass += label.weight, centre += label.weight * label.y;
    centre /= mass;
    // The variance has a floor, so that rounding errors of a constant label are no signal.
    const double floor = weight * 1e-20 * centre * centre;
    squares_ += floor;
    if (label_varies()) floor_under_signal_ += floor;
    const double share = weight / (set_count * points_);
    const auto add = [&](const LabelDraws::Labels& drawn, const auto& values, Dense& sum) {
      numeric::SampleBlock deviations{};
      for (std::size_t i = 0; i < drawn.all.size(); ++i) {
        const double deviation = drawn.all[i].y - centre;
        deviations[drawn.sample[i]] += drawn.all[i].weight * deviation;
        const double square = share * drawn.all[i].weight * deviation * deviation;
        squares_ += square;
        largest_square_ = std::max(largest_square_, square);
      }
      for (long a = 0; a < size_; ++a)
        sum(a, 0) +=
            std::transform_reduce(deviations.begin(), deviations.end(), values[a].begin(), 0.0);
    };
    add_products(sum_over_sets(1, add), weight, false, gamma);
  }

  LabelDraws draws_;
  HarmonicValues basis_;
  long size_;
  bool correlation_;
  std::size_t points_;
  std::size_t bin_count_;
  Conditions outer_;
  numeric::Sobol inner_;
  std::mt19937_64 generator_;
  Budget& budget_;
  double squares_ = 0;
  double largest_square_ = 0;
  double floor_under_signal_ = 0;
  double unresolved_ = 0;
};

}  // namespace

MeasuredMatrix sample_gamma(const SampleQuestion& question, const Sampling& sampling,
                            Budget& budget) {
  const LabelDraws draws(question.model, question.d, question.split, budget);
  const SampleSizes sizes = sizes_for(draws, question);
  std::vector<Replicate> replicates(replicate_count);
  std::vector<Budget> shares(replicate_count, budget.share(1.0 / replicate_count));
  sampling.for_each(replicate_count, [&](std::size_t k) {
    std::seed_seq seeds{sampling.seed, sampling.seed >> 32U, k,
                        static_cast<std::uint64_t>(question.harmonics.degree)};
    replicates[k] = GammaSampler(draws, question, sizes, std::mt19937_64(seeds)(), shares[k]).run();
  });
  for (const Budget& share : shares) budget.charge(share);

  const long size = question.harmonics.size();
  MeasuredMatrix gamma{{}, Dense(size, size), 0, replicates[0].unseen};
  Replicate all;
  for (Replicate& one : replicates) {
    gamma.replicates.push_back(std::move(one.fine));
    gamma.coarse += one.coarse / replicate_count;
    gamma.unresolved += one.unresolved / replicate_count;
    all.squares += one.squares, all.floor_under_signal += one.floor_under_signal;
    all.largest_square = std::max(all.largest_square, one.largest_square);
  }
  if (question.query != Query::correlation) return gamma;
  // The floor on the variance may take this share of a label that does vary.
  constexpr double most_floor = 1e-4;
  if (all.floor_under_signal > most_floor * all.squares) throw NotReached(labels_too_close);
  if (!(all.largest_square <= 0.05 * all.squares))
    throw NotReached(
        "the label's variance rests on values too rare to sample its correlations, if it has any");
  gamma.coarse = gamma.mean();
  return gamma.map([&](const Dense& one) {
    return one * (replicate_count * sizes.conditions / (all.squares + 1e-300));
  });
}

}  // namespace gegen::theory
