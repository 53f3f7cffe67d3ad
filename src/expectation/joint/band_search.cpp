#include "expectation/joint/band_search.hpp"

#include <numeric>

namespace gegen::expectation {
namespace {

using numeric::End;
using BandPanel = numeric::Panel<double>;

/// The integrals over the input get this share of the tolerance, as their errors add up over the
/// bands and must not hide those of the bands themselves.
constexpr double share_of_inner_integrals = 0.05;

struct MeasuredBand {
  BandPanel panel;
  std::vector<LabelNode> nodes = {};
  double mass = 0;
  double error = 0;
  /// The ratio of the last two Legendre coefficients of the density.
  double last_ratio = 0;
  bool is_noise = false;      ///< Its error is that of the integrals within, which no split lowers.
  bool was_searched = false;  ///< No singular label was found in it, or in a band around it.
};

class BandSearch {
 public:
  BandSearch(std::span<const std::unique_ptr<LabelSource>> sources,
             const LabelSource::Setting& setting, const BandGoal& goal, const Guide& guide)
      : sources_(sources),
        in_(setting),
        tolerance_(goal.tolerance),
        deadline_(setting.budget.seconds_spent() + goal.seconds),
        guide_(guide),
        guide_cuts_(goal.cuts),
        columns_(setting.integral.harmonics().size()),
        rule_(numeric::PanelRule<double>::of(setting.nodes)),
        legendre_(LabelBand({0, 1}, rule_.size()).at_own_nodes()),
        weights_(rule_.place({0, 1}).weight) {}

  LabelRule run() {
    std::vector<LabelAtom> atoms;
    for (const auto& source : sources_)
      result_.omitted += source->add_atoms(share_of_inner_integrals * tolerance_, atoms);
    for (const LabelAtom& atom : atoms)
      result_.nodes.push_back(node_of(atom.label.to_double(), atom.sums));
    if (std::ranges::any_of(sources_, &LabelSource::has_density)) refine();
    double mass = 0;
    for (const LabelNode& node : result_.nodes) mass += node.mass;
    // What every rule has missed shows in the total. It may lie where the harmonics are large.
    constexpr double typical_square = 4;
    result_.omitted += typical_square * std::abs(1 - mass);
    return std::move(result_);
  }

 private:
  [[nodiscard]] static LabelNode node_of(double y, std::span<const double> sums) {
    LabelNode node{sums[0], y, {sums.begin() + 1, sums.end()}};
    for (double& mean : node.means) mean /= node.mass;
    return node;
  }
  [[nodiscard]] static double signal_of(const LabelNode& node) {
    return node.mass *
           std::inner_product(node.means.begin(), node.means.end(), node.means.begin(), 0.0);
  }

  /// A few labels across their range, from points of a Kronecker sequence.
  std::vector<double> typical_labels() {
    constexpr int count = 24;
    constexpr double share_of_range = 0.45;
    std::vector<double> labels;
    for (int i = 0; i < count; ++i) {
      const auto fraction = [&](int axis) {
        return std::fmod((i + 0.3 * in_.nodes) * std::sqrt(axis * (axis + 1.0) + 2) * M_SQRT2 / 1.1,
                         1.0);
      };
      for (int level = in_.first; level <= in_.last; ++level) {
        const Interval& side = in_.box[level - in_.first];
        in_.formula.fix(level, (side.low + side.high) / 2 + share_of_range *
                                                                (fraction(level + 1) - 0.5) *
                                                                (side.high - side.low));
      }
      for (const auto& source : sources_)
        if (const double y = source->label_at(0.01 + 0.98 * fraction(0)); std::isfinite(y))
          labels.push_back(y);
    }
    std::ranges::sort(labels);
    if (labels.empty()) return {0};
    return {labels[labels.size() / 8], labels[labels.size() / 2], labels[labels.size() * 7 / 8]};
  }

