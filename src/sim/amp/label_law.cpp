#include "sim/amp/label_law.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "gegen/errors.hpp"
#include "sim/amp/noise_laws.hpp"
#include "sim/data/sampler.hpp"
#include "sim/data/translate.hpp"
#include "sim/data/whole_steps.hpp"

namespace gegen::sim {
namespace {

/// Near 0 the nodes of an index are 0.002 apart.
constexpr int nodes_of_a_grid = 4096;
/// The draws that show where an inner label lies, and where a component has no noise.
constexpr std::size_t survey_draws = 16384;

Branches branches_of(const syntax::Expr& function, const std::vector<double>& grid) {
  return {[&](const Term& x) { return to_term(in_whole_steps(function), {{x}, {}}); }, grid};
}

Branches branches_in_index(const syntax::Expr& function) {
  return branches_of(function, graded_grid(0, 2, index_reach, nodes_of_a_grid));
}

/// A grid over twice the range of the inner labels that were drawn.
std::vector<double> inner_grid(model::Model model, model::Component component) {
  component.weight = syntax::number(1);
  component.outer = nullptr;
  model.components = {component};
  Stream stream(0, 0);
  Draws draws;
  Sampler(model, model.indices + 1).draw(stream, survey_draws, draws);
  std::vector<double>& inner = draws.y;
  std::ranges::sort(inner);
  const double median = inner[survey_draws / 2];
  const double reach = 2 * std::max(inner.back() - median, median - inner.front());
  const double core = inner[survey_draws * 9 / 10] - inner[survey_draws / 10];
  if (reach == 0) return graded_grid(median, 1, 1, nodes_of_a_grid);
  return graded_grid(median, core > 0 ? core : reach, reach, 2 * nodes_of_a_grid);
}

Term magnitude(const Term& x) { return Term::apply(Op::abs, x); }
Term only_if(const Term& condition, const Term& x) { return Term::apply(Op::gate, condition, x); }

/// A component's expressions, on a tape of the indices and two arguments.
struct ComponentTerms {
  ComponentTerms(const model::Component& component, std::size_t indices)
      : inputs(Term::inputs(indices + 2)),
        weight(to_term(component.weight, {inputs, {}})),
        location(to_term(in_whole_steps(component.location), {inputs, {}})),
        scale(magnitude(to_term(component.scale, {inputs, {}}))),
        first(inputs[indices]),
        second(inputs[indices + 1]) {}

  [[nodiscard]] Circuit circuit(const std::vector<Term>& outputs) const {
    return {inputs.size(), outputs};
  }

