#include "theory/low_degree/single_index_moments.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/inner_noise.hpp"
#include "analysis/symmetry.hpp"
#include "calculus/program.hpp"
#include "calculus/shell.hpp"
#include "core/limits.hpp"
#include "theory/low_degree/kernel_total.hpp"
#include "theory/low_degree/series_tail.hpp"
#include "theory/single_index/exponents.hpp"
#include "theory/single_index/spectrum.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

/// How many digits a kernel's moments leave missing; none if it is not positive.
struct MissingDigits {
  double asked = -INFINITY;      ///< Of the numbers that are bounded on both sides.
  double for_whole = -INFINITY;  ///< The same, and for the last m_t to be one integer.
  bool has_unbounded = false;
};

/// log10 of the distance between the bounds over the lower one; infinite if that is 0.
double log_relative_width(const Bracketed& number) {
  const Ball width = number.most() - number.least();
  if (width.is_zero()) return -std::numeric_limits<double>::infinity();
  return (width / number.least()).log2_magnitude() * std::log10(2.0);
}

MissingDigits missing_digits(const KernelMoments& kernel, const LowDegreeQuestion& question) {
  MissingDigits missing;
  // Rounding to the last digit takes half of its unit.
  const double wanted = question.digits + 0.5;
  const auto count = [&](const Bracketed& number) {
    if (number.is_infinite) return;
    missing.has_unbounded |= !number.is_bounded();
    if (number.is_bounded())
      missing.asked = std::max(missing.asked, log_relative_width(number) + wanted);
  };
  count(kernel.moments[1]);
  if (question.samples)
    for (const Bracketed& sum : chi_squares(kernel, *question.samples, question.degree)) count(sum);
  const auto ranges = least_samples(kernel, question.degree);
  for (int t = 1; t <= question.degree; ++t) {
    const LeastSamples& range = ranges[t - 1];
    if (range.is_decided()) continue;
    if (!range.at_most) {
      count(kernel.moments[t - 1]);
      continue;
    }
    const Bracketed sum = chi_squares(kernel, *range.at_most, t).back();
    missing.has_unbounded |= !sum.is_bounded();
    if (!sum.is_bounded()) continue;
    // χ² grows at least in proportion to m. Between two neighbours only more digits can decide.
    const Bracketed samples = range.bracketed();
    const double size = samples.most().log2_magnitude() * std::log10(2.0);
    const double width = log_relative_width(sum);
    const double for_whole = std::max(width + size + 1, 1.0);
    if (log_relative_width(samples) + wanted > 0)
      missing.asked = std::max(missing.asked, size < wanted ? for_whole : width + wanted);
    if (t == question.degree && range.at_most->fits_slong_p()) missing.for_whole = for_whole;
  }
  missing.for_whole = std::max(missing.for_whole, missing.asked);
  return missing;
}

class SpectrumRefinement {
 public:
  explicit SpectrumRefinement(const LowDegreeQuestion& question)
      : question_(question),
        d_(question.basis == KernelSeries::Basis::gegenbauer ? Dimension(question.law.n)
                                                             : std::nullopt),
        series_{question.basis, question.law},
        // An error in K enters E K^t about t times.
        full_digits_(question.digits + 1 + static_cast<int>(std::log10(question.degree))) {
    if (question.input_degree) {
      series_.has_even_tail = series_.has_odd_tail = false;
      return;
    }
    // Past every degree that a model can name, only the rules for a whole parity hold.
    constexpr int far = 1 << 30;
    const analysis::Symmetry symmetry(question.model);
    series_.has_even_tail = !symmetry.zero_reason(far);
    series_.has_odd_tail = !symmetry.zero_reason(far + 1);
    Budget for_proof = Budget::to_try(work::attempt);
    series_.total = kernel_total(question.model, d_, for_proof);
    // Noise that is added last stands inside the identity.
    model::Model wrapped = question.model;
    if (!wrapped.components[0].outer) wrapped.components[0].outer = syntax::index();
    const auto damped = d_ ? std::nullopt : analysis::as_damped_link(wrapped);
    if (!damped) return;
    const Ball q = square(calculus::constant_value(damped->correlation, {256}));
    if (!(q < 1)) return;
    series_.decay = q;
    undamped_ = damped->link;
    if (calculus::without_shell(undamped_->components[0].location)->op != syntax::Op::index) return;
    // A link that is one-to-one has every λ_j = 1, so the series is geometric.
    const Ball odd = q / (1 - square(q));
    series_.sums = {Enclosure{q * odd}, Enclosure{odd}};
    tried_sums_ = true;
  }

