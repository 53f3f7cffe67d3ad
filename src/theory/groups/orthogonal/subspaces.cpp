#include "theory/groups/orthogonal/subspaces.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "basis/harmonics.hpp"
#include "theory/groups/orthogonal/invariants.hpp"
#include "theory/groups/orthogonal/orthants.hpp"
#include "theory/groups/orthogonal/polynomial_link.hpp"
#include "theory/groups/orthogonal/sampled_span.hpp"

namespace gegen::theory {
namespace {

using numeric::combination;
using numeric::Dense;

Dense as_columns(const std::vector<ExactVector>& vectors, std::size_t size) {
  Dense matrix(size, vectors.size());
  for (long j = 0; j < matrix.cols(); ++j)
    for (long i = 0; i < matrix.rows(); ++i) matrix(i, j) = vectors[j][i].real(80).to_double();
  return matrix;
}

/// What a probe finds, in the hidden coordinates.
struct Span {
  std::optional<ExactSpace> exact;
  Dense basis;
  double angle_error = 0;
  Evidence evidence = {};
};

/// An exact attempt may take this long before sampling takes over.
constexpr double seconds_for_exact_work = 1.5;

class SubspaceStabiliser final : public Stabiliser {
 public:
  SubspaceStabiliser(std::shared_ptr<const Frame> frame, Dimension d, Query query,
                     const ExactSpace& known)
      : frame_(std::move(frame)),
        d_(d),
        query_(query),
        essence_(query == Query::any ? essence_of(frame_->model) : frame_->model),
        exact_(Exactly{known, known.complement_in(frame_->relevant).orthonormal()}),
        split_{as_columns(known.orthonormal(), size()), as_columns(exact_->hidden, size())} {
    if (d && *d <= split_.known.cols() + hidden())
      throw InputError(fmt::format("the dimension must be at least {} for this model",
                                   split_.known.cols() + hidden() + 1));
  }

  /// After a step whose directions are known only to within an angle.
  SubspaceStabiliser(const SubspaceStabiliser& before, Split split, double angle_error)
      : frame_(before.frame_),
        d_(before.d_),
        query_(before.query_),
        essence_(before.essence_),
        split_(std::move(split)),
        angle_error_(angle_error) {}

  [[nodiscard]] int hidden() const override { return static_cast<int>(split_.hidden.cols()); }
  [[nodiscard]] std::optional<int> last_degree() const override {
    return hidden() == 0 ? std::optional(0) : std::nullopt;
  }
  [[nodiscard]] int last_order() const override { return 40; }
  [[nodiscard]] numeric::Integer dimension(int degree) const override {
    return basis::harmonic_dimension(remaining(), degree);
  }
  [[nodiscard]] numeric::Integer rank(int degree) const override {
    return numeric::binomial(degree + hidden() - 1, hidden() - 1);
  }

  [[nodiscard]] GammaNorms gamma(int degree, int digits, Budget& budget) override {
    const auto [entry, fresh] = gammas_.try_emplace(degree);
    if (fresh) entry->second = compute_gamma(degree, digits, budget);
    return entry->second;
  }

  [[nodiscard]] Finding step(const std::vector<Probe>& probes, Budget& budget) override {
    Step step;
    std::vector<Evidence> evidence;
    Span joint = exactly({});
    for (const Probe& probe : probes) {
      if (joint.basis.cols() == hidden()) break;
      if (!spans_.contains(probe)) spans_[probe] = find_span(probe, budget);
      const Span& span = spans_[probe];
      evidence.push_back(span.evidence);
      if (span.basis.cols() == 0) continue;
      step.probes.push_back(probe);
      joint = joined(joint, span);
    }
    if (step.probes.empty()) return {std::nullopt, Evidence::worst_of(evidence)};
    joint.exact&& exact_ ? advance_exactly(*joint.exact, step) : advance_roughly(joint, step);
    return {step, Evidence::worst_of(evidence)};
  }

  [[nodiscard]] Quantity threshold(int /*digits*/, Budget& budget) override {
    if (!exact_) return Quantity::missing("the directions before it are known only approximately");
    if (!threshold_)
      threshold_ = sampled_threshold(
          sample_gamma(measured(), {}, split_, 2, query_, Purpose::threshold, budget), hidden());
    return *threshold_;
  }

 private:
  struct Exactly {
    ExactSpace known;
    std::vector<ExactVector> hidden;
    std::optional<Invariants> invariants = {};
    std::optional<PolynomialMoments> moments = {};
    Budget for_moments = Budget::to_try(2 * seconds_for_exact_work);
  };

