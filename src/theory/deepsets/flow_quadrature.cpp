#include <array>
#include <cmath>

#include "numeric/real.hpp"
#include "numeric/series.hpp"
#include "theory/deepsets/flow.hpp"

// With w = (q₀/q)^(s/2) and X + iY = w m^s, Y is constant and X increases. Put R = |X + iY|,
// τ = log(X + R) and γ = 1 − 2/s. Then R = (e^τ + Y² e^−τ)/2, X = dR/dτ, and
//
//   dw/dτ = (R/a)(1/a + q₀ R^(−2/s))^(s−1),   dt/dτ = (w/R)^γ/(s a).
//
// A small r₀ adds only a stretch of τ in which nothing changes, and a few long steps cross it.

namespace gegen::theory {
namespace {

using numeric::Ball;
using numeric::Series;

/// A step takes this share of its disc. Twice as long a step needs twice the terms, at four times
/// the cost.
constexpr double step_share = 0.25;
/// A crossing may be sought this far beyond the step.
constexpr double step_overlap = 0.01;

/// A function on a step, in z = (τ − the step's start)/its radius.
struct Expansion {
  Series series;
  Ball remainder;

  /// Valid for 0 ≤ z ≤ step_share + step_overlap. The slope at a ball keeps the width in proportion
  /// to the change.
  [[nodiscard]] Ball operator()(const Ball& z) const {
    const Ball centre = z.midpoint();
    Ball value;
    Ball slope;
    for (long k = series.length(); k-- > 0;) {
      const Ball coefficient = series[k];
      value = value * centre + coefficient;
      if (k > 0) slope = slope * z + k * coefficient;
    }
    return value.widen(slope * z.radius()).widen(remainder);
  }
};

/// What the quadrature needs of a start. Each is enclosed by itself, as they may nearly cancel.
struct EnclosedStart {
  int s;
  Ball a;
  Ball q;
  Ball r;
  Ball one_plus_cos;
  Ball sin2;
};
using StartAt = std::function<EnclosedStart(long precision)>;

class Quadrature {
 public:
  Quadrature(const StartAt& start_at, const FlowGoal& goal, long bits, Budget& budget)
      : bits_(bits), precision_(bits + 64), budget_(budget), w_(1, precision_), t_(0, precision_) {
    const EnclosedStart start = start_at(precision_);
    s_ = start.s;
    a_ = start.a;
    q0_ = start.q;
    const Ball size = pow(start.r, static_cast<long>(s_));
    sum_ = size * start.one_plus_cos;
    y2_ = square(size) * start.sin2;
    if (goal.epsilon) epsilon_ = goal.epsilon->real(precision_);
    if (goal.until) until_ = goal.until->real(precision_);
  }

  std::optional<FlowPoint> run() {
    for (double stride = 1;;) {
      budget_.spend(100 * numeric::operation_cost(precision_));
      if (auto end = settled()) return end;
      if (epsilon_ && !(1 - *epsilon_ < a_) && radius(modulus(offset_), w_) < 1 - *epsilon_)
        return std::nullopt;
      const Ball disc = disc_radius();
      stride = std::max(stride, disc.to_double());
      while (stride >= disc.to_double() && !try_flat_step(stride)) stride /= stride > 1 ? 4 : 256;
      if (stride >= disc.to_double() && stride > 0) {
        stride *= stride < 1 ? 256 : 4;
      } else if (auto end = series_step(disc)) {
        return end;
      }
    }
  }

 private:
  [[nodiscard]] Ball rising(const Ball& offset) const { return sum_ * exp(offset); }
  [[nodiscard]] Ball modulus(const Ball& offset) const {
    return (rising(offset) + y2_ / rising(offset)) / 2;
  }
  [[nodiscard]] Ball cosine(const Ball& offset) const {
    return 2 / (1 + y2_ / square(rising(offset))) - 1;
  }
  [[nodiscard]] Ball root(const Ball& x, int numerator) const {
    return numerator == 0 ? Ball(1) : pow(x, Ball(numerator, precision_) / s_);
  }
  [[nodiscard]] Ball radius(const Ball& modulus, const Ball& w) const {
    return root(modulus / w, 1);
  }
  [[nodiscard]] Ball excess() const { return (1 - a_) / a_; }

