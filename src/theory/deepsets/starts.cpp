#include "theory/deepsets/starts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "numeric/dense.hpp"
#include "theory/deepsets/phase_powers.hpp"

namespace gegen::theory {
namespace {

using model::Complex;
using numeric::Ball;
using numeric::ComplexBall;
using numeric::Exact;
using numeric::Rational;

/// They give a chance to ±0.025, in less time than δ takes.
constexpr std::uint64_t gaussian_starts = 400;
/// Of a trial's time, which is far more than a quantile of such trials has.
constexpr int trial_digits = 3;

/// A in double precision, up to a factor.
class RoundedStudent {
 public:
  RoundedStudent(const std::vector<Ball>& scales, const model::DeepSetsInstance& instance)
      : rows_(std::ssize(scales)),
        matrix_(2 * rows_, 2 * std::ssize(instance.turns)),
        teacher_(instance.teacher) {
    constexpr double full_turn = 2 * std::numbers::pi;
    Ball largest = 0;
    for (const Ball& scale : scales) largest = max(largest, abs(scale));
    for (std::size_t k = 1; k <= scales.size(); ++k) {
      const Ball scale = scales[k - 1] / largest.upper();
      const double size = scale.to_double();
      const auto row = 2 * static_cast<long>(k - 1);
      for (long j = 0; j < matrix_.cols(); j += 2) {
        const Complex entry =
            size * std::polar(1.0, full_turn * std::fmod(k * instance.turns[j / 2], 1.0));
        matrix_(row, j) = matrix_(row + 1, j + 1) = entry.real();
        matrix_(row + 1, j) = entry.imag();
        matrix_(row, j + 1) = -entry.imag();
      }
      // The angle is rounded in k × turn and twice more, then come the products and the sums.
      const double roundings = full_turn * (k + 2) + 4 + matrix_.cols() + teacher_.size();
      const double row_error =
          std::abs(size) * roundings * unit_roundoff + scale.radius().to_double();
      length_error_ = std::hypot(length_error_, row_error);
      if (k <= teacher_.size()) overlap_error_ += std::abs(teacher_[k - 1]) * row_error;
    }
  }

  /// ⟨Aw, h*⟩/‖Aw‖ for each w, with a first-order bound on the rounding.
  [[nodiscard]] ComplexBalls overlaps(const std::vector<std::vector<Complex>>& starts) const {
    numeric::Dense columns(matrix_.cols(), std::ssize(starts));
    for (long i = 0; i < columns.cols(); ++i)
      for (long j = 0; j < columns.rows(); j += 2) {
        columns(j, i) = starts[i][j / 2].real();
        columns(j + 1, i) = starts[i][j / 2].imag();
      }
    const numeric::Dense images = matrix_ * columns;
    ComplexBalls all;
    for (long i = 0; i < columns.cols(); ++i) all.push_back(overlap(starts[i], images.col(i)));
    return all;
  }

 private:
  static constexpr double unit_roundoff = std::numeric_limits<double>::epsilon();

  [[nodiscard]] ComplexBall overlap(const std::vector<Complex>& w,
                                    std::span<const double> image) const {
    Complex m = 0;
    double length2 = 0;
    for (long k = 0; k < rows_; ++k) {
      const Complex entry(image[2 * k], image[2 * k + 1]);
      length2 += std::norm(entry);
      if (k < std::ssize(teacher_)) m += std::conj(teacher_[k]) * entry;
    }
    double sum = 0;
    for (const Complex& entry : w) sum += std::abs(entry);
    m /= std::sqrt(length2);
    const Ball error = (overlap_error_ + std::abs(m) * length_error_) * sum / std::sqrt(length2) +
                       std::abs(m) * rows_ * unit_roundoff;
    return {Ball(m.real()).widen(error), Ball(m.imag()).widen(error)};
  }