  [[nodiscard]] std::size_t size() const { return frame_->axes.size(); }
  [[nodiscard]] std::int64_t remaining() const { return d_.value() - split_.known.cols(); }
  /// The model for values, as opposed to spans: it keeps its noise.
  [[nodiscard]] model::Model measured() const {
    return frame_->numerical(
        frame_->model.components[0].law == model::Law::noise_free ? essence_ : frame_->model);
  }
  [[nodiscard]] Span exactly(const ExactSpace& space, Evidence evidence = {}) const {
    return {space, as_columns(space.orthonormal(), hidden()), 0, std::move(evidence)};
  }

  GammaNorms compute_gamma(int degree, int digits, Budget& budget) {
    if (exact_) {
      if (allowed_span({degree, 0, true}).dimension() == 0)
        return GammaNorms::all(
            Quantity::zero("no harmonic of this degree has the symmetries of the link"));
      if (const auto norms =
              orthant_gamma(*frame_, exact_->known, remaining(), degree, digits, budget))
        return *norms;
    } else if (essence_.components[0].law == model::Law::noise_free &&
               find_span({degree, 0, true}, budget).basis.cols() == 0) {
      throw NotReached("an approximate direction would leak more signal than this degree has");
    }
    const SampledMatrix gamma =
        sample_gamma(measured(), d_, split_, degree, query_, Purpose::value, budget);
    const Quantity trace = gamma.trace();
    if (!trace.ball().is_positive()) return GammaNorms::all(trace);
    return {trace, gamma.frobenius(), gamma.top_eigenvalue()};
  }

  ExactSpace allowed_span(const Probe& probe) {
    try {
      Budget budget = Budget::to_try(seconds_for_exact_work);
      if (exact_ && !exact_->invariants)
        exact_->invariants.emplace(*frame_, essence_, exact_->known);
      if (exact_)
        return exact_->invariants->allowed_span(exact_->hidden, probe.order(), probe.traces,
                                                !probe.at_this_d, budget);
    } catch (const NotReached&) {
      checkpoint();
    }
    return ExactSpace::whole(hidden());
  }

  /// For a polynomial link, adds what exact moments show. Returns whether nothing more can exist.
  bool add_moment_span(const Probe& probe, std::size_t most, ExactSpace& span) {
    constexpr int last_power = 6;
    if (!exact_ || probe.at_this_d || essence_.components.size() > 1 ||
        essence_.components[0].law != model::Law::noise_free)
      return false;
    try {
      Budget& budget = exact_->for_moments;
      if (!exact_->moments) {
        const auto link =
            to_multivariate(essence_.components[0].location, frame_->constants, budget);
        if (!link) return false;
        auto axes = exact_->hidden;
        for (auto& axis : exact_->known.orthonormal()) axes.push_back(std::move(axis));
        exact_->moments.emplace(along(*link, axes, budget), hidden());
      }
      for (int power = 1; power <= last_power; ++power) {
        exact_->moments->add_span_of(power, probe.order(), probe.traces, span, budget);
        if (span.dimension() == most || query_ == Query::correlation) return true;
      }
    } catch (const NotReached&) {
      checkpoint();
    }
    return false;
  }

  /// Symmetry bounds the span from above, and moments or samples from below.
  Span find_span(const Probe& probe, Budget& budget) {
    const ExactSpace upper = allowed_span(probe);
    ExactSpace lower;
    if (upper.dimension() == 0 || add_moment_span(probe, upper.dimension(), lower))
      return exactly(lower, Evidence::proved(exact_arithmetic));
    const std::string where =
        fmt::format("with {} known, order {}{}", split_.known.cols(), probe.order(),
                    probe.traces > 0 ? fmt::format(" traced to {}", probe.degree) : "");
    if (probe.traces > 0 && rank(probe.order()) > most_sampled_harmonics)
      return exactly(lower, Evidence::doubted(Grade::sampled, where + " is too large to sample"));
    const SampledSpan sampled = sample_span(probe, budget);
    if (sampled.basis.cols() >= std::ssize(upper.orthogonal()))
      return exactly(upper, Evidence::signals_sampled());
    Span span = exactly(lower);
    if (sampled.basis.cols() > span.basis.cols())
      span = {std::nullopt, sampled.basis, sampled.angle_error};
    const std::string size = sampled.is_resolved ? fmt::format("above {:.0e}", sampled.unseen)
                                                 : "that double precision resolves";
    span.evidence = Evidence::doubted(
        Grade::sampled, fmt::format("{} has no {}signal {}, which is not proved", where,
                                    span.basis.cols() > 0 ? "further " : "", size));
    return span;
  }

