// Without noise, a branch enters N_ℓ(y, r) where r passes its |g|, as (r² − g²)^((d−3)/2). In a
// small dimension that is too rough for boxes. So a band of labels is cut into slabs between the
// successive |g|, and within one r² = g² + u²Δ, where Δ is the step to the next g². The integrand
// is then analytic in y and in u, from 0 to 1. For Gaussian input, g and s = r² have the joint
// density
//
//   C (s − g²)^((d−3)/2) exp(−s/2),   with 1/C = √(2π) 2^((d−1)/2) Γ((d−1)/2).

#include "enclosure/cells/region.hpp"

namespace gegen::enclosure::cells {
namespace {

struct Bands {
  const Setting& setting;
  std::int64_t d;
  Ball top_step;  ///< Δ above the outermost branch.
  Ball twice_c;
  std::vector<Branch*> branches;

  /// Over all radii. g is normal.
  [[nodiscard]] Load load_of(Branch& branch, const Span& labels) const {
    const Span g = branch.preimage(labels);
    if (!(g.low < g.high)) return {};
    setting.spend(40);
    const Ball mass = most(normal_probability(g) * branch.weight_bound(g));
    return {mass, most(mass * square(setting.index.harmonic_bound(Span{1, 1}, Span{1, 1})))};
  }
};

/// The branches of a slab.
struct Layers {
  std::shared_ptr<const Bands> bands;
  std::size_t inside;  ///< How many of the sorted ones have entered.
  std::size_t newest;  ///< How many of those enter together, as the last: 1, or 2 mirror images.
  std::vector<Branch*> sorted;    ///< By |g|: those inside, and then the next if there is one.
  std::vector<Branch*> left_out;  ///< Light ones, which are in no slab.
};

class Slab final : public Region {
 public:
  Slab(std::shared_ptr<const Layers> layers, Span labels, Span u, Axis next)
      : layers_(std::move(layers)),
        bands_(*layers_->bands),
        index_(bands_.setting.index),
        labels_(std::move(labels)),
        u_(std::move(u)),
        next_(next),
        power_(layers_->inside == layers_->newest ? bands_.d - 2
                                                  : std::min<long>(bands_.d - 2, 1)) {}

  Ball bound(const Ball& /*allowed*/) override {
    const auto real = real_inverses();
    if (!real) return 1;
    const Shape shape = shape_at(*real, u_.ball());
    Load load;
    for (std::size_t j = 0; j < layers_->inside; ++j) {
      const Ball mass = upper_term(shape, j) * (*real)[j].stretch * pow(u_.high, power_) *
                        u_.width() * labels_.width();
      load += {mass, mass * square(real_harmonic((*real)[j], shape))};
    }
    if (load.mass.is_positive()) xi_ = most(1 + sqrt(load.energy / load.mass));
    return better(load.energy + loose().energy, 1);
  }

  std::optional<std::vector<Ball>> enclose(const Ball& allowed) override {
    const auto real = real_inverses();
    if (!real) {
      next_ = along_labels;
      return std::nullopt;
    }
    Cell cell{{labels_, u_},
              {loose(), {}, {}, {}, {}},
              {most(pow(u_.high, power_)), {}, [this](const Ball& u) { return pow(u, power_); }},
              [this](const auto& nodes, numeric::BallMatrix& sums) { write(nodes, sums); }};
    MomentBounds& bounds = cell.bounds;
    const Shape shape = shape_at(*real, u_.ball());
    for (std::size_t j = 0; j < layers_->inside; ++j) {
      const ComplexBall& gap = shape.gaps[j];
      bounds.floor +=
          (*real)[j].least_stretch * least(term(j, u_.low, least(shape.step),
                                                index_.vanishes_at_poles() ? least(gap) : most(gap),
                                                shape.square.real().upper()));
      bounds.largest = std::max(bounds.largest, real_harmonic((*real)[j], shape));
    }
    bool may_exist = true;
    for (std::size_t k = 0; k < ellipses.size(); ++k) {
      const ComplexBall u = u_.ellipse(ellipses[k]);
      cell.weight.continued[k] = pow(most(u), power_);
      bounds.continued[along_radii][k] = size_at(real, u);
      bounds.continued[along_labels][k] =
          size_at(may_exist ? inverses(ellipses[k]) : std::nullopt, u_.ball());
      may_exist = bounds.continued[along_labels][k].mass.is_finite();
    }
    const Setting& setting = bands_.setting;
    const auto [integrals, split] =
        integrate_cell(cell, index_.rows(), xi_, allowed, setting.scope.precision, setting.budget);
    next_ = split.value_or(next_);
    return integrals;
  }

