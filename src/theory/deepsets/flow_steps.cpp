#include <algorithm>
#include <array>
#include <boost/math/tools/toms748_solve.hpp>
#include <numeric>
#include <ostream>
#include <type_traits>
#include <utility>

#include "numeric/real.hpp"
#include "theory/deepsets/extrapolation.hpp"
#include "theory/deepsets/fehlberg.hpp"
#include "theory/deepsets/flow.hpp"
#include "theory/deepsets/start_angle.hpp"

// What Boost's root finder asks of a number type.
namespace gegen::numeric {
static std::ostream& operator<<(std::ostream& stream, const Wide& x) {
  return stream << static_cast<long double>(x);
}
}  // namespace gegen::numeric
namespace boost::math::tools {
using gegen::numeric::Wide;
template <>
inline Wide epsilon<Wide>() {
  return gegen::numeric::epsilon<Wide>();
}
template <>
inline Wide max_value<Wide>() {
  return ldexp(Wide(1), 1 << 29);
}
template <>
inline Wide min_value<Wide>() {
  return ldexp(Wide(1), -(1 << 29));
}
}  // namespace boost::math::tools

namespace gegen::theory {
namespace {

using numeric::Ball;
using numeric::Wide;
using std::abs, std::atan2, std::cos, std::exp, std::hypot, std::log, std::max, std::min, std::pow,
    std::sin, std::sqrt;

template <class Real>
Real from_ball(const Ball& x) {
  if constexpr (numeric::is_wide<Real>)
    return numeric::to_real<Wide>(x);
  else
    return static_cast<Real>(numeric::to_real<Wide>(x));
}

/// With these, a step of the longest length about meets the tolerance.
int extrapolation_stages(int digits) { return min(3 + digits / 3, 60); }
long step_precision(int digits) {
  return numeric::bits_for(digits) + 48 + extrapolation_stages(digits);
}

/// One power of m, of u and of r.
template <class Real>
struct FlowPowers {
  Real re;
  Real im;
  Real u;
  Real r;

  [[nodiscard]] FlowPowers times(const FlowPowers& other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re, u * other.u, r * other.r};
  }
  /// The exponent is positive.
  [[nodiscard]] FlowPowers raised(int exponent) const {
    if (exponent == 1) return *this;
    const FlowPowers half = raised(exponent / 2);
    return exponent % 2 == 0 ? half.times(half) : half.times(half).times(*this);
  }
};

/// The plane is turned so that m starts on the real axis. Rounding then cannot push m off a line of
/// symmetry, nor blur how near to one it starts.
///
/// The independent variable runs at the flow's own pace, so that its steps do not shrink at the
/// escape however late that comes. The time is a part of the state.
template <class Real>
class Integrator {
 public:
  using State = std::array<Real, 4>;  ///< Re and Im of m/e^(iθ₀), log(q/q₀), t
  using Event = std::function<Real(const State&)>;

  Integrator(const FlowRequest& request, int digits, Budget& budget)
      : request_(request),
        s_(request.start.s),
        precision_(step_precision(digits)),
        budget_(budget),
        stepper_(stepper_for(digits)) {
    const auto real = [&](const numeric::Exact& x) { return from_ball<Real>(x.real(precision_)); };
    const FlowStart& start = request.start;
    a_ = real(1 - start.delta);
    q0_ = real(start.q());
    excess_ = real(start.delta) / a_;
    tolerance_ = pow(Real(10), -digits - 2);
    // At a right angle the cosine is all rounding, and that must vanish beside r₀^s.
    constexpr double most_depth = 1 << 14;
    const double depth = -s_ * start.r.real(precision_).log2_magnitude();
    const StartAngle angle(request, precision_ + std::lround(std::clamp(depth, 0.0, most_depth)));
    theta0_ = from_ball<Real>(angle.angle());
    for (const auto& [j, weight] :
         request.weights.empty() ? std::map<int, Ball>{{s_, 1}} : request.weights) {
      const numeric::ComplexBall turn = angle.turned(j);
      terms_.push_back({j, from_ball<Real>(weight), from_ball<Real>(turn.real()),
                        from_ball<Real>(turn.imaginary())});
      period_ = std::gcd(period_, j);
      slant_ = max<Real>(slant_, abs(terms_.back().sin));
    }
    fine_ = coarse_ = {real(start.r), 0, 0, 0};
    if (request.goal.until)
      goal_ = [until = real(*request.goal.until)](const State& y) { return y[3] - until; };
    if (!request.goal.epsilon) return;
    epsilon_ = real(*request.goal.epsilon);
    goal_ = [this](const State& y) { return std::ranges::min(margins(y)); };
  }

