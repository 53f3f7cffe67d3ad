#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "command/commands.hpp"
#include "command/single_index/degree_table.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "theory/single_index/posterior.hpp"

namespace gegen::command {
namespace {

using numeric::Ball;
using theory::Atom;

/// The decimal that the table prints, not the double that is nearest to it.
Ball as_printed(double number) { return {numeric::from_decimal(fmt::format("{}", number)), 1024}; }

double rounded(double number, int digits) {
  return *read_real_number(fmt::format("{:.{}g}", number, digits));
}

double quantile(std::vector<Atom>& atoms, double Atom::*field, double level) {
  std::ranges::sort(atoms, {}, field);
  for (const auto& atom : atoms)
    if ((level -= atom.mass) <= 0) return atom.*field;
  return atoms.back().*field;
}

/// The labels of positive probability, and round numbers across the range of the others.
std::vector<double> default_labels(const std::vector<Atom>& atoms, const std::vector<Atom>& finer,
                                   int count) {
  // Two quadrature rules share a node only where it is an atom of the label.
  std::set<double> finer_nodes;
  for (const auto& atom : finer) finer_nodes.insert(atom.y);
  std::map<double, double> masses;
  std::vector<Atom> continuous;
  double continuous_mass = 0;
  for (const auto& atom : atoms) {
    if (finer_nodes.contains(atom.y)) {
      masses[atom.y] += atom.mass;
    } else {
      continuous_mass += continuous.emplace_back(atom).mass;
    }
  }
  std::set<double> labels;
  for (const auto& [y, mass] : masses)
    if (mass > 1e-5 || masses.size() < 8) labels.insert(y);
  if (continuous_mass < 1e-3) return {labels.begin(), labels.end()};
  const double low = quantile(continuous, &Atom::y, 0.002 * continuous_mass);
  const double high = quantile(continuous, &Atom::y, 0.998 * continuous_mass);
  double step = std::pow(10.0, std::floor(std::log10((high - low) / count)));
  for (const double factor : {2.0, 2.5, 2.0})
    if ((high - low) / step > 1.5 * count) step *= factor;
  const bool counts = labels.size() > 8 && step >= 0.5;
  for (int i = 0; high > low && (std::ceil(low / step) + i) * step <= high && i < 2 * count; ++i) {
    const double y = rounded((std::ceil(low / step) + i) * step, 15) + 0.0;
    labels.insert(counts ? std::round(y) : y);
  }
  return {labels.begin(), labels.end()};
}

/// ξ at the points (y_i, r_i), as for the samples of a data set.
Result transform_pairs(const Request& request, const model::Model& model, Dimension d, int degree,
                       int digits) {
  const auto labels = request.reals("y", -1e300, 1e300);
  const auto radii = request.reals("radius", 1e-100, 1e100);
  if (labels.size() != radii.size()) throw InputError("--pairs needs as many norms as labels");
  Result result;
  describe_model(model, result);
  Table table{.columns = {"y", "r", "xi"}};
  Node points;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    report_progress("transforming", static_cast<double>(i) / static_cast<double>(labels.size()));
    Budget budget = main_budget(request);
    const auto xi = theory::best_transform(model, d, degree, as_printed(radii[i]),
                                           {as_printed(labels[i])}, digits, budget)[0];
    add_row(table, points, {labels[i], radii[i], cell(xi, digits)});
    if (result.status == Status::done && xi.ball().is_finite())
      require_digits(xi, digits, fmt::format("ξ at y = {}", labels[i]), result);
  }
  result.data.set("d", d).set("degree", degree).set("points", points);
  result.blocks = {table};
  return result;
}

Result run_transform(const Request& request) {
  const auto d = read_optional_dimension(request);
  const int digits = read_digits(request, limits::spectrum_digits);
  const auto degree = static_cast<int>(request.integer("degree", 1, limits::spectrum_degree));
  const model::Model model = read_model(request, d);
  const bool has_radius = d && model.norm_seen && model.input.kind != model::InputLaw::Kind::sphere;
  if (request.given("radius") && !has_radius)
    throw InputError("-r needs -d and a norm that is seen and can vary");

  if (request.flag("pairs")) return transform_pairs(request, model, d, degree, digits);

  std::vector<Atom> atoms;
  if (!request.given("y") || (has_radius && !request.given("radius")))
    atoms = theory::posterior_atoms(model, d, 0, 0);
  const auto labels = request.given("y")
                          ? request.reals("y", -1e300, 1e300)
                          : default_labels(atoms, theory::posterior_atoms(model, d, 0, 1),
                                           static_cast<int>(request.integer("points", 2, 10'000)));
  std::vector<double> radii{1};
  if (request.given("radius")) {
    radii = request.reals("radius", 1e-100, 1e100);
  } else if (has_radius) {
    radii.clear();
    for (const double level : {0.05, 0.5, 0.95})
      radii.push_back(rounded(quantile(atoms, &Atom::r, level),
                              3 + static_cast<int>(std::log10(static_cast<double>(*d)) / 2)));
    radii.erase(std::unique(radii.begin(), radii.end()), radii.end());
  }
  if (labels.size() * radii.size() > limits::sweep_points)
    throw InputError(fmt::format("too many points: the limit is {}", limits::sweep_points));

  Result result;
  describe_model(model, result);
  std::vector<Ball> exact_labels;
  Table shown{.columns = {"y"}};
  for (const double y : labels) {
    exact_labels.push_back(as_printed(y));
    shown.rows.push_back({y});
  }
  Table long_form{.columns = {"y", "r", "xi"}};
  Plot plot{fmt::format("Best transformation, degree {}", degree), "y", "ξ"};
  Node points = Node::List();
  Budget budget = main_budget(request);
  bool impossible = false;
  std::vector<std::string> short_of_digits;
  for (const double r : radii) {
    const auto values =
        theory::best_transform(model, d, degree, as_printed(r), exact_labels, digits, budget);
    const Node radius = has_radius ? Node(r) : Node();
    shown.columns.push_back(has_radius ? fmt::format("ξ at r = {}", r) : "ξ");
    Series& series = plot.series.emplace_back(Series{
        .label = has_radius ? fmt::format("r = {}", r) : "", .style = Series::Style::line_points});
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const Node xi = cell(values[i], digits);
      shown.rows[i].push_back(xi);
      long_form.rows.push_back({labels[i], radius, xi});
      points.push(Node().set("y", labels[i]).set("r", radius).set("xi", xi));
      impossible |= xi.is_null();
      if (xi.is_null()) continue;
      series.x.push_back(labels[i]);
      series.y.push_back(values[i].ball().to_double());
      if (result.status == Status::done)
        require_digits(values[i], digits, fmt::format("ξ at y = {}", labels[i]), result);
    }
  }
  if (impossible)
    result.notes.emplace_back(
        "A label without a value cannot occur there, is at an end of the labels' range, or is "
        "rarer than 1e-200.");
  result.data.set("d", d).set("degree", degree).set("points", points);
  result.blocks = {
      Heading{fmt::format("ξ(y{}) = E[{} | y{}] for {}", has_radius ? ", r" : "",
                          d ? fmt::format("Q_{}(g/r)", degree) : fmt::format("he_{}(g)", degree),
                          has_radius ? ", r" : "", model_title(model, d))},
      std::move(shown)};
  result.csv = std::move(long_form);
  result.plots.push_back(std::move(plot));
  return result;
}

}  // namespace

Command transform_command() {
  return {"transform", "the best label transformation ξ(y, r), as a table",
          "\"abs(g) + 0.3*noise\" -d 100 -l 2",
          with_model_options(
              {dimension_option(false),
               {.name = "degree", .help = "the harmonic degree", .letter = 'l', .required = true},
               {.name = "y",
                .help = "the labels, as a list or range; by default they span the label's law"},
               {.name = "radius",
                .help = "the norms, as a list or range; by default three typical ones",
                .letter = 'r'},
               {.name = "pairs",
                .help = "take --y and -r side by side, not as a grid",
                .kind = Option::Kind::flag},
               {.name = "points", .help = "about how many labels, without --y", .fallback = "30"},
               digits_option()}),
          run_transform};
}

}  // namespace gegen::command
