#include "sim/estimators/sampled_spectrum.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/control.hpp"
#include "sim/data/sampler.hpp"
#include "sim/kernels/polynomials.hpp"
#include "sim/kernels/threads.hpp"

namespace gegen::sim {
namespace {

/// The rounding error of a label such as (g + 0.7) − g depends on g, and must not count as signal.
double without_last_bits(double label) {
  constexpr int kept_bits = 44;
  int exponent = 0;
  const double mantissa = std::frexp(label, &exponent);
  return std::ldexp(std::round(std::ldexp(mantissa, kept_bits)), exponent - kept_bits);
}

/// The draws in the order of their labels, and of their drawing where labels tie.
std::vector<std::size_t> label_order(const std::vector<double>& labels) {
  std::vector<std::pair<double, std::size_t>> keys;
  for (std::size_t i = 0; i < labels.size(); ++i)
    keys.emplace_back(std::isnan(labels[i]) ? HUGE_VAL : without_last_bits(labels[i]), i);
  std::sort(keys.begin(), keys.end());
  std::vector<std::size_t> order;
  for (const auto& key : keys) order.push_back(key.second);
  return order;
}

/// A draw looks along the order for a partner, and takes each that it meets with a chance in
/// proportion to its weight, which undoes the tilt. The ways differ in the weight that is divided
/// by.
enum Pairing : std::uint8_t {
  fine,    ///< The largest nearby, so that the tails are resolved as finely as they are drawn.
  coarse,  ///< Four times that: as if there were a quarter of the draws.
  plain,   ///< The largest of all: as if there were no tilt.
  pairing_count
};
using Chances = std::array<double, pairing_count>;

std::vector<Chances> pairing_chances(const std::vector<double>& weights) {
  // Halving the chances averages over more partners, which halves the noise.
  constexpr double damping = 2;
  // Enough draws that the largest weight of a label is nearly always among them.
  constexpr std::size_t block = 8;
  std::vector<double> heaviest(weights.size() / block + 3, std::numeric_limits<double>::min());
  for (std::size_t i = 0; i < weights.size(); ++i)
    heaviest[i / block + 1] = std::max(heaviest[i / block + 1], weights[i]);
  std::vector<Chances> chances;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double nearby = *std::max_element(&heaviest[i / block], &heaviest[i / block] + 3);
    const double share = weights[i] / damping;
    chances.push_back({share / nearby, share / (4 * nearby), share / TiltedDraws::heaviest});
  }
  return chances;
}

/// What one trial gives for one degree.
struct DegreeTally {
  Chances signal{};
  double norm = 0;      ///< E Q², which is 1.
  double one_draw = 0;  ///< The most that one draw of the bulk adds to that.
  /// In the far tails, how much more the very next draw gives than the fine pairing.
  double unpaired = 0;
  double correlation = 0;
  /// The largest term of the correlation, with the label in place of its mean if that is larger,
  /// and how far out it was drawn.
  std::pair<double, double> largest_term{};
  double farthest = 0;  ///< Of the draws that have a term.
  double largest_mean = 0;
};

/// A draw that weighs less is more likely tilted than plain. That begins near 2.4 deviations.
constexpr double light = TiltedDraws::heaviest / 2;

/// Whether a draw and those beside it are all ones that a plain sample would hardly have. So few
/// may share their label that the search for a partner runs past them.
bool is_far_out(const std::vector<double>& weights, std::size_t i) {
  constexpr std::size_t beside = 2;
  for (std::size_t k = i - std::min(i, beside); k <= i + beside && k < weights.size(); ++k)
    if (weights[k] > light) return false;
  return true;
}

/// Adds `scale` times the sum of w Q Q′, averaged over the choice of the partner on either side.
void add_pairs(const std::vector<double>& q, const std::vector<double>& weights,
               const std::vector<Chances>& chances, double scale, DegreeTally& tally) {
  Chances before{};
  Chances after{};
  Chances sums{};
  double largest = 0;
  const auto add_unpaired = [&](std::size_t i, std::size_t next, double partner) {
    if (next >= q.size() || !is_far_out(weights, i)) return;
    // The tilt favours a larger partner, which is not counted.
    const double nearest = std::clamp(q[next], -std::abs(q[i]), std::abs(q[i]));
    tally.unpaired += scale / 2 * weights[i] * q[i] * (nearest - partner);
  };
  for (std::size_t i = 0, j = q.size() - 1; i < q.size(); ++i, --j) {
    add_unpaired(i, i - 1, before[fine]);
    add_unpaired(j, j + 1, after[fine]);
    for (std::size_t way = 0; way < pairing_count; ++way) {
      sums[way] += weights[i] * q[i] * before[way] + weights[j] * q[j] * after[way];
      before[way] += chances[i][way] * (q[i] - before[way]);
      after[way] += chances[j][way] * (q[j] - after[way]);
    }
    tally.norm += scale * weights[i] * q[i] * q[i];
    if (weights[i] > light) largest = std::max(largest, weights[i] * q[i] * q[i]);
  }
  for (std::size_t way = 0; way < pairing_count; ++way) tally.signal[way] += scale * sums[way] / 2;
  tally.one_draw += scale * largest;
}

void add_correlation(const TiltedDraws& draws, const std::vector<double>& q, DegreeTally& tally) {
  for (std::size_t i = 0; i < q.size(); ++i) {
    if (!std::isfinite(draws.mean[i]) || draws.weight[i] == 0) continue;
    const double factor = draws.weight[i] * q[i];
    const double size = std::fmax(std::abs(draws.y[i]), std::abs(draws.mean[i]));
    tally.correlation += factor * draws.mean[i] / static_cast<double>(q.size());
    tally.largest_term =
        std::max(tally.largest_term, {std::abs(factor) * size, std::abs(draws.source[i])});
    tally.largest_mean = std::max(tally.largest_mean, std::abs(draws.mean[i]));
    tally.farthest = std::max(tally.farthest, std::abs(draws.source[i]));
  }
}

/// A range of quantiles of r. A trial draws one radius in it, for a share of its samples.
struct Stratum {
  double low;
  double mass;
  double share;
};

class SpectrumSampler {
 public:
  SpectrumSampler(const model::Model& model, double d, bool hermite, int max_degree, std::size_t m)
      : sampler_(model, d),
        at_one_radius_(model, d, 0, true),
        hermite_(hermite),
        shares_radius_(model.norm_seen && !hermite &&
                       model.input.kind != model::InputLaw::Kind::sphere),
        label_uses_radius_(model.uses_symbol("r")),
        degrees_(max_degree),
        m_(m) {
    const auto in = Term::inputs(2);
    const auto terms =
        hermite ? hermite_terms(max_degree, in[0]) : gegenbauer_terms(max_degree, d, in[0] / in[1]);
    polynomials_ = Circuit(2, {terms.begin() + 1, terms.end()});
  }

