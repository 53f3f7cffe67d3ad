#include "expectation/radial/radial_law.hpp"

#include <algorithm>

namespace gegen::expectation {

using namespace syntax;

template <class Real>
RadialLaw<Real>::RadialLaw(const model::InputLaw& input, std::int64_t d,
                           const std::vector<Expr>& watched, double negligible,
                           const numeric::PanelRule<Real>& rule, Budget& budget) {
  // Within 2^−this a point is at an edge: less than 1/d, and more than the searches leave.
  constexpr int edge_bits = 66;
  const long precision = numeric::bits_of<Real>() + radial_spare_bits;
  const Expr formula = radial_density(input, d);
  density_ = calculus::Evaluator<Ball>(calculus::Program({formula}, {precision}));
  Bulk bulk = bulk_of(input, d, negligible, precision, budget);
  if (bulk.is_open_below) throw_too_slow("0");
  const Span span = bulk.span();
  std::vector<Cut<Ball>>& cuts = bulk.landmarks;
  std::vector<Cut<Ball>>& steps = bulk.steps;
  Ball& centre = bulk.centre;
  for (const auto& function : watched)
    for (auto& cut : landmarks(substitute(function, "r", index()), false, span, precision, budget))
      cuts.push_back(std::move(cut));

  // A step that has crept up to an edge of the support gives way to the edge.
  const auto is_at = [](const Ball& t, const Cut<Ball>& cut) {
    return cut.kind != End::smooth && abs(t - cut.at) < ldexp(Ball(1), -edge_bits);
  };
  for (const auto& cut : cuts) {
    if (is_at(centre, cut)) centre = cut.at;
    for (auto& step : steps)
      if (is_at(step.at, cut)) step = cut;
  }
  reference_ = exp(centre);
  const auto relative = [&](const std::vector<Cut<Ball>>& all) {
    std::vector<Cut<Real>> converted;
    for (const auto& cut : all)
      converted.push_back({numeric::to_real<Real>(cut.at - centre), cut.kind});
    return converted;
  };
  cuts_ = relative(steps);
  const auto [first, last] = std::ranges::minmax(cuts_, {}, &Cut<Real>::at);
  for (const auto& cut : relative(cuts))
    if (cut.at > first.at && cut.at < last.at) cuts_.push_back(cut);
  std::ranges::sort(cuts_, {}, &Cut<Real>::at);

  total_ = bulk.floor / negligible;
  Real sum = 0;
  for (const auto& panel : panels()) {
    const auto nodes = rule.place(panel);
    budget.spend(1e4 * static_cast<double>(rule.size()));
    for (std::size_t i = 0; i < rule.size(); ++i) sum += nodes.weight[i] * density(nodes.x[i]);
  }
  total_ *= numeric::to_ball(sum, precision);
  // The evaluator's second input, which is named r, takes the logarithm of the first.
  const Expr logarithm = rewrite(log_radial_density(input, d), [](const Expr& part) {
    return part->op == Op::log && part->args[0]->op == Op::index ? symbol("r") : nullptr;
  });
  log_density_ = calculus::Evaluator<Real>(calculus::Program({logarithm}, {precision}));
  Ball offset = -log(total_);
  // Student's density and its logarithm are written with different constants.
  if (input.kind == model::InputLaw::Kind::student) {
    calculus::Evaluator<Ball> exactly(
        calculus::Program({log_radial_density(input, d)}, {precision}));
    offset += log(density_(reference_)) - exactly(reference_);
  }
  log_offset_ = numeric::to_real<Real>(offset);
}

template <class Real>
std::vector<numeric::Panel<Real>> RadialLaw<Real>::panels(std::vector<Cut<Real>> more) const {
  more.insert(more.end(), cuts_.begin(), cuts_.end());
  return numeric::panels_between(cuts_.front(), cuts_.back(), std::move(more));
}

template <class Real>
Real RadialLaw<Real>::radius(const Real& t) const {
  using std::exp;
  return numeric::to_real<Real>(reference_) * exp(t);
}

template <class Real>
Real RadialLaw<Real>::density(const Real& t) {
  const Ball r = reference_ * exp(numeric::to_ball(t, reference_.precision()));
  const Ball value = density_(r) * r / total_;
  return value.is_positive() ? numeric::to_real<Real>(value) : Real(0);
}

template class RadialLaw<double>;
template class RadialLaw<numeric::Triple>;
template class RadialLaw<numeric::Wide>;

}  // namespace gegen::expectation