  /// Sets the derivative.
  void operator()(const State& y, State& slope) const {
    const Real r = radius(y);
    const FlowPowers<Real> base{y[0], y[1], q_of(y) + r * r / a_, r};
    FlowPowers<Real> power{1, 0, 1, 1};  // Of the degree j − 1.
    Real x = 0;
    Real z = 0;
    Real decay = 0;
    Real pace = 0;
    int last = 1;
    for (const auto& [j, weight, cosine, sine] : terms_) {
      if (j > last) power = power.times(base.raised(j - std::exchange(last, j)));
      x += weight * (power.re * cosine - power.im * sine);
      z -= weight * (power.re * sine + power.im * cosine);
      decay += weight * power.u;
      // At r = 0 nothing turns m, and only q sets the pace.
      pace += j * weight * (power.u + (j > 1 && r > 0 ? Real(power.r / r) : Real(0)));
    }
    if (pace == 0) pace = 1;
    slope = {(a_ * x - decay * y[0]) / pace, (a_ * z - decay * y[1]) / pace, -2 * decay / pace,
             1 / pace};
  }

  Flow run() {
    Flow flow;
    const Event climb = [this](const State& y) {
      const State slope = derivative(y);
      return Real(y[0] * slope[0] + y[1] * slope[1]);
    };
    auto time = request_.times.begin();
    if (request_.times.empty() || *time == 0)
      flow.trajectory.push_back(point(fine_, coarse_)), time += request_.times.empty() ? 0 : 1;
    if (goal_(fine_) >= 0 || starts_at_goal()) flow.end = point(fine_, coarse_);
    for (Real h = 1e-3; !flow.rest && (!flow.end || !request_.weights.empty());) {
      State error;
      const State next_coarse = stepped(coarse_, h, error);
      const Real size = max<Real>(radius(next_coarse), smallest());
      const Real across = min<Real>(size, abs(next_coarse[1]) + slant_ * size + smallest());
      const Real excess = max<Real>({abs(error[0]) / size + abs(error[1]) / across, abs(error[2]),
                                     abs(error[3]) / next_coarse[3]}) /
                          tolerance_;
      if (excess <= 1) {
        const State next = halved(fine_, h);
        if (!flow.end && h > tolerance_ &&
            (may_pass_through_goal(next) || dips_from_goal(next, h))) {
          h /= 2;
          continue;
        }
        if (!flow.end && goal_(next) >= 0) flow.end = crossing(rest_of_goal(), h);
        const auto is_before_end = [&](const FlowPoint& at) {
          return !flow.end || !request_.weights.empty() || !(at.t.ball() > flow.end->t.ball());
        };
        if (!flow.dip && climb(fine_) < 0 && climb(next) > 0 && residual(next) > 1e3 * tolerance_)
          if (const FlowPoint dip = crossing(climb, h); is_before_end(dip)) flow.dip = dip;
        for (; time != request_.times.end() && *time <= next[3]; ++time)
          flow.trajectory.push_back(
              crossing([&](const State& y) { return Real(y[3] - *time); }, h));
        fine_ = next;
        coarse_ = next_coarse;
        ++steps_;
        const FlowPoint here = point(fine_, coarse_);
        if (request_.times.empty())
          flow.trajectory.push_back(is_before_end(here) ? here : *flow.end);
        if (has_stopped(flow.end.has_value())) come_to_rest(flow);
      }
      h = min<Real>(
          h * (excess <= 1e6
                   ? std::clamp<Real>(0.8 * pow(excess + 1e-9, Real(-1) / stepper_.order()), 0.2, 3)
                   : Real(0.2)),
          0.5);
    }
    for (; time != request_.times.end(); ++time)
      flow.trajectory.push_back(flow.rest ? *flow.rest : flow.end.value());
    return flow;
  }