  MeasuredBand measure(const BandPanel& panel, double most_mass) {
    const LabelBand band(panel, rule_.size());
    const double rounding =
        band.rows() == 1 ? 0 : 1e-15 * std::max(-panel.low, panel.high) / (panel.high - panel.low);
    const double tolerance =
        std::max(std::min(share_of_inner_integrals * tolerance_, 1e-6 * most_mass),
                 (band.has_root_end() ? 100 : 1) * rounding * most_mass);
    std::vector<double> sums((1 + band.rows()) * columns_);
    double shortfall = 0;
    for (const auto& source : sources_)
      if (source->has_density()) shortfall += source->add_band(band, tolerance, sums);
    const auto row = [&](std::size_t j) {
      return std::span(sums).subspan((1 + j) * columns_, columns_);
    };
    MeasuredBand measured{.panel = panel, .mass = row(0)[0], .error = shortfall};
    if (!(measured.mass > 0)) return measured;

    // As one node, the band loses at most the variance of the harmonics within it.
    const auto ends = band.ends();
    measured.nodes = {node_of((ends.front() + ends.back()) / 2, row(0))};
    const double squares = std::reduce(sums.begin() + 1, sums.begin() + columns_);
    const double variance = std::abs(squares - signal_of(measured.nodes[0]));
    measured.error += guide_ ? variance + measured.mass : variance;
    if (band.rows() == 1) return measured;
    measured.last_ratio = row(band.rows() - 1)[0] / row(band.rows() - 2)[0] *
                          LabelBand::damping(band.rows() - 2) / LabelBand::damping(band.rows() - 1);
    const std::vector<double> noise = take_noise(sums, 4 * tolerance);
    resolve(sums, noise, shortfall, measured);
    return measured;
  }

  /// The last coefficients, as far as they are within the error of their integrals, would pass for
  /// a density that is not smooth. They are moved from the sums to the result.
  std::vector<double> take_noise(std::vector<double>& sums, double noise) const {
    std::vector<double> taken(sums.size());
    for (std::size_t c = 0; c < columns_; ++c)
      for (std::size_t j = rule_.size() - 1;
           j > 2 && std::abs(sums[(1 + j) * columns_ + c]) < noise; --j)
        std::swap(taken[(1 + j) * columns_ + c], sums[(1 + j) * columns_ + c]);
    return taken;
  }

  /// What Legendre coefficients give to a node of the Gauss rule.
  void write_at_node(const std::vector<double>& sums, std::size_t i,
                     std::vector<double>& values) const {
    values.assign(columns_, 0);
    for (std::size_t j = 0; j < rule_.size(); ++j) {
      const double damping = LabelBand::damping(j);
      const double factor = weights_[i] * (2.0 * j + 1) * legendre_[j][i] / (damping * damping);
      for (std::size_t c = 0; c < columns_; ++c) values[c] += factor * sums[(1 + j) * columns_ + c];
    }
  }

  /// High coefficients enter Γ only to second order, but the more so where a node has little mass.
  /// Those past the last may add up to as much again.
  [[nodiscard]] static double effect_on(const LabelNode& node, const std::vector<double>& change) {
    double squares = change[0] * change[0];
    for (std::size_t c = 0; c < node.means.size(); ++c)
      squares += std::pow(change[c + 1] - node.means[c] * change[0], 2);
    return 4 * squares / node.mass;
  }

  /// The rule's own estimate trusts the decay of the coefficients, which a ratio may not keep up.
  [[nodiscard]] double cautious_error(const NodeValues& terms) const {
    const std::span row(terms.data(), rule_.size());
    const double error = rule_.error(row);
    return std::max(error, std::sqrt(error * rule_.partial_error(row)) / 4);
  }

