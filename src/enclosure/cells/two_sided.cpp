#include "enclosure/cells/two_sided.hpp"

#include <cmath>
#include <map>
#include <numbers>

#include "analysis/inner_noise.hpp"
#include "analysis/symmetry.hpp"
#include "calculus/algebra.hpp"
#include "calculus/pieces.hpp"
#include "calculus/shell.hpp"
#include "enclosure/cells/region.hpp"

namespace gegen::enclosure {
namespace cells {
namespace {

using Input = model::InputLaw::Kind;

/// Adds up regions, and refines the one with the largest error until the sum is narrow enough.
class Refiner {
 public:
  Refiner(std::size_t degrees, const Ball& tolerance) : degrees_(degrees), tolerance_(tolerance) {}

  void add(std::unique_ptr<Region> region) {
    const Ball bound = most(region->bound(allowed()));
    put({std::move(region), std::vector(degrees_, hull(Ball(), bound)), false});
  }

  std::vector<Ball> run() {
    // With a timeout the work has no limit, but the memory has.
    constexpr std::size_t most_regions = 200'000;
    while (!is_narrow()) {
      if (entries_.size() > most_regions) throw OverBudget("it needs over 200,000 cells");
      Entry entry = std::move(entries_.extract(std::prev(entries_.end())).mapped());
      if (entry.was_tried) {
        for (auto& part : entry.region->split()) add(std::move(part));
        continue;
      }
      if (const auto shares = entry.region->enclose(allowed()))
        for (std::size_t i = 0; i < degrees_; ++i)
          if ((*shares)[i].is_finite() && (*shares)[i].radius() < entry.shares[i].radius())
            entry.shares[i] = (*shares)[i];
      entry.was_tried = true;
      put(std::move(entry));
    }
    std::vector<Ball> sums(degrees_);
    for (const auto& [error, entry] : entries_)
      for (std::size_t i = 0; i < degrees_; ++i) sums[i] += entry.shares[i];
    return sums;
  }

 private:
  struct Entry {
    std::unique_ptr<Region> region;
    std::vector<Ball> shares;
    bool was_tried;
  };

  /// Regions that meet this aim, each in its turn, mostly add up to less than the tolerance.
  [[nodiscard]] Ball allowed() const {
    return most(tolerance_ / (3 * static_cast<long>(entries_.size() + 16)));
  }

  void put(Entry entry) {
    double error = 0;
    for (const Ball& share : entry.shares)
      error = std::max(error, std::exp2((share.radius() / tolerance_).log2_magnitude()));
    entries_.emplace(error, std::move(entry));
  }

  [[nodiscard]] bool is_narrow() const {
    double sum = 0;
    for (auto entry = entries_.rbegin(); entry != entries_.rend() && sum <= 1; ++entry)
      sum += entry->first;
    return sum <= 1;
  }

