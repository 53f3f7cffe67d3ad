#include "theory/deepsets/student.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <optional>
#include <set>
#include <utility>

#include "numeric/dense.hpp"
#include "numeric/real.hpp"
#include "theory/deepsets/complement.hpp"

namespace gegen::theory {
namespace {

using model::Complex;
using numeric::Ball;
using numeric::ComplexBall;

constexpr double double_epsilon = std::numeric_limits<double>::epsilon();

class ComplexMatrix {
 public:
  ComplexMatrix(long rows, long columns) { acb_mat_init(value_, rows, columns); }
  ComplexMatrix(const ComplexMatrix&) = delete;
  ComplexMatrix& operator=(const ComplexMatrix&) = delete;
  ~ComplexMatrix() { acb_mat_clear(value_); }
  [[nodiscard]] acb_mat_struct* get() { return value_; }
  [[nodiscard]] acb_ptr operator()(long i, long j) { return acb_mat_entry(value_, i, j); }

 private:
  acb_mat_t value_;
};

/// Of a Hermitian matrix. Unlike the least eigenvalue, it is as accurate as the entries.
Ball largest_eigenvalue(ComplexMatrix& matrix) {
  const long size = acb_mat_nrows(matrix.get());
  Ball trace;
  for (long i = 0; i < size; ++i) arb_add(trace.get(), trace.get(), acb_realref(matrix(i, i)), 64);
  if (trace.accurate_bits() < 50) return Ball::whole_line();
  std::vector<Complex> scaled(size * size);
  ComplexBall entry;
  Ball squared_radii;
  for (long i = 0; i < size * size; ++i) {
    acb_div_arb(entry.get(), matrix(i / size, i % size), trace.get(), 64);
    squared_radii += square(entry.real().radius()) + square(entry.imaginary().radius());
    scaled[i] = {entry.real().to_double(), entry.imaginary().to_double()};
  }
  const double top = numeric::largest_eigenvalue(scaled, size);
  // By Weyl, the eigenvalue moves by no more than the matrix: by the entries' radii, by their
  // rounding, and by the solver's backward error, which is of the order size × ε × top.
  return trace * Ball(top).widen(sqrt(squared_radii) + double_epsilon * (1 + size * top));
}

Range solve_normal_equations(const EnclosedInstance& instance, long precision) {
  const long rows = std::ssize(instance.scales);
  const long width = std::ssize(instance.turns);
  ComplexMatrix a(rows, width), adjoint(width, rows), gram(width, width), inverse(width, width),
      h(rows, 1), pull(width, 1), w(width, 1);
  for (long k = 0; k < rows; ++k)
    for (long m = 0; m < width; ++m)
      acb_set(a(k, m), (instance.phase(k, m) * instance.scales[k]).get());
  for (long k = 0; k < std::ssize(instance.teacher); ++k)
    acb_set(h(k, 0), instance.teacher[k].get());
  acb_mat_conjugate_transpose(adjoint.get(), a.get());
  acb_mat_mul(gram.get(), adjoint.get(), a.get(), precision);
  if (acb_mat_inv(inverse.get(), gram.get(), precision) == 0) return {};
  acb_mat_mul(pull.get(), adjoint.get(), h.get(), precision);
  acb_mat_mul(w.get(), inverse.get(), pull.get(), precision);
  Ball captured(0, precision);
  for (long m = 0; m < width; ++m) {
    arb_addmul(captured.get(), acb_realref(w(m, 0)), acb_realref(pull(m, 0)), precision);
    arb_addmul(captured.get(), acb_imagref(w(m, 0)), acb_imagref(pull(m, 0)), precision);
  }
  return {Enclosure{1 - captured},
          Estimated{sqrt(largest_eigenvalue(gram) * largest_eigenvalue(inverse))}};
}

/// Whether these rows of (a_m^k) are proved independent. Weights that share a power can spoil it.
bool are_rows_independent(const InstanceAt& instance_at, const std::vector<long>& rows,
                          Budget& budget) {
  const long count = std::ssize(rows);
  for (const long precision : {256, 1024, 4096}) {
    const EnclosedInstance instance = instance_at(precision);
    const long width = std::ssize(instance.turns);
    budget.spend(2.0 * numeric::operation_cost(precision) * count * count * (count + width));
    ComplexMatrix a(count, width), adjoint(width, count), gram(count, count), inverse(count, count);
    for (long i = 0; i < count; ++i)
      for (long m = 0; m < width; ++m) acb_set(a(i, m), instance.phase(rows[i], m).get());
    acb_mat_conjugate_transpose(adjoint.get(), a.get());
    acb_mat_mul(gram.get(), a.get(), adjoint.get(), precision);
    if (acb_mat_inv(inverse.get(), gram.get(), precision) != 0) return true;
  }
  return false;
}

/// The teacher's share of the rows that are 0, or that may be.
Ball share_of_dead_rows(const EnclosedInstance& instance) {
  Ball missed;
  for (std::size_t k = 0; k < instance.teacher.size(); ++k) {
    const Ball share = square(instance.teacher[k].modulus());
    if (instance.scales[k].contains_zero())
      missed += instance.scales[k].is_zero() ? share : hull(0, share);
  }
  return missed;
}

/// The rows of A that are not proved 0, and the columns that count.
struct LivePart {
  std::vector<long> rows;
  /// The distance between the rows if that is constant, and else 0. Then they form a Vandermonde
  /// matrix in a^step, as the odd rows of an odd activation do.
  long step = 0;
  std::vector<long> columns;  ///< With a step, just one for each a^step.

