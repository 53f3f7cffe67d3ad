#include "theory/single_index/certify.hpp"

#include <algorithm>

#include "analysis/inner_noise.hpp"
#include "analysis/test_functions.hpp"
#include "analysis/validate.hpp"
#include "enclosure/enclosed_spectrum.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

constexpr int digits_of_a_bound = 3;

bool is_open(const Quantity& quantity) {
  return quantity.grade() == Grade::estimated && quantity.ball().is_positive();
}

Ball tolerance_for(const Ball& smallest, int digits) {
  return (smallest / pow(Ball(10), digits + 2)).lower();
}

/// Each degree takes the test function whose estimated spectrum is largest there.
void bound_from_below(const model::Model& model, Dimension d, const std::vector<int>& degrees,
                      const std::vector<Quantity>& estimates, Certificate& certificate,
                      Budget& budget) {
  const auto means = analysis::bounded_test_means(
      model, {512, d ? std::optional(sqrt(Ball(*d, 512))) : std::nullopt});
  std::vector<Ball> best(degrees.size());
  std::vector<std::size_t> chosen(degrees.size(), means.size());
  for (std::size_t test = 0; test < means.size(); ++test) {
    try {
      Budget glance = Budget::to_try(work::attempt);
      const auto rough =
          spectrum(analysis::with_sign_labels(model, means[test]), d, degrees, 2, glance);
      for (std::size_t i = 0; i < degrees.size(); ++i) {
        if (!is_open(estimates[i]) || !(rough[i].ball() > best[i])) continue;
        best[i] = rough[i].ball();
        chosen[i] = test;
      }
    } catch (const NotReached&) {
      checkpoint();
    }
  }
  for (std::size_t test = 0; test < means.size(); ++test) {
    Ball smallest = 1;
    int last = 0;
    for (std::size_t i = 0; i < degrees.size(); ++i) {
      if (chosen[i] != test) continue;
      smallest = min(smallest, best[i]);
      last = degrees[i];
    }
    if (last == 0) continue;
    const auto balls =
        enclosure::enclose_spectrum(analysis::with_sign_labels(model, means[test]), d, last,
                                    tolerance_for(smallest, digits_of_a_bound), budget);
    for (std::size_t i = 0; i < degrees.size(); ++i)
      if (balls && chosen[i] == test && (*balls)[degrees[i]].is_positive())
        certificate.lower_bounds[i] = (*balls)[degrees[i]].lower();
  }
}

/// λ_k² is ρ^(2k) times that of the link.
Certificate certify_damped(const analysis::DampedLink& damped, const std::vector<int>& degrees,
                           std::vector<Quantity>& estimates, int digits, Budget& budget) {
  const Ball rho = calculus::constant_value(damped.correlation, {2 * numeric::bits_for(digits)});
  std::vector<Quantity> of_link = estimates;
  for (std::size_t i = 0; i < degrees.size(); ++i)
    if (is_open(estimates[i])) of_link[i] = estimates[i] / Enclosure{pow(rho, 2L * degrees[i])};
  Certificate certificate = certify(damped.link, std::nullopt, degrees, of_link, digits, budget);
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    const Ball factor = pow(rho, 2L * degrees[i]);
    if (is_open(estimates[i]) && of_link[i].is_proved())
      estimates[i] = of_link[i] * Enclosure{factor};
    if (auto& bound = certificate.lower_bounds[i]) bound = (*bound * factor).lower();
  }
  return certificate;
}

}  // namespace

Certificate certify(const model::Model& model, Dimension d, const std::vector<int>& degrees,
                    std::vector<Quantity>& estimates, int digits, Budget& budget) {
  if (const auto damped = d ? std::nullopt : analysis::as_damped_link(model))
    return certify_damped(*damped, degrees, estimates, digits, budget);
  Certificate certificate{std::vector<std::optional<Ball>>(degrees.size()), false, ""};
  Ball smallest = 1;
  for (const auto& estimate : estimates)
    if (is_open(estimate)) smallest = min(smallest, estimate.ball());
  if (std::ranges::none_of(estimates, is_open)) return certificate;
  const model::Model fixed = d ? analysis::at_dimension(model, *d) : model;
  try {
    const auto balls = enclosure::enclose_spectrum(fixed, d, degrees.back(),
                                                   tolerance_for(smallest, digits), budget);
    certificate.finite_labels = balls.has_value();
    if (!balls) bound_from_below(fixed, d, degrees, estimates, certificate, budget);
    for (std::size_t i = 0; balls && i < degrees.size(); ++i) {
      const Ball& ball = (*balls)[degrees[i]];
      if (is_open(estimates[i]) && ball.is_positive()) estimates[i] = Enclosure{ball};
    }
  } catch (const NotReached& error) {
    certificate.shortfall = error.what();
  }
  for (std::size_t i = 0; i < degrees.size(); ++i)
    if (is_open(estimates[i]) && !certificate.lower_bounds[i] && certificate.shortfall.empty())
      certificate.shortfall = "no enclosure excluded 0 at degree " + std::to_string(degrees[i]);
  return certificate;
}

}  // namespace gegen::theory