  /// dw/dτ = Σ_j coefficient(j) R^(1 − 2j/s).
  [[nodiscard]] Ball coefficient(int j) const {
    return Ball(numeric::binomial(s_ - 1, j), precision_) * pow(q0_, static_cast<long>(j)) /
           pow(a_, static_cast<long>(s_ - j));
  }
  [[nodiscard]] Ball growth(const Ball& modulus) const {
    return modulus / a_ * pow(1 / a_ + q0_ * root(modulus, -2), s_ - 1L);
  }

  /// On a disc of radius ρ ≤ 1, |R| stays within a factor κ = e^ρ/cos ρ, and so does every power
  /// between −1 and 1. If ρ κ w′ ≤ 0.9 w, then w stays within a factor 10.
  [[nodiscard]] Ball disc_radius() const {
    const Ball room = 0.9 * w_ / growth(modulus(offset_));
    if (!room.is_positive()) throw NotReached("the quadrature lost its precision");
    for (const auto& [rho, kappa] : {std::pair(1.0, 5.04), {0.7, 2.64}, {0.48, 1.83}, {0.32, 1.46}})
      if (room > rho * kappa) return {rho, precision_};
    return {(room / 1.5).lower(), precision_};
  }

  /// Bounds the integrands by their extremes. It succeeds where they are constant or negligible.
  bool try_flat_step(double stride) {
    const Ball length(stride, precision_);
    const Ball next = offset_ + length;
    const Ball first = modulus(offset_);
    const Ball last = modulus(next);
    const Ball least = cosine(offset_).is_positive() ? first
                       : cosine(next).is_negative()  ? last
                                                     : sqrt(y2_);
    const Ball most = max(first, last);
    if (!least.is_positive()) return false;
    std::array<Ball, 2> w{w_, w_};
    for (int j = 0; j < s_; ++j)
      for (int end = 0; end < 2; ++end)
        w[end].add_product(length * coefficient(j),
                           root((end == 0) == (s_ >= 2 * j) ? least : most, s_ - 2 * j));
    const Ball t =
        t_ + length / (s_ * a_) * hull(root(w_ / most, s_ - 2), root(w[1] / least, s_ - 2));
    const Ball time_scale = max(t_, until_ ? min(*until_, 1) : Ball(1));
    if (!(w[1].midpoint() - w[0].midpoint() < ldexp(w_, -bits_)) ||
        !(t.radius() - t_.radius() < ldexp(time_scale, -bits_)))
      return false;
    if (until_ ? !(t < *until_) : !(radius(most, w_) < 1 - epsilon_.value())) return false;
    offset_ = next;
    w_ = hull(w[0], w[1]);
    t_ = t;
    return true;
  }

  /// The first z of the step at which no margin is negative.
  template <class Margin>
  std::optional<Ball> first_crossing(const Margin& margin, const Ball& low, const Ball& high,
                                     long depth) {
    budget_.spend(12.0 * bits_ * numeric::operation_cost(precision_));
    if (margin(hull(low, high)).is_negative()) return std::nullopt;
    if (depth < bits_) {
      const Ball middle = ldexp(low + high, -1);
      const auto earlier = first_crossing(margin, low, middle, depth + 1);
      return earlier ? earlier : first_crossing(margin, middle, high, depth + 1);
    }
    for (Ball width = high - low; width < step_overlap; width = ldexp(width, 2))
      if (margin(low + width).is_positive()) return hull(low, low + width);
    throw NotReached(
        "the quadrature could not tell whether the flow crosses its goal or only touches it");
  }

  /// Whether v > ε wherever in the next step r ≥ 1 − ε. In a step w less than doubles, so q keeps a
  /// quarter of itself.
  [[nodiscard]] bool stays_spread() const {
    return q0_ * root(w_, -2) / 4 + excess() * square(1 - epsilon_.value()) > epsilon_.value();
  }