  explicit LivePart(const EnclosedInstance& instance) {
    for (long k = 0; k < std::ssize(instance.scales); ++k)
      if (!instance.scales[k].is_zero()) rows.push_back(k);
    step = rows.size() > 1 ? rows[1] - rows[0] : 1;
    for (std::size_t j = 1; j < rows.size(); ++j)
      if (rows[j] - rows[j - 1] != step) step = 0;
    std::vector<double> multiples;
    for (const Ball& turn : instance.turns) multiples.push_back((turn * step).to_double());
    const auto is_repeat = [&](long m, long l) {
      // Doubles tell most pairs apart: a step below 2000 leaves them an error below 1e-12.
      const double whole = std::round(multiples[m] - multiples[l]);
      if (std::abs(multiples[m] - multiples[l] - whole) > 1e-9) return false;
      const auto& turns = instance.exact_turns;
      return decided_sign((turns[m] - turns[l]) * static_cast<int>(step) -
                          static_cast<int>(whole)) == 0;
    };
    for (long m = 0; m < std::ssize(instance.turns); ++m)
      if (step == 0 || std::ranges::none_of(columns, [&](long l) { return is_repeat(m, l); }))
        columns.push_back(m);
  }

  /// Up to a phase for each column.
  [[nodiscard]] ScaledVandermonde matrix(const EnclosedInstance& instance) const {
    ScaledVandermonde a;
    for (const long k : rows) a.scales.push_back(instance.scales[k]);
    for (const long m : columns) a.turns.push_back(instance.turns[m] * -step);
    return a;
  }
};

/// Columns that span the range, by exact elimination. Rows that are unevenly spaced can be
/// dependent where the weights differ by roots of unity. Nothing unless all of them do, and by low
/// ones.
std::optional<std::vector<long>> spanning_columns(const EnclosedInstance& instance,
                                                  const std::vector<long>& rows, Budget& budget) {
  using numeric::Exact;
  constexpr long highest_order = 60;  // Calcium is slow in larger fields.
  std::vector<numeric::Rational> turns;
  numeric::Integer order = 1;
  for (const Exact& turn : instance.exact_turns) {
    const auto difference = (turn - instance.exact_turns[0]).rational();
    if (!difference) return std::nullopt;
    order = lcm(order, difference->get_den());
    if (order > highest_order) return std::nullopt;
    turns.push_back(*difference);
  }
  const long period = order.get_si();
  const Exact root = exp(Exact::i() * Exact::pi() * numeric::fraction(2, period));
  std::vector<Exact> powers{1};
  while (std::ssize(powers) < period) powers.push_back(powers.back() * root);
  std::set<long> residues;
  for (const long row : rows) residues.insert(row % period);
  std::vector<long> columns;
  std::vector<std::pair<std::size_t, std::vector<Exact>>> echelon;  // With the place of each pivot.
  for (long m = 0; m < std::ssize(turns); ++m) {
    const long multiple = numeric::Rational(turns[m] * period).get_num().get_si() + period;
    std::vector<Exact> column;
    for (const long k : residues) column.push_back(powers[k * multiple % period]);
    for (const auto& [place, earlier] : echelon) {
      const Exact factor = column[place] / earlier[place];
      budget.spend(2 * numeric::exact_cost(factor) * column.size());
      for (std::size_t k = 0; k < column.size(); ++k) column[k] = column[k] - factor * earlier[k];
    }
    const auto pivot = std::ranges::find_if_not(column, &Exact::is_zero);
    if (pivot == column.end()) continue;
    columns.push_back(m);
    echelon.emplace_back(pivot - column.begin(), column);
  }
  return columns;
}

/// δ where no more rows than columns may differ from 0. If they are independent A reaches them all,
/// and misses just the teacher's share of the others.
Quantity delta_of_few_rows(const InstanceAt& instance_at, const LivePart& live, long precision,
                           Budget& budget) {
  const Ball missed = share_of_dead_rows(instance_at(precision));
  const bool is_vandermonde = live.step > 0;
  if (!is_vandermonde && !are_rows_independent(instance_at, live.rows, budget))
    return Quantity(Enclosure{hull(missed, 1)}).with_reason("the rank of A is not decided");
  if (!missed.is_zero()) return Enclosure{missed};
  return Quantity::zero(live.step == 1 ? "a Vandermonde matrix has full rank"
                                       : "the rows of A that are not 0 are independent");
}

/// No ball shows that the teacher lies in the range, so in the end δ may stay 0 ± an error.
bool is_settled(const Ball& delta, int digits, long precision) {
  constexpr long most_bits_for_zero = 4096;
  return static_cast<double>(delta.accurate_bits()) > 3.33 * digits + 4 ||
         (precision > most_bits_for_zero && delta.contains_zero() &&
          delta < ldexp(Ball(1), -most_bits_for_zero / 2));
}

/// Nothing if a scale is not told from 0.
std::optional<Range> range_by_complement(const InstanceAt& instance_at, const LivePart& live,
                                         const ScaledVandermonde& rough, int digits,
                                         bool with_condition, Budget& budget) {
  // Measured: the loss stays below this share of its estimate, and the factorisation costs 30 bits.
  const long first =
      std::lround(3.33 * std::max(digits, 12) + 0.8 * static_cast<double>(rough.lost_bits())) + 30;
  // Whole words of 64 bits cost no more than parts of them.
  for (long precision = (first + 63) / 64 * 64;; precision *= 2) {
    const EnclosedInstance instance = instance_at(rough.input_precision(precision));
    const ScaledVandermonde a = live.matrix(instance);
    if (std::ranges::any_of(a.scales, &Ball::contains_zero)) return std::nullopt;
    const Complement complement(a, precision, budget);
    if (!complement.is_factored()) continue;
    ComplexBalls teacher;
    for (const long k : live.rows)
      if (k < std::ssize(instance.teacher)) teacher.push_back(instance.teacher[k]);
    const Ball delta = share_of_dead_rows(instance) + complement.squared_distance(teacher);
    if (!is_settled(delta, digits, precision)) continue;
    if (!with_condition || live.columns.size() < instance.turns.size())
      return Range{Enclosure{delta}, {}};
    if (const Ball least = complement.least_singular_value(budget); least.is_finite())
      return Range{Enclosure{delta}, Estimated{a.largest_singular_value(budget) / least}};
  }
}

Range range_as_needed(const InstanceAt& instance_at, int digits, bool with_condition,
                      Budget& budget) {
  const long first_precision = numeric::bits_for(digits) + 256;
  const EnclosedInstance rough = instance_at(first_precision);
  LivePart live(rough);
  if (live.step == 0)
    live.columns = spanning_columns(rough, live.rows, budget).value_or(live.columns);
  if (live.rows.size() <= live.columns.size())
    return {delta_of_few_rows(instance_at, live, first_precision, budget), {}};
  if (live.step > 0)
    if (auto range = range_by_complement(instance_at, live, live.matrix(rough), digits,
                                         with_condition, budget))
      return *range;
  const auto width = std::ssize(live.columns);
  for (long precision = first_precision;; precision *= 2) {
    budget.spend(2.0 * numeric::operation_cost(precision) * width * width *
                 (width + rough.scales.size()));
    EnclosedInstance instance = instance_at(precision);
    const std::vector<Ball> turns = std::exchange(instance.turns, {});
    for (const long m : live.columns) instance.turns.push_back(turns[m]);
    const Range range = solve_normal_equations(instance, precision);
    if (is_settled(range.delta.ball(), digits, precision) && range.condition.ball().is_finite())
      return {range.delta, live.columns.size() < turns.size() ? Quantity() : range.condition};
  }
}

/// The range of A is a rational Krylov space: (1 − aS)^−1 with a weighted shift S takes its first
/// row to a column. Orthogonalising as it goes avoids the conditioning of A itself.
double delta_by_krylov(const std::vector<double>& ratios, const std::vector<double>& turns,
                       const std::vector<Complex>& teacher) {
  std::vector<Complex> basis;
  std::vector<Complex> next(ratios.size());
  next[0] = 1;
  // Returns the squared length of what is left.
  const auto orthogonalise = [&] {
    for (int pass = 0; pass < 2; ++pass) numeric::project_off(basis, next);
    double length2 = 0;
    for (const Complex& entry : next) length2 += std::norm(entry);
    return length2;
  };
  for (const double turn : turns) {
    const Complex a = std::polar(1.0, 2 * std::numbers::pi * turn);
    for (std::size_t k = 1; k < next.size(); ++k) next[k] += a * ratios[k] * next[k - 1];
    if (const double length = std::sqrt(orthogonalise()); length > 0)
      for (Complex& entry : next) entry /= length;
    basis.insert(basis.end(), next.begin(), next.end());
  }
  next = teacher;
  next.resize(ratios.size());
  return orthogonalise();
}

}  // namespace

Ball squared_length(const ComplexBalls& x) {
  Ball sum;
  for (const ComplexBall& entry : x) sum += square(entry.real()) + square(entry.imaginary());
  return sum;
}

ComplexBalls with_length_one(ComplexBalls x) {
  const Ball inverse = 1 / sqrt(squared_length(x));
  for (ComplexBall& entry : x) entry = entry * inverse;
  return x;
}

ComplexBall overlap_with(const ComplexBalls& h, const ComplexBalls& u) {
  ComplexBall sum;
  for (std::size_t k = 0; k < std::min(h.size(), u.size()); ++k)
    sum = sum + ComplexBall(h[k].real(), -h[k].imaginary()) * u[k];
  return sum;
}

EnclosedInstance EnclosedInstance::of(std::vector<Ball> scales,
                                      const model::DeepSetsInstance& drawn, long precision) {
  EnclosedInstance instance{std::move(scales), {}, {}};
  for (const double turn : drawn.turns) {
    instance.turns.emplace_back(turn, precision);
    instance.exact_turns.emplace_back(numeric::Rational(turn));
  }
  for (const Complex& entry : drawn.teacher)
    instance.teacher.emplace_back(Ball(entry.real(), precision), Ball(entry.imag()));
  instance.teacher = with_length_one(std::move(instance.teacher));
  return instance;
}

ComplexBall EnclosedInstance::phase(long row, long m) const {
  return ComplexBall(turns[m] * (2 * row + 2)).apply(acb_exp_pi_i);
}

Range range_of(const InstanceAt& instance_at, int digits, Budget& budget) {
  return range_as_needed(instance_at, digits, true, budget);
}

Range range_of(const RowScales& scales, const model::DeepSetsInstance& instance, int digits,
               Budget& budget) {
  return range_of(
      [&](long precision) { return EnclosedInstance::of(scales(precision), instance, precision); },
      digits, budget);
}

Quantity quick_delta(const InstanceAt& instance_at, Budget& budget) {
  constexpr int digits = 3;
  // The two orders of the weights round apart by about the error of either, but may agree better by
  // chance. They usually share ten digits, so a wide margin for that costs little.
  constexpr double caution = 1000;
  const EnclosedInstance instance = instance_at(256);
  const auto& scales = instance.scales;
  if (scales.size() > instance.turns.size() && std::ranges::none_of(scales, &Ball::contains_zero)) {
    budget.spend(8.0 * scales.size() * instance.turns.size() * instance.turns.size());
    std::vector<double> ratios{0};
    for (std::size_t k = 1; k < scales.size(); ++k)
      ratios.push_back((scales[k] / scales[k - 1]).to_double());
    std::vector<double> turns;
    for (const Ball& turn : instance.turns) turns.push_back(turn.to_double());
    std::vector<Complex> teacher;
    for (const ComplexBall& entry : instance.teacher)
      teacher.emplace_back(entry.real().to_double(), entry.imaginary().to_double());
    const double forward = delta_by_krylov(ratios, turns, teacher);
    const double backward = delta_by_krylov(ratios, {turns.rbegin(), turns.rend()}, teacher);
    // Both share the rounding of their input, which moves row k by k roundings and so √δ by this.
    const double shift = scales.size() * double_epsilon;
    const Ball delta = Ball(forward).widen(caution * std::abs(forward - backward) +
                                           shift * (2 * std::sqrt(forward) + shift));
    if (delta.is_finite() && has_digits(delta, digits)) return Estimated{delta};
  }
  return range_as_needed(instance_at, digits, false, budget).delta;
}

}  // namespace gegen::theory
