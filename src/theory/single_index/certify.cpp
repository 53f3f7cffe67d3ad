#include "theory/single_index/certify.hpp"

#include <algorithm>

#include "analysis/inner_noise.hpp"
#include "analysis/test_functions.hpp"
#include "analysis/validate.hpp"
#include "enclosure/cells/two_sided.hpp"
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

/// Encloses the open estimates by cells. If the digits are out of
/// reach, an enclosure of a few gives the lower bounds. Says whether one of the two was reached.
bool enclose_from_both_sides(const model::Model& model, Dimension d,
                             const std::vector<int>& degrees, std::vector<Quantity>& estimates,
                             const Ball& smallest, int digits, Certificate& certificate,
                             const Budget& budget) {
  std::vector<int> open;
  for (std::size_t i = 0; i < degrees.size(); ++i)
    if (is_open(estimates[i])) open.push_back(degrees[i]);
  const auto attempt = [&](int wanted) -> std::optional<std::vector<Ball>> {
    // The work grows with the digits, and all of it goes to the default ten.
    const double share = std::clamp(wanted / 10.0, 0.3, 1.0);
    Budget work = budget.share(share);
    try {
      // A quarter of the error that the digits allow.
      const Ball tolerance = (smallest / (9 * pow(Ball(10), wanted))).lower();
      return enclosure::enclose_by_cells(model, d, open, tolerance, work);
    } catch (const TimedOut&) {
      throw;
    } catch (const NotReached& error) {
      certificate.not_enclosed = error.what();
      return std::nullopt;
    }
  };
  // They are not charged, so that the two-valued function keeps all its work.
  const auto sharp = attempt(digits);
  const auto rough =
      sharp || digits <= digits_of_a_bound ? std::nullopt : attempt(digits_of_a_bound);
  if (!sharp && !rough) return false;
  std::size_t next = 0;
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    if (!is_open(estimates[i])) continue;
    const Ball& ball = (sharp ? *sharp : *rough)[next++];
    if (!ball.is_positive()) continue;
    if (sharp) estimates[i] = Enclosure{ball};
    // Also beside an enclosure, as programs read it for every label with infinitely many values.
    certificate.lower_bounds[i] = ball.lower();
  }
  return true;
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
  Certificate certificate{std::vector<std::optional<Ball>>(degrees.size()), "", ""};
  Ball smallest = 1;
  for (const auto& estimate : estimates)
    if (is_open(estimate)) smallest = min(smallest, estimate.ball());
  if (std::ranges::none_of(estimates, is_open)) return certificate;
  const model::Model fixed = d ? analysis::at_dimension(model, *d) : model;
  const Budget for_cells = budget.share(1);
  bool is_finite = true;
  try {
    const auto balls = enclosure::enclose_spectrum(fixed, d, degrees.back(),
                                                   tolerance_for(smallest, digits), budget);
    is_finite = balls.has_value();
    for (std::size_t i = 0; balls && i < degrees.size(); ++i) {
      const Ball& ball = (*balls)[degrees[i]];
      if (is_open(estimates[i]) && ball.is_positive()) estimates[i] = Enclosure{ball};
    }
  } catch (const NotReached& error) {
    certificate.shortfall = error.what();
  }
  // Cells take finitely many labels too, and reach some that the route above does not.
  try {
    if (std::ranges::none_of(estimates, is_open)) return certificate;
    if (enclose_from_both_sides(fixed, d, degrees, estimates, smallest, digits, certificate,
                                for_cells)) {
      certificate.shortfall.clear();
    } else if (!is_finite) {
      bound_from_below(fixed, d, degrees, estimates, certificate, budget);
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