 private:
  using Stepper =
      std::conditional_t<numeric::is_wide<Real>, Extrapolation<Real, 4>, Fehlberg<Real, 4>>;
  struct Term {
    int j;
    Real weight;
    Real cos;  ///< Of jθ₀.
    Real sin;
  };

  static Stepper stepper_for([[maybe_unused]] int digits) {
    if constexpr (numeric::is_wide<Real>)
      return Stepper(extrapolation_stages(digits));
    else
      return {};
  }
  static Real smallest() {
    using Machine = std::conditional_t<numeric::is_double<Real>, double, long double>;
    return Real(std::numeric_limits<Machine>::min() * Machine(1e100));
  }
  /// By how much r, the cosine and v are accurate.
  [[nodiscard]] std::array<Real, 3> margins(const State& y) const {
    return {radius(y) - 1 + epsilon_, cosine(y, period_) - 1 + epsilon_, epsilon_ - spread(y)};
  }
  /// Whether one of those is lost within a step that gains all the others. Where ε ≤ δ the flow is
  /// accurate only for a while.
  [[nodiscard]] bool may_pass_through_goal(const State& next) const {
    if (!request_.goal.epsilon) return false;
    const auto before = margins(fine_);
    const auto after = margins(next);
    for (std::size_t i = 0; i < after.size(); ++i)
      if (before[i] < 0 && after[i] < 0) return false;
    return std::ranges::min(after) < 0;
  }
  /// The goal, without the parts of it that hold now, and may fail just past the step.
  [[nodiscard]] Event rest_of_goal() const {
    if (!request_.goal.epsilon) return goal_;
    return [this, now = margins(fine_)](const State& y) {
      const auto then = margins(y);
      Real least = 1;
      for (std::size_t i = 0; i < then.size(); ++i)
        if (now[i] < 0) least = min<Real>(least, then[i]);
      return least;
    };
  }
  /// Rounding cannot tell a start on the goal's edge from one just outside.
  [[nodiscard]] bool starts_at_goal() const {
    const auto& epsilon = request_.goal.epsilon;
    const FlowStart& start = request_.start;
    return epsilon && request_.weights.empty() && goal_(fine_) > -1e-9 &&
           decided_sign(start.r + *epsilon - 1) >= 0 &&
           decided_sign(start.cos + *epsilon - 1) >= 0 && decided_sign(*epsilon - start.v) >= 0;
  }
  static Real radius(const State& y) { return hypot(y[0], y[1]); }
  [[nodiscard]] Real q_of(const State& y) const { return q0_ * exp(y[2]); }
  [[nodiscard]] Real spread(const State& y) const {
    return q_of(y) + excess_ * (y[0] * y[0] + y[1] * y[1]);
  }
  [[nodiscard]] Real cosine(const State& y, int multiple) const {
    return cos(multiple * (theta0_ + atan2(y[1], y[0])));
  }

  [[nodiscard]] State derivative(const State& y) const {
    State slope;
    (*this)(y, slope);
    return slope;
  }
  [[nodiscard]] Real residual(const State& y) const {
    return radius(derivative(y)) / max<Real>(radius(y), smallest()) + q_of(y);
  }

