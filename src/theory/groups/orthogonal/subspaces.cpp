#include "theory/groups/orthogonal/subspaces.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "basis/harmonics.hpp"
#include "theory/groups/orthogonal/one_direction.hpp"
#include "theory/groups/orthogonal/orthants.hpp"
#include "theory/groups/orthogonal/reduction.hpp"
#include "theory/groups/orthogonal/span_search.hpp"

namespace gegen::theory {
namespace {

using SharedProblem = std::shared_ptr<const OrthogonalProblem>;

std::shared_ptr<Stabiliser> stabiliser_of(const SharedProblem& problem, Knowledge knowledge);

/// As ExactSpace::tidied(), for orthogonal vectors whose entries are too involved for exact
/// arithmetic. Any choice of the axes gives a basis, so one with a faint shadow is passed over.
std::vector<std::vector<Quantity>> enclosed_tidy_basis(const std::vector<ExactVector>& vectors) {
  constexpr double faint = 1e-6;
  const std::size_t size = vectors[0].size();
  std::vector<bool> is_zero(size, true);
  for (const ExactVector& vector : vectors)
    for (std::size_t i = 0; i < size; ++i) is_zero[i] = is_zero[i] && vector[i].is_plain_zero();
  std::vector<BallVector> found;
  std::vector<std::vector<Quantity>> basis;
  for (std::size_t axis = 0; axis < size && basis.size() < vectors.size(); ++axis) {
    BallVector shadow(size, numeric::Ball(0, enclosure_bits));
    for (const ExactVector& vector : vectors) {
      const BallVector own = as_balls(vector);
      const numeric::Ball share = own[axis] / inner(own, own);
      for (std::size_t i = 0; i < size; ++i) shadow[i].add_product(share, own[i]);
    }
    shadow = without_parts(shadow, found);
    const numeric::Ball length = sqrt(inner(shadow, shadow));
    if (!(length > faint)) continue;
    const bool is_axis =
        std::cmp_equal(std::ranges::count(is_zero, false), vectors.size() - basis.size());
    auto& entries = basis.emplace_back();
    for (std::size_t i = 0; i < size; ++i) {
      shadow[i] /= length;
      const int whole = i == axis ? 1 : 0;
      entries.push_back(is_zero[i] || is_axis
                            ? Quantity::exactly({numeric::Ball(whole, 256)}, std::to_string(whole))
                            : Enclosure{shadow[i]});
    }
    found.push_back(shadow);
    is_zero[axis] = true;
  }
  return basis;
}

/// An orthonormal basis in the indices as they were typed.
std::vector<std::vector<Quantity>> typed_basis(const ExactSpace& space, const Frame& frame) {
  std::vector<ExactVector> vectors;
  bool is_simple = true;
  for (const auto& direction : space.orthogonal()) {
    for (const Exact& entry : vectors.emplace_back(numeric::combination(frame.axes, direction)))
      is_simple = is_simple && (entry * entry).rational();
  }
  if (!is_simple && vectors.size() > 1) return enclosed_tidy_basis(vectors);
  const ExactSpace typed(vectors);
  std::vector<std::vector<Quantity>> basis;
  for (const auto& vector : typed.tidied().orthonormal()) {
    auto& entries = basis.emplace_back();
    for (const Exact& entry : vector) {
      const auto rational = decided_sign(entry) == 0 ? numeric::Rational(0) : entry.rational();
      entries.push_back(rational ? Quantity::exactly({{*rational, 256}}, rational->get_str())
                                 : Enclosure{entry.real(256)});
    }
  }
  return basis;
}

/// The same of the last directions that became known, which are not exact.
std::vector<std::vector<Quantity>> typed_basis(const Knowledge& knowledge, long count,
                                               const Frame& frame) {
  const numeric::Dense typed =
      unit_columns(frame.axes, frame.axes.size()) * knowledge.split.known.last_columns(count);
  std::vector<std::vector<Quantity>> basis;
  for (long j = 0; j < count; ++j) {
    const auto [least, largest] = std::ranges::minmax(typed.col(j));
    auto& entries = basis.emplace_back();
    for (double entry : typed.col(j)) {
      if (least + largest < 0) entry = -entry;
      entries.push_back(knowledge.grade == Grade::sampled
                            ? Quantity(Sampled{entry, knowledge.angle_error})
                            : Estimated{numeric::Ball(entry).widen(knowledge.angle_error)});
    }
  }
  return basis;
}

GammaNorms norms_of(const MeasuredGamma& gamma) {
  const Quantity trace = gamma.matrix.trace();
  if (trace.ball().is_positive())
    return {trace, gamma.matrix.frobenius(), gamma.matrix.top_eigenvalue()};
  // The other norms lie between 0 and the trace.
  return GammaNorms::all(trace.map([](const numeric::Ball& x) {
    return x.midpoint().is_positive() ? x : plus_or_minus(x.radius());
  }));
}

class SubspaceStabiliser final : public Stabiliser {
 public:
  SubspaceStabiliser(SharedProblem problem, Stage stage)
      : problem_(std::move(problem)), stage_(std::move(stage)), spans_(stage_) {}