  long rows_;
  numeric::Dense matrix_;  ///< Acts on real and imaginary parts in turn.
  std::vector<Complex> teacher_;
  double length_error_ = 0;   ///< Of ‖Aw‖, for Σ|w_m| = 1.
  double overlap_error_ = 0;  ///< Of ⟨Aw, h*⟩, likewise.
};

/// cos sθ for m = r e^(iθ).
Ball cosine_of(const ComplexBall& m, int s) {
  ComplexBall turn = m / m.modulus();
  acb_pow_ui(turn.get(), turn.get(), s, turn.precision());
  return turn.real();
}

/// What δ and the start show without following the flow.
std::optional<Arrival> plain_arrival(int s, const Ball& delta, const ComplexBall& m,
                                     const Exact& accuracy) {
  const Ball epsilon = accuracy.real(std::max(delta.precision(), m.precision()));
  const Ball r = m.modulus();
  if (s > 1 && r.is_zero())
    return Arrival{Quantity::missing("r = 0 is a saddle, which the flow does not leave"), true};
  if (epsilon < delta && r < 1 - epsilon)
    return Arrival{Quantity::missing("r tends to 1 − δ from below, and ε ≤ δ"), true};
  if (1 - square(r) < epsilon && cosine_of(m, s) > 1 - epsilon)
    return Arrival{Quantity::zero("the start is accurate")};
  if (delta.overlaps(epsilon)) return Arrival{Quantity::missing("δ is not told from ε")};
  if (!(cosine_of(m, s) > -1))
    return Arrival{
        Quantity::missing("the start is not told from one that the flow does not leave")};
  return std::nullopt;
}

Arrival arrival_at(const std::optional<FlowPoint>& end) {
  return end ? Arrival{end->t} : Arrival{Quantity::missing("ε ≤ δ"), true};
}

/// Where the steps begin within the enclosures of δ and m.
enum class StepsFrom {
  centre,   ///< Enough for a time that only enters a quantile, whose error is far larger.
  corners,  ///< The slowest and the fastest, for a time that is shown.
};

Arrival estimated_arrival(int s, const Ball& delta, const ComplexBall& m, const Exact& epsilon,
                          StepsFrom from, Budget& budget) {
  if (const auto plain = plain_arrival(s, delta, m, epsilon))
    return {plain->time.as_estimate(), plain->never};
  const auto from_corner = [&](double side) {
    const auto end_of = [](const Ball& x, double direction) {
      if (direction == 0) return x.to_double();
      return std::nextafter((direction > 0 ? x.upper() : x.lower()).to_double(),
                            direction * HUGE_VAL);
    };
    const FlowStart start = unit_start(s, end_of(delta, side), end_of(m.modulus(), -side),
                                       end_of(cosine_of(m, s), -side));
    return arrival_at(flow_by_steps({start, {epsilon}}, trial_digits, budget).end);
  };
  if (from == StepsFrom::centre) return from_corner(0);
  Arrival slow = from_corner(1);
  const Arrival fast = from_corner(-1);
  if (slow.never && fast.never) return slow;
  const Ball both = hull(slow.time.ball(), fast.time.ball());
  return {both.is_finite() ? Quantity(Estimated{both})
                           : Quantity::missing("the start is too near one that fails")};
}

}  // namespace

FlowStart unit_start(int s, double delta, double r, double cos) {
  // Rounding must not take the start out of the range of A.
  const Rational gap(std::clamp(delta, 0.0, std::nextafter(1.0, 0.0)));
  const Rational size(std::max(r, 0.0));
  return {s, gap, size, Rational(std::clamp(cos, -1.0, 1.0)),
          std::max<Rational>(1 - size * size, gap * size * size / (1 - gap))};
}

SeedStart start_of_seed(const DeepSetsLink& link, const EnclosedInstance& instance,
                        const std::vector<Complex>& w, const Quantity& delta, const Exact& epsilon,
                        int time_digits, Budget& budget) {
  const long rows = std::ssize(instance.scales);
  const long precision = instance.turns[0].precision();
  ComplexVector weights(std::ssize(w));
  for (long j = 0; j < weights.size(); ++j) acb_set_d_d(weights[j], w[j].real(), w[j].imag());
  const ComplexVector sums = PhasePowers(instance.turns, rows + 1, precision).sums(weights);
  ComplexBalls student;
  for (long k = 0; k < rows; ++k) student.push_back(sums.at(k + 1, precision) * instance.scales[k]);
  student = with_length_one(std::move(student));
  const ComplexBall m = overlap_with(instance.teacher, student);
  const Ball cos = cosine_of(m, link.s);
  std::optional<Arrival> arrival = plain_arrival(link.s, delta.ball(), m, epsilon);
  try {
    if (!arrival)
      arrival = arrival_at(unit_flow_by_quadrature(link.s, delta.ball(), m.modulus(), cos, epsilon,
                                                   time_digits, budget));
  } catch (const NotReached& failure) {
    checkpoint();
    arrival = Arrival{Quantity::missing(failure.what())};
  }
  SeedStart start{student, Enclosure{m.modulus()}, Enclosure{cos}, *arrival};
  if (!link.is_s_proved()) start.cos = start.cos.as_estimate();
  if (!link.is_s_proved() || !delta.is_proved())
    start.arrival.time = start.arrival.time.as_estimate();
  return start;
}

std::optional<bool> is_accuracy_reached(const Quantity& delta, const Exact& accuracy) {
  const Ball& gap = delta.ball();
  const Ball epsilon = accuracy.real(gap.precision());
  if (gap < epsilon) return true;
  // At every time v ≥ δr²/(1 − δ). For δ a little above ε, a good start passes through the goal.
  if (gap * square(1 - epsilon) > epsilon * (1 - gap)) return false;
  return std::nullopt;
}

std::vector<StartTrial> over_starts(int s, const DeepSetsSetup& setup, std::uint64_t seed,
                                    const Quantity& delta, const Exact& epsilon, Budget& budget) {
  const RoundedStudent student(setup.enclosed(seed)(256).scales, setup.instance(seed));
  std::vector<std::vector<Complex>> starts;
  // The complement keeps these streams apart from those of the seeds themselves.
  for (std::uint64_t draw = 1; draw <= gaussian_starts; ++draw)
    starts.push_back(model::draw_instance(1, setup.width, ~(1000 * seed + draw)).start);
  std::vector<StartTrial> trials;
  for (const ComplexBall& m : student.overlaps(starts)) {
    checkpoint();
    trials.push_back({delta, Estimated{m.modulus()},
                      estimated_arrival(s, delta.ball(), m, epsilon, StepsFrom::centre, budget)});
  }
  return trials;
}

std::vector<StartTrial> over_seeds(int s, const DeepSetsSetup& setup, std::uint64_t first,
                                   int count, const Exact& epsilon, Budget& budget) {
  const auto scales = setup.enclosed(first)(256).scales;
  std::vector<StartTrial> trials;
  for (int k = 0; k < count; ++k) {
    checkpoint();
    report_progress("N = " + std::to_string(setup.n), static_cast<double>(k) / count);
    const Quantity delta = quick_delta(setup.enclosed(first + k), budget);
    const auto instance = setup.instance(first + k);
    const ComplexBall m = RoundedStudent(scales, instance).overlaps({instance.start})[0];
    trials.push_back({delta, Estimated{m.modulus()},
                      estimated_arrival(s, delta.ball(), m, epsilon, StepsFrom::corners, budget)});
  }
  return trials;
}

}  // namespace gegen::theory
