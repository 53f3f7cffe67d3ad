#include "verify/procedures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/validate.hpp"
#include "sim/data/translate.hpp"
#include "sim/estimators/sequential.hpp"
#include "sim/estimators/sgd.hpp"
#include "sim/estimators/unfolding.hpp"
#include "sim/kernels/polynomials.hpp"
#include "theory/equivariant/leap.hpp"
#include "theory/groups/registry.hpp"
#include "theory/single_index/exponents.hpp"
#include "theory/single_index/posterior.hpp"
#include "theory/single_index/spectrum.hpp"

namespace gegen::verify {
namespace {

using sim::Outcome;
using sim::Stream;
using sim::Term;

constexpr int highest_chosen_degree = 10;

/// The degree from `first` on with the least d^power(ℓ)/‖ξ_ℓ‖².
int cheapest_degree(const model::Model& model, std::int64_t d, int first, double (*power)(int)) {
  Budget budget = Budget::of(work::answer);
  const auto signals =
      theory::spectrum(model, d, theory::degrees_from(first, highest_chosen_degree), 2, budget);
  std::optional<std::pair<double, int>> best;
  for (int degree = first; degree <= highest_chosen_degree; ++degree) {
    const numeric::Ball& signal = signals[degree - first].ball();
    const std::pair cost(power(degree) * std::log2(d) - signal.log2_magnitude(), degree);
    if (signal.is_positive() && (!best || cost < *best)) best = cost;
  }
  if (!best)
    throw InputError("no signal was found at degrees " + std::to_string(first) +
                     " to 10: give --degree");
  return best->second;
}

model::Model under_gaussian_input(model::Model model) {
  model.input = {};
  model.norm_seen = true;
  if (!analysis::has_limit(model))
    throw InputError(
        "this algorithm rests on Hermite coefficients, which a model with r or d lacks: give "
        "--degree and a typed --transform");
  return model;
}

int generative_exponent(const model::Model& model) {
  Budget budget = Budget::of(work::answer);
  const auto exponent = theory::Exponents(under_gaussian_input(model), budget).generative(budget);
  if (!exponent.value)
    throw InputError("there is no generative exponent, as " + exponent.reason + ": give --degree");
  return *exponent.value;
}

/// The typed transform, or else ξ_degree(y, r) at d, or with `hermite` ζ_degree(y).
sim::Weights weights_for(const model::Model& model, std::int64_t d, int degree,
                         const theory::Transform& transform, bool hermite = false) {
  if (transform.formula)
    return sim::formula_weights([&](const Term& y, const Term& r) {
      return sim::to_term(transform.formula,
                          {{}, {{"y", y}, {"r", r}, {"d", static_cast<double>(d)}}});
    });
  model::Model sampled = model;
  sampled.norm_seen &= !hermite;
  const auto xi = [=, of = hermite ? under_gaussian_input(model) : model](
                      double r, const std::vector<double>& labels) {
    std::vector<double> values;
    for (const auto& row : theory::posterior_at(of, hermite ? Dimension() : d, degree, r, labels))
      values.push_back(row[0] == 0 ? NAN : row[degree]);
    return values;
  };
  return sim::tabulated_weights(sim::Sampler(sampled, static_cast<double>(d)), xi);
}

std::vector<double> weigh(const sim::Weights& weights, const sim::Dataset& data) {
  std::vector<double> values(data.size());
  weights(data.y, data.r, values);
  return values;
}

sim::Procedure online(const model::Model& model, std::int64_t d, const Algorithm& algorithm) {
  const auto dimension = static_cast<double>(d);
  const int degree = algorithm.degree.value_or(1);
  sim::Sgd sgd{sim::harmonic_activation(degree, dimension),
               weights_for(model, d, degree, algorithm.transform, algorithm.name == "smoothing"),
               *algorithm.rate,
               *algorithm.start,
               0,
               algorithm.level,
               algorithm.search};
  if (algorithm.name == "smoothing")
    sgd.activation = sim::smoothed_activation(degree, dimension, std::pow(dimension, 0.25));
  if (algorithm.activation)
    sgd.activation = [dimension, formula = algorithm.activation](const Term& s, const Term& r) {
      return sim::to_term(formula, {{s}, {{"r", r}, {"d", dimension}}});
    };
  const bool full = algorithm.full;
  const auto run = [sgd, full, sampler = sim::Sampler(model, dimension, full ? 0 : 1)](
                       std::int64_t m, const std::vector<Stream>& streams, int /*threads*/) {
    sim::Sgd steps = sgd;
    steps.steps = m;
    std::vector<Outcome> outcomes;
    for (const auto& [overlap, time] : full ? std::vector{run_in_full(sampler, steps, streams[0])}
                                            : run_chains(sampler, steps, streams))
      outcomes.push_back({steps.stop_at_level && std::isfinite(time) ? steps.level * steps.level
                                                                     : overlap * overlap,
                          time});
    return outcomes;
  };
  return {run, [=](double /*m*/) { return full ? 24 * dimension : 0; }, full ? 1U : 32U};
}

/// The pair statistic in units of its deviation under the null, for the data and with the labels
/// shuffled.
sim::Procedure detection(const model::Model& model, std::int64_t d, const Algorithm& algorithm) {
  const auto run = [degree = *algorithm.degree,
                    weights = weights_for(model, d, *algorithm.degree, algorithm.transform),
                    sampler = sim::Sampler(model, static_cast<double>(d))](
                       std::int64_t m, std::vector<Stream> streams, int threads) {
    const sim::Dataset data(sampler, m, streams[0], threads);
    sim::Vectors both(2, weigh(weights, data));
    std::ranges::shuffle(both[1], streams[0]);
    double squares = 0;
    double pairs = 0;
    for (const double weight : both[0])
      pairs += squares * weight * weight, squares += weight * weight;
    const double deviation = std::sqrt(pairs / (0.5 * m * (m - 1.0)));
    const auto sums = pair_statistics(data, both, degree);
    return std::vector{deviation > 0 ? Outcome{sums[0] / deviation, sums[1] / deviation}
                                     : Outcome{0, 0}};
  };
  return {run, [d](double m) { return sim::Dataset::bytes(static_cast<double>(d), m); }};
}

sim::Procedure spectral(const model::Model& model, std::int64_t d, const Algorithm& algorithm) {
  const auto dimension = static_cast<double>(d);
  const bool traced = algorithm.name == "partial-trace";
  const int order = *algorithm.degree;
  const int degree = traced ? 2 - order % 2 : order;
  sim::Weights weights = weights_for(model, d, order, algorithm.transform, traced);
  if (traced) {
    weights = sim::composed(weights, [&](const Term& t, const Term& r) {
      return t * sim::hermite_in_harmonics(order, dimension, r)[degree];
    });
  } else if (degree == 2 && algorithm.transform.kind == theory::Transform::Kind::optimal) {
    // 1 − 1/u. The floor on u keeps the spectrum narrow enough for Lanczos.
    weights = sim::composed(weights, [&](const Term& xi, const Term& /*r*/) {
      return 1 - 1 / Term::apply(sim::Op::max,
                                 1 + xi * std::sqrt(2 * (dimension - 1) / (dimension + 2)), 1e-3);
    });
  }
  const int steps = algorithm.boost.value_or(0);
  const int boost_degree = algorithm.boost_degree.value_or(0);
  const sim::Weights boosting =
      steps > 0 ? weights_for(model, d, boost_degree, algorithm.transform) : sim::Weights();
  const auto run = [=, sampler = sim::Sampler(model, dimension)](
                       std::int64_t m, std::vector<Stream> streams, int threads) {
    const sim::Dataset data(sampler, m, streams[0], threads);
    auto w = unfold(data, weigh(weights, data), {.degree = degree}, streams[0])[0];
    if (steps > 0) w = sim::boost(data, weigh(boosting, data), boost_degree, steps, w);
    return std::vector{
        Outcome{std::inner_product(w.data(), w.data() + sampler.indices(), w.data(), 0.0), NAN}};
  };
  return {run, [=](double m) {
            return sim::Dataset::bytes(dimension, m) + sim::unfolding_bytes(dimension, degree);
          }};
}

/// The theory gives the steps: their degrees and their true directions.
sim::Procedure sequential(const model::Model& model, std::int64_t d, const Algorithm& algorithm) {
  const bool cube = model.input.kind == model::InputLaw::Kind::hypercube;
  Budget budget = Budget::of(work::with_overtime);
  const auto start =
      (cube ? theory::permutation_group : theory::orthogonal_group)({model, d}, budget);
  const theory::Chain chain = cube || (analysis::has_limit(model) && model.norm_seen)
                                  ? asymptotic_chain(start, theory::Cost::samples, budget)
                                  : finite_chain(start, theory::Cost::samples, 3, budget);
  if (!chain.unfinished.empty()) throw NotReached("the steps are not known: " + chain.unfinished);
  if (chain.steps.empty()) throw InputError("the label depends on no direction");
  std::vector<sim::Stage> stages;
  for (const auto& link : chain.steps) {
    if (stages.empty() || !algorithm.degree)
      stages.push_back({algorithm.degree.value_or(link.step.probes[0].order())});
    for (const int coordinate : link.step.coordinates)
      stages.back().coordinates.push_back(coordinate - 1);
    for (const auto& vector : link.step.basis) {
      stages.back().directions.emplace_back();
      for (const auto& entry : vector)
        stages.back().directions.back().push_back(entry.ball().to_double());
    }
  }
  return cube ? sim::support_search(model, d, stages)
              : sim::sequential_unfolding(model, d, stages, algorithm.degree.has_value());
}

void choose_step(std::int64_t d, Algorithm& algorithm) {
  const double root = std::sqrt(d);
  const int degree = algorithm.degree.value_or(1);
  // The loss of Q_ℓ has its last critical point below (ℓ − 1)/√d.
  const bool harmonic = algorithm.name == "sgd" && !algorithm.activation;
  if (!algorithm.start)
    algorithm.start =
        std::min(0.9 * algorithm.level, (harmonic ? std::max(1, degree - 1) : 1) / root);
  if (algorithm.rate) return;
  if (algorithm.activation || algorithm.transform.formula)
    throw InputError(
        "a typed --activation or --transform needs a --rate; gegen curve sgd gives the largest "
        "that works");
  // An eighth of the rate at which the noise outweighs the pull, where the pull is weakest.
  algorithm.rate =
      0.25 / static_cast<double>(d) *
      std::pow(harmonic ? *algorithm.start : 1 / std::sqrt(root), std::max(0, degree - 2));
}

}  // namespace

Algorithm completed(const model::Model& model, std::int64_t d, Algorithm algorithm) {
  const std::string& name = algorithm.name;
  if (name == "sequential") return algorithm;
  const bool cube = model.input.kind == model::InputLaw::Kind::hypercube;
  if ((model.indices > 1 || cube) && !algorithm.transform.formula)
    throw InputError("with several indices or on the hypercube, " + name +
                     " needs a typed --transform, such as y; or use sequential");
  algorithm.full |= model.indices > 1 || cube;
  if (!algorithm.degree && !(algorithm.activation && algorithm.transform.formula)) {
    if (name == "spectral") algorithm.degree = 2;
    if (name == "unfolding")
      algorithm.degree = cheapest_degree(model, d, 3, [](int l) { return l / 2.0; });
    if (name == "detection")
      algorithm.degree = cheapest_degree(model, d, 1, [](int l) { return l / 2.0; });
    if (name == "sgd")
      algorithm.degree = cheapest_degree(model, d, 1, [](int l) { return std::max(1.0, l - 1.0); });
    if (name == "smoothing" || name == "partial-trace")
      algorithm.degree = generative_exponent(model);
  }
  if (name == "spectral" && *algorithm.degree > 2)
    throw InputError("the spectral method has degree 1 or 2; use unfolding above that");
  if (algorithm.is_online()) choose_step(d, algorithm);
  if (name == "partial-trace" && *algorithm.degree % 2 == 1 && *algorithm.degree > 1) {
    algorithm.boost = algorithm.boost.value_or(10);
    algorithm.boost_degree = algorithm.boost_degree.value_or(*algorithm.degree);
  }
  if (algorithm.boost_degree && !algorithm.boost) algorithm.boost = 10;
  if (algorithm.boost > 0 && !algorithm.boost_degree)
    algorithm.boost_degree = name == "unfolding"
                                 ? *algorithm.degree
                                 : cheapest_degree(model, d, 2, [](int l) { return l / 2.0; });
  return algorithm;
}

sim::Procedure procedure_for(const model::Model& model, std::int64_t d,
                             const Algorithm& algorithm) {
  if (algorithm.is_online()) return online(model, d, algorithm);
  if (algorithm.name == "detection") return detection(model, d, algorithm);
  const sim::Procedure procedure = algorithm.name == "sequential" ? sequential(model, d, algorithm)
                                                                  : spectral(model, d, algorithm);
  return algorithm.search ? searching_for(algorithm.level, procedure, d) : procedure;
}

}  // namespace gegen::verify