  /// Replaces the one node by those of the Gauss rule, if their error is smaller.
  void resolve(const std::vector<double>& sums, const std::vector<double>& noise, double error,
               MeasuredBand& measured) const {
    const std::size_t n = rule_.size();
    const std::vector<double> labels = rule_.place(measured.panel).x;
    std::vector<LabelNode> nodes;
    std::vector<NodeValues> terms(columns_ + 2);
    std::vector<double> at_node(columns_);
    for (std::size_t i = 0; i < n; ++i) {
      write_at_node(sums, i, at_node);
      if (!(at_node[0] > 0)) return;
      const LabelNode& node = nodes.emplace_back(node_of(labels[i], at_node));
      for (std::size_t c = 0; c < columns_; ++c) terms[c][i] = at_node[c];
      terms[columns_][i] = signal_of(node);
      if (guide_) terms[columns_ + 1][i] = node.mass * guide_(node.y, node.means);
      write_at_node(noise, i, at_node);
      error += effect_on(node, at_node);
    }
    in_.budget.spend(1500 + 5.0 * n * n * columns_);
    const double signal = std::reduce(terms[columns_].begin(), terms[columns_].begin() + n);
    const double typical_mean = std::sqrt(signal / measured.mass / static_cast<double>(columns_));
    for (std::size_t c = 0; c < terms.size(); ++c)
      error += cautious_error(terms[c]) * (c > 0 && c < columns_ ? typical_mean : 1);
    if (error < measured.error) measured.nodes = std::move(nodes), measured.error = error;
  }

  /// A label in the band at which the level sets change their form.
  std::optional<double> singular_label(const BandPanel& panel, bool was_searched) {
    const auto form_at = [&](double y) {
      std::uint64_t form = 0;
      for (const auto& source : sources_)
        if (source->has_density()) form = mixed(form, source->form_at(y));
      return form;
    };
    const double width = panel.high - panel.low;
    Interval range(panel.low + 1e-5 * width, panel.high - 1e-5 * width);
    if (!critical_) {
      critical_.emplace();
      for (const auto& source : sources_)
        for (const double label : source->critical_labels()) critical_->push_back(label);
    }
    for (const double label : *critical_)
      if (range.surrounds(label)) return label;
    if (was_searched) return std::nullopt;
    const std::uint64_t first = form_at(range.low);
    if (first == form_at(range.high)) return std::nullopt;
    // With one variable the density is infinite there, and each step is cheap.
    const double enough = (in_.first == in_.last ? 1e-16 : tolerance_) * width;
    for (double middle = inner_point(range);
         range.high - range.low > enough && range.surrounds(middle);
         middle = range.low + (range.high - range.low) / 2)
      (form_at(middle) == first ? range.low : range.high) = middle;
    return (range.low + range.high) / 2;
  }

  std::vector<BandPanel> parts_of(MeasuredBand& band) {
    BandPanel panel = band.panel;
    if (std::isinf(panel.low) || std::isinf(panel.high)) {
      const double end = std::isinf(panel.low) ? panel.high : panel.low;
      const double width = std::max({spread_ / 2, std::abs(end - centre_), 1e-12 * std::abs(end)});
      const auto halves = panel.split_at(end + (std::isinf(panel.low) ? -width : width) *
                                                   std::max(1.0, panel.depth - 3.0));
      return {halves.begin(), halves.end()};
    }
    // An inverse square root at an end has coefficients like 1/(2j + 1), and a logarithm 1/j².
    const auto n = static_cast<double>(rule_.size());
    End& end = band.last_ratio < 0 ? panel.left : panel.right;
    if (end == End::edge && !LabelBand(panel, 2).has_root_end() &&
        std::abs(std::abs(band.last_ratio) - (2 * n - 3) / (2 * n - 1)) < 0.5 / n) {
      end = End::root;
      return {panel};
    }
    if (const auto label = singular_label(panel, band.was_searched))
      return {{panel.low, *label, panel.left, End::edge},
              {*label, panel.high, End::edge, panel.right}};
    band.was_searched = in_.first < in_.last && panel.depth % 3 != 2;
    const auto halves = panel.split();
    return {halves.begin(), halves.end()};
  }