  [[nodiscard]] int hidden() const override { return static_cast<int>(stage_.hidden()); }
  [[nodiscard]] std::optional<int> last_degree() const override {
    return hidden() == 0 ? std::optional(0) : std::nullopt;
  }
  [[nodiscard]] int last_order() const override { return std::max(40, hidden()); }
  [[nodiscard]] numeric::Integer dimension(int degree) const override {
    return basis::harmonic_dimension(stage_.remaining(problem_->d).value(), degree);
  }
  [[nodiscard]] numeric::Integer rank(int degree) const override {
    return is_of_length_ ? 1 : numeric::binomial(degree + hidden() - 1, hidden() - 1);
  }

  [[nodiscard]] GammaNorms gamma(int degree, int digits, Budget& budget) override {
    if (!gammas_.contains(degree)) gammas_[degree] = compute_gamma(degree, digits, budget);
    return gammas_[degree];
  }

  void expect_degrees(int last) override { last_expected_ = last; }

  [[nodiscard]] std::optional<GammaNorms> rough_gamma(int degree, Budget& budget) override {
    if (gammas_.contains(degree) || spans_.allowed({degree, 0, true}).count() == 0)
      return std::nullopt;
    try {
      return norms_of(sampled_gamma(stage_, problem_->d, degree, budget));
    } catch (const NotReached&) {
      checkpoint();
    }
    return std::nullopt;
  }

  [[nodiscard]] Finding step(const std::vector<Probe>& probes, Budget& budget) override {
    Step step;
    std::vector<Evidence> evidence;
    Directions joint;
    for (const Probe& probe : probes) {
      if (joint.count() == hidden()) break;
      const auto& span = spans_.find(probe, budget);
      evidence.push_back(span.evidence);
      if (span.directions.count() == 0) continue;
      step.probes.push_back(probe);
      joint = joint.with(span.directions);
    }
    if (step.probes.empty()) return {std::nullopt, Evidence::worst_of(evidence)};
    advance(joint.count() == hidden() ? stage_.knowledge().rest() : joint, step);
    return {step, Evidence::worst_of(evidence)};
  }

  [[nodiscard]] Quantity threshold(int digits, Budget& budget) override {
    if (!threshold_) threshold_ = measured_threshold(measure_gamma(stage_, {}, 2, digits, budget));
    return *threshold_;
  }

 private:
  GammaNorms compute_gamma(int degree, int digits, Budget& budget) {
    if (const auto& spaces = stage_.knowledge().exact) {
      is_of_length_ = stage_.sees_length_only();
      if (spans_.allowed({degree, 0, true}).count() == 0)
        return GammaNorms::all(
            Quantity::zero("no harmonic of this degree has the symmetries of the link"));
      Frame frame = problem_->frame;
      frame.model = stage_.model();
      if (const auto norms = orthant_gamma(
              frame, spaces->known, stage_.remaining(problem_->d).value(), degree, digits, budget))
        return *norms;
    }
    measure_ahead(degree, digits, budget);
    if (ahead_.contains(degree)) return norms_of(ahead_.at(degree));
    const MeasuredGamma gamma = measure_gamma(stage_, problem_->d, degree, digits, budget);
    alone_ = gamma.matrix;
    return norms_of(gamma);
  }

