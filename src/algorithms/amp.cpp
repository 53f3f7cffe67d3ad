// Approximate message passing that knows the model and the prior.

#include "sim/amp/amp.hpp"

#include <fmt/format.h>

#include "algorithms/state_evolution.hpp"
#include "gegen/errors.hpp"

namespace gegen::algorithms {
namespace {

void choose_amp(const model::Model& model, std::int64_t /*d*/, Settings& /*settings*/) {
  if (const std::string why = why_no_state_evolution(model); !why.empty()) throw InputError(why);
}

sim::Procedure amp_procedure(const model::Model& model, std::int64_t d, const Settings& settings) {
  if (!model.norm_seen) throw InputError("AMP runs on x itself, whose norm --no-norm hides");
  return sim::amp(model, settings.prior, d, settings.raw_lengths);
}

Setup amp_setup(const model::Model& model, const Settings& settings) {
  Setup setup = prior_setup(model, settings);
  setup.insert(
      setup.end(),
      {{"hidden", settings.raw_lengths ? "drawn from the prior"
                                       : "drawn from the prior, rescaled to length 1"},
       {"start", "random, of length 1/√d"},
       {"damping", fmt::format("steps of {}, shorter while the variance swings", sim::amp_step)},
       {"stop", fmt::format("at a fixed point, or else the likeliest of {} iterates",
                            sim::most_amp_iterations)}});
  return setup;
}

std::string amp_knowledge(const model::Model& model, const Settings& /*settings*/) {
  std::string note =
      "AMP knows the link, the noise and the prior. Near a threshold some runs succeed and others "
      "do not, so read the quantiles beside the mean.";
  if (model.indices > 1)
    note += fmt::format(
        " overlap² is the mean of the {} squared cosines between the estimate's span and that of "
        "the indices.",
        model.indices);
  return note;
}

std::vector<Variant> amp_variants(const model::Model& /*model*/, const Settings& settings) {
  using Kind = model::Prior::Kind;
  const model::Prior& own = settings.prior;
  std::vector<Variant> variants;
  // Entries of ±1 have the right length as they are.
  if (!settings.raw_lengths && own.kind != Kind::rademacher) {
    variants.push_back(
        {"a hidden vector with independent entries, not rescaled to length 1", settings, true});
    variants.back().settings.raw_lengths = true;
  }
  std::vector<model::Prior> priors{{Kind::gaussian}, {Kind::rademacher}};
  for (const double density : own.kind == Kind::sparse
                                  ? std::vector{own.density / 2, own.density * 2}
                                  : std::vector{0.5, 0.2, 0.1})
    if (density < 1) priors.push_back({Kind::sparse, density});
  for (const model::Prior& prior : priors) {
    if (prior.text() == own.text()) continue;
    variants.push_back({fmt::format("{} (--prior {})", prior.words(), prior.text()), settings});
    variants.back().settings.prior = prior;
  }
  return variants;
}

}  // namespace

Algorithm amp() {
  return {.name = "amp",
          .options = {"prior", "find-m", "level"},
          .has_degree = false,
          .seeks_fixed_point = true,
          .choose = choose_amp,
          .procedure = amp_procedure,
          .work = [](const model::Model& model, double d, double m,
                     const Settings& /*settings*/) { return sim::amp_work(model, d, m); },
          .variants = amp_variants,
          .knowledge = amp_knowledge,
          .setup = amp_setup,
          .curve =
              [](const model::Model& model, Dimension /*d*/, const Settings& settings,
                 theory::CurveQuestion question) {
                return state_evolution_curve(model, settings, theory::Learner::amp,
                                             std::move(question));
              },
          .predicts_several_indices = true,
          .candidates = amp_candidates,
          .memory = sim::amp_bytes};
}

}  // namespace gegen::algorithms