  SingleIndexMoments run(const std::vector<Quantity>& known, int known_digits, Budget& budget) {
    // R = 1 has a positive chance, and K ≥ −1.
    if (series_.is_sparse() && series_.total.is_infinite)
      return {{std::vector(std::max(question_.degree, 2), Bracketed::infinity())}};
    if (known.empty()) {
      append({1, question_.input_degree.value_or(first_block), full_digits_}, budget);
    } else {
      is_aside_ = true;
      blocks_.push_back({1, static_cast<int>(known.size()), known_digits});
      for (const Quantity& value : known) series_.coefficients.push_back(within_range(value, 0));
    }
    // The spectrum may have taken all of the budget.
    Budget for_first = Budget::of(work::answer);
    evaluate(for_first);
    try {
      // Where not one digit is known under a sparse law, R = ±1 is the likely cause.
      if (series_.is_sparse() && missing_.asked > question_.digits && add_parity_sums())
        evaluate(for_first);
      while ((missing_.asked > 0 || missing_.has_unbounded) && improve(missing_.asked, budget)) {
      }
      Budget for_whole = Budget::to_try(std::min(work::attempt, budget.seconds_left()));
      while (missing_.asked <= 0 && missing_.for_whole > 0 &&
             improve(missing_.for_whole, for_whole)) {
      }
    } catch (const NotReached&) {
      // The last bounds stand.
    }
    return std::move(best_);
  }

 private:
  static constexpr int first_block = 8;
  /// Up to here the spectrum is taken even if the bounds from above do not move.
  static constexpr int patient_degree = 32;

  /// Degrees that are computed together. A coefficient below `floor` needs no digits.
  struct Block {
    int first;
    int last;
    int digits;
    Ball floor = 0;
  };

  /// The engine's error is trusted only where it refined the value.
  static Bracketed within_range(const Quantity& value, const Ball& floor) {
    if (value.is_proved_zero()) return value;
    if (!value.ball().is_finite()) return {Enclosure{0}, Enclosure{1}};
    if (value.ball() < floor) return {Estimated{0}, Estimated{floor}};
    return {value, value.map([](const Ball& ball) { return tighter_bound(abs(ball), 1); })};
  }

  [[nodiscard]] std::vector<Quantity> coefficients_of(const Block& block, Budget& budget) const {
    const std::vector<int> degrees = degrees_from(block.first, block.last);
    // In the limit more rules prove zeros, on which a high generative exponent rests.
    if (!d_ && block.first == 1)
      return Exponents(question_.model, budget).lambda2(degrees, block.digits, budget);
    // With noise inside a link, λ_j² may be q^j times that of the link alone.
    const auto damping = [&](int degree) { return undamped_ ? pow(*series_.decay, degree) : 1; };
    std::vector<Ball> floors;
    for (const int degree : degrees) floors.push_back(block.floor / damping(degree));
    auto values = spectrum(undamped_ ? *undamped_ : question_.model, d_, degrees, block.digits,
                           budget, floors);
    for (std::size_t i = 0; i < degrees.size(); ++i)
      values[i] = values[i] * Enclosure{damping(degrees[i])};
    return values;
  }

  void append(const Block& block, Budget& budget) {
    for (const Quantity& value : coefficients_of(block, budget))
      series_.coefficients.push_back(within_range(value, block.floor));
    blocks_.push_back(block);
  }

  void evaluate(Budget& budget) {
    // m_t is wanted to 19 digits.
    const long bits = numeric::bits_for(std::max(full_digits_, 19));
    auto [whole, cut] = series_moments(series_, std::max(question_.degree, 2), bits, budget);
    missing_ = missing_digits(whole, question_);
    missing_in_cut_ = missing_digits(cut, question_);
    best_ = {std::move(whole), blocks_.back().last};
  }