  List split() override {
    List parts;
    const bool cuts_labels = next_ == along_labels;
    for (const Span& half : halves_of(cuts_labels ? labels_ : u_))
      parts.push_back(std::make_unique<Slab>(layers_, cuts_labels ? half : labels_,
                                             cuts_labels ? u_ : half,
                                             cuts_labels ? along_radii : along_labels));
    return parts;
  }

 private:
  using Inverses = std::optional<std::vector<Branch::Inverse>>;

  struct Shape {
    ComplexBall u;
    ComplexBall step;               ///< Δ
    ComplexBall square;             ///< r²
    std::vector<ComplexBall> gaps;  ///< r² − g² for each branch inside.
  };

  [[nodiscard]] bool is_last(std::size_t j) const { return j + layers_->newest >= layers_->inside; }

  /// Each slab counts all of it, which covers the radii below the first too.
  [[nodiscard]] Load loose() const {
    Load load;
    for (Branch* branch : layers_->left_out) load += bands_.load_of(*branch, labels_);
    return load;
  }

  [[nodiscard]] Inverses inverses(int rho) const {
    std::vector<Branch::Inverse> all;
    for (Branch* branch : layers_->sorted) {
      auto inverse = branch->continued(labels_, rho);
      if (!inverse) return std::nullopt;
      all.push_back(std::move(*inverse));
    }
    return all;
  }

  [[nodiscard]] Inverses real_inverses() const {
    Inverses all = inverses(ellipses[0]);
    for (std::size_t j = 0; all && j < all->size(); ++j)
      (*all)[j].g = layers_->sorted[j]->preimage(labels_).ball();
    return all;
  }

  [[nodiscard]] Shape shape_at(const std::vector<Branch::Inverse>& at, const ComplexBall& u) const {
    const std::size_t inside = layers_->inside;
    bands_.setting.spend(60.0 * static_cast<double>(inside + 1));
    const ComplexBall base = squared(at[inside - 1].g);
    const ComplexBall step = at.size() > inside ? squared(at[inside].g) - base : bands_.top_step;
    const ComplexBall rise = squared(u) * step;
    Shape shape{u, step, base + rise, {}};
    for (std::size_t j = 0; j < inside; ++j)
      shape.gaps.push_back(is_last(j) ? rise : base - squared(at[j].g) + rise);
    return shape;
  }

  /// The density of g and u on branch j, with ds = 2uΔ du, over the cell's weight u^power. The last
  /// branch has the gap u²Δ. It rises with u and Δ, and falls with r².
  [[nodiscard]] Ball term(std::size_t j, const Ball& u, const Ball& step, const Ball& gap,
                          const Ball& square) const {
    const long d = bands_.d;
    return bands_.twice_c * exp(-ldexp(square, -1)) *
           (is_last(j) ? pow(u, d - 2 - power_) * half_power(step, d - 1)
                       : pow(u, 1 - power_) * step * half_power(gap, d - 3));
  }

  [[nodiscard]] Ball upper_term(const Shape& shape, std::size_t j) const {
    const ComplexBall& gap = shape.gaps[j];
    return most(term(j, most(shape.u), most(shape.step),
                     index_.vanishes_at_poles() ? most(gap) : least(gap),
                     shape.square.real().lower()));
  }

  [[nodiscard]] Ball real_harmonic(const Branch::Inverse& at, const Shape& shape) const {
    const Ball g = most(at.g);
    const Ball r = least(sqrt(least(shape.square)));
    return most(index_.harmonic_bound(Span{g, g}, Span{r, r}));
  }

  [[nodiscard]] Size size_at(const Inverses& at, const ComplexBall& u) const {
    Size unknown{Ball::whole_line(), Ball::whole_line()};
    if (!at) return unknown;
    const Shape shape = shape_at(*at, u);
    if (!shape.step.real().is_positive() || !shape.square.real().is_positive()) return unknown;
    const Ball inverse = 1 / sqrt(least(shape.square));
    Size size;
    for (std::size_t j = 0; j < layers_->inside; ++j) {
      if (!is_last(j) && !shape.gaps[j].real().is_positive()) return unknown;
      size.add(upper_term(shape, j) * (*at)[j].stretch, index_.harmonic_bound((*at)[j].g, inverse));
    }
    return size;
  }

