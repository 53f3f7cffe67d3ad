#include "enclosure/cells/label_law.hpp"

namespace gegen::enclosure::cells {
namespace {

using numeric::BallMatrix;

class NormalLabel final : public LabelLaw {
 public:
  void write(const std::vector<Ball>& labels, const Site<Ball>& site, BallMatrix& out,
             std::size_t column) const override {
    const long precision = labels[0].precision();
    const Ball sharpness = -1 / ldexp(site.scale * site.scale, 1);
    const Ball height = site.weight * sqrt(-sharpness / Ball::pi(precision));
    for (std::size_t i = 0; i < labels.size(); ++i) {
      arb_struct* const entry = out(i, column);
      arb_sub(entry, labels[i].get(), site.location.get(), precision);
      arb_sqr(entry, entry, precision);
      arb_mul(entry, entry, sharpness.get(), precision);
      arb_exp(entry, entry, precision);
      arb_mul(entry, entry, height.get(), precision);
    }
  }

 private:
  /// 1/√(2π) lies between these.
  static constexpr double low_peak = 0.39;
  static constexpr double high_peak = 0.4;

  static Ball bell(const Ball& x2) { return exp(Ball(-ldexp(x2, -1), 64)); }

  // Beyond a distance x, the density is at most exp(−x²/2σ²) times that of a normal law there.
  [[nodiscard]] Ball own_chance(const Span& labels, const Site<Ball>& site) const override {
    Ball distance;
    if (labels.low > site.location) distance = least(labels.low - site.location);
    if (labels.high < site.location) distance = least(labels.high - site.location);
    const Ball share = better(high_peak * labels.width() / least(site.scale), 1);
    return bell(square(distance / most(site.scale))) * share;
  }
  [[nodiscard]] Ball own_floor(const Span& labels, const Site<Ball>& site) const override {
    const Ball distance = most(labels.ball() - site.location);
    return low_peak * bell(square(distance / least(site.scale))) / most(site.scale);
  }
  [[nodiscard]] Ball own_bound(const ComplexBall& label,
                               const Site<ComplexBall>& site) const override {
    // Directions and sizes are bounded apart, as a quotient of wide balls would hold 0.
    const Ball narrowest = least(site.scale);
    if (narrowest.is_zero()) return Ball::whole_line();
    const ComplexBall offset = label - site.location;
    const Ball tilt = most(site.scale.imaginary()) / narrowest;  // At least |sin arg σ|.
    const Ball x = least(offset.real());
    const Ball y = most(offset.imaginary());
    const Ball upright = tilt < 1 ? sqrt(1 - tilt * tilt) : Ball();
    const Ball real = (x * upright - y * tilt).lower() / most(site.scale);
    const Ball imaginary = (y + most(offset.real()) * tilt) / narrowest;
    Ball exponent = (real.is_positive() ? square(real) : Ball()) - square(imaginary);
    if (!tilt.is_zero() && x > y) {
      // Far from the location, Re(q²) = |q|² cos(2 arg q) is the better bound.
      const Ball turn = atan(Ball(y / x, 32)) + atan(Ball(tilt / upright, 32));
      if (turn < 0.75)
        exponent =
            std::max(exponent.lower(), (square(x / most(site.scale)) * cos(2 * turn)).lower());
    }
    return high_peak * bell(exponent) / narrowest;
  }
};

class PoissonLabel final : public LabelLaw {
 public:
  void write(const std::vector<Ball>& labels, const Site<Ball>& site, BallMatrix& out,
             std::size_t column) const override {
    const Ball value = site.weight * term(labels[0], site.location, site.location);
    arb_set(out(0, column), value.get());
  }

 private:
  /// base^k exp(−rate)/k!
  static Ball term(const Ball& k, const Ball& base, const Ball& rate) {
    return pow(base, k) * exp(-rate - lgamma(k + 1));
  }

  // Chernoff's bound: k or a count beyond it has a probability of at most exp(−λ)(eλ/k)^k.
  [[nodiscard]] Ball own_chance(const Span& labels, const Site<Ball>& site) const override {
    const auto beyond = [](const Ball& k, const Ball& rate) {
      return exp(k - rate) * (k.is_zero() ? Ball(1) : pow(rate / k, k));
    };
    if (const Ball rate = most(site.location); rate < labels.low) return beyond(labels.low, rate);
    if (const Ball rate = least(site.location); rate > labels.high)
      return beyond(labels.high, rate);
    return 1;
  }
  // It has one peak in the rate.
  [[nodiscard]] Ball own_floor(const Span& labels, const Site<Ball>& site) const override {
    const auto at = [&](const Ball& rate) { return least(term(labels.low, rate, rate)); };
    return std::min(at(least(site.location)), at(most(site.location)));
  }
  // |λ| ≤ x + excess for x = Re λ, and (x + excess)^k exp(−x) has its peak at x = k − excess.
  [[nodiscard]] Ball own_bound(const ComplexBall& label,
                               const Site<ComplexBall>& site) const override {
    const Ball k = label.real();
    const Ball low = site.location.real().lower();
    const Ball excess = most(most(ComplexBall(low, site.location.imaginary())) - low);
    const Ball peak = k - excess;
    const Ball high = site.location.real().upper();
    const Ball x = peak < low ? low : peak > high ? high : peak;
    return term(k, most(x + excess), x);
  }
};

class AtomLabel final : public LabelLaw {
 public:
  void write(const std::vector<Ball>& /*labels*/, const Site<Ball>& site, BallMatrix& out,
             std::size_t column) const override {
    arb_set(out(0, column), site.weight.get());
  }

 private:
  [[nodiscard]] Ball own_chance(const Span& /*labels*/, const Site<Ball>& /*site*/) const override {
    return 1;
  }
  [[nodiscard]] Ball own_floor(const Span& /*labels*/, const Site<Ball>& /*site*/) const override {
    return 1;
  }
  [[nodiscard]] Ball own_bound(const ComplexBall& /*label*/,
                               const Site<ComplexBall>& /*site*/) const override {
    return 1;
  }
};

template <class Number>
bool is_known(const Site<Number>& site) {
  return site.location.is_finite() && site.scale.is_finite();
}

}  // namespace

const LabelLaw& LabelLaw::normal() {
  static const NormalLabel law;
  return law;
}

const LabelLaw& LabelLaw::poisson() {
  static const PoissonLabel law;
  return law;
}

const LabelLaw& LabelLaw::atom() {
  static const AtomLabel law;
  return law;
}

Ball LabelLaw::chance(const Span& labels, const Site<Ball>& site) const {
  return better(site.weight, 1) * (is_known(site) ? better(own_chance(labels, site), 1) : 1);
}

Ball LabelLaw::floor(const Span& labels, const Site<Ball>& site) const {
  return is_known(site) ? least(site.weight) * least(own_floor(labels, site)) : 0;
}

Ball LabelLaw::bound(const ComplexBall& label, const Site<ComplexBall>& site) const {
  const Ball own = is_known(site) ? own_bound(label, site) : Ball::whole_line();
  return own.is_finite() && site.weight.is_finite() ? most(site.weight) * most(own)
                                                    : Ball::whole_line();
}

}  // namespace gegen::enclosure::cells