  std::size_t degrees_;
  Ball tolerance_;
  std::multimap<double, Entry> entries_;  ///< By their errors, in units of the tolerance.
};

/// The same posterior of x, without the one-to-one functions around the label.
std::optional<model::Model> plain_form(const model::Model& model) {
  auto plain = analysis::without_outer(model);
  if (plain && plain->components.size() == 1 && plain->components[0].law == model::Law::noise_free)
    plain->components[0].location = calculus::without_shell(plain->components[0].location);
  // A label that depends on g/r alone has the same spectrum under every law of r.
  if (plain && plain->uses_symbol("r") &&
      std::ranges::all_of(plain->expressions(), calculus::depends_on_cosine_only))
    plain->input = {Input::sphere, nullptr, "sphere"};
  return plain;
}

/// Beside a turn, labels within δ have a mass of √δ, so a label without noise needs more bits.
long working_precision(const model::Model& model, Dimension d, int degree, double bits) {
  const bool has_turns = std::ranges::any_of(model.components, [](const model::Component& c) {
    return c.law == model::Law::noise_free || calculus::has_switch(c.scale);
  });
  const double wanted =
      (has_turns ? 3 : 1) * bits + 60 + 2 * degree + std::log2(static_cast<double>(d.value_or(1)));
  return FLINT_BITS * static_cast<long>(std::ceil(wanted / FLINT_BITS));
}

/// The g that are kept, and a bound on the probability of the others at every r that is kept.
/// A normal law has P(|g| > x) ≤ 2 exp(−x²/2), and so has √d·Z.
std::pair<Ball, Ball> index_range(const std::optional<Ball>& largest_radius, Dimension d,
                                  const Ball& negligible) {
  const Ball x = std::ceil(std::sqrt(2 * std::numbers::ln2 * (1 - negligible.log2_magnitude())));
  const Ball beyond = 2 * exp(-x * x / 2);
  if (!largest_radius) return {x, beyond};
  // A range that ends close to the pole would be a kink there.
  const Ball cosine = x / sqrt(Ball(*d));
  if (!(cosine < 0.7)) return {*largest_radius, 0};
  return {most(Ball(cosine * *largest_radius, 64)), beyond};
}

std::vector<Ball> enclose(const model::Model& model, Dimension d, IndexLaw::Kind kind,
                          const std::vector<int>& degrees, const Ball& tolerance, Budget& budget) {
  const double bits = -tolerance.log2_magnitude();
  // Beyond this, one cell has hundreds of nodes along each side.
  constexpr double most_bits = 400;
  if (bits > most_bits) throw NotReached("it would take over 120 decimals");
  const long precision = working_precision(model, d, degrees.back(), bits);
  // E Q_ℓ⁴ ≤ 9^ℓ, so leaving out an event of probability p changes the spectrum by at most
  // 3·3^ℓ·√p. At d = 2 a gap of length x may have p = √x.
  const Ball sensitivity = pow(Ball(3), degrees.back() + 1L);
  const Ball slight = most(tolerance / 64);
  const Ball rare = most(square(slight / sensitivity));
  calculus::Scope fine{std::max(precision, 64 - 2 * static_cast<long>(rare.log2_magnitude()))};

  std::optional<NormLaw> norm;
  std::optional<Span> radii;
  if (kind == IndexLaw::Kind::sphere && model.input.kind == Input::sphere) {
    fine.r = sqrt(Ball(*d, fine.precision));
    radii = {fine.r->lower(), fine.r->upper()};
  } else if (kind == IndexLaw::Kind::sphere) {
    norm.emplace(model.input, *d, precision, slight);
    radii = {exp(norm->range().low).lower(), exp(norm->range().high).upper()};
  }
  const Setting setting{{kind, d, degrees, precision, slight}, {precision, fine.r}, budget};
  auto [reach, left_out] = index_range(radii ? std::optional(radii->high) : std::nullopt, d, rare);
  // An even law has twice the moments of g ≥ 0 at the even degrees.
  const bool is_folded = analysis::is_even(model) &&
                         std::ranges::all_of(degrees, [](int degree) { return degree % 2 == 0; });
  const Span kept{Ball(is_folded ? 0 : -reach, precision), Ball(reach, precision)};
  const Sources sources = sources_of(model, kept, fine, setting);
  // An odd one has the same ξ² at y and −y.
  const bool is_mirrored =
      !is_folded && sources.atoms.empty() && sources.counts.empty() && analysis::is_odd(model);
  const int copies = is_folded || is_mirrored ? 2 : 1;
  for (const Ball& gap : sources.gaps)
    left_out += setting.index.probability_of_length(gap, radii ? radii->low : 1);
  const Ball& replaced = setting.index.error();
  const Ball outside = sensitivity * sqrt(most(left_out)) + replaced * (2 + replaced) +
                       (norm ? norm->tails() : Ball());
  if (!(outside < tolerance)) throw NotReached("a kink or a turn could not be located");

  // From here up, the branches enter so smoothly that boxes cost less.
  constexpr std::int64_t smooth_dimension = 30;
  const NormLaw* const law = norm ? &*norm : nullptr;
  const Ball zero(0, precision);
  const Ball open(Ball::whole_line(), precision);
  const Span line{is_mirrored ? zero : open, open};
  Refiner refiner(degrees.size(), tolerance / copies);
  if (norm && norm->is_gaussian() && *d < smooth_dimension &&
      sources.branches.size() == sources.on_line.size()) {
    refiner.add(whole_band(setting, *d, radii->high, sources.branches, line));
  } else {
    refiner.add(whole_box(setting, law, sources.on_line, Labels::line, line, sources.unit));
  }
  refiner.add(whole_box(setting, law, sources.counts, Labels::counts, {zero, open}));
  for (const auto& atom : sources.atoms)
    refiner.add(whole_box(setting, law, atom, Labels::atom, {zero, zero}));
  std::vector<Ball> sums = refiner.run();
  for (Ball& sum : sums) sum.widen(outside) *= copies;
  return sums;
}

}  // namespace
}  // namespace cells

std::optional<std::vector<numeric::Ball>> enclose_by_cells(const model::Model& model, Dimension d,
                                                           const std::vector<int>& degrees,
                                                           const numeric::Ball& tolerance,
                                                           Budget& budget) {
  using cells::IndexLaw;
  using Input = model::InputLaw::Kind;
  const auto plain = cells::plain_form(model);
  if (!plain) return std::nullopt;
  const Input input = plain->input.kind;
  if (input == Input::radius || !cells::has_sources(*plain, input == Input::sphere))
    return std::nullopt;
  const auto kind = !d                                          ? IndexLaw::Kind::limit
                    : model.norm_seen || input == Input::sphere ? IndexLaw::Kind::sphere
                                                                : IndexLaw::Kind::hidden;
  if (kind == IndexLaw::Kind::hidden && (input != Input::gaussian || plain->uses_symbol("r")))
    return std::nullopt;
  try {
    return cells::enclose(*plain, d, kind, degrees, tolerance, budget);
  } catch (const InputError& error) {
    // The model is valid: a derivative has passed a limit, or the range of g the input's support.
    throw NotReached(error.what());
  }
}

}  // namespace gegen::enclosure
