#include "enclosure/cells/sources.hpp"

#include <utility>

#include "calculus/algebra.hpp"
#include "calculus/derivative.hpp"
#include "calculus/pieces.hpp"
#include "calculus/turns.hpp"
#include "channel/channel.hpp"

namespace gegen::enclosure::cells {
namespace {

using calculus::Piece;
using model::Law;
using syntax::Expr;

/// An atom that shares its label with a count.
class AtCount final : public Source {
 public:
  AtCount(std::unique_ptr<Source> atom, Ball count)
      : atom_(std::move(atom)), count_(std::move(count)) {}

  Survey survey(const Frame& frame, const Ball& negligible) override {
    return is_in(frame) ? atom_->survey(frame, negligible) : Survey{};
  }
  void add_to(Portion& portion, const Frame& frame) override {
    if (is_in(frame)) atom_->add_to(portion, frame);
  }

 private:
  [[nodiscard]] bool is_in(const Frame& frame) const {
    return !(count_ < frame.labels.low) && !(count_ > frame.labels.high);
  }

  std::unique_ptr<Source> atom_;
  Ball count_;
};

class Cutter {
 public:
  Cutter(const calculus::Scope& fine, const Setting& setting) : fine_(fine), setting_(setting) {}

  void add(const model::Component& component, const Span& g) {
    const std::vector formulas{component.weight, component.location, component.scale};
    covered_ = g.low;
    for (const Piece& piece : moves(formulas) ? std::vector{Piece{{g.low}, {g.high}, formulas}}
                                              : calculus::split_into_pieces(
                                                    formulas, fine_, Ball(g.low, fine_.precision),
                                                    Ball(g.high, fine_.precision), setting_.budget))
      add_piece(component, piece);
    sources_.gaps.push_back(most(Ball(g.high, fine_.precision) - covered_));
  }

  Sources take() {
    for (std::size_t i = 0; !sources_.counts.empty() && i < labels_.size(); ++i) {
      const auto& [label, value] = labels_[i];
      if (value.is_negative() || arb_contains_int(value.get()) == 0) continue;
      const auto count = calculus::rational_value(label);
      if (!count || count->get_den() != 1 || arb_is_exact(value.get()) == 0)
        throw NotReached("a label could not be told from a count");
      for (auto& source : std::exchange(sources_.atoms[i], {}))
        sources_.counts.push_back(std::make_unique<AtCount>(std::move(source), value));
    }
    sources_.unit = sources_.unit.is_finite() ? std::max(sources_.unit, Ball(1)) : 1;
    return std::move(sources_);
  }

 private:
  /// The part of the next piece between its fences.
  Span claim(const Piece& piece) {
    const Ball low = Ball(piece.low.at, fine_.precision).upper();
    const Ball high = Ball(piece.high.at, fine_.precision).lower();
    if (!(low < high) || low < covered_) throw NotReached("two kinks could not be told apart");
    sources_.gaps.push_back(most(low - covered_));
    covered_ = high;
    return {Ball(low, setting_.scope.precision), Ball(high, setting_.scope.precision)};
  }

  void add_piece(const model::Component& component, const Piece& piece) {
    const Site<Expr> site{piece.formulas[0], piece.formulas[1], piece.formulas[2]};
    const bool has_noise = component.law == Law::normal && !calculus::is_zero(site.scale);
    const channel::Channel& law = channel::of(component);
    if (calculus::is_zero(site.weight)) {
      claim(piece);
    } else if (has_noise) {
      add_noisy(piece, site);
    } else if (component.law == Law::poisson) {
      sources_.counts.push_back(smooth_source(setting_, claim(piece), LabelLaw::poisson(), site));
    } else if (law.support() == channel::Support::two_values) {
      const Span g = claim(piece);
      for (const auto& [label, probability] : law.outcomes(site.location))
        add_atom(label, site.weight * probability, g);
    } else if (moves(piece.formulas)) {
      throw NotReached("a label without noise depends on r");
    } else if (uses_index(site.location)) {
      add_branches(piece);
    } else {
      add_atom(site.location, site.weight, claim(piece));
    }
  }

  void add_atom(const Expr& label, const Expr& probability, const Span& g) {
    const Ball value = calculus::constant_value(label, fine_);
    setting_.spend(static_cast<double>(labels_.size()));
    const auto place = std::ranges::find_if(
        labels_, [&](const auto& known) { return known.second.overlaps(value); });
    if (!value.is_finite() || (place != labels_.end() && !calculus::is_zero(label - place->first)))
      throw NotReached("two labels could not be told apart");
    const auto position = static_cast<std::size_t>(place - labels_.begin());
    if (place == labels_.end()) {
      labels_.emplace_back(label, value);
      sources_.atoms.emplace_back();
    }
    const Expr unused = syntax::number(0);
    sources_.atoms[position].push_back(
        smooth_source(setting_, g, LabelLaw::atom(), {probability, unused, unused}));
  }

