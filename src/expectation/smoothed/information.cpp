#include "expectation/smoothed/information.hpp"

#include <algorithm>
#include <numeric>

#include "expectation/smoothed/coarsen.hpp"
#include "expectation/smoothed/landmarks.hpp"
#include "expectation/smoothed/omega_means.hpp"
#include "numeric/adaptive.hpp"

namespace gegen::expectation {
namespace {

using Nodes = numeric::Nodes<double>;
using Terms = numeric::Matrix<double>;

/// So many labels share a profile.
constexpr std::size_t labels_per_profile = 16;

/// One batch with the rows of all.
LabelLaw::Batch stacked(std::vector<LabelLaw::Batch> batches) {
  LabelLaw::Batch all{{0}, {}};
  for (auto& [profile, shares, mass] : batches) {
    for (auto& part : profile.parts) {
      for (std::size_t& row : part.rows) row += all.profile.rows;
      all.profile.parts.push_back(std::move(part));
    }
    for (const auto& [g, weight, row] : profile.points)
      all.profile.points.push_back({g, weight, row + all.profile.rows});
    all.profile.rows += profile.rows;
    all.shares.insert(all.shares.end(), shares.begin(), shares.end());
    all.mass = std::max(all.mass, mass);
  }
  return all;
}

class InformationSum {
 public:
  InformationSum(LabelLaw& law, const SmoothedLayout& layout, std::span<const Overlap> overlaps,
                 SmoothedPass& pass)
      : law_(law),
        layout_(layout),
        overlaps_(overlaps),
        pass_(pass),
        least_blur_(std::sqrt(std::ranges::min(overlaps, {}, &Overlap::v).v)),
        sums_(overlaps.size()),
        seen_(overlaps.size()),
        by_rising_blur_(overlaps.size()) {
    std::iota(by_rising_blur_.begin(), by_rising_blur_.end(), 0);
    std::ranges::sort(by_rising_blur_, {}, [&](std::size_t k) { return overlaps[k].v; });
  }

  std::vector<Reading> run() {
    for (std::size_t first = 0; first < law_.atom_count(); first += labels_per_profile) {
      const std::size_t count = std::min(labels_per_profile, law_.atom_count() - first);
      const std::vector<double> ones(count, 1);
      add(terms_of({{law_.of_atoms(first, count, least_blur_), ones, 1}}, ones));
    }
    if (!law_.counts().empty()) add_counts();
    // Rare branches come last, when it is known how little of the sum they are.
    std::vector<LabelLaw::Source> sources = law_.sources();
    std::ranges::stable_sort(sources, {}, [](const LabelLaw::Source& one) {
      return one.branch == nullptr || one.inner != nullptr
                 ? 0
                 : std::max({one.branch->low(), -one.branch->high(), 0.0});
    });
    for (const auto& source : sources)
      if (source.owner == source.branch) add_source(source);
    add_shortfall_of_ties();
    return sums_;
  }

 private:
  /// Double does not resolve these layers of labels, none of which tells more than U²/v.
  void add_shortfall_of_ties() {
    for (const Segment& segment : layout_.segments) {
      for (const NearTie& tie : segment.ties) {
        const double g = (tie.side == 0 ? segment.piece.low : segment.piece.high).at.to_double();
        const double mass = tie.width.to_double() * normal_density(g);
        for (std::size_t k = 0; k < sums_.size(); ++k)
          sums_[k].shortfall += mass * (1 + g * g) / overlaps_[k].v;
      }
    }
  }

  /// A row for each overlap, and a column for each label.
  Terms terms_of(std::vector<LabelLaw::Batch> batches, std::span<const double> weights) {
    // No label tells more than the index itself, which gives U²/v.
    const double most = std::ranges::max(weights) * pass_.tail * pass_.tail;
    Terms terms(overlaps_.size(), weights.size());
    double coarsened_for = 0;
    for (const std::size_t k : by_rising_blur_) {
      const auto matters = [&](const LabelLaw::Batch& batch) {
        return batch.mass * most / overlaps_[k].v > 1e-3 * pass_.tolerance * seen_[k];
      };
      if (std::ranges::none_of(batches, matters)) continue;
      if (const double blur = std::sqrt(overlaps_[k].v); blur > 1.5 * coarsened_for) {
        coarsened_for = blur;
        if (batches.size() > 1 && std::ranges::all_of(batches, [&](const LabelLaw::Batch& batch) {
              return is_finer_than(batch.profile, blur);
            }))
          batches = {stacked(std::move(batches))};
        for (auto& batch : batches) batch.profile = coarsened(batch.profile, blur, pass_);
      }
      std::size_t first = 0;
      for (const auto& batch : batches) {
        const std::size_t count = batch.profile.rows;
        if (matters(batch))
          std::ranges::copy(terms_at(k, batch, weights.subspan(first, count)), &terms(k, first));
        first += count;
      }
    }
    return terms;
  }