  /// Taylor series over a part of the disc, with Cauchy's bound on the rest.
  std::optional<FlowPoint> series_step(const Ball& disc) {
    const Ball here = modulus(offset_);
    const Ball pace = root(w_ / here, s_ - 2) / (s_ * a_);
    // After the step r ≤ (2R/w)^(1/s) and t has grown by at most 4 × pace.
    const bool may_end = until_ ? !(t_ + 4 * pace * disc < *until_)
                                : !(radius(2 * here, w_) < 1 - epsilon_.value()) && !stays_spread();
    const double share = std::max((growth(here) * disc / w_).log2_magnitude(),
                                  (pace * disc / max(t_, ldexp(Ball(1), -bits_))).log2_magnitude());
    const Ball reach(step_share + step_overlap, precision_);
    const long terms =
        std::max(4L, static_cast<long>((bits_ + 8 + (may_end ? 0 : std::min(share, 0.0))) /
                                       -reach.log2_magnitude()));
    budget_.spend((may_end ? 12 : 6) * std::pow(terms, 1.7) * numeric::operation_cost(precision_));
    const auto constant = [](const Ball& x) { return Series(x); };
    const auto raised = [&](const Series& x, int numerator) {
      checkpoint();  // At 1000 digits, each series takes a noticeable time.
      return numerator == 0
                 ? constant(1)
                 : (x.apply(arb_poly_log_series) * constant(Ball(numerator, precision_) / s_))
                       .apply(arb_poly_exp_series);
    };
    const Series tau = constant(disc) * Series(Ball(0, precision_), terms);
    const Series up = constant(rising(offset_) / 2) * tau.apply(arb_poly_exp_series);
    const Series down =
        constant(y2_ / rising(offset_) / 2) * (constant(0) - tau).apply(arb_poly_exp_series);
    const Series modulus = up + down;
    const Series factor = constant(1 / a_) + constant(q0_) * raised(modulus, -2);
    const Series w = (constant(disc / a_) * modulus * whole_power(factor, s_ - 1)).integral(w_);
    const Series ratio = modulus / w;
    const Series t =
        (constant(disc / (s_ * a_)) * raised(ratio, 2 - s_) + constant(0) * tau).integral(t_);
    const Ball tail = pow(reach, terms) / (1 - reach);
    const Expansion time{t, 51 * pace * disc * tail};
    if (may_end) {
      const Series r = raised(ratio, 1);
      const Ball q = q0_ * root(w_, -2);
      const Expansion radius_along{r, 51 * r[0] * tail};
      const Expansion cos_along{(up - down) / modulus, 26 * tail};
      const Expansion v_along{constant(q0_) * raised(w, -2) + constant(excess()) * r * r,
                              (100 * q + 2601 * excess() * square(r[0])) * tail};
      const auto margin = [&](const Ball& z) {
        return until_ ? time(z) - *until_
                      : min(min(radius_along(z), cos_along(z)) - (1 - epsilon_.value()),
                            epsilon_.value() - v_along(z));
      };
      if (const auto z =
              first_crossing(margin, Ball(0, precision_), Ball(step_share, precision_), 1))
        return certified(until_.value_or(time(*z)), radius_along(*z), cosine(offset_ + *z * disc),
                         v_along(*z));
    }
    w_ = Expansion{w, 5.04 * growth(here) * disc * tail}(Ball(step_share, precision_));
    t_ = time(Ball(step_share, precision_));
    offset_ += disc * step_share;
    return std::nullopt;
  }

  static Series whole_power(const Series& base, int exponent) {
    if (exponent == 0) return Series(1);
    const Series half = whole_power(base, exponent / 2);
    return exponent % 2 == 0 ? half * half : half * half * base;
  }

  /// Long after convergence: q falls and cos rises, so a level at which ṙ > 0 now is a floor for
  /// good.
  [[nodiscard]] std::optional<FlowPoint> settled() const {
    if (!until_ || !(t_ + 200 < *until_)) return std::nullopt;
    const Ball r = radius(modulus(offset_), w_);
    const Ball q = q0_ * root(w_, -2);
    const Ball floor = (min(r, a_) * (1 - ldexp(Ball(1, precision_), 20 - bits_))).lower();
    const Ball cos = cosine(offset_);
    if (!(abs(r - a_) + q < ldexp(Ball(1), 20 - bits_)) ||
        !(a_ * cos * pow(floor, s_ - 2L) > pow(q + square(floor) / a_, s_ - 1L)))
      return std::nullopt;
    const Ball later = hull(floor, max(r, a_));
    return certified(*until_, later, hull(cos, 1), excess() * square(later) + plus_or_minus(q));
  }