  void write(const ByAxis<std::vector<Ball>>& nodes, numeric::BallMatrix& sums) const {
    const std::size_t inside = layers_->inside;
    const std::size_t rows = index_.rows();
    numeric::BallMatrix harmonics(rows, 1);
    for (std::size_t i = 0; i < nodes[along_labels].size(); ++i) {
      std::vector<Branch::Point> points;
      for (Branch* branch : layers_->sorted) points.push_back(branch->at(nodes[along_labels][i]));
      bands_.setting.spend(static_cast<double>(nodes[along_radii].size() * inside) *
                           (index_.cost() + 20));
      const Ball base = square(points[inside - 1].g);
      const Ball step = points.size() > inside ? square(points[inside].g) - base : bands_.top_step;
      for (std::size_t k = 0; k < nodes[along_radii].size(); ++k) {
        const Ball& u = nodes[along_radii][k];
        const Ball r2 = base + u * u * step;
        const Ball inverse = 1 / sqrt(r2);
        for (std::size_t j = 0; j < inside; ++j) {
          const auto& [g, stretch] = points[j];
          index_.write_rows(g, inverse, stretch * term(j, u, step, r2 - g * g, r2), harmonics, 0);
          for (std::size_t row = 0; row < rows; ++row)
            arb_add(sums(i, k * rows + row), sums(i, k * rows + row), harmonics(row, 0),
                    bands_.setting.scope.precision);
        }
      }
    }
  }

  std::shared_ptr<const Layers> layers_;
  const Bands& bands_;
  const IndexLaw& index_;
  Span labels_;
  Span u_;
  Axis next_;
  long power_;  ///< Of u, in every term.
  Ball xi_ = 1;
};

/// Labels with all their radii. It is halved until its branches keep their order.
class Band final : public Region {
 public:
  Band(std::shared_ptr<const Bands> bands, Span labels)
      : bands_(std::move(bands)), labels_(std::move(labels)) {}

  Ball bound(const Ball& /*allowed*/) override {
    Ball energy;
    for (Branch* branch : bands_->branches) energy += bands_->load_of(*branch, labels_).energy;
    return better(energy, 1);
  }

  std::optional<std::vector<Ball>> enclose(const Ball& allowed) override {
    if (labels_.is_bounded()) sort_branches(allowed / (parts_of_an_error * parts_of_an_error));
    return std::nullopt;
  }

  List split() override {
    List parts;
    const long precision = bands_->setting.scope.precision;
    for (std::size_t inside = 1; inside <= sorted_.size(); ++inside) {
      if (inside < sorted_.size() && is_twin_[inside]) continue;
      Layers layers{bands_, inside, is_twin_[inside - 1] ? 2U : 1U, sorted_, left_out_};
      layers.sorted.resize(std::min(inside + 1, sorted_.size()));
      parts.push_back(std::make_unique<Slab>(std::make_shared<Layers>(std::move(layers)), labels_,
                                             Span{Ball(0, precision), Ball(1, precision)},
                                             along_radii));
    }
    if (sorted_.empty())
      for (const Span& half : halves_of(labels_))
        parts.push_back(std::make_unique<Band>(bands_, half));
    return parts;
  }

 private:
  /// Sorts none unless the order of the g², or their equality, holds in the first ellipse around
  /// the labels.
  void sort_branches(const Ball& negligible) {
    std::vector<std::pair<Ball, Branch*>> squares;
    for (Branch* branch : bands_->branches) {
      if (bands_->load_of(*branch, labels_).energy < negligible) {
        left_out_.push_back(branch);
        continue;
      }
      const auto inverse = branch->continued(labels_, ellipses[0]);
      if (!inverse) return;
      squares.emplace_back(squared(inverse->g).real(), branch);
    }
    std::ranges::sort(squares, [](const auto& a, const auto& b) {
      return a.first.midpoint() < b.first.midpoint();
    });
    is_twin_.assign(squares.size(), false);
    for (std::size_t j = 1; j < squares.size(); ++j) {
      if (squares[j - 1].first < squares[j].first) continue;
      if (is_twin_[j - 1] || !squares[j].second->mirrors(*squares[j - 1].second, labels_)) return;
      is_twin_[j] = true;
    }
    for (const auto& [square, branch] : squares) sorted_.push_back(branch);
  }

  std::shared_ptr<const Bands> bands_;
  Span labels_;
  std::vector<Branch*> sorted_;
  std::vector<bool> is_twin_;  ///< Whether it has the |g| of the one before.
  std::vector<Branch*> left_out_;
};

}  // namespace

std::unique_ptr<Region> whole_band(const Setting& setting, std::int64_t d,
                                   const Ball& largest_radius, const std::vector<Branch*>& branches,
                                   const Span& labels) {
  const long precision = setting.scope.precision;
  const Ball two(2, precision);
  const Ball twice_c =
      two / (sqrt(two * Ball::pi(precision)) * half_power(two, d - 1) * exp(lgamma((d - 1) / two)));
  return std::make_unique<Band>(
      std::make_shared<Bands>(Bands{setting, d, most(square(largest_radius)), twice_c, branches}),
      labels);
}

}  // namespace gegen::enclosure::cells