  State stepped(const State& y, const Real& h, State& error) {
    budget_.spend(stepper_.slopes() * (30 + 16.0 * terms_.size() + 10 * std::log2(s_)) *
                  (numeric::is_wide<Real> ? 1.2 * numeric::operation_cost(precision_) : 4));
    return stepper_.step(*this, y, h, error);
  }
  State halved(const State& y, const Real& h) {
    State error;
    return stepped(stepped(y, h / 2, error), h / 2, error);
  }

  /// Where an event turns positive within the step, or a little outside it, along one solution.
  std::optional<State> locate(const Event& event, const Real& h,
                              const std::function<State(const Real&)>& after, const Real& slack) {
    const auto value = [&](const Real& part) { return event(after(part * h)); };
    if (!(value(-slack) <= 0 && value(1 + slack) >= 0)) return std::nullopt;
    std::uintmax_t most = 200;
    const auto [low, high] = boost::math::tools::toms748_solve(
        value, -slack, Real(1 + slack),
        [&](const Real& x, const Real& y) { return abs(x - y) <= 1e-3 * tolerance_ * abs(x); },
        most);
    return after((abs(value(low)) < abs(value(high)) ? low : high) * h);
  }
  std::optional<State> locate(const Event& event, const Real& h) {
    return locate(
        event, h, [&](const Real& part) { return halved(fine_, part); }, 0);
  }

  /// Whether a part of the goal that holds at both ends of the step fails where the rest is gained,
  /// as r does on a way past the origin.
  bool dips_from_goal(const State& next, const Real& h) {
    if (!request_.goal.epsilon || goal_(next) < 0) return false;
    const auto gained = locate(rest_of_goal(), h);
    return gained && goal_(*gained) < -tolerance_;
  }

  /// Where an event that is negative now turns positive within the step.
  FlowPoint crossing(const Event& event, const Real& h) {
    State error;
    const auto fine = locate(event, h);
    const auto coarse = locate(
        event, h, [&](const Real& part) { return stepped(coarse_, part, error); }, 0.1);
    return fine && coarse ? point(*fine, *coarse) : FlowPoint();
  }

  /// The whole steps err at least 256 times more than their halves, so the difference is a safe
  /// error.
  [[nodiscard]] Quantity compared(const Real& fine, const Real& coarse, const Real& scale) const {
    const Ball value = numeric::to_ball(Wide(fine), precision_);
    return Estimated{Ball(value).widen(numeric::to_ball(
        Wide(abs(fine - coarse) + scale * tolerance_ * (steps_ == 0 ? 1e-3 : 1)), precision_))};
  }
  [[nodiscard]] FlowPoint point(const State& a, const State& b) const {
    // A step that ends far nearer to the origin than it began magnifies its rounding in the angle.
    const Real gain =
        min<Real>(radius(fine_) / max<Real>(radius(a), smallest()) / 10, 1 / tolerance_);
    return {compared(a[3], b[3], a[3]), compared(radius(a), radius(b), radius(a)),
            compared(cosine(a, s_), cosine(b, s_), max<Real>(gain, 1)),
            compared(spread(a), spread(b), spread(a))};
  }

  /// At a fixed point, unless the goal is a time that is near enough to step to.
  [[nodiscard]] bool has_stopped(bool at_goal) const {
    if (request_.goal.until && !at_goal && goal_(fine_) > -200) return false;
    return residual(fine_) < tolerance_ ||
           (!request_.goal.until &&
            radius(fine_) < 1e-300 * from_ball<Real>(request_.start.r.real(64)));
  }

