#include "sim/data/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "gegen/errors.hpp"
#include "sim/data/translate.hpp"
#include "sim/data/whole_steps.hpp"

namespace gegen::sim {
namespace {

using Input = model::InputLaw::Kind;
using model::Law;

enum Parameter : std::uint8_t { weight, location, scale, parameter_count };

/// A probability may leave [0, 1] by this much through rounding.
constexpr double slack = 1e-9;
constexpr double largest_poisson_rate = 1e15;

double within(double value, double least, double most, const char* what) {
  if (!(value >= least - slack && value <= most + slack)) {
    throw InputError(fmt::format("{} is {:.6g} at a sampled input, outside [{:g}, {:g}]", what,
                                 value, least, most));
  }
  return value;
}

[[noreturn]] void refuse_label(double g) {
  throw InputError(
      fmt::format("the label is undefined, or too large for the simulator, at g = {:.6g}", g));
}

double draw_label(Law law, double mean, double width, double freedom, double normal,
                  Stream& stream) {
  switch (law) {
    case Law::noise_free: return mean;
    case Law::normal: return mean + width * normal;
    case Law::laplace: {
      const double u = 2 * stream.uniform() - 1;
      return mean + width * std::copysign(std::log(std::abs(u)), u);
    }
    case Law::uniform: return mean + width * (2 * stream.uniform() - 1);
    case Law::student: {
      // One coordinate of a spherical Student vector in the plane, whose radius R has
      // P(R > x) = (1 + x²/ν)^(−ν/2).
      const double radius =
          std::sqrt(freedom * std::expm1(-2 * std::log(stream.uniform()) / freedom));
      return mean + width * radius * std::cos(std::numbers::pi * stream.uniform());
    }
    case Law::bernoulli:
      return static_cast<double>(stream.uniform() < within(mean, 0, 1, "the probability"));
    case Law::signs:
      return std::copysign(1.0,
                           within(mean, -1, 1, "the mean of the signs") + 1 - 2 * stream.uniform());
    case Law::poisson:
      if (within(mean, 0, largest_poisson_rate, "the Poisson rate") <= 0) return 0;
      return static_cast<double>(std::poisson_distribution<long long>(mean)(stream));
  }
  return mean;
}

}  // namespace

Sampler::Sampler(const model::Model& model, double d, std::size_t spare, bool given_norms)
    : d_(d),
      indices_(std::max(model.indices, 1)),
      coordinates_(indices_ + spare),
      input_(given_norms ? Input::radius : model.input.kind),
      norm_seen_(model.norm_seen),
      has_outer_(model.has_outer()) {
  if (d < static_cast<double>(coordinates_)) {
    throw InputError(fmt::format("the dimension must be at least {} for this model", coordinates_));
  }
  if (input_ == Input::student)
    freedom_ = to_term(model.input.parameter, {{}, {{"d", d}}}).number();
  if (input_ == Input::radius && !given_norms) radial_table_.emplace(model.input.parameter, d);

  // x is a Gaussian vector, stretched to the norm that the input law asks for.
  const std::vector<Term> in = Term::inputs(coordinates_ + 2);
  Term squares = in[coordinates_];
  for (std::size_t j = 0; j < coordinates_; ++j) squares = squares + in[j] * in[j];
  const Term r = norm(sqrt(squares), in.back());
  const Term stretch = input_ == Input::gaussian ? 1.0 : r / sqrt(squares);
  const bool cube = input_ == Input::hypercube;
  std::vector<Term> out;
  for (std::size_t j = 0; j < coordinates_; ++j) {
    out.push_back(cube ? 2 * Term::apply(Op::less, 0.0, in[j]) - 1 : stretch * in[j]);
  }
  const Bindings bindings{out, {{"r", r}, {"d", d}}};
  out.push_back(cube ? std::sqrt(d - coordinates_) : stretch * sqrt(in[coordinates_]));
  out.push_back(r);
  for (const model::Component& component : model.components) {
    laws_.push_back(component.law);
    label_freedoms_.push_back(component.freedom ? to_term(component.freedom, {}).number() : 0);
    auto& outer = outer_functions_.emplace_back();
    if (component.outer)
      outer = Circuit(1, {to_term(in_whole_steps(component.outer), {Term::inputs(1), {{"d", d}}})});
    for (const auto& part : {component.weight, component.location, component.scale}) {
      out.push_back(to_term(
          in_whole_steps(part, model.input.kind == model::InputLaw::Kind::hypercube), bindings));
    }
  }
  formula_ = Circuit(in.size(), out);
}

Term Sampler::norm(const Term& gaussian_norm, const Term& source) const {
  switch (input_) {
    case Input::gaussian: return gaussian_norm;
    case Input::student: return gaussian_norm * sqrt((freedom_ - 2) / source);
    case Input::ball: return std::sqrt(d_ + 2) * pow(source, 1 / d_);
    case Input::radius: return source;
    default: return std::sqrt(d_);
  }
}

void Sampler::draw_norm_source(Stream& stream, std::span<double> out) const {
  if (input_ == Input::student) stream.chi_squares(out, freedom_);
  if (input_ == Input::ball) stream.uniforms(out);
  if (radial_table_) radial_table_->draw(stream, out);
}

void Sampler::draw(Stream& stream, std::size_t count, Draws& draws) const {
  draw_inputs(stream, count, 0, draws);
  draw_labels(stream, draws);
}

void Sampler::draw_labels_at(Stream& stream, Draws& draws) const {
  draw_inputs(stream, draws.g[0].size(), indices_, draws);
  draw_labels(stream, draws);
}

void Sampler::draw_inputs(Stream& stream, std::size_t count, std::size_t given,
                          Draws& draws) const {
  draws.g.resize(coordinates_);
  draws.scratch.resize(laws_.size() * parameter_count);
  std::vector<double*> columns;
  columns.reserve(draws.g.size() + 2 + draws.scratch.size());
  const auto add = [&](std::vector<double>& column) {
    column.resize(count);
    columns.push_back(column.data());
  };
  std::ranges::for_each(draws.g, add);
  add(draws.rest);
  add(draws.r);
  const std::vector<const double*> sources(columns.begin(), columns.end());
  std::ranges::for_each(draws.scratch, add);

  for (std::size_t j = given; j < coordinates_; ++j) stream.normals(draws.g[j]);
  stream.chi_squares(draws.rest, d_ - coordinates_);
  draw_norm_source(stream, draws.r);
  formula_.evaluate(sources, columns, count);
}

void Sampler::prepare_labels(Stream& stream, Draws& draws) const {
  draws.y.resize(draws.r.size());
  if (has_outer_) draws.component.resize(draws.y.size());
  if (std::ranges::count(laws_, Law::normal) > 0) stream.normals(draws.y);
}

double Sampler::label_of(std::size_t i, Draws& draws, Stream& stream) const {
  const auto& parameters = draws.scratch;
  std::size_t c = 0;
  double level = laws_.size() > 1 ? stream.uniform() : 0;
  for (std::size_t k = 0; k + 1 < laws_.size(); ++k) {
    level -= within(parameters[k * parameter_count + weight][i], 0, 1, "a weight of the mixture");
    if (level > 0) c = k + 1;
  }
  if (has_outer_) draws.component[i] = c;
  return draw_label(laws_[c], parameters[c * parameter_count + location][i],
                    parameters[c * parameter_count + scale][i], label_freedoms_[c], draws.y[i],
                    stream);
}

void Sampler::apply_outer_functions(Draws& draws) const {
  if (!has_outer_) return;
  std::vector<double> labels(draws.y.size());
  for (std::size_t c = 0; c < laws_.size(); ++c) {
    const auto& outer = outer_functions_[c];
    if (!outer) continue;
    outer->evaluate({draws.y.data()}, {labels.data()}, labels.size());
    // A comparison would hide that its argument is undefined.
    for (std::size_t i = 0; i < labels.size(); ++i)
      if (draws.component[i] == c && !std::isnan(draws.y[i])) draws.y[i] = labels[i];
  }
}

double Sampler::mean_label_of(std::size_t i, const Draws& draws) const {
  double mean = 0;
  for (std::size_t k = 0; k < laws_.size(); ++k)
    if (const double share = draws.scratch[k * parameter_count + weight][i]; share != 0)
      mean += share * draws.scratch[k * parameter_count + location][i];
  return mean;
}

void Sampler::draw_labels(Stream& stream, Draws& draws) const {
  if (laws_.size() == 1 && laws_[0] == Law::noise_free) {
    draws.y.swap(draws.scratch[location]);
  } else {
    prepare_labels(stream, draws);
    for (std::size_t i = 0; i < draws.y.size(); ++i) draws.y[i] = label_of(i, draws, stream);
    apply_outer_functions(draws);
  }
  if (const auto bad = first_not_finite(draws.y)) refuse_label(draws.g[0][*bad]);
}

void Sampler::draw_tilted(Stream& stream, std::size_t count, TiltedDraws& draws) const {
  // With this scale, 1e5 draws reach 25, and a tenth of the tilted ones lie between 3 and 4.
  constexpr double tail_scale = 2.5;
  // A plain draw passes this once in two million.
  constexpr double plain_reach = 5;
  constexpr double share = TiltedDraws::tail_share;
  for (auto* column : {&draws.source, &draws.weight, &draws.mean, &draws.y}) column->resize(count);
  stream.normals(draws.source);
  stream.uniforms(draws.weight);
  for (std::size_t i = 0; i < count; ++i) {
    double& x = draws.source[i];
    if (const double u = draws.weight[i] / share; u < 1)
      x = std::copysign(tail_scale * std::log(u), x);
    const double laplace_over_normal = std::sqrt(std::numbers::pi / 2) / tail_scale *
                                       std::exp(x * x / 2 - std::abs(x) / tail_scale);
    draws.weight[i] = 1 / (1 - share + share * laplace_over_normal);
  }
  draws.g.resize(coordinates_);
  draws.g[0] = draws.source;
  draw_inputs(stream, count, 1, draws);
  prepare_labels(stream, draws);
  for (std::size_t i = 0; i < count; ++i) {
    try {
      draws.y[i] = label_of(i, draws, stream);
    } catch (const InputError&) {
      if (std::abs(draws.source[i]) < plain_reach) throw;
      draws.y[i] = NAN;
    }
  }
  apply_outer_functions(draws);
  for (std::size_t i = 0; i < count; ++i) {
    if (!std::isfinite(draws.y[i])) {
      if (std::abs(draws.source[i]) < plain_reach) refuse_label(draws.g[0][i]);
      draws.y[i] = NAN;
    }
    draws.mean[i] = has_outer_ ? draws.y[i] : mean_label_of(i, draws);
  }
}

void Sampler::draw_as_seen(Stream& stream, std::size_t count, Draws& draws) const {
  draw(stream, count, draws);
  if (norm_seen_) return;
  const double length = std::sqrt(d_);
  for (std::size_t i = 0; i < count; ++i) {
    const double stretch = length / draws.r[i];
    for (auto& coordinate : draws.g) coordinate[i] *= stretch;
    draws.rest[i] *= stretch;
    draws.r[i] = length;
  }
}

void Sampler::draw_rest(Stream& stream, std::span<float> out) const {
  stream.normals(out);
  if (input_ != Input::hypercube) return;
  for (float& entry : out) entry = std::copysign(1.0F, entry);
}

}  // namespace gegen::sim