  /// Half as many degrees again, whose coefficients get the digits that shrink their effect enough.
  /// An aside stays with low degrees, where a block's cost hardly grows, and so takes longer steps.
  void extend(double missing, Budget& budget) {
    const int last = blocks_.back().last;
    Block block{last + 1,
                std::min(last + std::max(is_aside_ ? last : last / 2, 4), limits::spectrum_degree),
                full_digits_};
    if (std::isfinite(missing)) {
      // An aside seldom gets far enough to use more than the fewest.
      const int shrink = static_cast<int>(std::ceil(is_aside_ ? 2 : std::max(missing, 2.0))) + 2;
      block.digits = std::min(shrink, full_digits_);
      block.floor = (tighter_bound(series_.tail_mass(), 1) / pow(Ball(10), shrink)).lower();
    }
    // A block costs no less than the one before, and what cannot end is not begun.
    if (is_aside_ && last_block_work_ > budget.seconds_left()) throw OverBudget();
    const double before = budget.seconds_spent();
    append(block, budget);
    last_block_work_ = budget.seconds_spent() - before;
  }

  /// Computes every block again with more digits.
  void sharpen(double missing, Budget& budget) {
    const int more =
        std::isfinite(missing) ? static_cast<int>(std::ceil(std::max(missing, 0.0))) + 1 : 0;
    for (Block& block : blocks_) {
      if (is_aside_ && block.first == 1 && blocks_.size() > 1) continue;
      block.digits = std::min(block.digits + more, limits::spectrum_digits + 5);
      block.floor = (block.floor / pow(Ball(10), more)).lower();
      full_digits_ = std::max(full_digits_, block.digits);
      int degree = block.first;
      for (const Quantity& value : coefficients_of(block, budget)) {
        Bracketed& old = series_.coefficients[degree++ - 1];
        const Bracketed fresh = within_range(value, block.floor);
        if (fresh.most() - fresh.least() < old.most() - old.least()) old = fresh;
      }
    }
  }

  /// Takes one step against the larger of the two errors, that of the coefficients and that of the
  /// tail. Returns whether another may help.
  bool improve(double missing, Budget& budget) {
    const bool for_whole = missing_.asked <= 0 && !missing_.has_unbounded;
    const auto of = [&](const MissingDigits& one) { return for_whole ? one.for_whole : one.asked; };
    const int last = blocks_.back().last;
    const bool can_extend = !question_.input_degree && last < limits::spectrum_degree;
    const double in_cut = of(missing_in_cut_);
    if (is_aside_ && for_whole && in_cut > 0) return false;
    if (may_sharpen_ && in_cut > 0 && std::isfinite(in_cut) &&
        (in_cut > missing - 0.5 || !can_extend)) {
      sharpen(in_cut, budget);
      evaluate(budget);
      may_sharpen_ = of(missing_in_cut_) < in_cut - 0.5;
      return true;
    }
    if (!can_extend) return false;
    extend(missing, budget);
    evaluate(budget);
    if (of(missing_) > 0 && !(of(missing_) < missing - 1.5) && add_parity_sums()) evaluate(budget);
    return last < patient_degree || (of(missing_) > 0 && of(missing_) < missing - 0.03);
  }

  /// Where the bound falls slowly, the sum of all the coefficients is worth its integral.
  bool add_parity_sums() {
    if (d_ || !series_.total.is_bounded() || std::exchange(tried_sums_, true)) return false;
    Budget own = Budget::to_try(work::answer / 2);
    series_.sums = parity_sums(question_.model, full_digits_ + 10, own);
    return series_.sums.has_value();
  }

  const LowDegreeQuestion& question_;
  Dimension d_;
  KernelSeries series_;
  std::optional<model::Model> undamped_;
  int full_digits_;
  std::vector<Block> blocks_;
  SingleIndexMoments best_;
  MissingDigits missing_;
  MissingDigits missing_in_cut_;
  /// Whether it adds a column to a known spectrum, which is not computed again for one integer.
  bool is_aside_ = false;
  double last_block_work_ = 0;
  bool may_sharpen_ = true;
  bool tried_sums_ = false;
};

}  // namespace

SingleIndexMoments single_index_moments(const LowDegreeQuestion& question, Budget& budget,
                                        const std::vector<Quantity>& known, int known_digits) {
  return SpectrumRefinement(question).run(known, known_digits, budget);
}

}  // namespace gegen::theory