  /// The parts on which the location is monotone, each with the sign of its slope.
  [[nodiscard]] std::vector<std::pair<Piece, int>> monotone_parts(const Piece& piece,
                                                                  Budget& budget) const {
    const Expr& f = piece.formulas[1];
    const Expr turning =
        calculus::turning_function(f, calculus::Range(piece.low.at, piece.high.at), budget);
    if (is_literal(turning, "0")) throw NotReached("a link could not be told from a constant");
    calculus::Evaluator<Ball> slope(calculus::Program({calculus::derivative(f)}, fine_));
    std::vector<std::pair<Piece, int>> parts;
    for (Piece& part : calculus::split_at_zeros(piece, turning, false, fine_, budget)) {
      const Ball inside = slope(part.inner_point());
      if (inside.contains_zero()) throw NotReached("the slope of a link could not be told from 0");
      parts.emplace_back(std::move(part), inside.is_positive() ? 1 : -1);
    }
    return parts;
  }

  void add_branches(const Piece& piece) {
    sources_.unit = 1;
    for (const auto& [part, direction] : monotone_parts(piece, setting_.budget)) {
      auto branch = std::make_unique<Branch>(setting_, claim(part), direction, piece.formulas[0],
                                             piece.formulas[1]);
      sources_.branches.push_back(branch.get());
      sources_.on_line.push_back(std::move(branch));
    }
  }

  /// Whether a constant noise may be so narrow beside the link that branches are the quicker way.
  [[nodiscard]] bool is_narrow(const Piece& piece, const Site<Expr>& site) const {
    constexpr int widths = 200;
    if (moves(piece.formulas) || uses_index(site.scale) || !uses_index(site.location)) return false;
    calculus::Evaluator<Ball> at(calculus::Program({site.location, site.scale}, setting_.scope));
    const Ball range = at(hull(piece.low.at, piece.high.at));
    return !at.output(1).contains_zero() &&
           !(2 * most(range.radius()) < widths * abs(at.output(1)));
  }

  void add_noisy(const Piece& piece, const Site<Expr>& site) {
    const Ball scale = calculus::Evaluator<Ball>(calculus::Program({site.scale}, setting_.scope))(
        piece.inner_point());
    sources_.unit = better(sources_.unit, Ball(4 * scale, 4));
    std::vector<std::pair<Piece, int>> parts;
    try {
      Budget attempt = Budget::to_try(work::side);
      if (is_narrow(piece, site)) parts = monotone_parts(piece, attempt);
    } catch (const NotReached&) {
      checkpoint();
    }
    for (const auto& [part, direction] : parts)
      sources_.on_line.push_back(noisy_branch(setting_, claim(part), direction, site));
    if (parts.empty())
      sources_.on_line.push_back(smooth_source(setting_, claim(piece), LabelLaw::normal(), site));
  }

  /// Whether they depend on a radius that varies.
  [[nodiscard]] bool moves(const std::vector<Expr>& formulas) const {
    return !fine_.r &&
           std::ranges::any_of(formulas, [](const Expr& f) { return uses_symbol(f, "r"); });
  }

  const calculus::Scope& fine_;
  const Setting& setting_;
  Sources sources_;
  std::vector<std::pair<Expr, Ball>> labels_;  ///< Of the atoms.
  Ball covered_;                               ///< Where the component's last source ends.
};

}  // namespace

bool has_sources(const model::Model& model, bool has_one_radius) {
  const auto is_known = [](const model::Component& c) {
    return c.law == Law::noise_free || c.law == Law::normal || c.law == Law::poisson ||
           channel::of(c).support() == channel::Support::two_values;
  };
  const auto has_moving_kinks = [&](const model::Component& c) {
    const std::array formulas{c.weight, c.location, c.scale};
    const auto is_switch = [](const syntax::Expression& part) {
      return syntax::is_switch(part.op);
    };
    return !has_one_radius &&
           std::ranges::any_of(formulas, [](const Expr& f) { return uses_symbol(f, "r"); }) &&
           std::ranges::any_of(formulas, [&](const Expr& f) { return bool(find(f, is_switch)); });
  };
  return std::ranges::all_of(model.components, is_known) &&
         std::ranges::none_of(model.components, has_moving_kinks);
}

Sources sources_of(const model::Model& model, const Span& g, const calculus::Scope& fine,
                   const Setting& setting) {
  Cutter cutter(fine, setting);
  for (const auto& component : model.components) cutter.add(component, g);
  return cutter.take();
}

}  // namespace gegen::enclosure::cells
