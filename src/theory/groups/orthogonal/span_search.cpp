#include "theory/groups/orthogonal/span_search.hpp"

#include <fmt/format.h>

#include "theory/groups/orthogonal/redundancy.hpp"

namespace gegen::theory {
namespace {

/// Of two subspaces of `whole`.
ExactSpace intersection(const ExactSpace& a, const ExactSpace& b, const ExactSpace& whole) {
  if (a.dimension() == whole.dimension() || b.dimension() == 0) return b;
  if (b.dimension() == whole.dimension() || a.dimension() == 0) return a;
  ExactSpace outside = a.complement_in(whole);
  const ExactSpace beside_b = b.complement_in(whole);
  for (const auto& vector : beside_b.orthogonal()) outside.add(vector);
  return outside.complement_in(whole);
}

/// The space of small whole vectors that lies within the error of these directions, if one does.
std::optional<ExactSpace> simple_space(const Directions& found, const Knowledge::Exactly& spaces) {
  // Of all numbers, one in 1e4 is this near a fraction of such a denominator.
  constexpr double largest_error = 1e-7;
  const double error = std::max(4 * found.angle_error, 1e-12);
  if (error > largest_error) return std::nullopt;
  const numeric::Dense projector = found.basis * found.basis.transposed();
  ExactSpace space;
  for (long j = 0; j < projector.cols(); ++j) {
    ExactVector column;
    for (const double entry : projector.col(j)) {
      const auto fraction = nearby_fraction(entry, error, 0.01 / std::sqrt(error));
      if (!fraction) return std::nullopt;
      column.emplace_back(*fraction);
    }
    space.add(spaces.others.without_shadow(column));
  }
  return std::ssize(space.orthogonal()) == found.count() ? std::optional(space) : std::nullopt;
}

}  // namespace

bool SpanSearch::mean_tells_all() const {
  return stage_.problem().query == Query::correlation || has_two_labels(stage_.essence());
}

EnclosedSpans& SpanSearch::enclosures() {
  if (!enclosures_) enclosures_.emplace(stage_.views(), mean_tells_all(), stage_.problem().series);
  return *enclosures_;
}

const SpanSearch::Span& SpanSearch::find(const Probe& probe, Budget& budget) {
  const auto known = spans_.find(probe);
  return known != spans_.end() ? known->second
                               : spans_.emplace(probe, search(probe, budget)).first->second;
}

Directions SpanSearch::allowed(const Probe& probe) {
  const Knowledge& knowledge = stage_.knowledge();
  if (!knowledge.exact) return knowledge.rest();
  const ExactSpace& hidden = knowledge.exact->hidden;
  ExactSpace span = hidden;
  try {
    Budget budget = Budget::to_try(work::attempt);
    for (Invariants& invariants : stage_.invariants())
      if (span.dimension() > 0)
        span = intersection(span, invariants.allowed_span(probe, budget), hidden);
    if (span.dimension() > 0 && probe.order() % 2 == 1 && stage_.sees_length_only()) span = {};
    if (span.dimension() > 0 && !probe.at_this_d && mean_tells_all())
      if (const auto by_mean =
              enclosures().allowed_by_mean(probe.order(), *knowledge.exact, for_enclosures_))
        span = intersection(span, *by_mean, hidden);
  } catch (const NotReached&) {
    checkpoint();
  }
  return Directions::exactly(span, size());
}

std::pair<ExactSpace, bool> SpanSearch::by_moments(const Probe& probe, long most) {
  constexpr int last_power = 6;
  const auto& spaces = stage_.knowledge().exact;
  const model::Model& essence = stage_.essence();
  if (!spaces || probe.at_this_d || size() > limits::tensor_indices ||
      essence.components.size() > 1 || essence.components[0].law != model::Law::noise_free ||
      essence.has_outer())
    return {};
  ExactSpace weights;
  bool is_all = false;
  auto axes = spaces->hidden.orthonormal();
  const auto hidden = axes;
  try {
    if (!moments_) {
      const auto link = to_multivariate(essence.components[0].location,
                                        stage_.problem().frame.constants, for_moments_);
      if (!link) return {};
      for (auto& axis : spaces->known.orthonormal()) axes.push_back(std::move(axis));
      moments_.emplace(along(*link, axes, for_moments_), hidden.size());
    }
    for (int power = 1; power <= last_power && !is_all; ++power) {
      moments_->add_span_of(power, probe.order(), probe.traces, weights, for_moments_);
      is_all =
          std::ssize(weights.orthogonal()) == most || stage_.problem().query == Query::correlation;
    }
  } catch (const NotReached&) {
    checkpoint();
  }
  ExactSpace span;
  if (weights.dimension() == hidden.size()) return {spaces->hidden, true};
  for (const auto& vector : weights.orthogonal()) span.add(numeric::combination(hidden, vector));
  return {span, is_all};
}

bool SpanSearch::is_proved_on_boxes(const Probe& probe, long rank) {
  constexpr int most_indices = 3;
  if (probe.traces > 0 || probe.at_this_d) return false;
  try {
    Budget budget = Budget::to_try(work::attempt);
    const auto aligned = aligned_model(stage_.essence(), stage_.problem().frame, stage_.knowledge(),
                                       {}, static_cast<int>(stage_.hidden()), most_indices);
    return aligned && aligned->is_exact &&
           boxes_prove_rank(*aligned, probe.degree, rank, mean_tells_all(), budget);
  } catch (const NotReached&) {
    checkpoint();
  }
  return false;
}

SpanSearch::Span SpanSearch::search(const Probe& probe, Budget& budget) {
  const Knowledge& knowledge = stage_.knowledge();
  const Directions upper = allowed(probe);
  if (upper.count() == 0) return {upper, Evidence::proved(exact_arithmetic)};
  const auto [moments, is_all] = by_moments(probe, upper.count());
  Directions lower = Directions::exactly(moments, size());
  if (is_all) return {lower, Evidence::proved(exact_arithmetic)};
  Grade grade = Grade::certified;
  const Evidence proof =
      Evidence::worst_of({Evidence::proved(exact_arithmetic), Evidence::proved(by_enclosures)});
  // With nothing known, the mean's tensor of order 1 is one vector.
  const bool is_one_vector =
      probe.order() == 1 && stage_.known() == 0 && mean_tells_all() && !probe.at_this_d;

  if (probe.traces == 0 && !probe.at_this_d) {
    const long most = is_one_vector ? 1 : upper.count();
    const Directions enclosed = enclosures().find(probe.degree, knowledge, most, for_enclosures_);
    if (enclosed.count() == most) return {most == upper.count() ? upper : enclosed, proof};
    if (enclosed.count() > lower.count()) lower = enclosed;
  }

  std::string doubt;
  try {
    const auto [seen, seen_grade] = signals_.find(probe, upper.count(), budget);
    if (seen.basis.cols() >= upper.count())
      return {upper, is_proved_on_boxes(probe, upper.count()) ? proof
                                                              : Evidence::signals_seen(seen_grade)};
    if (seen.basis.cols() > lower.count())
      lower = {std::nullopt, knowledge.split.hidden * seen.basis, seen.angle_error, seen_grade};
    grade = seen_grade;
    if (is_one_vector && lower.count() == 1) return {lower, Evidence::signals_seen(grade)};
    doubt =
        fmt::format("has no {}signal {}, which is not proved", lower.count() > 0 ? "further " : "",
                    seen.is_resolved ? fmt::format("above {:.0e}", seen.unseen)
                                     : "that double precision resolves");
  } catch (const TooManyHarmonics&) {
    doubt = "is too large to measure";
  } catch (const NotReached& error) {
    checkpoint();
    if (lower.count() == 0 && probe.traces == 0) throw;
    doubt = fmt::format("was not measured, as {}", error.what());
  }
  if (!lower.exact && knowledge.exact)
    if (const auto simple = simple_space(lower, *knowledge.exact))
      lower = Directions::exactly(*simple, size());
  return {lower,
          Evidence::doubted(
              grade, fmt::format("with {} known, order {}{} {}", stage_.known(), probe.order(),
                                 probe.traces > 0 ? fmt::format(" traced to {}", probe.degree) : "",
                                 doubt))};
}

}  // namespace gegen::theory
