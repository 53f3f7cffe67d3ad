#include "theory/groups/orthogonal/sampled_gamma.hpp"

#include <algorithm>
#include <numeric>

#include "numeric/batch.hpp"
#include "theory/groups/orthogonal/ball_basis.hpp"

namespace gegen::theory {
namespace {

using numeric::Dense;

constexpr std::size_t replicate_count = 16;
/// The independent point sets in a replicate.
constexpr std::size_t set_count = 4;

/// Bins of about equal count, in which a value that repeats stands alone.
struct Bins {
  std::vector<double> edges;
  std::vector<std::size_t> coarse;  ///< For each bin, the wider one that holds it.

  Bins(std::vector<double> pilot, std::size_t count) {
    std::ranges::sort(pilot);
    // Labels that differ by rounding alone are equal, or the rounding would be a signal.
    const double typical =
        std::max(std::abs(pilot[pilot.size() / 4]), std::abs(pilot[3 * pilot.size() / 4]));
    const auto margin = [&](double y) { return 1e-12 * std::abs(y) + 1e-13 * typical + 1e-300; };
    std::size_t filled = 0;
    std::size_t merged = 0;
    coarse.push_back(0);
    const auto cut = [&](double edge, bool always) {
      if (!edges.empty() && edge <= edges.back()) return;
      edges.push_back(edge);
      filled = 0;
      merged = always ? 0 : (merged + 1) % 4;
      coarse.push_back(coarse.back() + (merged == 0 ? 1 : 0));
    };
    for (std::size_t first = 0, end = 0; first < pilot.size(); first = end) {
      const double y = pilot[first];
      while (end < pilot.size() && pilot[end] <= y + margin(y)) ++end;
      filled += end - first;
      const bool atom = end - first > 2;
      if (atom) cut(y - margin(y), true);
      if (atom || (filled * count >= pilot.size() && end < pilot.size())) cut(y + margin(y), atom);
    }
  }
  /// The bin of each label. The bisections advance together and without branches, since the
  /// processor cannot guess a random label's bin.
  void find(std::span<const LabelDraws::Label> labels, std::vector<std::size_t>& bins) const {
    bins.assign(labels.size(), 0);
    for (std::size_t count = edges.size() + 1; count > 1; count -= count / 2)
      for (std::size_t i = 0; i < labels.size(); ++i)
        bins[i] +=
            static_cast<std::size_t>(edges[bins[i] + count / 2 - 1] <= labels[i].y) * (count / 2);
  }
};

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
        outer_(std::max<std::size_t>(draws_.outer_axes(), 1), conditions_),
        inner_(draws_.inner_axes(), points_),
        generator_(degree),
        budget_(budget) {}

  SampledMatrix run() {
    SampledMatrix result{{}, Dense(size_, size_)};
    for (std::size_t replicate = 0; replicate < replicate_count; ++replicate) {
      Dense fine(size_, size_);
      Dense coarse = fine;
      double total = 0;
      outer_.scramble(generator_);
      for (std::size_t point = 0; point < conditions_; ++point) {
        budget_.spend(set_count * points_ * (draws_.nanoseconds() + 3.0 * size_));
        const double weight = draws_.condition(outer_, point);
        total += weight;
        correlation_ ? add_correlation(weight, fine) : add_binned(weight, fine, coarse);
      }
      result.replicates.emplace_back((fine + fine.transposed()) / (2 * total));
      result.coarse += (coarse + coarse.transposed()) / (2 * total * replicate_count);
    }
    if (!correlation_) return result;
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

  void add_binned(double weight, Dense& fine, Dense& coarse) {
    std::vector<double> labels;
    for (const auto& label : pilot()) labels.push_back(label.y);
    const Bins bins(labels, bin_count_);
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
    const BinSums sums = sum_over_sets(std::ssize(bins.coarse), add);
    add_products(sums, weight, true, fine);
    BinSums wide;
    for (std::size_t set = 0; set < set_count; ++set) {
      wide[set] = Dense(size_ + 1, static_cast<long>(bins.coarse.back()) + 1);
      for (long bin = 0; bin < sums[set].cols(); ++bin)
        wide[set].add_to_column(bins.coarse[bin], 1, sums[set].col(bin));
    }
    add_products(wide, weight, true, coarse);
  }

  void add_correlation(double weight, Dense& gamma) {
    double mass = 0;
    double centre = 0;
    for (const auto& label : pilot()) mass += label.weight, centre += label.weight * label.y;
    centre /= mass;
    // The variance has a floor, so that rounding errors of a constant label are no signal.
    squares_ += weight * 1e-20 * centre * centre;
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
  numeric::Sobol outer_;
  numeric::Sobol inner_;
  std::mt19937_64 generator_;
  Budget& budget_;
  double squares_ = 0;
  double largest_square_ = 0;
};

/// Four such errors cover a bias that falls as slowly as the square root of the bins' width.
Quantity with_bin_bias(const SampledMatrix& matrix, double standard_error,
                       double (*norm)(const Dense&)) {
  const double value = norm(matrix.mean());
  return Sampled{value, std::hypot(standard_error, (value - norm(matrix.coarse)) / 2, 1e-12)};
}

}  // namespace

Dense SampledMatrix::mean() const {
  Dense sum(coarse.rows(), coarse.cols());
  for (const auto& replicate : replicates) sum += replicate;
  return sum / replicates.size();
}

SampledMatrix SampledMatrix::map(const std::function<Dense(const Dense&)>& linear) const {
  SampledMatrix image{{}, linear(coarse)};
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