  std::vector<Term> inputs;
  Term weight;
  Term location;
  Term scale;
  Term first;
  Term second;
};

}  // namespace

LabelLaw::LabelLaw(const model::Model& model) : indices_(std::max(model.indices, 1)) {
  for (const model::Component& component : model.components) add_part(model, component);
}

std::size_t LabelLaw::add_formula(Formula formula) {
  formulas_.push_back(std::move(formula));
  return formulas_.size() - 1;
}

void LabelLaw::add_part(const model::Model& model, const model::Component& component) {
  const model::Law law = component.law;
  const ComponentTerms of(component, indices_);
  Part part{law};
  if (is_on_the_line(law)) {
    has_density_ = true;
    const double freedom = component.freedom ? to_term(component.freedom, {}).number() : 0;
    const Term noisy = Term::apply(Op::less, 0.0, of.scale);
    const Term low = (of.first - of.location) / of.scale;
    const Term high = (of.second - of.location) / of.scale;
    part.pointwise = add_formula(
        {of.circuit({only_if(noisy, of.weight / of.scale * noise_density(law, freedom, low))})});
    if (component.outer) {
      part.between =
          add_formula({of.circuit({only_if(noisy, of.weight), low, high}), law, freedom});
      part.outer = branches_of(component.outer, inner_grid(model, component));
    }
  } else if (law != model::Law::noise_free) {
    part.pointwise = add_formula(
        {of.circuit({of.weight * outcome_probability(law, of.location, of.first, of.second)})});
  }
  if (is_on_the_line(law) || law == model::Law::noise_free) add_exact_part(component, part);
  if (indices_ == 1) {
    const auto share_cuts = [&](const Branches& branches) {
      cuts_.insert(cuts_.end(), branches.cuts().begin(), branches.cuts().end());
    };
    share_cuts(branches_in_index(component.weight));
    share_cuts(branches_in_index(component.scale));
    if (law == model::Law::uniform)
      part.landmarks = {branches_in_index(component.location - component.scale),
                        branches_in_index(component.location + component.scale)};
    else if (law != model::Law::noise_free)
      part.landmarks = {branches_in_index(component.location)};
    std::ranges::for_each(part.landmarks, share_cuts);
  }
  parts_.push_back(std::move(part));
}

// The formula is the weight where there is no noise and its subject lies between the arguments. The
// subject is the index if there is one, and else the label.
void LabelLaw::add_exact_part(const model::Component& component, Part& part) {
  const ComponentTerms of(component, indices_);
  const syntax::Expr link = component.label_at(component.location);
  const Term label = to_term(in_whole_steps(link), {of.inputs, {}});
  const Term weight = only_if(Term::apply(Op::less_equal, of.scale, 0.0), of.weight);
  Term steepness = 0;
  for (std::size_t j = 0; j < indices_; ++j)
    steepness = steepness + magnitude(label.derivative(of.inputs[j]));

  // Normals of twice the deviation meet the rare values too.
  const Circuit survey = of.circuit({weight, label, steepness});
  Circuit::Workspace space(survey, survey_draws);
  Stream stream(0, 0);
  for (std::size_t j = 0; j < indices_; ++j) {
    const std::span column(space.input(j), survey_draws);
    stream.normals(column);
    for (double& g : column) g *= 2;
  }
  space.run();
  std::vector<double> values;
  for (std::size_t k = 0; k < survey_draws; ++k) {
    if (!(space.output(0)[k] > 0) || !std::isfinite(space.output(1)[k])) continue;
    values.push_back(space.output(1)[k]);
    if (indices_ > 1 && space.output(2)[k] > label_rounding)
      throw InputError(
          "with several indices, the simulator's AMP needs labels that have noise or take separate "
          "values: it cannot integrate over the surface on which a continuous link is constant. "
          "Add some noise, such as 0.1*noise");
  }
  if (values.empty() && part.law != model::Law::noise_free) return;

  const Term subject = indices_ == 1 ? of.inputs[0] : label;
  part.exact = add_formula({of.circuit({only_if(Term::apply(Op::less_equal, of.first, subject) *
                                                    Term::apply(Op::less_equal, subject, of.second),
                                                weight)})});
  if (indices_ == 1) {
    part.exact_label = branches_in_index(link);
  } else {
    std::ranges::sort(values);
    part.exact_values.assign(values.begin(), std::unique(values.begin(), values.end()));
  }
}

void LabelLaw::add_landmarks(const Part& part, double inner, Likelihood& likelihood) {
  if (!std::isfinite(inner)) return;
  for (const Branches& landmark : part.landmarks)
    for (const auto& root : landmark.level_set(inner).roots) likelihood.cuts.push_back(root.at);
}

Likelihood LabelLaw::with_cuts(Likelihood likelihood) const {
  if (!likelihood.summands.empty())
    likelihood.cuts.insert(likelihood.cuts.end(), cuts_.begin(), cuts_.end());
  return likelihood;
}

Likelihood LabelLaw::as_atom(double y) const {
  Likelihood likelihood;
  for (const Part& part : parts_) {
    if (is_outcome_of(part.law, y)) {
      likelihood.summands.push_back({*part.pointwise, y, log_gamma(std::abs(y) + 1)});
      if (part.law == model::Law::poisson) add_landmarks(part, y, likelihood);
    }
    if (part.outer) {
      for (const auto& [low, high] : part.outer->level_set(y).intervals) {
        likelihood.summands.push_back({*part.between, low, high});
        add_landmarks(part, low, likelihood);
        add_landmarks(part, high, likelihood);
      }
    }
    if (part.exact_label) {
      for (const auto& [low, high] : part.exact_label->level_set(y).intervals) {
        likelihood.summands.push_back({*part.exact, low, high});
        likelihood.cuts.insert(likelihood.cuts.end(), {low, high});
      }
    } else if (part.exact) {
      const double blur = label_rounding * std::abs(y);
      const auto seen = std::ranges::lower_bound(part.exact_values, y - blur);
      if (!has_density_ || (seen != part.exact_values.end() && *seen <= y + blur))
        likelihood.summands.push_back({*part.exact, y - blur, y + blur});
    }
  }
  return with_cuts(std::move(likelihood));
}

Likelihood LabelLaw::as_density(double y) const {
  Likelihood likelihood;
  for (const Part& part : parts_) {
    if (is_on_the_line(part.law)) {
      for (const auto& [inner, slope] :
           part.outer ? part.outer->level_set(y).roots : std::vector<LevelSet::Root>{{y, 1}}) {
        likelihood.summands.push_back({*part.pointwise, inner, 0, 1 / std::abs(slope)});
        add_landmarks(part, inner, likelihood);
      }
    }
    if (!part.exact_label) continue;
    Circuit::Workspace space(formulas_[*part.exact].circuit, 1);
    for (const auto& [g, slope] : part.exact_label->level_set(y).roots) {
      space.input(0)[0] = space.input(1)[0] = space.input(2)[0] = g;
      space.run();
      if (const double weight = space.output(0)[0]; weight > 0)
        likelihood.spikes.push_back({g, weight / std::abs(slope)});
    }
  }
  return with_cuts(std::move(likelihood));
}

LabelLaw::Evaluator::Evaluator(const LabelLaw& law, std::size_t width) : law_(&law), width_(width) {
  for (const Formula& formula : law.formulas_) spaces_.emplace_back(formula.circuit, width);
}

void LabelLaw::Evaluator::evaluate(const Likelihood& likelihood, std::span<const double> points,
                                   std::span<double> out) {
  const std::size_t p = law_->indices_;
  std::ranges::fill(out, 0.0);
  for (const auto& [which, first, second, factor] : likelihood.summands) {
    Circuit::Workspace& space = spaces_[which];
    for (std::size_t j = 0; j < p; ++j) std::copy_n(&points[j * width_], width_, space.input(j));
    std::fill_n(space.input(p), width_, first);
    std::fill_n(space.input(p + 1), width_, second);
    space.run();
    const double* values = space.output(0);
    const Formula& formula = law_->formulas_[which];
    if (!formula.noise) {
      for (std::size_t k = 0; k < width_; ++k) out[k] += factor * (values[k] > 0 ? values[k] : 0);
      continue;
    }
    for (std::size_t k = 0; k < width_; ++k)
      if (values[k] > 0)
        out[k] += values[k] * noise_probability(*formula.noise, formula.freedom, space.output(1)[k],
                                                space.output(2)[k]);
  }
}

}  // namespace gegen::sim
