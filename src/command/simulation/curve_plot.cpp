#include "command/simulation/curve_plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "verify/comparison.hpp"

namespace gegen::command {
namespace {

/// A little wider than the runs. It has no points if the theory has no answer.
Series theory_line(const Series& runs, const model::Model& model, std::int64_t d,
                   const algorithms::Settings& algorithm) {
  constexpr int steps = 80;
  const auto [low, high] = std::ranges::minmax(runs.x);
  theory::CurveQuestion question{.alphas = {}, .digits = 3};
  for (int i = 0; i <= steps; ++i)
    question.alphas.push_back(low / 1.2 *
                              std::pow(1.44 * high / low, static_cast<double>(i) / steps));
  Series line{.label = fmt::format("theory, d = {}", d), .colour = runs.colour};
  try {
    const auto chosen = completed(model, d, algorithm);
    if (chosen.start) question.overlap2 = (1 + *chosen.start) / 2;
    const auto curve = chosen.algorithm().curve(model, d, chosen, question).curve;
    line.x = question.alphas;
    for (const auto& overlap2 : curve.overlap2)
      line.y.push_back(overlap2.ball().is_finite() ? overlap2.ball().to_double() : NAN);
  } catch (const NotReached&) {
    return {};
  } catch (const InputError&) {
    return {};
  }
  return line;
}

}  // namespace

void add_point(Series& runs, double x, const sim::Estimate& estimate) {
  runs.style = Series::Style::points;
  runs.x.push_back(x);
  runs.y.push_back(estimate.value);
  runs.y_error.push_back(std::isfinite(estimate.standard_error) ? 2 * estimate.standard_error : 0);
}

void plot_learning_curves(const std::map<std::int64_t, Series>& runs, const model::Model& model,
                          const algorithms::Settings& algorithm, Result& result) {
  Plot plot{algorithm.name + ": " + model.text, "α = m/d",
            algorithm.name == "detection" ? "signal-to-noise" : "overlap²", true};
  std::vector<std::int64_t> dimensions;
  for (const auto& [d, points] : runs) {
    Series& series = plot.series.emplace_back(points);
    series.label = fmt::format("runs, d = {}", d);
    series.colour = static_cast<int>(dimensions.size());
    dimensions.push_back(d);
  }
  result.plots = {plot};
  if (!has_curve(algorithm)) return;
  result.finish_plots = [=](std::vector<Plot>& plots) {
    auto& series = plots[0].series;
    for (std::size_t i = 0; i < dimensions.size(); ++i)
      series.push_back(theory_line(series[i], model, dimensions[i], algorithm));
  };
}

}  // namespace gegen::command
