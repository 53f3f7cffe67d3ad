#include "theory/groups/orthogonal/orthogonal.hpp"

#include <algorithm>

#include "analysis/conditional_mean.hpp"
#include "analysis/validate.hpp"
#include "basis/harmonics.hpp"
#include "channel/channel.hpp"
#include "theory/groups/orthogonal/subspaces.hpp"
#include "theory/single_index/complexity.hpp"
#include "theory/single_index/exponents.hpp"
#include "theory/single_index/spectrum.hpp"

namespace gegen::theory {
namespace {

/// With one direction Γ has rank one, and the single-index quadrature and proofs apply.
class OneDirection final : public Stabiliser {
 public:
  OneDirection(model::Model model, const GroupProblem& problem, ExactVector direction,
               std::shared_ptr<Stabiliser> after)
      : model_(std::move(model)),
        d_(problem.d),
        query_(problem.query),
        direction_(std::move(direction)),
        after_(std::move(after)) {}

  [[nodiscard]] int hidden() const override { return 1; }
  [[nodiscard]] std::optional<int> last_degree() const override { return std::nullopt; }
  [[nodiscard]] int last_order() const override { return limits::polynomial_degree; }
  [[nodiscard]] numeric::Integer dimension(int degree) const override {
    return basis::harmonic_dimension(d_.value(), degree);
  }
  [[nodiscard]] numeric::Integer rank(int /*degree*/) const override { return 1; }

  [[nodiscard]] GammaNorms gamma(int degree, int digits, Budget& budget) override {
    if (degree > 32 && d_ == 2) throw NotReached("at d = 2 no bound ends the search");
    return GammaNorms::all(spectrum(model_, d_, {degree}, digits, budget)[0]);
  }

  [[nodiscard]] Finding step(const std::vector<Probe>& probes, Budget& budget) override {
    if (probes[0].at_this_d)
      return {Step{probes, {exact_entries(direction_)}, {}, after_},
              Evidence::doubted(Grade::estimated, "its signal at this d is estimated")};
    if (!exponent_) {
      Exponents exponents(model_, budget);
      exponent_ =
          query_ == Query::any ? exponents.generative(budget) : exponents.information(budget);
    }
    if (!exponent_->value) throw NotReached(exponent_->reason);
    const Evidence evidence = exponent_->proved
                                  ? Evidence::proved(exact_arithmetic)
                                  : Evidence::doubted(Grade::estimated, exponent_->reason);
    const auto found = std::ranges::find(probes, *exponent_->value, &Probe::order);
    if (found == probes.end()) return {std::nullopt, evidence};
    return {Step{{*found}, {exact_entries(direction_)}, {}, after_}, evidence};
  }

  [[nodiscard]] Quantity threshold(int digits, Budget& budget) override {
    return spectral_threshold(spectrum(model_, std::nullopt, {2}, digits, budget)[0], std::nullopt);
  }

 private:
  model::Model model_;
  Dimension d_;
  Query query_;
  ExactVector direction_;
  std::shared_ptr<Stabiliser> after_;
  std::optional<Exponent> exponent_;
};

/// The label's mean as a label, where that is an expression. Otherwise the noise is sampled.
model::Model for_correlations(model::Model model) {
  if (const syntax::Expr mean = analysis::label_mean(model)) {
    model.components = {{syntax::number(1), model::Law::noise_free, mean, syntax::number(0)}};
    return model;
  }
  for (const auto& component : model.components)
    if (channel::of(component).shape().has_power_tails)
      throw NotReached("the label's noise has tails so heavy that it may have no correlations");
  return model;
}

}  // namespace

std::shared_ptr<Stabiliser> orthogonal_group(const GroupProblem& problem, Budget& /*budget*/) {
  const std::size_t size =
      std::max<std::size_t>({1, static_cast<std::size_t>(problem.model.indices),
                             problem.given.empty() ? 0 : problem.given[0].size()});
  if (size > limits::leap_indices)
    throw InputError("the model has " + std::to_string(size) + " indices, and the limit is " +
                     std::to_string(limits::leap_indices));
  model::Model model =
      problem.d ? analysis::at_dimension(problem.model, *problem.d) : problem.model;
  if (problem.query == Query::correlation && size > 1) model = for_correlations(std::move(model));
  const Frame frame = natural_frame(model, size);
  ExactSpace given;
  for (const auto& direction : problem.given) {
    ExactVector in_frame;
    for (const auto& axis : frame.axes) in_frame.push_back(dot(axis, direction));
    given.add(in_frame);
  }
  if (frame.model.indices == 1 && frame.relevant.dimension() == 1 && frame.constants.empty() &&
      given.dimension() == 0)
    return std::make_shared<OneDirection>(
        frame.model, problem, frame.axes[0],
        subspace_stabiliser(frame, std::nullopt, problem.query, frame.relevant));
  return subspace_stabiliser(frame, problem.d, problem.query, given);
}

}  // namespace gegen::theory