  std::vector<double> terms_at(std::size_t k, const LabelLaw::Batch& batch,
                               std::span<const double> weights) {
    std::vector<double> factors = batch.shares;
    for (std::size_t i = 0; i < factors.size(); ++i) factors[i] *= weights[i];
    const double beside = seen_[k] * static_cast<double>(factors.size()) / 100;
    auto [rows, shortfall] =
        omega_means(batch.profile, overlaps_[k],
                    {OmegaIntegral::Of::information, factors, layout_.is_even, beside}, pass_);
    seen_[k] += std::accumulate(rows.begin(), rows.end(), 0.0);
    sums_[k].shortfall += shortfall;
    return std::move(rows);
  }

  void add(const Terms& terms) {
    for (std::size_t k = 0; k < sums_.size(); ++k)
      for (const double term : terms.row(k)) sums_[k].value += term;
  }

  /// The share of narrow noise that the rounding of these labels takes. Under a far wider blur its
  /// likelihoods are points, which do not feel that.
  [[nodiscard]] double rounding_at(const Nodes& nodes) const {
    const double width = law_.narrowest_noise();
    return width < 1e-7 * least_blur_
               ? 0
               : 4 * numeric::epsilon<double>() * std::abs(nodes.x[0]) / width;
  }

  void integrate(std::vector<numeric::Panel<double>> panels,
                 const std::function<Terms(const Nodes&)>& integrand) {
    if (panels.empty()) return;
    const auto sample = [&](const Nodes& nodes) {
      Terms terms = integrand(nodes);
      return numeric::PanelSample<double, Terms>{terms, 0, terms,
                                                 std::max(pass_.tolerance, rounding_at(nodes))};
    };
    const auto [parts, shortfall] = numeric::refine_panels<double, Terms>(
        std::move(panels), pass_.rule, sample, [&](std::size_t k, const double& sum) {
          const double size = sum + sums_[k].value;
          return pass_.tolerance * size + 3e-15 * std::sqrt(size) + pass_.least_square;
        });
    for (const Terms& terms : parts) add(terms);
    for (std::size_t k = 0; k < sums_.size(); ++k) sums_[k].shortfall += shortfall[k];
  }

  // For large counts the summand is smooth on a scale above 1, so its sum is its integral. A smooth
  // step c hands over: Σ c h + ∫ (1 − c) h.
  void add_counts() {
    const double steepness = std::sqrt(pass_.exponent);
    const double width = 1.2 * steepness / std::numbers::pi;
    const double start = std::max(3 * pass_.exponent, law_.last_counted_atom() + 1);
    const double last = std::max(LabelLaw::range_of(law_.counts(), pass_.exponent).second,
                                 law_.last_counted_atom());
    const double middle = last < 2 * start ? INFINITY : start + steepness * width;
    const double end = std::min(last + 1, middle + steepness * width);
    for (double first = 0; first < end; first += labels_per_profile) {
      std::vector<double> labels;
      std::vector<double> weights;
      for (std::size_t i = 0; i < labels_per_profile; ++i) {
        labels.push_back(first + static_cast<double>(i));
        weights.push_back(std::erfc((labels.back() - middle) / width) / 2);
      }
      add(terms_of(law_.of_counts(labels, least_blur_), weights));
    }
    if (std::isinf(middle)) return;
    integrate(first_count_panels(law_, start, last, width), [&](Nodes nodes) {
      for (std::size_t i = 0; i < nodes.x.size(); ++i)
        nodes.weight[i] *= std::erfc((middle - nodes.x[i]) / width) / 2;
      return terms_of(law_.of_counts(nodes.x, least_blur_), nodes.weight);
    });
  }

  void add_source(const LabelLaw::Source& source) {
    const bool has_noise = law_.has_noisy_sources();
    // The mirror image of a branch gives as much.
    const bool is_mirrored = !has_noise && layout_.has_even_components;
    if (is_mirrored && source.branch->high() + source.branch->low() < 0) return;
    const double factor = is_mirrored ? 2 : 1;
    integrate(first_panels(law_, source, layout_, least_blur_, pass_), [&](const Nodes& nodes) {
      if (has_noise)
        return terms_of(law_.kept_of_source(source, nodes.x, least_blur_), nodes.weight);
      Terms terms(overlaps_.size(), nodes.x.size());
      for (std::size_t i = 0; i < nodes.x.size(); ++i) {
        const auto points = law_.points_with(*source.branch, nodes.x[i]);
        const double mass = factor * nodes.weight[i] * points[0].mass * normal_density(nodes.x[i]);
        for (std::size_t k = 0; mass > 0 && k < overlaps_.size(); ++k)
          terms(k, i) = mass * information_of_points(points, overlaps_[k], pass_);
      }
      return terms;
    });
  }

  LabelLaw& law_;
  const SmoothedLayout& layout_;
  std::span<const Overlap> overlaps_;
  SmoothedPass& pass_;
  double least_blur_;
  std::vector<Reading> sums_;
  std::vector<double> seen_;  ///< The sums of all terms so far, those of split panels too.
  std::vector<std::size_t> by_rising_blur_;
};

}  // namespace

std::vector<Reading> information_at(LabelLaw& law, const SmoothedLayout& layout,
                                    std::span<const Overlap> overlaps, SmoothedPass& pass) {
  return InformationSum(law, layout, overlaps, pass).run();
}

}  // namespace gegen::expectation
