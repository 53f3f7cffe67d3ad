#include "theory/groups/orthogonal/sampled_gamma.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "numeric/batch.hpp"
#include "theory/groups/orthogonal/ball_basis.hpp"
#include "theory/groups/orthogonal/conditions.hpp"
#include "theory/groups/orthogonal/label_bins.hpp"

namespace gegen::theory {
namespace {

using numeric::Dense;

constexpr std::size_t replicate_count = 16;
/// The independent point sets in a replicate.
constexpr std::size_t set_count = 4;

constexpr const char* labels_too_close =
    "labels that differ lie too close together for double precision, where a term saturates or is "
    "tiny beside another";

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

class GammaSampler {
 public:
  GammaSampler(const model::Model& model, Dimension d, const Split& split, int degree, Query query,
               Purpose purpose, Budget& budget)
      : draws_(model, d, split, budget),
        basis_(d ? Dimension(*d - split.known.cols()) : d, split.hidden.cols(), degree),
        size_(static_cast<long>(basis_.size())),
        correlation_(query == Query::correlation),
        conditions_(draws_.outer_axes() == 0  ? 1
                    : split.known.cols() == 0 ? 4
                                              : 16),
        points_((purpose == Purpose::threshold ? 1U << 17U
                 : size_ < 100                 ? 1U << 15U
                                               : 1U << 14U) /
                conditions_),
        bin_count_(std::min<std::size_t>(
            purpose == Purpose::span ? 64 : 1e5 / size_,
            points_ / (purpose == Purpose::span || points_ > 4096 ? 64 : 32))),
        outer_(draws_, conditions_, correlation_),
        inner_(draws_.inner_axes(), points_),
        generator_(degree),
        budget_(budget) {}

  SampledMatrix run() {
    SampledMatrix result{{}, Dense(size_, size_)};
    for (std::size_t replicate = 0; replicate < replicate_count; ++replicate) {
      Dense fine(size_, size_);
      Dense coarse = fine;
      double total = 0;
      unresolved_ = 0;
      for (const auto& [cube, point, weight] : outer_.choose(generator_, budget_)) {
        budget_.spend(set_count * points_ * (draws_.nanoseconds() + 3.0 * size_));
        draws_.condition(*cube, point);
        total += weight;
        correlation_ ? add_correlation(weight, fine) : add_binned(weight, fine, coarse);
      }
      result.replicates.emplace_back((fine + fine.transposed()) / (2 * total));
      result.coarse += (coarse + coarse.transposed()) / (2 * total * replicate_count);
      result.unresolved += unresolved_ / (total * replicate_count);
    }
    // Given the rest, tr Γ is at most the number of harmonics.
    result.unseen = outer_.unseen(replicate_count) * size_;
    if (!correlation_) return result;
    // The floor on the variance may take this share of a label that does vary.
    constexpr double most_floor = 1e-4;
    if (floor_under_signal_ > most_floor * squares_) throw NotReached(labels_too_close);
    if (!(largest_square_ <= 0.05 * squares_))
      throw NotReached("the label's tails are too heavy to sample its correlations, if it has any");
    result.coarse = result.mean();
    return result.map([&](const Dense& gamma) {
      return gamma * (replicate_count * conditions_ / (squares_ + 1e-300));
    });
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
    add_products(sums, weight, true, fine);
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
  BallBasis basis_;
  long size_;
  bool correlation_;
  std::size_t conditions_;  ///< Values of what is known, in a replicate.
  std::size_t points_;      ///< In a set, for each of those.
  std::size_t bin_count_;
  Conditions outer_;
  numeric::Sobol inner_;
  std::mt19937_64 generator_;
  Budget& budget_;
  double squares_ = 0;
  double largest_square_ = 0;
  double floor_under_signal_ = 0;
  double unresolved_ = 0;  ///< In this replicate.
};

/// Four such errors cover a bias that falls as slowly as the square root of the bins' width, and
/// all that false ties and unseen regimes may hide.
Quantity with_bin_bias(const SampledMatrix& matrix, double standard_error,
                       double (*norm)(const Dense&)) {
  // Past this share of the value, the interval would say nothing.
  constexpr double most_unresolved = 0.4;
  const double value = norm(matrix.mean());
  const double error = std::hypot(standard_error, (value - norm(matrix.coarse)) / 2, 1e-12);
  if (matrix.unresolved > std::max(most_unresolved * value, error))
    throw NotReached(labels_too_close);
  return Sampled{value, std::hypot(error, (matrix.unresolved + matrix.unseen) / 3)};
}

}  // namespace

Dense SampledMatrix::mean() const {
  Dense sum(coarse.rows(), coarse.cols());
  for (const auto& replicate : replicates) sum += replicate;
  return sum / replicates.size();
}

SampledMatrix SampledMatrix::map(const std::function<Dense(const Dense&)>& linear,
                                 double gain) const {
  SampledMatrix image{{}, linear(coarse), gain * unresolved, gain * unseen};
  for (const auto& replicate : replicates) image.replicates.push_back(linear(replicate));
  return image;
}

double SampledMatrix::standard_error() const {
  const Dense centre = mean();
  double squares = 0;
  for (const auto& replicate : replicates) squares += std::pow((replicate - centre).norm(), 2);
  return std::sqrt(squares / (replicates.size() * (replicates.size() - 1.0)));
}

Quantity SampledMatrix::trace() const {
  const double error =
      map([](const Dense& a) { return Dense::identity(1) * a.trace(); }).standard_error();
  return with_bin_bias(*this, error, [](const Dense& a) { return a.trace(); });
}

Quantity SampledMatrix::frobenius() const {
  return with_bin_bias(*this, standard_error(), [](const Dense& a) { return a.norm(); });
}

Quantity SampledMatrix::top_eigenvalue() const {
  // Noise moves the top by its part among the eigenvalues near the top, and the rest to second
  // order.
  const double noise = standard_error();
  const numeric::Eigensystem axes = eigensystem(mean());
  const Dense near =
      axes.vectors.last_columns(std::max(1L, axes.count_above(axes.values.back() - 20 * noise)));
  const double error =
      map([&](const Dense& a) { return near.transposed() * a * near; }).standard_error() +
      noise / 20;
  return with_bin_bias(*this, error, [](const Dense& a) { return eigensystem(a).values.back(); });
}

SampledMatrix sample_gamma(const model::Model& model, Dimension d, const Split& split, int degree,
                           Query query, Purpose purpose, Budget& budget) {
  const long h = split.hidden.cols();
  if (numeric::binomial(degree + h - 1, h - 1) > most_sampled_harmonics || degree > 16)
    throw NotReached("sampling is limited to degree 16, and to " +
                     std::to_string(most_sampled_harmonics) + " harmonics of one degree");
  return GammaSampler(model, d, split, degree, query, purpose, budget).run();
}

}  // namespace gegen::theory
