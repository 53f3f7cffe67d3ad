#include "enclosure/cells/region.hpp"

namespace gegen::enclosure::cells {
namespace {

[[noreturn]] void throw_unresolved() {
  throw NotReached("the working precision does not resolve the label's law");
}

class Box final : public Region {
 public:
  struct Family {
    const Setting& setting;
    const NormLaw* norm;
    const Sources::Group& sources;
    Labels labels;
    Ball unit;
  };

  Box(Family family, Span labels, Span log_radii, Axis next)
      : family_(std::move(family)),
        labels_(std::move(labels)),
        log_radii_(std::move(log_radii)),
        next_(next) {}

  Ball bound(const Ball& allowed) override {
    if (family_.norm)
      mass_ = better(family_.norm->density_bound(log_radii_.ball()) * log_radii_.width(), 1);
    const Frame frame = make_frame();
    Load load;
    Ball heaviest;
    Ball loudest;
    for (const auto& source : family_.sources) {
      const Survey survey = source->survey(frame, allowed / (mass_ * parts_of_an_error));
      load += survey.load;
      if (survey.load.energy > heaviest) typical_ = survey.typical;
      heaviest = std::max(heaviest, survey.load.energy);
      if (!survey.split || !(survey.load.energy > loudest)) continue;
      loudest = survey.load.energy;
      too_long_ = survey.split;
    }
    // Over a longer range of log r, no ellipse stays clear of the poles.
    constexpr double longest_range = 0.8;
    if (log_radii_.width() > longest_range) too_long_ = along_radii;
    if (load.mass.is_positive()) xi_ = most(1 + sqrt(load.energy / load.mass));
    // At each r, the mean of a square over all labels is 1, or hardly more with the norm hidden.
    return mass_ * better(load.energy, square(1 + family_.setting.index.error()));
  }

  std::optional<std::vector<Ball>> enclose(const Ball& allowed) override {
    const bool is_one_cell = family_.labels == Labels::line ? labels_.is_bounded() : !has_labels();
    if (too_long_ || !is_one_cell) return refuse(too_long_.value_or(along_labels));
    const Frame frame = make_frame(choose_tilt());
    Cell cell{{}, {}, make_weight(frame.tilt), {}};
    if (frame.has_axis[along_labels]) cell.sides[along_labels] = labels_;
    if (frame.has_axis[along_radii]) cell.sides[along_radii] = log_radii_;
    const Ball each = ldexp(allowed, -spare_bits_) / parts_of_an_error;
    Portion portion{most(each / mass_),
                    most(each / (frame.tilt ? cell.weight.largest * log_radii_.width() : mass_)),
                    xi_};
    for (const auto& source : family_.sources) {
      source->add_to(portion, frame);
      if (portion.split) return refuse(*portion.split);
    }
    cell.bounds = portion.bounds;
    cell.bounds.loose = {mass_ * portion.bounds.loose.mass, mass_ * portion.bounds.loose.energy};
    cell.add_moments = [&](const auto& nodes, numeric::BallMatrix& sums) {
      add_moments(portion, frame, nodes, sums);
    };
    const Setting& setting = family_.setting;
    const auto [integrals, split] = integrate_cell(cell, setting.index.rows(), xi_, allowed,
                                                   setting.scope.precision, setting.budget);
    next_ = split.value_or(next_);
    return integrals;
  }

  List split() override {
    List parts;
    const auto add = [&](const Span& labels, const Span& log_radii, Axis next) {
      parts.push_back(std::make_unique<Box>(family_, labels, log_radii, next));
    };
    if (family_.norm && (next_ == along_radii || !has_labels())) {
      for (const Span& half : halves_of(log_radii_)) add(labels_, half, along_labels);
      return parts;
    }
    if (!has_labels()) {
      // It has no side to halve, so its integrals over g are tightened.
      constexpr int step = 16;
      auto again = std::make_unique<Box>(family_, labels_, log_radii_, next_);
      again->spare_bits_ = spare_bits_ + step;
      if (again->spare_bits_ > family_.setting.scope.precision / 2) throw_unresolved();
      parts.push_back(std::move(again));
      return parts;
    }
    auto [first, second] = halves_of(labels_, family_.unit);
    if (family_.labels == Labels::counts) {
      arf_floor(arb_midref(first.high.get()), arb_midref(first.high.get()));
      second.low = first.high + 1;
      if (arb_is_exact(second.low.get()) == 0) throw NotReached("a count is too large");
    }
    add(first, log_radii_, along_radii);
    add(second, log_radii_, along_radii);
    return parts;
  }