  /// Through a blur δ, known directions that are off by ε tell at most (ε/δ)² about the hidden
  /// ones.
  SampledSpan sample_span(const Probe& probe, Budget& budget) {
    Split split = split_;
    split.blur = exact_ ? 0 : std::clamp(4 * std::sqrt(angle_error_), 0.03, 0.5);
    const Dimension d = probe.at_this_d ? d_ : Dimension();
    const std::pair key(probe.order(), probe.at_this_d);
    if (!samples_.contains(key))
      samples_[key] = sample_gamma(frame_->numerical(essence_), d, split, probe.order(), query_,
                                   Purpose::span, budget);
    return sampled_span(samples_[key], d ? Dimension(remaining()) : d, hidden(), probe,
                        exact_ ? 0 : std::pow(4 * angle_error_ / split.blur, 2));
  }

  [[nodiscard]] Span joined(const Span& a, const Span& b) const {
    if (a.exact && b.exact) {
      ExactSpace both = *a.exact;
      for (const auto& vector : b.exact->orthogonal()) both.add(vector);
      return exactly(both);
    }
    const double error = std::hypot(a.angle_error, b.angle_error);
    const auto axes = eigensystem(a.basis * a.basis.transposed() + b.basis * b.basis.transposed());
    const long count = axes.count_above(std::clamp(50 * error * error, 1e-12, 0.5));
    if (count == hidden()) return exactly(ExactSpace::whole(hidden()));
    if (count == a.basis.cols() && a.exact) return a;
    if (count == b.basis.cols() && b.exact) return b;
    return {std::nullopt, axes.vectors.last_columns(count), error};
  }

  void advance_exactly(const ExactSpace& span, Step& step) {
    const Exactly& state = exact_.value();
    ExactSpace known = state.known;
    ExactSpace typed;
    for (const auto& weights : span.orthogonal()) {
      const ExactVector direction = combination(state.hidden, weights);
      known.add(direction);
      typed.add(combination(frame_->axes, direction));
    }
    for (const auto& vector : typed.tidied().orthonormal())
      step.basis.push_back(exact_entries(vector));
    // Chains that meet share their work.
    for (const auto& child : children_) {
      const ExactSpace& other = child->exact_.value().known;
      if (other.dimension() == known.dimension() && other.complement_in(known).dimension() == 0)
        step.next = child;
    }
    if (!step.next)
      step.next =
          children_.emplace_back(std::make_shared<SubspaceStabiliser>(frame_, d_, query_, known));
  }

  void advance_roughly(const Span& span, Step& step) const {
    const long count = span.basis.cols();
    const Dense axes = split_.hidden * eigensystem(span.basis * span.basis.transposed()).vectors;
    Split split{split_.known.beside(axes.last_columns(count)),
                axes.first_columns(hidden() - count)};
    const double error = std::hypot(angle_error_, span.angle_error, 1e-12);
    const Dense typed = as_columns(frame_->axes, size()) * axes.last_columns(count);
    for (long j = 0; j < count; ++j) {
      const auto column = typed.col(j);
      const auto [least, largest] = std::ranges::minmax(column);
      step.basis.emplace_back();
      for (const double entry : column)
        step.basis.back().push_back(Sampled{least + largest < 0 ? -entry : entry, error});
    }
    step.next = std::make_shared<SubspaceStabiliser>(*this, std::move(split), error);
  }

  std::shared_ptr<const Frame> frame_;
  Dimension d_;
  Query query_;
  model::Model essence_;
  std::optional<Exactly> exact_;
  Split split_;
  double angle_error_ = 0;
  std::map<Probe, Span> spans_;
  std::map<std::pair<int, bool>, SampledMatrix> samples_;
  std::map<int, GammaNorms> gammas_;
  std::optional<Quantity> threshold_;
  std::vector<std::shared_ptr<SubspaceStabiliser>> children_;
};

}  // namespace

std::vector<Quantity> exact_entries(const ExactVector& vector) {
  std::vector<Quantity> entries;
  for (const Exact& entry : vector) {
    const auto rational = decided_sign(entry) == 0 ? numeric::Rational(0) : entry.rational();
    entries.push_back(rational ? Quantity::exactly({{*rational, 256}}, rational->get_str())
                               : Enclosure{entry.real(256)});
  }
  return entries;
}

std::shared_ptr<Stabiliser> subspace_stabiliser(Frame frame, Dimension d, Query query,
                                                const ExactSpace& given) {
  return std::make_shared<SubspaceStabiliser>(std::make_shared<Frame>(std::move(frame)), d, query,
                                              given);
}

}  // namespace gegen::theory