  /// The trials divide each stratum equally among them: this one has the part `part` of `parts`.
  [[nodiscard]] std::vector<DegreeTally> trial(Stream stream, double part, double parts) const {
    std::vector<DegreeTally> tallies(degrees_);
    TiltedDraws draws;
    if (!shares_radius_) {
      sampler_.draw_tilted(stream, m_, draws);
      add(draws, 1, tallies);
      return tallies;
    }
    // A rank among fresh radii stands for the quantile, and leaves no bias.
    constexpr std::size_t pool = 1024;
    sampler_.draw(stream, pool, draws);
    std::vector<double> radii = draws.r;
    for (const auto& [low, mass, share] : strata) {
      const auto rank =
          static_cast<std::size_t>(pool * (low + mass * (part + stream.uniform()) / parts));
      const auto chosen = radii.begin() + static_cast<std::ptrdiff_t>(std::min(rank, pool - 1));
      std::nth_element(radii.begin(), chosen, radii.end());
      draws.r.assign(static_cast<std::size_t>(share * static_cast<double>(m_)), *chosen);
      at_one_radius_.draw_tilted(stream, draws.r.size(), draws);
      add(draws, mass, tallies);
    }
    return tallies;
  }

  /// The signal at a radius lies in [0, 1], so radii that no trial met can move it by their mass.
  /// It is smooth in r unless the label uses r, and then only the ends can be missed.
  [[nodiscard]] double unseen_radii(double parts) const {
    return shares_radius_ ? strata[label_uses_radius_ ? 1 : 0].mass / parts : 0;
  }

 private:
  /// The signal can change fast at the ends: at d = 2, slight noise drowns it where r is near 0.
  static constexpr std::array<Stratum, 3> strata{
      {{0, 1.0 / 16, 1.0 / 8}, {1.0 / 16, 7.0 / 8, 3.0 / 4}, {15.0 / 16, 1.0 / 16, 1.0 / 8}}};

  void add(const TiltedDraws& draws, double mass, std::vector<DegreeTally>& tallies) const {
    const std::size_t count = draws.y.size();
    std::vector<std::vector<double>> q(degrees_, std::vector<double>(count));
    std::vector<double*> columns;
    for (auto& column : q) columns.push_back(column.data());
    polynomials_.evaluate({draws.g[0].data(), draws.r.data()}, columns, count);
    const auto order = label_order(draws.y);
    const auto in_order = [&](const std::vector<double>& column) {
      std::vector<double> sorted(count);
      for (std::size_t i = 0; i < count; ++i) sorted[i] = column[order[i]];
      return sorted;
    };
    const auto weights = in_order(draws.weight);
    const auto chances = pairing_chances(weights);
    for (std::size_t k = 0; k < degrees_; ++k) {
      checkpoint();
      add_pairs(in_order(q[k]), weights, chances, mass / static_cast<double>(count), tallies[k]);
      if (hermite_) add_correlation(draws, q[k], tallies[k]);
    }
  }

