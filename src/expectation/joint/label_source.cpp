// Labels without noise, and labels that are counts or have two values.

#include "expectation/joint/label_source.hpp"

#include <numeric>
#include <unordered_map>

#include "channel/kernel.hpp"

namespace gegen::expectation {
namespace {

using numeric::Ball;
using Setting = LabelSource::Setting;
using Steps = LabelSource::Steps;

class NoiseFreeSource final : public LabelSource, private Leaf {
 public:
  NoiseFreeSource(const Steps& steps, Setting setting) : steps_(steps), in_(std::move(setting)) {}

  double add_atoms(double tolerance, std::vector<LabelAtom>& atoms) override {
    atom_by_pattern_.clear();
    labels_.clear();
    has_density_ = false;
    band_ = nullptr;
    watches.clear();
    has_root_ends = false;
    std::vector<double> sums;
    const double shortfall = in_.integral.add(*this, tolerance, sums);
    for (std::size_t row = 0; row < labels_.size(); ++row)
      add_to_atom(labels_[row], sums, row, in_.integral.harmonics().size(), atoms);
    return shortfall;
  }

  [[nodiscard]] bool has_density() const override { return has_density_; }

  double add_band(const LabelBand& band, double tolerance, std::vector<double>& sums) override {
    band_ = &band;
    watches = {{steps_.location, band.ends()}};
    has_root_ends = band.has_root_end();
    if (has_root_ends) {
      // The root has a kink where the link turns at that end. These points close in on it.
      const auto& panel = band.panel();
      const double inset = 1e-13 * (panel.high - panel.low) + 1e-15 * std::abs(panel.low);
      watches.push_back(
          {steps_.location,
           {panel.left == numeric::End::root ? panel.low + inset : panel.high - inset},
           false});
    }
    return in_.integral.add(*this, tolerance, sums);
  }

  [[nodiscard]] std::vector<double> critical_labels() override {
    auto labels = critical_values(in_.formula, in_.first, {steps_.location}, in_.box, in_.budget);
    if (in_.first == in_.last) return labels;
    // A turn or a kink along the innermost variable is singular too if its label is the same on
    // two lines.
    constexpr int lines = 12;
    std::vector<double> earlier;
    for (int line = 0; line < lines; ++line) {
      for (int level = in_.first; level < in_.last; ++level) {
        const Interval& side = in_.box[level - in_.first];
        in_.formula.fix(level, (side.low + side.high) / 2 +
                                   (side.high - side.low) / 8 *
                                       std::sin((line + 0.4) * (level + M_SQRT2) * M_E));
      }
      auto own = critical_values(in_.formula, in_.last, {steps_.location}, {&in_.box.back(), 1},
                                 in_.budget);
      for_each_piece(
          in_.formula, in_.last, in_.box.back(),
          [&](const Interval& piece) {
            for (const double end : {piece.low, piece.high})
              if (in_.box.back().surrounds(end))
                own.push_back(in_.formula.at(in_.last, end, {steps_.location}).value);
          },
          in_.budget);
      for (const double label : own)
        if (std::ranges::any_of(earlier,
                                [&](double other) { return std::abs(other - label) < 1e-13; }))
          labels.push_back(label);
      earlier.insert(earlier.end(), own.begin(), own.end());
    }
    return labels;
  }

  [[nodiscard]] std::uint64_t form_at(double label) override {
    // Without switches only the ends of the ranges, which have no mass, change the form.
    if (in_.formula.pattern(in_.first, in_.last) == 0) return 0;
    const LabelBand above({label, Interval::infinity}, 1);
    band_ = &above;
    watches = {{steps_.location, {label}}};
    return in_.integral.form(*this);
  }

  [[nodiscard]] double label_at(double /*quantile*/) override {
    return in_.formula.fixed(steps_.location);
  }

 private:
  [[nodiscard]] bool takes_piece(double x) override {
    const auto [entry, fresh] =
        atom_by_pattern_.try_emplace(in_.formula.pattern(in_.first, in_.last));
    if (fresh) {
      if (const auto label = in_.formula.constant_value(steps_.location, in_.first, x)) {
        in_.budget.spend(2e3 * in_.formula.cost());
        entry->second = std::ranges::find_if(
                            labels_, [&](const Ball& other) { return other.overlaps(*label); }) -
                        labels_.begin();
        if (entry->second == labels_.size()) labels_.push_back(*label);
      }
    }
    atom_ = entry->second;
    has_density_ |= !atom_;
    return atom_.has_value() == (band_ == nullptr);
  }

  [[nodiscard]] bool takes_stretch(double x) override {
    if (band_ == nullptr) return true;
    const double label = in_.formula.at(in_.last, x, {steps_.location}).value;
    if (std::isnan(label)) throw NotReached("the link is too large for double precision");
    return label > band_->panel().low && label <= band_->panel().high;
  }

  void write(std::size_t count, Rows& rows) override {
    rows.mass = in_.formula.values(in_.last, steps_.weight);
    rows.first = atom_.value_or(0);
    if (atom_)
      rows.values.assign(1, rows.mass);
    else
      band_->write(in_.formula.values(in_.last, steps_.location), rows.mass, count, rows.values);
  }

