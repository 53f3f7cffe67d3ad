#include "expectation/label/sources.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "expectation/label/label_cuts.hpp"
#include "expectation/problem/tuning.hpp"
#include "numeric/adaptive.hpp"

namespace gegen::expectation {
namespace {

using numeric::Wide;

/// The sources may lie anywhere, so the rule is always in Wide, with this many bits to spare.
constexpr long spare_source_bits = 64;

/// The precision of the ball that holds a probability. Its midpoint keeps all the bits of Wide.
constexpr int share_bits = 64;

class SourceRule {
 public:
  SourceRule(const std::vector<Source>& sources, const Accuracy& accuracy, double most_shares,
             Budget& budget)
      : accuracy_(accuracy), most_shares_(most_shares), budget_(budget) {
    for (const auto& [channel, location, scale] : sources) {
      Law law{channel,
              {{numeric::to_real<Wide>(location)}, {numeric::to_real<Wide>(scale)}, {}, {}}};
      const Wide& at = law.values.location[0];
      const auto& kernel = channel::kernel_of<Wide>(*channel);
      law.width = kernel.width(at, law.values.scale[0]);
      law.labels = kernel.range({at, at, law.width, law.width}, -std::log(accuracy.negligible()));
      laws_.push_back(std::move(law));
    }
  }

  std::vector<SourceNode> nodes() {
    std::vector<SourceNode> all = on_the_line();
    add_counts(all);
    return all;
  }

 private:
  struct Law {
    const channel::Channel* channel;
    Values<Wide> values;
    Wide width = 0;
    std::pair<Wide, Wide> labels = {};

    [[nodiscard]] bool is_on_line() const { return channel->support() == channel::Support::line; }
  };

  void require_room(double shares) const {
    if (!(shares <= most_shares_)) throw NotReached("the rule for the label has too many nodes");
  }

  Matrix<Wide> likelihood(const Law& law, const std::vector<Wide>& y) {
    budget_.spend(static_cast<double>(y.size()) * 20 * numeric::operation_cost<Wide>());
    return channel::kernel_of<Wide>(*law.channel).at(y, law.values);
  }

  void add_counts(std::vector<SourceNode>& all) {
    // Counts must fit an int.
    constexpr double largest_count = 1e9;
    std::map<int, SourceNode> counts;
    double shares = 0;
    for (std::size_t s = 0; s < laws_.size(); ++s) {
      if (laws_[s].is_on_line()) continue;
      const double first = std::floor(std::max(0.0, static_cast<double>(laws_[s].labels.first)));
      const auto last = static_cast<double>(laws_[s].labels.second);
      require_room(shares += last - first);
      if (last > largest_count) throw NotReached("a count is too large");
      std::vector<Wide> y;
      for (auto count = static_cast<int>(first); count <= last; ++count) y.emplace_back(count);
      const Matrix<Wide> p = likelihood(laws_[s], y);
      for (std::size_t i = 0; i < y.size(); ++i) {
        const int count = static_cast<int>(first) + static_cast<int>(i);
        SourceNode& node = counts[count];
        node.count = count;
        node.shares.emplace_back(s, numeric::to_ball(p(i, 0), share_bits));
      }
    }
    for (auto& entry : counts) all.push_back(std::move(entry.second));
  }

  /// The rows are the sources' total density, and Σ p²/Σ p, which bends where the posterior does.
  numeric::PanelSample<Wide, std::vector<SourceNode>> sample(const numeric::Nodes<Wide>& nodes) {
    const std::size_t n = nodes.x.size();
    numeric::PanelSample<Wide, std::vector<SourceNode>> part{Matrix<Wide>(2, n), 0,
                                                             std::vector<SourceNode>(n)};
    for (std::size_t s = 0; s < laws_.size(); ++s) {
      const Law& law = laws_[s];
      if (!law.is_on_line() || nodes.x.back() < law.labels.first || nodes.x[0] > law.labels.second)
        continue;
      const Matrix<Wide> p = likelihood(law, nodes.x);
      for (std::size_t i = 0; i < n; ++i) {
        const Wide share = p(i, 0) * nodes.weight[i];
        if (!(share > 0)) continue;
        part.terms(0, i) += share;
        part.terms(1, i) += share * share;
        part.payload[i].shares.emplace_back(s, numeric::to_ball(share, share_bits));
      }
      require_room(sampled_ += static_cast<double>(n) / 2);  // Splitting discards half at most.
    }
    for (std::size_t i = 0; i < n; ++i)
      if (part.terms(0, i) > 0) part.terms(1, i) /= part.terms(0, i);
    std::erase_if(part.payload, [](const SourceNode& node) { return node.shares.empty(); });
    return part;
  }

  std::vector<SourceNode> on_the_line() {
    const int size = accuracy_.outer_nodes();
    std::vector<Feature<Wide>> features;
    std::vector<Cut<Wide>> cuts;
    for (const Law& law : laws_) {
      if (!law.is_on_line()) continue;
      const Wide& at = law.values.location[0];
      features.push_back({at, at, law.labels.first, law.labels.second,
                          tuning::label_widths_per_node * size * law.width});
      if (law.channel->shape().has_kink) cuts.push_back({at});
      if (law.channel->shape().is_flat)
        cuts.insert(cuts.end(), {{law.labels.first}, {law.labels.second}});
    }
    if (features.empty()) return {};
    add_gap_features(features);
    const Wide low = std::ranges::min(features, {}, &Feature<Wide>::low).low;
    const Wide high = std::ranges::max(features, {}, &Feature<Wide>::high).high;
    resolve_features(low, high, features, cuts, budget_);
    auto [parts, shortfall] = numeric::refine_panels<Wide, std::vector<SourceNode>>(
        numeric::panels_between<Wide>({low}, {high}, std::move(cuts)),
        numeric::PanelRule<Wide>::of(size),
        [&](const numeric::Nodes<Wide>& nodes) { return sample(nodes); },
        [&](std::size_t /*row*/, const Wide& /*sum*/) {
          return Wide(accuracy_.absolute() / tuning::series_tolerance_divisor);
        });
    if (shortfall[0] > 0) throw OutOfRange("the noise is too narrow for its labels");
    std::vector<SourceNode> all;
    for (auto& part : parts) std::ranges::move(part, std::back_inserter(all));
    return all;
  }

  Accuracy accuracy_;
  double most_shares_;
  double sampled_ = 0;
  Budget& budget_;
  std::vector<Law> laws_;
};

}  // namespace

std::vector<SourceNode> rule_for_sources(const std::vector<Source>& sources,
                                         const Accuracy& accuracy, long bits, double most_shares,
                                         Budget& budget) {
  // A label far from 0, against its noise, needs the bits between the two.
  double offset_bits = 0;
  for (const auto& [channel, location, scale] : sources)
    if (channel->support() == channel::Support::line)
      offset_bits = std::max(offset_bits, (location / scale).log2_magnitude());
  const numeric::WidePrecision precision(bits + spare_source_bits + static_cast<long>(offset_bits));
  return SourceRule(sources, accuracy, most_shares, budget).nodes();
}

// An error δ in each probability moves a conditional mean by δ, and its square by 2δ√square + δ².
Estimate estimate_on_sources(const numeric::Ball& square, const Accuracy& accuracy, long bits) {
  const Ball delta = ldexp(Ball(1), -bits - spare_source_bits / 2);
  return {square.midpoint(), square.radius() + delta * (2 * sqrt(abs(square).upper()) + delta),
          tuning::omitted_negligibles * accuracy.negligible()};
}

}  // namespace gegen::expectation