  /// The first degree with a signal often wins, so it has a quadrature of its own. If that went
  /// well, the degrees that are still expected share one.
  void measure_ahead(int degree, int digits, Budget& budget) {
    // Past this the harmonics cost as much as the nodes.
    constexpr int most_harmonics = 64;
    if (!alone_ || alone_->grade() == Grade::sampled || degree <= last_ahead_) return;
    int last = degree;
    numeric::Integer harmonics = rank(degree);
    for (int next = degree + 1; next <= last_expected_; ++next) {
      harmonics += rank(next);
      if (harmonics > most_harmonics) break;
      if (spans_.allowed({next, 0, true}).count() > 0) last = next;
    }
    last_ahead_ = last;
    if (last > degree)
      ahead_ = measure_together(stage_, problem_->d, degree, last, digits, *alone_, budget);
  }

  /// Chains that meet share their work.
  void advance(const Directions& found, Step& step) {
    const Knowledge& knowledge = stage_.knowledge();
    const bool is_exact = found.exact && knowledge.exact;
    const auto earlier = std::ranges::find_if(children_, [&](const auto& child) {
      const Directions& other = child.first;
      if (other.count() != found.count() || other.exact.has_value() != found.exact.has_value())
        return false;
      if (found.count() == hidden()) return true;
      return found.exact ? other.exact->complement_in(*found.exact).dimension() == 0
                         : (other.basis - found.basis).norm() == 0;
    });
    if (earlier != children_.end()) {
      step.basis = earlier->second.basis, step.next = earlier->second.next;
      return;
    }
    if (is_exact) {
      ExactSpace known = knowledge.exact->known;
      for (const auto& direction : found.exact->orthogonal()) known.add(direction);
      step.basis = typed_basis(*found.exact, problem_->frame);
      step.next = stabiliser_of(problem_, {problem_->frame, known});
    } else {
      Knowledge next = knowledge.after(found);
      step.basis = typed_basis(next, found.count(), problem_->frame);
      step.next = stabiliser_of(problem_, std::move(next));
    }
    children_.emplace_back(found, step);
  }

  SharedProblem problem_;
  Stage stage_;
  SpanSearch spans_;
  bool is_of_length_ = false;  ///< Once a Γ has shown it.
  std::map<int, GammaNorms> gammas_;
  std::optional<MeasuredMatrix> alone_;  ///< The last Γ that was measured by itself.
  std::map<int, MeasuredGamma> ahead_;
  int last_ahead_ = 0;
  int last_expected_ = 0;
  std::optional<Quantity> threshold_;
  std::vector<std::pair<Directions, Step>> children_;
};

std::shared_ptr<Stabiliser> stabiliser_of(const SharedProblem& problem, Knowledge knowledge) {
  Stage stage(problem, std::move(knowledge));
  const Frame& frame = problem->frame;
  if (const auto& spaces = stage.knowledge().exact; spaces && stage.hidden() == 1) {
    const auto alone = aligned_model(stage.model(), frame, stage.knowledge(), problem->d, 1, 1);
    if (alone && alone->is_exact) {
      ExactSpace all = spaces->known;
      all.add(spaces->hidden.orthogonal()[0]);
      return one_direction(frame.axes.size() == 1 ? frame.model : alone->model, alone->d,
                           problem->query, typed_basis(spaces->hidden, frame)[0],
                           stabiliser_of(problem, {frame, all}));
    }
  }
  return std::make_shared<SubspaceStabiliser>(problem, std::move(stage));
}

}  // namespace

std::shared_ptr<Stabiliser> subspace_stabiliser(OrthogonalProblem problem,
                                                const ExactSpace& given) {
  Knowledge knowledge(problem.frame, given);
  const long used = knowledge.split.known.cols() + knowledge.split.hidden.cols();
  if (problem.d && *problem.d <= used)
    throw InputError(fmt::format("the dimension must be at least {} for this model", used + 1));
  return stabiliser_of(std::make_shared<OrthogonalProblem>(std::move(problem)),
                       std::move(knowledge));
}

}  // namespace gegen::theory
