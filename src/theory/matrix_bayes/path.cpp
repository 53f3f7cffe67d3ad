#include "theory/matrix_bayes/path.hpp"

namespace gegen::theory::matrix_bayes {
namespace {

/// No onset is sought beyond this.
constexpr double largest_traced_alpha = 1e8;

double rise_of(const Node& node) { return node.tangent(node.place.sector->size(), 0); }

Dense unit(const Dense& vector) { return vector / vector.norm(); }

double gap_to(const ExactLimit& limit, const Node& node) {
  return std::log1p(limit.alpha.ball().to_double()) - node.place.time();
}

}  // namespace

// The gap is about a √V + b V. If it falls like V^p here, with p > 1, then a and b have opposite
// signs, and its least value is −(p − 1)²/(2p − 1) times the present one.
double unseen_overshoot(const std::vector<Node>& nodes, const ExactLimit& limit) {
  const auto exponent = [&](const Node& from, const Node& to) {
    const auto size = [](const Node& at) { return at.step.least_variance * at.step.most_variance; };
    return 2 * std::log(gap_to(limit, to) / gap_to(limit, from)) / std::log(size(to) / size(from));
  };
  if (nodes.size() < 3) return INFINITY;
  const auto last = nodes.rbegin();
  const double latest = exponent(last[1], last[0]);
  const double p = latest + 2 * std::abs(latest - exponent(last[2], last[1]));
  if (std::isnan(p)) return INFINITY;
  return p <= 1 ? 0 : (p - 1) * (p - 1) / (2 * p - 1) * std::abs(gap_to(limit, last[0]));
}

Tracer::Tracer(Evolution& evolution, Sectors& sectors, const ExactLimit& limit)
    : evolution_(evolution),
      sectors_(sectors),
      limit_(limit),
      last_variance_(evolution.prior().kind == model::Prior::Kind::gaussian
                         ? 0.03
                         : 0.01 * finest_variance(evolution.prior(), evolution.link().basis)),
      for_quadrature_(Budget::to_try(work::answer / 2)) {
  pass_.is_sampled = !evolution.output().has_quadrature();
  // Ranks need many labels at each ω.
  if (LabelNodes::give_way_to_ranks(evolution.link())) {
    pass_.outer_points = 64;
    pass_.inner_points = 4096;
  }
}

Linearised Tracer::rough(const Place& place) {
  if (!pass_.is_sampled) {
    // A rough pass that is slower than this has no fine one within reach.
    Budget budget = for_quadrature_.share(0.2);
    std::optional<Linearised> step;
    try {
      const Evolution::Spending spending(evolution_, budget);
      step = evolution_.at(place, pass_);
    } catch (const NotReached&) {
      checkpoint();
    }
    for_quadrature_.charge(budget);
    evolution_.budget().charge(budget);
    pass_.is_sampled = !step || evolution_.take_lost_mass() > 0.01;
    if (!pass_.is_sampled) return *step;
  }
  return evolution_.at(place, pass_);
}

std::optional<Node> Tracer::corrected(Place place, const Dense& normal, int steps) {
  for (int i = 0; i < steps; ++i) {
    Linearised step = rough(place);
    const Dense move = step.newton_move(normal);
    if (!std::isfinite(move.norm())) break;
    place.z += move / std::max(1.0, move.norm());
    if (!(place.time() > 0)) break;
    if (move.norm() < (pass_.is_sampled ? 0.025 : 0.006)) {
      const Dense tangent = step.tangent(normal);
      return Node{place, tangent, std::move(step), pass_.is_sampled};
    }
  }
  return std::nullopt;
}

std::optional<Leg::End> Tracer::ending_at(const std::vector<Node>& nodes, double enough) const {
  const Node& node = nodes.back();
  const Sector& sector = *node.place.sector;
  const double alpha = node.place.alpha();
  if (node.step.dormant_growth >= 1 && sector.waking != Sector::Waking::never)
    return Leg::End::onset;
  const bool rises = rise_of(node) > 0 && node.step.growth < 1;
  if (rises && alpha > enough) return Leg::End::lost;
  if (node.step.most_variance > last_variance_) return std::nullopt;
  if (limit_.exists() && sector.is_whole()) {
    const double gap = gap_to(limit_, node);
    const bool nears = gap * rise_of(node) > 0;
    // A kink of the link can carry α past its limit, which shows only at a small V.
    const bool is_clear = node.is_sampled ? nears || std::abs(gap) < least_retreat(node)
                          : gap < 0       ? nears
                                          : node.step.least_variance < 3e-3 &&
                                          unseen_overshoot(nodes, limit_) < least_retreat(node);
    return is_clear ? std::optional(Leg::End::exact) : std::nullopt;
  }
  // Where α has stalled, it may yet turn.
  if (!rises || rise_of(node) < 0.1 || sector.waking == Sector::Waking::may) return std::nullopt;
  return Leg::End::settled;
}

Leg::End Tracer::advance(std::vector<Node>& nodes, double enough) {
  constexpr std::size_t most_nodes = 400;
  double length = 0.15;
  for (;;) {
    const Node& last = nodes.back();
    if (const auto end = nodes.size() > 1 ? ending_at(nodes, enough) : std::nullopt) return *end;
    if (last.place.alpha() > largest_traced_alpha || nodes.size() > most_nodes)
      throw NotReached("the fixed points were not followed to their end");
    Place guess{last.place.sector, last.place.z + last.tangent * length};
    if (nodes.size() > 1 && !last.is_sampled) {
      const Node& before = nodes[nodes.size() - 2];
      guess.z += (last.tangent - before.tangent) *
                 (length * length / 2 / (last.place.z - before.place.z).norm());
    }
    const auto next = guess.time() > 0 ? corrected(guess, last.tangent, 4) : std::nullopt;
    const double slack = pass_.is_sampled ? 0.03 : 1e-3;
    const double miss = next ? (next->place.z - guess.z).norm() : INFINITY;
    // Samples bend a branch where its signal is small, and the tangents do not show that.
    if (!next || miss > (pass_.is_sampled ? 0.3 : 0.15 * length + slack) ||
        inner_product(next->tangent, last.tangent) < (pass_.is_sampled ? 0.6 : 0.9) ||
        eigensystem(next->place.matrix()).values[0] < -slack / 3) {
      if ((length /= 2) < slack) throw NotReached("a branch of fixed points turns too sharply");
      continue;
    }
    // A slightly broken symmetry bends the branch sharply, and a long step crosses to an unstable
    // one.
    if (!next->is_sampled && rise_of(last) > 0 && rise_of(*next) > 0 && last.step.growth < 1 &&
        next->step.growth > 1 && length > 2 * slack) {
      length /= 2;
      continue;
    }
    const double longest =
        next->step.least_variance < 2e-3 || guess.sector->size() == 0 ? 1.2 : 0.45;
    length = std::min(longest, length * (miss < 0.02 * length + slack ? 1.6 : 1));
    nodes.push_back(*next);
  }
}

void Tracer::settle_onset(std::vector<Node>& nodes) {
  Node low = nodes[nodes.size() - 2];
  Node high = nodes.back();
  for (int i = 0; i < 6; ++i) {
    const double share =
        (1 - low.step.dormant_growth) / (high.step.dormant_growth - low.step.dormant_growth);
    const auto middle = corrected(interpolated(low, high, std::clamp(share, 0.01, 0.99)),
                                  unit(low.tangent + high.tangent), 3);
    if (!middle) break;
    nodes.back() = *middle;
    if (std::abs(middle->step.dormant_growth - 1) < (middle->is_sampled ? 3e-3 : 2e-4)) break;
    (middle->step.dormant_growth < 1 ? low : high) = *middle;
  }
}

std::vector<Node> Tracer::woken(const Node& onset) {
  // A direction with a smaller part in the mode is found as one that the others lead to.
  constexpr double least_part = 0.1;
  Dense mode = onset.step.dormant_mode;
  double error = onset.is_sampled ? 0.02 : 1e-3;
  if (!onset.is_sampled && onset.place.sector->dormant_basis.size() > 1) {
    // No symmetry fixes the new directions, so they need all their digits.
    try {
      mode = evolution_.at(onset.place, {.depth = 20}).dormant_mode;
      error = 1e-6;
    } catch (const NotReached&) {
      checkpoint();
    }
  }
  const Dense fresh = range_above(mode, least_part * eigensystem(mode).values.back());
  const Sector& sector = kept_.emplace_back(
      sectors_.around(onset.place.sector->active.beside(fresh), error, evolution_.budget()));
  pass_.is_sampled |= !evolution_.output().has_full_quadrature();
  Node start = onset;
  start.is_sampled = pass_.is_sampled;
  start.place = Place::of(sector, onset.place.matrix(), onset.place.alpha());
  start.step.growth = std::max(onset.step.growth, 1.0);
  const Dense normal = unit(Place::of(sector, mode, 0).z);
  // Samples do not resolve a signal that is too small.
  for (double length = start.is_sampled ? 0.12 : 0.03; length > 2e-3; length /= 3) {
    const auto near = corrected({&sector, start.place.z + normal * length}, normal, 8);
    const auto next = near ? corrected(near->place, normal, 2) : near;
    if (!next || (next->place.z - start.place.z).norm() > 0.5) continue;
    const Dense chord = unit(next->place.z - start.place.z);
    start.tangent = next->is_sampled
                        ? chord
                        : chord * (2 * inner_product(chord, next->tangent)) - next->tangent;
    return {start, *next};
  }
  throw NotReached("the branch that leaves an onset was not found");
}

void Tracer::follow(std::vector<Node> nodes, double enough, Path& path) {
  for (;;) {
    Leg::End end = Leg::End::lost;
    try {
      end = advance(nodes, enough);
      if (end == Leg::End::onset) settle_onset(nodes);
    } catch (const NotReached&) {
      checkpoint();
      if (end == Leg::End::onset) nodes.pop_back();
      append_legs(nodes, Leg::End::lost, path);
      throw;
    }
    append_legs(nodes, end, path);
    if (end != Leg::End::onset) return;
    nodes = woken(nodes.back());
  }
}

Path Tracer::from_ignorance(double enough) {
  Path path;
  const long size = evolution_.link().size();
  const Sector& sector =
      kept_.emplace_back(sectors_.around(Dense(size, 0), 1e-9, evolution_.budget()));
  const Place origin = Place::of(sector, Dense(size, size), 0);
  const Linearised step = rough(origin);
  try {
    follow({{origin, step.tangent(time_axis(sector)), step, pass_.is_sampled}}, enough, path);
  } catch (const NotReached& error) {
    checkpoint();
    path.why_lost = error.what();
    if (path.legs.back().end == Leg::End::onset)
      path.legs.push_back({{path.legs.back().nodes.back()}, Leg::End::lost, false, false});
  }
  return path;
}

Path Tracer::beside(const Node& last) {
  const Sector& sector = kept_.emplace_back(sectors_.whole());
  const Dense dormant =
      Dense::identity(sector.active.rows()) - projector(last.place.sector->active);
  const Dense normal = unit(Place::of(sector, dormant, 0).z);
  pass_.is_sampled = !evolution_.output().has_full_quadrature();
  Path path{.why_lost = "the fixed points with an overlap in every direction were not found"};
  try {
    for (const double depth : {0.5, 0.2, 0.06}) {
      // The active directions follow state evolution, and α is what holds the others in place.
      Place place = Place::of(sector, Dense::identity(dormant.rows()) * depth, 1);
      for (int i = 0; i < 5; ++i) {
        const Dense information = rough(place).information;
        const double alpha =
            std::expm1(depth) * dormant.trace() / inner_product(dormant, information);
        if (!(alpha > 0 && alpha < largest_traced_alpha)) break;
        const Dense signal = congruent(projector(last.place.sector->active), information) * alpha;
        place = Place::of(
            sector,
            dormant * depth + function_of(eigensystem(signal),
                                          [](double r) { return std::log1p(std::max(r, 0.0)); }),
            alpha);
        if (last.place.sector->size() == 0) break;
      }
      const auto start = corrected(place, normal, 12);
      if (!start || rise_of(*start) > -0.1) continue;
      follow({*start}, INFINITY, path);
      path.why_lost.clear();
      break;
    }
  } catch (const NotReached& error) {
    checkpoint();
    path.why_lost = error.what();
  }
  return path;
}

}  // namespace gegen::theory::matrix_bayes