  void refine() {
    constexpr std::size_t most_bands = 800;
    std::vector<numeric::Cut<double>> cuts{{0, End::edge}};
    const std::vector<double> typical = typical_labels();
    centre_ = typical[typical.size() / 2];
    spread_ = typical.back() > typical.front() ? typical.back() - typical.front() : 1;
    for (const double y : typical)
      if (std::abs(y) > 1e-3 * spread_) cuts.push_back({y});
    // The nodes see a feature of the guide that is not far narrower than the labels' spread.
    constexpr double narrow_share = 1.0 / 16;
    for (std::size_t i = 0; i < guide_cuts_.size(); ++i) {
      const auto is_near = [&](std::size_t other) {
        return other < guide_cuts_.size() &&
               std::abs(guide_cuts_[other].at - guide_cuts_[i].at) < narrow_share * spread_;
      };
      if (guide_cuts_[i].kind != End::smooth || is_near(i - 1) || is_near(i + 1))
        cuts.push_back(guide_cuts_[i]);
    }
    std::ranges::stable_sort(cuts, {}, &numeric::Cut<double>::at);
    cuts.push_back({Interval::infinity});
    std::vector<MeasuredBand> bands;
    for (numeric::Cut<double> low{-Interval::infinity}; const auto& high : cuts)
      if (high.at > low.at)
        bands.push_back(measure({low.at, high.at, low.kind, high.kind}, 1)), low = high;
    const auto open_error = [](const MeasuredBand& band) {
      const BandPanel& panel = band.panel;
      const double size = std::max(-panel.low, panel.high);
      const bool is_tiny = std::isfinite(size)
                               ? panel.high - panel.low < 1e-12 * size + 1e-280
                               : std::min(std::abs(panel.low), std::abs(panel.high)) > 1e280;
      return is_tiny || band.is_noise ? 0 : band.error;
    };
    while (bands.size() < most_bands && in_.budget.seconds_spent() < deadline_) {
      double open = 0;
      double stuck = 0;
      for (const MeasuredBand& band : bands)
        open += open_error(band), stuck += band.error - open_error(band);
      if (open <= std::max(tolerance_, stuck / 4)) break;
      const auto worst = std::ranges::max_element(bands, {}, open_error);
      MeasuredBand whole = std::move(*worst);
      bands.erase(worst);
      const std::size_t first = bands.size();
      double mismatch = whole.mass;
      for (const BandPanel& part : parts_of(whole)) {
        bands.push_back(measure(part, whole.mass));
        bands.back().was_searched = whole.was_searched;
        mismatch -= bands.back().mass;
      }
      for (MeasuredBand& part : std::span(bands).subspan(first))
        part.is_noise = part.error < std::abs(mismatch) && part.error > whole.error / 2;
    }
    for (MeasuredBand& band : bands) {
      result_.omitted += band.error;
      std::ranges::move(band.nodes, std::back_inserter(result_.nodes));
    }
  }

  std::span<const std::unique_ptr<LabelSource>> sources_;
  const LabelSource::Setting& in_;
  double tolerance_;
  double deadline_;
  const Guide& guide_;
  std::span<const numeric::Cut<double>> guide_cuts_;
  std::size_t columns_;
  numeric::PanelRule<double> rule_;
  std::vector<NodeValues> legendre_;
  std::vector<double> weights_;
  std::optional<std::vector<double>> critical_;
  double centre_ = 0;
  double spread_ = 1;
  LabelRule result_;
};

}  // namespace

LabelRule rule_for_label(std::span<const std::unique_ptr<LabelSource>> sources,
                         const LabelSource::Setting& setting, const BandGoal& goal,
                         const Guide& guide) {
  return BandSearch(sources, setting, goal, guide).run();
}

}  // namespace gegen::expectation
