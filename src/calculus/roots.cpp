#include "calculus/roots.hpp"

#include <algorithm>
#include <map>

#include "calculus/algebra.hpp"
#include "calculus/signs.hpp"
#include "numeric/real.hpp"
#include "numeric/series.hpp"

namespace gegen::calculus {
namespace {

using numeric::Series;

int proved_sign(const Ball& x) { return x.is_positive() ? 1 : x.is_negative() ? -1 : 0; }
Ball middle(const Ball& a, const Ball& b) { return ldexp(a + b, -1).midpoint(); }

/// Bisects until some derivative has no zero. Rolle's theorem then gives the zeros of each lower
/// derivative in turn, so a multiple zero costs no more than a simple one.
class Isolator {
 public:
  Isolator(const Expr& f, const Scope& scope, Budget& budget, const RangeTest& skips,
           std::vector<Ball>& found)
      : series_(Program({f}, scope)),
        precision_(scope.precision),
        budget_(budget),
        skips_(skips),
        found_(found) {}

  void isolate(const Ball& a, const Ball& b, long depth) {
    const Ball whole = hull(a, b);
    if (!taylor(whole, 1)[0].contains_zero() || (skips_ && depth > 3 && skips_(whole))) return;
    if (const auto order = order_without_zeros(whole)) {
      std::vector<Ball> fences;
      for (int j = *order - 1; j >= 0; --j) fences = zeros_of_derivative(j, a, fences, b);
      found_.insert(found_.end(), fences.begin(), fences.end());
      return;
    }
    const Ball split = middle(a, b);
    if (is_too_short_to_halve(whole, depth, precision_) || whole.accurate_bits() > precision_ - 8) {
      found_.push_back(whole);
    } else {
      isolate(a, split, depth + 1);
      isolate(split, b, depth + 1);
    }
  }

 private:
  static constexpr int top_order = 4;

  Series taylor(const Ball& x, long length) {
    budget_.spend(series_.program().cost() * numeric::operation_cost(precision_) * (3 + length));
    return series_(Series(x, length));
  }

  std::optional<int> order_without_zeros(const Ball& whole) {
    const Series over_all = taylor(whole, top_order + 1);
    const Series at_centre = taylor(whole.midpoint(), top_order);
    const Ball offset = plus_or_minus(whole.radius());
    // At a singular end the value may be finite and its derivatives not: Taylor says nothing then.
    if (!over_all[top_order].is_finite()) return std::nullopt;
    for (int j = 0; j <= top_order; ++j) {
      Ball form = over_all[top_order];
      for (int i = top_order; i > j; --i) form = form * offset * i / (i - j) + at_centre[i - 1];
      if (!form.contains_zero() || !over_all[j].contains_zero()) return j;
    }
    return std::nullopt;
  }

  int sign_at(int j, const Ball& x) { return proved_sign(taylor(x, j + 1)[j]); }

  /// The least ball around x, within [a, b], at whose ends derivative j has a sign.
  Ball fence(int j, const Ball& x, const Ball& a, const Ball& b) {
    if (taylor(x, j + 1)[j].is_zero()) return x;
    Ball reach = ldexp(max(abs(x), ldexp(b - a, -precision_)), -precision_).upper();
    for (;; reach = ldexp(reach, 3)) {
      const Ball low = (x - reach).lower();
      const Ball high = (x + reach).upper();
      if ((!(low > a) || sign_at(j, low) != 0) && (!(high < b) || sign_at(j, high) != 0))
        return hull(max(low, a), min(high, b));
    }
  }

  /// Derivative j is monotone between the fences of derivative j + 1.
  std::vector<Ball> zeros_of_derivative(int j, const Ball& a, std::vector<Ball> turns,
                                        const Ball& b) {
    turns.insert(turns.begin(), a);
    turns.push_back(b);
    std::vector<Ball> fences;
    Ball from;
    int sign_before = 0;
    for (std::size_t i = 0; i < turns.size(); ++i) {
      Ball here = turns[i];
      const bool unsure = sign_at(j, here) == 0;
      if (unsure) here = fence(j, here, a, b);
      if (const Ball to = here.lower(); i > 0 && from < to && sign_before * sign_at(j, to) < 0)
        fences.push_back(crossing(j, from, to, sign_before));
      if (unsure) fences.push_back(here);
      from = here.upper();
      sign_before = sign_at(j, from);
    }
    return fences;
  }

  /// Newton's method within a bracket.
  Ball crossing(int j, Ball low, Ball high, int sign_at_low) {
    const Ball a = low;
    const Ball b = high;
    Ball x = a.is_negative() && b.is_positive() ? Ball(0, precision_) : middle(a, b);
    for (long step = 0; step < 3 * precision_; ++step) {
      const Series local = taylor(x, j + 2);
      if (local[j].contains_zero()) {
        Ball around = fence(j, x, a, b);
        if (sign_at(j, around.lower()) * sign_at(j, around.upper()) <= 0) return around;
        // Rounding varies from point to point, so both ends may have the sign of one side.
        for (Ball reach = 4 * around.radius(); reach < high - low; reach = ldexp(reach, 2)) {
          around = hull(max((x - reach).lower(), low), min((x + reach).upper(), high));
          if (sign_at(j, around.lower()) * sign_at(j, around.upper()) < 0) return around;
        }
        break;
      }
      (proved_sign(local[j]) == sign_at_low ? low : high) = x;
      if (hull(low, high).accurate_bits() > precision_ - 4) break;
      Ball next = (x - local[j].midpoint() / (local[j + 1].midpoint() * (j + 1))).midpoint();
      // A step that is lost in rounding becomes the least one that shows, to close the bracket.
      if ((next - x).is_zero())
        next =
            (x + ldexp(abs(x), 2 - precision_) * (proved_sign(local[j]) * sign_at_low)).midpoint();
      x = next > low && next < high && step % 8 != 7 ? next : middle(low, high);
    }
    return hull(low, high);
  }