  static FlowPoint certified(const Ball& t, const Ball& r, const Ball& cos, const Ball& v) {
    return {Enclosure{t}, Enclosure{r}, Enclosure{cos}, Enclosure{v}};
  }

  int s_;
  long bits_;  ///< Each step aims at this many.
  long precision_;
  Budget& budget_;
  Ball a_;
  Ball q0_;
  Ball w_;
  Ball t_;
  Ball sum_;  ///< X + R at the start.
  Ball y2_;
  Ball offset_ = Ball(0, 2 * precision_);  ///< τ less its start.
  std::optional<Ball> epsilon_;
  std::optional<Ball> until_;
};

/// The room is ε − δ, where that is positive: the crossing is as flat as it is small.
std::optional<FlowPoint> refined_quadrature(const StartAt& start, const FlowGoal& goal,
                                            const std::optional<Ball>& room, int digits,
                                            Budget& budget) {
  const auto wanted = static_cast<long>(3.33 * digits) + 4;
  long bits = wanted + 14 - (room ? static_cast<long>(room->log2_magnitude()) : 0);
  std::optional<FlowPoint> end;
  try {
    // Near the escape, r is sensitive to the time.
    for (int attempt = 0; attempt < 6; ++attempt, bits *= 2) {
      end = Quadrature(start, goal, bits, budget).run();
      if (!end || std::min(end->t.ball().accurate_bits(), end->r.ball().accurate_bits()) >= wanted)
        break;
    }
  } catch (const NotReached&) {
    if (!end) throw;
  }
  return end;
}

}  // namespace

void FlowStart::validate() const {
  if (decided_sign(delta) < 0 || decided_sign(delta - 1) >= 0)
    throw InputError("the start breaks 0 ≤ delta < 1");
  if (decided_sign(r) < 0) throw InputError("the start breaks r0 ≥ 0");
  if (decided_sign(cos * cos - 1) > 0) throw InputError("the start breaks |cos0| ≤ 1");
  if (decided_sign(q()) < 0)
    throw InputError(
        "the start breaks q = v0 − delta·r0²/(1 − delta) ≥ 0, which every student in the range of "
        "A has");
}

std::optional<std::string> never_accurate(const FlowStart& start, const numeric::Exact& epsilon) {
  if (start.s > 1 && decided_sign(start.r) == 0)
    return "r = 0 is a saddle, which the flow does not leave";
  if (start.s > 1 && decided_sign(start.cos + 1) == 0)
    return "cos sθ stays at −1, and r falls to 0";
  if (decided_sign(epsilon - start.delta) <= 0 && decided_sign(start.r + epsilon - 1) < 0)
    return "r tends to 1 − δ from below, and ε ≤ δ";
  return std::nullopt;
}

std::optional<FlowPoint> flow_by_quadrature(const FlowStart& start, const FlowGoal& goal,
                                            int digits, Budget& budget) {
  const auto start_at = [&](long precision) {
    return EnclosedStart{start.s,
                         (1 - start.delta).real(precision),
                         start.q().real(precision),
                         start.r.real(precision),
                         (1 + start.cos).real(precision),
                         (1 - start.cos * start.cos).real(precision)};
  };
  const bool has_room = goal.epsilon && decided_sign(*goal.epsilon - start.delta) > 0;
  return refined_quadrature(
      start_at, goal,
      has_room ? std::optional((*goal.epsilon - start.delta).real(64)) : std::nullopt, digits,
      budget);
}

std::optional<FlowPoint> unit_flow_by_quadrature(int s, const Ball& delta, const Ball& r,
                                                 const Ball& cos, const numeric::Exact& epsilon,
                                                 int digits, Budget& budget) {
  const auto start_at = [&](long precision) {
    const Ball a = 1 - Ball(delta, precision);
    const Ball size(r, precision);
    return EnclosedStart{s,
                         a,
                         1 - square(size) / a,
                         size,
                         Ball(1 + cos, precision),
                         Ball(1 - square(cos), precision)};
  };
  const Ball room = epsilon.real(delta.precision()) - delta;
  return refined_quadrature(
      start_at, {epsilon}, room.is_positive() ? std::optional(room) : std::nullopt, digits, budget);
}

}  // namespace gegen::theory