 private:
  /// Whether it has more than one label.
  [[nodiscard]] bool has_labels() const {
    return !labels_.is_bounded() || labels_.low < labels_.high;
  }

  std::nullopt_t refuse(Axis too_long) {
    next_ = too_long;
    return std::nullopt;
  }

  [[nodiscard]] Frame make_frame(std::optional<Tilt> tilt = {}) const {
    const Setting& setting = family_.setting;
    const NormLaw* const norm = family_.norm;
    setting.spend(norm ? 600 : 100);
    Frame frame(setting.index, labels_, family_.labels == Labels::line,
                norm ? std::optional(log_radii_) : std::nullopt, setting.scope.r, std::move(tilt));
    if (norm && norm->is_gaussian()) frame.gaussian_mass = mass_;
    return frame;
  }

  /// The slope of the density at the typical g, if it is steep and far from the poles.
  [[nodiscard]] std::optional<Tilt> choose_tilt() const {
    if (!family_.norm || !family_.norm->is_gaussian()) return std::nullopt;
    const Ball radius = exp(log_radii_.middle()).midpoint();
    const Ball z = typical_ / radius;
    const Ball power = family_.setting.index.log_slope(z).midpoint();
    const bool is_among = log(radius) > log_radii_.low && log(radius) < log_radii_.high;
    if (!is_among || !(abs(z) < 0.5) || !(power * log_radii_.width() > 1)) return std::nullopt;
    return Tilt{power, radius};
  }

  [[nodiscard]] CellWeight make_weight(const std::optional<Tilt>& slope) const {
    const NormLaw* const norm = family_.norm;
    if (!norm) return {};
    const auto [power, radius] = slope.value_or(Tilt{0, 1});
    const Ball scale = exp(-power * log(radius));
    CellWeight weight{most(scale * norm->density_bound(log_radii_.ball(), power)),
                      {},
                      [norm, scale, kappa = power](const Ball& t) {
                        return scale * norm->density(t) * exp(kappa * t);
                      }};
    for (std::size_t k = 0; k < ellipses.size(); ++k)
      weight.continued[k] = scale * norm->density_bound(log_radii_.ellipse(ellipses[k]), power);
    return weight;
  }

  void add_moments(const Portion& portion, const Frame& frame,
                   const ByAxis<std::vector<Ball>>& nodes, numeric::BallMatrix& sums) const {
    Grid grid{nodes[along_labels], {}};
    if (grid.labels.empty()) grid.labels.push_back(labels_.low);
    for (const Ball& t : nodes[along_radii]) grid.radii.push_back({exp(t), exp(-t)});
    if (grid.radii.empty())
      grid.radii.push_back({frame.real_radii.r.real(), frame.real_radii.inverse.real()});
    for (const auto& term : portion.terms) term(grid, sums);
    const std::size_t rows = frame.index.rows();
    for (std::size_t j = 0; frame.tilt && j < grid.radii.size(); ++j) {
      const Ball factor = pow(frame.tilt->radius * grid.radii[j].inverse, frame.tilt->power);
      for (std::size_t i = 0; i < grid.labels.size(); ++i)
        _arb_vec_scalar_mul(sums(i, j * rows), sums(i, j * rows), rows, factor.get(),
                            factor.precision());
    }
  }

  Family family_;
  Span labels_;
  Span log_radii_;
  Axis next_;  ///< The side to halve. Where nothing tells, they take turns.
  std::optional<Axis> too_long_;
  Ball mass_ = 1;  ///< A bound on the probability of its radii.
  Ball typical_;   ///< A value of g.
  Ball xi_ = 1;
  long spare_bits_ = 0;
};

}  // namespace

std::array<Span, 2> halves_of(const Span& span, const Ball& unit) {
  if (auto halves = span.halves(unit)) return std::move(*halves);
  throw_unresolved();
}

std::unique_ptr<Region> whole_box(const Setting& setting, const NormLaw* norm,
                                  const Sources::Group& sources, Labels kind, const Span& labels,
                                  const Ball& unit) {
  return std::make_unique<Box>(Box::Family{setting, norm, sources, kind, unit}, labels,
                               norm ? norm->range() : Span{}, along_labels);
}

}  // namespace gegen::enclosure::cells