  Steps steps_;
  Setting in_;
  const LabelBand* band_ = nullptr;  ///< Null while the atoms are summed.
  std::unordered_map<std::uint64_t, std::optional<std::size_t>> atom_by_pattern_;
  std::vector<Ball> labels_;
  std::optional<std::size_t> atom_;
  bool has_density_ = false;
};

class DiscreteSource final : public LabelSource, private Leaf {
 public:
  DiscreteSource(const model::Component& component, const Steps& steps, Setting setting)
      : law_(channel::of(component)), steps_(steps), in_(std::move(setting)) {
    for (const auto& outcome : law_.outcomes(component.location))
      outcomes_.push_back(calculus::constant_value(outcome.label, {}));
    if (component.outer)
      outer_.emplace(calculus::Program({component.outer}, {NestedFormula::comparison_bits}));
  }

  double add_atoms(double tolerance, std::vector<LabelAtom>& atoms) override {
    // The mass of the counts beyond this goes into the error.
    constexpr int most_counts = 2048;
    const std::size_t columns = in_.integral.harmonics().size();
    const int block = outcomes_.empty() ? 16 : 2;
    double shortfall = 0;
    double total = 0;
    // Then no label need be compared with the earlier ones.
    const bool all_differ = atoms.empty() && !outer_;
    for (int first = 0; first < (outcomes_.empty() ? most_counts : 1); first += block) {
      counts_.resize(block);
      std::iota(counts_.begin(), counts_.end(), first);
      const double margin = 4 * std::sqrt(first + block);
      if (outcomes_.empty())
        watches = {{steps_.location, {first - margin, first + block + margin}, false}};
      std::vector<double> sums((1 + block) * columns);
      shortfall += in_.integral.add(*this, tolerance, sums);
      double mass = 0;
      for (int row = 0; row < block; ++row) {
        const Ball inner(outcomes_.empty() ? Ball(first + row) : outcomes_[row],
                         NestedFormula::comparison_bits);
        in_.budget.spend(300 + (all_differ ? 0 : 100.0 * atoms.size()));
        std::vector<LabelAtom> fresh;
        add_to_atom(outer_ ? (*outer_)(inner) : inner, sums, row, columns,
                    all_differ ? fresh : atoms);
        for (LabelAtom& atom : fresh) atoms.push_back(std::move(atom));
        mass += sums[(1 + row) * columns];
      }
      total += mass;
      if (mass < 1e-2 * tolerance * total) break;
    }
    return shortfall;
  }

 private:
  void write(std::size_t count, Rows& rows) override {
    const NodeValues& location = in_.formula.values(in_.last, steps_.location);
    values_.location.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      const double low = outcomes_.empty() ? 0 : outcomes_[0].to_double();
      values_.location[i] =
          outcomes_.empty() ? std::max(location[i], 1e-300) : (location[i] - low) / (1 - low);
    }
    const auto kernel = channel::kernel_of<double>(law_).at(counts_, values_);
    rows.first = 0;
    rows.mass = in_.formula.values(in_.last, steps_.weight);
    rows.values.resize(counts_.size());
    for (std::size_t row = 0; row < counts_.size(); ++row)
      for (std::size_t i = 0; i < count; ++i) rows.values[row][i] = rows.mass[i] * kernel(row, i);
  }

  const channel::Channel& law_;
  Steps steps_;
  Setting in_;
  std::vector<Ball> outcomes_;  ///< Empty for counts.
  std::optional<calculus::Evaluator<Ball>> outer_;
  std::vector<double> counts_;
  channel::Values<double> values_;
};

}  // namespace

std::vector<syntax::Expr> LabelSource::outputs_for(const model::Component& component) {
  using syntax::number;
  const channel::Channel& law = channel::of(component);
  if (law.support() != channel::Support::line) {
    const bool is_label = law.support() == channel::Support::location;
    const syntax::Expr location =
        is_label ? component.label_at(component.location) : component.location;
    return {component.weight, location, number(0), location, location};
  }
  const syntax::Expr scale = make(syntax::Op::abs, {component.scale});
  const syntax::Expr margin = number(law.shape().is_flat ? 1 : 5) * scale;
  return {component.weight, component.location, scale, component.location - margin,
          component.location + margin};
}

std::unique_ptr<LabelSource> LabelSource::of(const model::Component& component, const Steps& steps,
                                             const Setting& setting) {
  switch (channel::of(component).support()) {
    case channel::Support::location: return std::make_unique<NoiseFreeSource>(steps, setting);
    case channel::Support::line: return noisy_source(component, steps, setting);
    default: return std::make_unique<DiscreteSource>(component, steps, setting);
  }
}

void add_to_atom(const Ball& label, std::span<const double> sums, std::size_t row,
                 std::size_t columns, std::vector<LabelAtom>& atoms) {
  if (sums.size() < (row + 2) * columns || sums[(1 + row) * columns] <= 0) return;
  auto atom =
      std::ranges::find_if(atoms, [&](const auto& old) { return old.label.overlaps(label); });
  if (atom == atoms.end()) atom = atoms.insert(atom, {label, std::vector<double>(columns)});
  for (std::size_t c = 0; c < columns; ++c) atom->sums[c] += sums[(1 + row) * columns + c];
}

}  // namespace gegen::expectation
