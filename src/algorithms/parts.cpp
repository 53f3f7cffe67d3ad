#include "algorithms/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/validate.hpp"
#include "calculus/asymptotic.hpp"
#include "core/text.hpp"
#include "sim/data/translate.hpp"
#include "sim/estimators/unfolding.hpp"
#include "theory/single_index/posterior.hpp"
#include "theory/single_index/spectrum.hpp"

namespace gegen::algorithms {
namespace {

constexpr int highest_chosen_degree = 10;
constexpr int usual_boost_steps = 10;

model::Model under_gaussian_input(model::Model model) {
  model.input = {};
  model.norm_seen = true;
  if (!analysis::has_limit(model))
    throw InputError(
        "this algorithm rests on Hermite coefficients, which a model with r or d lacks: give "
        "--degree and a typed --transform");
  return model;
}

}  // namespace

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

int generative_exponent(const model::Model& model) {
  Budget budget = Budget::of(work::answer);
  const auto exponent = theory::Exponents(under_gaussian_input(model), budget).generative(budget);
  if (!exponent.value)
    throw InputError("there is no generative exponent, as " + exponent.reason + ": give --degree");
  return *exponent.value;
}

void require_weights(const model::Model& model, Settings& settings) {
  if (model.indices <= 1 && model.input.kind != model::InputLaw::Kind::hypercube) return;
  if (!settings.transform.formula)
    throw InputError("with several indices or on the hypercube, " + settings.name +
                     " needs a typed --transform, such as y; or use sequential");
  settings.full = true;
}

void choose_boost(const model::Model& model, std::int64_t d, Settings& settings) {
  if (settings.boost_degree && !settings.boost) settings.boost = usual_boost_steps;
  if (settings.boost > 0 && !settings.boost_degree)
    settings.boost_degree = cheapest_degree(model, d, 2);
}

void choose_step(std::int64_t d, int starts, std::optional<double> weakest, Settings& settings) {
  const double usual = std::min(0.9 * settings.level, starts / std::sqrt(d));
  if (!settings.start && !settings.random_start) settings.start = usual;
  if (settings.rate) return;
  if (settings.activation || settings.transform.formula || settings.loss == theory::Loss::squared)
    throw InputError(
        "a typed --activation or --transform, or the squared loss, needs a --rate; gegen curve sgd "
        "gives the largest that works");
  // An eighth of the rate at which the noise outweighs the pull, where the pull is weakest.
  settings.rate =
      0.25 / static_cast<double>(d) *
      std::pow(weakest.value_or(settings.start.value_or(usual)), std::max(0, *settings.degree - 2));
}

std::optional<double> rate_at(const Settings& settings, Dimension d) {
  const syntax::Expr& formula = settings.rate_formula;
  if (!formula && (d || !settings.rate)) return settings.rate;
  numeric::Ball rate = numeric::Ball::whole_line();
  if (d) {
    rate = calculus::constant_value(substitute(formula, "d", syntax::number(*d)), {128});
  } else if (formula) {
    const auto growth =
        calculus::growth_of(substitute(formula, "d", syntax::index()) * syntax::index(), 1);
    if (growth && growth->power.is_zero() && growth->logarithms.is_zero() &&
        growth->linear.is_zero() && growth->quadratic.is_zero() && growth->below_linear == 0 &&
        growth->below_quadratic == 0 && growth->beyond_quadratic == 0)
      rate = growth->factor;
  }
  if (!d && !has_digits(rate, 14))
    throw InputError("without -d, the rate must be of the order 1/d, as in 0.05/d");
  if (!(rate.is_finite() && rate.to_double() >= 1e-100 && rate.to_double() <= 1e6))
    throw InputError(fmt::format("the rate {} must be from 1e-100 to 1e6{}", to_string(formula),
                                 d ? fmt::format(" at d = {}", *d) : " times 1/d"));
  return rate.to_double();
}

sim::Weights weights_for(const model::Model& model, std::int64_t d, int degree,
                         const theory::Transform& transform, bool hermite) {
  if (transform.formula)
    return sim::formula_weights([&](const sim::Term& y, const sim::Term& r) {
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

sim::Procedure unfolding_procedure(const model::Model& model, std::int64_t d,
                                   const Settings& settings, int degree,
                                   const sim::Weights& weights) {
  const auto dimension = static_cast<double>(d);
  const int steps = settings.boost.value_or(0);
  const int boost_degree = settings.boost_degree.value_or(0);
  const sim::Weights boosting =
      steps > 0 ? weights_for(model, d, boost_degree, settings.transform) : sim::Weights();
  const auto with_norm = [&](const sim::Term& t, const sim::Term& r) {
    return t * pow(r / std::sqrt(dimension), degree);
  };
  const auto run = [=, first = settings.raw_x ? sim::composed(weights, with_norm) : weights,
                    sampler = sim::Sampler(model, dimension)](
                       std::int64_t m, std::vector<sim::Stream> streams, int threads) {
    const sim::Dataset data(sampler, m, streams[0], threads);
    auto w = unfold(data, weigh(first, data), {.degree = degree}, streams[0])[0];
    if (steps > 0) w = sim::boost(data, weigh(boosting, data), boost_degree, steps, w);
    return std::vector{sim::Outcome{
        std::inner_product(w.data(), w.data() + sampler.indices(), w.data(), 0.0), NAN}};
  };
  return {run, [=](double m) {
            return sim::Dataset::bytes(dimension, m) + sim::unfolding_bytes(dimension, degree);
          }};
}

sim::Procedure harmonic_procedure(const model::Model& model, std::int64_t d,
                                  const Settings& settings) {
  const auto dimension = static_cast<double>(d);
  sim::Weights weights = weights_for(model, d, *settings.degree, settings.transform);
  if (settings.degree == 2 && settings.transform.kind == theory::Transform::Kind::optimal) {
    // 1 − 1/u. The floor on u keeps the spectrum narrow enough for Lanczos.
    weights = sim::composed(weights, [&](const sim::Term& xi, const sim::Term& /*r*/) {
      return 1 - 1 / sim::Term::apply(sim::Op::max,
                                      1 + xi * std::sqrt(2 * (dimension - 1) / (dimension + 2)),
                                      1e-3);
    });
  }
  return unfolding_procedure(model, d, settings, *settings.degree, weights);
}

sim::Procedure online_procedure(const model::Model& model, std::int64_t d, const Settings& settings,
                                const sim::Activation& activation, const sim::Weights& weights) {
  const auto dimension = static_cast<double>(d);
  const sim::Sgd sgd{
      activation, weights,        *settings.rate,  settings.start,
      0,          settings.level, settings.search, settings.loss == theory::Loss::squared};
  const bool full = settings.full;
  const auto run = [sgd, full, sampler = sim::Sampler(model, dimension, full ? 0 : 1)](
                       std::int64_t m, const std::vector<sim::Stream>& streams, int /*threads*/) {
    sim::Sgd steps = sgd;
    steps.steps = m;
    std::vector<sim::Outcome> outcomes;
    for (const auto& [overlap, time] : full ? std::vector{run_in_full(sampler, steps, streams[0])}
                                            : run_chains(sampler, steps, streams))
      outcomes.push_back({steps.stop_at_level && std::isfinite(time) ? steps.level * steps.level
                                                                     : overlap * overlap,
                          time});
    return outcomes;
  };
  return {run, [=](double /*m*/) { return full ? online_bytes(dimension) : 0; }, full ? 1U : 32U};
}

// Measured. Lanczos takes from a third to three times its usual number of passes.
double unfolding_work(double d, double m, int degree, const Settings& settings) {
  const double passes = degree == 1   ? 1.5 * d
                        : degree == 2 ? 10 * d
                                      : 1.2 * std::pow(d, std::max(degree - 2, (degree + 1) / 2));
  return 5e4 + m * (60 + passes + settings.boost.value_or(0) * (10 + d / 4));
}

double harmonic_work(const model::Model& model, double d, double m, const Settings& settings) {
  return std::max(1, model.indices) * unfolding_work(d, m, settings.degree.value(), settings);
}

double online_work(const model::Model& /*model*/, double d, double m, const Settings& settings) {
  return 1e4 + m * (settings.full ? 150 + 1.2 * d : 40);
}

void add_plain_labels(const Settings& settings, std::vector<Variant>& variants) {
  if (settings.transform.formula) return;
  variants.push_back({"the labels as they are (--transform y)", settings});
  variants.back().settings.transform = {theory::Transform::Kind::typed, syntax::symbol("y")};
}

SampleLaw unfolding_law(int degree, const Settings& settings) {
  return {degree, degree == 1 && !settings.boost ? 1 : degree / 2.0};
}

SampleLaw traced_law(const model::Model& model, std::int64_t /*d*/, const Settings& settings) {
  const int degree = 2 - (settings.degree ? *settings.degree : generative_exponent(model)) % 2;
  return {degree, degree / 2.0};
}

std::vector<theory::AlgorithmCost> traced_costs(const theory::AlgorithmCost& line,
                                                const Signals& signals,
                                                std::pair<int, int> (*logarithms)(int)) {
  if (!analysis::has_limit(signals.model)) return {};
  const auto law = [&](int k) {
    // Without the norm, the statistics of degree 1 and 2 lose a power of d a step.
    const double power = signals.model.norm_seen ? k / 2.0 : k % 2 == 0 ? k - 1.0 : k - 0.5;
    const auto [in_samples, in_time] = logarithms(k);
    const int degree = 2 - k % 2;
    return theory::ExponentLaw{.samples = {std::max(power, 1.0), in_samples},
                               .runtime_logarithms = in_time,
                               .degree = degree,
                               .power_over_signal = k == 1 ? 1 : degree / 2.0,
                               .signal = signals.xi_norm2.at(degree)};
  };
  return {cost_from_exponent(line, signals.d, signals.generative, law)};
}

std::vector<double> alphas_around(const Quantity& scale, const std::vector<double>& factors) {
  return theory::round_multiples(scale.ball().is_positive() ? scale.ball().to_double() : 1,
                                 factors);
}

}  // namespace gegen::algorithms
