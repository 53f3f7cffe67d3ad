#include "present/basis.hpp"

#include "command/commands.hpp"
#include "command/options.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace gegen::command {
namespace {

/// A request with the fields that all five have.
template <class Typed>
Typed read_basis(const Request& request, int most_degree = limits::spectrum_degree) {
  Typed typed;
  typed.degree = static_cast<int>(request.integer("degree", 0, most_degree));
  if (request.given("digits")) typed.digits = read_digits(request, limits::digits);
  if (trim(request.text("dimension")) != "d") typed.d = read_dimension(request);
  return typed;
}

Result run_basis_dimension(const Request& request) {
  const auto typed = read_basis<BasisDimensionRequest>(request, limits::polynomial_degree);
  return present::present(typed, basis_dimension(typed));
}

Result run_basis_gegenbauer(const Request& request) {
  auto typed = read_basis<BasisGegenbauerRequest>(request);
  if (request.given("at")) typed.at = request.text("at");
  return present::present(typed, basis_gegenbauer(typed));
}

Result run_basis_hermite(const Request& request) {
  auto typed = read_basis<BasisHermiteRequest>(request);
  typed.order = static_cast<int>(request.integer("order", 0, limits::spectrum_degree));
  if (request.given("radius")) typed.radius = request.text("radius");
  return present::present(typed, basis_hermite(typed));
}

Result run_basis_tensor(const Request& request) {
  const auto typed = read_basis<BasisTensorRequest>(request);
  return present::present(typed, basis_tensor(typed));
}

Result run_basis_smoothing(const Request& request) {
  auto typed = read_basis<BasisSmoothingRequest>(request);
  typed.lambda = request.text("lambda");
  return present::present(typed, basis_smoothing(typed));
}

std::vector<Option> with_basis_options(std::vector<Option> more) {
  more.insert(more.begin(), {{.name = "dimension",
                              .help = "the dimension, or d for formulas in d",
                              .letter = 'd',
                              .required = true,
                              .takes = Takes::whole},
                             {.name = "degree",
                              .help = "the harmonic degree",
                              .letter = 'l',
                              .required = true,
                              .takes = Takes::whole}});
  more.push_back(digits_option());
  return more;
}

}  // namespace

std::vector<Command> basis_commands() {
  return {
      {"basis dimension", "the number of spherical harmonics of a degree", "-d d -l 4",
       with_basis_options({}), run_basis_dimension},
      {"basis gegenbauer", "the Gegenbauer polynomial Q_l", "-d 10 -l 4 --at 1/2",
       with_basis_options(
           {{.name = "at", .help = "a point at which to evaluate it", .takes = Takes::constant}}),
       run_basis_gegenbauer},
      {"basis hermite", "the harmonic coefficients c_(k,l)(r) of a Hermite polynomial",
       "-d d -k 4 -l 2",
       with_basis_options({{.name = "order",
                            .help = "the degree of the Hermite polynomial",
                            .letter = 'k',
                            .required = true,
                            .takes = Takes::whole},
                           {.name = "radius",
                            .help = "a norm at which to evaluate it",
                            .letter = 'r',
                            .takes = Takes::constant}}),
       run_basis_hermite},
      {"basis tensor", "the weights and moments of the harmonic tensor", "-d d -l 4",
       with_basis_options({}), run_basis_tensor},
      {"basis smoothing", "what landscape smoothing multiplies a degree by",
       "-d 100 -l 3 --lambda 2",
       with_basis_options({{.name = "lambda",
                            .help = "the strength of the smoothing",
                            .fallback = "d^(1/4)",
                            .takes = Takes::constant}}),
       run_basis_smoothing}};
}

}  // namespace gegen::command