  Evaluator<Series> series_;
  long precision_;
  Budget& budget_;
  const RangeTest& skips_;
  std::vector<Ball>& found_;
};

/// The zeros of sin(a g + b) or cos(a g + b), with rational a and b or with both rational multiples
/// of π. Says whether f is such a wave. A range too long to count in doubles is left to a caller
/// that can skip parts of it.
bool add_zeros_of_wave(const Expr& f, long precision, const Ball& low, const Ball& high,
                       bool can_skip, Budget& budget, std::vector<Ball>& found) {
  if (f->op != Op::sin && f->op != Op::cos) return false;
  auto phase = rational_polynomial(f->args[0]);
  const bool is_in_half_turns = !phase;
  if (is_in_half_turns) phase = rational_polynomial(f->args[0] / syntax::symbol("pi"));
  if (!phase || phase->degree() != 1) return false;
  const Ball a((*phase)[1], precision + 64);
  const Ball b((*phase)[0], precision + 64);
  const Ball half_turn = is_in_half_turns ? Ball(1) : Ball::pi(precision + 64);
  const double offset = f->op == Op::cos ? 0.5 : 0;
  const auto [first, last] = std::minmax(
      {((a * low + b) / half_turn).to_double(), ((a * high + b) / half_turn).to_double()});
  // A timeout lifts the limit on work, but memory still has one.
  const bool are_too_many = last - first > 1e6;
  if (!(std::max(-first, last) < 1e14) && (can_skip || !are_too_many)) return false;
  budget.spend(2e3 * (last - first));
  if (are_too_many)
    throw OverBudget("a wave or a staircase has over a million steps in the range that matters");
  for (auto k = static_cast<long>(first) - 2; k <= static_cast<long>(last) + 2; ++k) {
    checkpoint();
    const double turns = static_cast<double>(k) + offset;
    const Ball root = is_in_half_turns
                          ? Ball(numeric::Rational((turns - (*phase)[0]) / (*phase)[1]), precision)
                          : Ball((half_turn * turns - b) / a, precision);
    if (!(root < low) && !(root > high)) found.push_back(root);
  }
  return true;
}

}  // namespace

void collect_factors(const Expr& f, std::vector<Expr>& factors) {
  if (!uses_index(f) || is_always_positive(f->op)) return;
  switch (f->op) {
    case Op::multiply: collect_factors(f->args[1], factors); [[fallthrough]];
    case Op::divide:
    case Op::power:
    case Op::negate:
    case Op::sqrt:
    case Op::tanh:
    case Op::atan:
    case Op::erf:
    case Op::log1p: return collect_factors(f->args[0], factors);
    case Op::hermite_normalised: return factors.push_back(make(Op::hermite, f->args, 0, f->order));
    default: factors.push_back(f);
  }
}

std::vector<Ball> zeros(const Expr& f, const Scope& scope, const Ball& low, const Ball& high,
                        Budget& budget, const RangeTest& skips) {
  std::vector<Expr> factors;
  collect_factors(f, factors);
  std::vector<Ball> found;
  for (const auto& factor : factors) {
    if (add_zeros_of_wave(factor, scope.precision, low, high, bool(skips), budget, found)) continue;
    const auto polynomial = rational_polynomial(factor);
    if (!polynomial || polynomial->degree() > 24) {
      Isolator(factor, scope, budget, skips, found)
          .isolate(Ball(low, scope.precision), Ball(high, scope.precision), 0);
      continue;
    }
    budget.spend(1e3 * std::pow(polynomial->degree(), 3));
    for (auto& root : polynomial->real_roots(scope.precision))
      if (!(root < low) && !(root > high)) found.push_back(std::move(root));
  }
  std::ranges::sort(found, [](const Ball& a, const Ball& b) { return a.lower() < b.lower(); });
  std::vector<Ball> merged;
  for (const auto& ball : found) {
    if (!merged.empty() && merged.back().overlaps(ball)) {
      if (!merged.back().contains(ball)) merged.back() = hull(merged.back(), ball);
    } else {
      merged.push_back(ball);
    }
  }
  return merged;
}

std::optional<Ball> find_negative(const Expr& f, const Scope& scope, const Ball& low,
                                  const Ball& high) {
  Evaluator<Ball> evaluate(Program({f}, scope));
  // The widest interval that may hold one comes first, with widths taken relative to 1 + |g|.
  std::multimap<double, std::pair<Ball, Ball>> open{{0, {low, high}}};
  for (int step = 0; step < 200 && !open.empty(); ++step) {
    const auto [a, b] = open.begin()->second;
    open.erase(open.begin());
    // A ball's radius is rounded up by this much, so an enclosure of [0, 1] dips below 0.
    const Ball range = evaluate(hull(a, b));
    if (range.is_finite() && (range + ldexp(range.radius(), -24)).lower().to_double() >= 0)
      continue;
    Ball split = Ball(0.4871 * a.to_double() + 0.5129 * b.to_double(), scope.precision);
    if (evaluate(split).is_negative()) return split;
    for (const auto& [from, to] : {std::pair(a, split), std::pair(split, b)})
      open.emplace(std::asinh(from.to_double()) - std::asinh(to.to_double()), std::pair(from, to));
  }
  return std::nullopt;
}

}  // namespace gegen::calculus