  void come_to_rest(Flow& flow) const {
    // Near a fixed point δṁ = −A δm + B conj(δm), whose slower rate is A − |B|.
    const Real r = radius(fine_);
    const Real turned = theta0_ + atan2(fine_[1], fine_[0]);
    const Real theta = atan2(sin(turned), cos(turned));
    Real rate = 0;
    State twist{0, 0, 0, 0};
    for (const Term& term : terms_) {
      const int j = term.j;
      const Real u_power = pow(r * r / a_, j - 1);
      const Real pull = j > 1 ? a_ * pow(r, j - 2) : Real(0);
      rate += term.weight * j * u_power;
      twist[0] += term.weight * (j - 1) * (pull * cos(j * theta) - u_power);
      twist[1] += term.weight * (j - 1) * pull * sin(j * theta);
    }
    const Real gap = rate - radius(twist);
    flow.rest_is_stable = gap > 0 && residual(fine_) < tolerance_;
    const Ball distance = numeric::to_ball(
        Wide(4 * s_ * tolerance_ *
             (flow.rest_is_stable ? 1 + 1 / (gap * derivative(fine_)[3]) : Real(1))),
        precision_);
    FlowPoint& rest = flow.rest.emplace(point(fine_, coarse_));
    // Stopped on its way into the origin, which q may near far more slowly than r does.
    if (!(residual(fine_) < tolerance_)) rest.r = rest.v = Estimated{Ball(0, precision_)};
    for (Quantity* part : {&rest.r, &rest.cos, &rest.v}) *part = part->as_estimate(distance);
    flow.rest_theta = compared(theta,
                               theta + atan2(fine_[0] * coarse_[1] - fine_[1] * coarse_[0],
                                             fine_[0] * coarse_[0] + fine_[1] * coarse_[1]),
                               1);
    flow.rest_theta = flow.rest_theta.as_estimate(distance);
    if (request_.goal.until && !flow.end)
      flow.end =
          FlowPoint{Estimated{request_.goal.until->real(precision_)}, rest.r, rest.cos, rest.v};
  }

  const FlowRequest& request_;
  int s_;
  int period_ = 0;  ///< The loss is unchanged when m turns by 2π over this.
  long precision_;
  Budget& budget_;
  Real a_;
  Real q0_;
  Real excess_;
  Real tolerance_;
  Real theta0_;
  Real epsilon_ = 0;
  std::vector<Term> terms_;
  Real slant_ = 0;  ///< The largest |sin jθ₀|.
  Event goal_;
  State fine_;
  State coarse_;
  long steps_ = 0;
  Stepper stepper_;
};

Flow integrate_flow(const FlowRequest& request, int digits, Budget& budget) {
  const numeric::WidePrecision precision(step_precision(digits));
  const double depth = std::abs(request.start.r.real(64).log2_magnitude()) * request.start.s;
  // These are the flows that a survey takes by the hundred. In them r stays above about r₀².
  const bool escapes =
      request.weights.empty() && request.goal.epsilon && request.start.cos.real(64) > -0.999 &&
      decided_sign(request.start.v - 1) <= 0 && decided_sign(2 * request.start.delta - 1) < 0;
  if (escapes && digits + 8 <= std::numeric_limits<double>::digits10 &&
      depth < std::numeric_limits<double>::max_exponent / 8.0)
    return Integrator<double>(request, digits, budget).run();
  const bool in_range = depth < std::numeric_limits<long double>::max_exponent / 8.0;
  if (digits + 4 <= std::numeric_limits<long double>::digits10 && in_range)
    return Integrator<long double>(request, digits, budget).run();
  return Integrator<Wide>(request, digits, budget).run();
}

}  // namespace

Flow flow_by_steps(const FlowRequest& request, int digits, Budget& budget) {
  // An event is as flat as ε − δ is small. The state needs that many more digits, and the time of
  // the event does not gain them.
  int spent_on_flatness = 0;
  if (const numeric::Exact margin = request.goal.epsilon.value_or(1) - request.start.delta;
      decided_sign(margin) > 0)
    spent_on_flatness =
        std::max(0, static_cast<int>(-0.302 * margin.real(64).log2_magnitude()) - 1);
  Flow flow = integrate_flow(request, digits + spent_on_flatness, budget);
  if (spent_on_flatness > 0 && request.goal.epsilon && flow.end && flow.end->t.ball().is_finite())
    flow.end->t = flow.end->t.as_estimate(flow.end->t.ball() * pow(Ball(10), -digits - 2L));
  return flow;
}

}  // namespace gegen::theory