  Sampler sampler_;
  Sampler at_one_radius_;
  bool hermite_;
  bool shares_radius_;
  bool label_uses_radius_;
  std::size_t degrees_;
  std::size_t m_;
  Circuit polynomials_;
};

/// Neighbouring trials have neighbouring radii, so their spread overstates the error of their mean.
/// Many trials are dealt out to groups, each of which then spans the radii.
Estimate mean_over_strata(const std::vector<double>& values) {
  const double mean = mean_of(values).value;
  const std::size_t groups = std::min(values.size(), spectrum_groups);
  std::vector<double> means(groups, mean);
  for (std::size_t i = 0; i < values.size(); ++i)
    means[i % groups] +=
        (values[i] - mean) * static_cast<double>(groups) / static_cast<double>(values.size());
  return mean_of(means);
}

SampledDegree signal_of(const std::vector<DegreeTally>& trials, double unseen_radii, std::size_t m,
                        int degree) {
  const auto n = static_cast<double>(trials.size());
  Chances means{};
  double norm = 0;
  double one_draw = 0;
  double unpaired = 0;
  for (const DegreeTally& trial : trials) {
    for (std::size_t way = 0; way < pairing_count; ++way) means[way] += trial.signal[way] / n;
    norm += trial.norm / n;
    one_draw += trial.one_draw / n;
    unpaired += trial.unpaired / n;
  }
  // The mean of Q² is known, so its chance excess is taken out.
  const double slope = std::clamp(means[fine] / norm, 0.0, 1.0);
  std::vector<double> values;
  for (const DegreeTally& trial : trials)
    values.push_back(trial.signal[fine] - slope * (trial.norm - 1));
  // If the shortfall falls at least like 1/√m, what is left of it is less than the last gain.
  // Labels that about one draw has find no partner at all.
  // The search for a partner passes some tens of draws. Until each lobe of Q has several times as
  // many, both pairings can miss the signal alike.
  const double searched_draws = 24.0 * (degree + 1);
  const double shortfall =
      std::max(std::abs(means[fine] - means[coarse]), one_draw + std::max(unpaired, 0.0)) +
      std::min(1.0, std::pow(searched_draws / static_cast<double>(m), 2));
  // What the tilt gains may be false: the bulk may give the same labels, more rarely than it is
  // drawn.
  const double bias = shortfall + std::abs(means[fine] - means[plain]);
  Estimate signal = mean_over_strata(values);
  signal.error = std::min(std::max(signal.error, unseen_radii) + bias,
                          std::max(signal.value, 1 - signal.value));
  return {signal, bias, {}};
}

std::optional<Estimate> correlation_of(const std::vector<DegreeTally>& trials, std::size_t m) {
  std::pair<double, double> largest{};
  double farthest = 0;
  for (const DegreeTally& trial : trials) {
    largest = std::max(largest, trial.largest_term);
    farthest = std::max(farthest, trial.farthest);
  }
  const double size = largest.first;
  if (size == 0 || largest.second == farthest) return std::nullopt;
  // In units of the largest term, so that no square leaves the range of doubles.
  std::vector<double> values;
  for (const DegreeTally& trial : trials) values.push_back(trial.correlation / size);
  const auto [value, standard_error, error] = mean_of(values);
  const double unseen = unseen_probability(static_cast<double>(m * trials.size()));
  return Estimate{size * value, size * standard_error, size * (error + unseen)};
}

}  // namespace

std::vector<SampledDegree> sample_spectrum(const model::Model& model, double d, bool hermite,
                                           int max_degree, std::size_t m, const Trials& trials) {
  const auto parts = static_cast<double>(trials.count);
  require_memory(8.0 * static_cast<double>(m) *
                     (max_degree + 16.0 + 3.0 * model.components.size()) * available_threads() +
                 parts * max_degree * sizeof(DegreeTally));
  const SpectrumSampler sampler(model, d, hermite, max_degree, m);
  std::vector<std::vector<DegreeTally>> tallies(max_degree, std::vector<DegreeTally>(trials.count));
  parallel_for(trials.count, trials.threads, [&](std::size_t trial) {
    checkpoint();
    report_progress("sampling", static_cast<double>(trial) / parts);
    const auto own =
        sampler.trial(Stream(trials.seed, trials.first + trial), static_cast<double>(trial), parts);
    for (int k = 0; k < max_degree; ++k) tallies[k][trial] = own[k];
  });
  std::vector<SampledDegree> degrees;
  for (const auto& of_degree : tallies) {
    const int degree = static_cast<int>(degrees.size()) + 1;
    degrees.push_back(signal_of(of_degree, sampler.unseen_radii(parts), m, degree));
    degrees.back().correlation = correlation_of(of_degree, m);
    degrees.back().largest_mean =
        std::ranges::max(of_degree, {}, &DegreeTally::largest_mean).largest_mean;
  }
  return degrees;
}

}  // namespace gegen::sim
