#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"

/// The laws of a label given its location and scale. The theory knows a law only through this
/// interface, so a new one is a file here and a line in channel::of().
namespace gegen::channel {

using syntax::Expr;

enum class Support {
  location,    ///< The label is its location.
  two_values,  ///< It is one of two constants.
  counts,      ///< It is 0, 1, 2, …
  line,        ///< It is location + scale × noise, and the noise has a density.
};

/// What the engine may assume of a law. Each allows a shortcut.
struct Shape {
  bool is_symmetric = false;  ///< Negating the location negates the label.
  /// Its density has a kink where the label meets the location. Otherwise it is analytic where it
  /// is positive.
  bool has_kink = false;
  bool is_exponential = false;  ///< It is exp(−|noise|)/2.
  bool is_gaussian = false;
  /// It is 1/2 for |noise| < 1, and 0 beyond. Every other density is positive on the whole line.
  bool is_flat = false;
  bool has_power_tails = false;  ///< So every location can give every label, and few moments exist.
};

struct Outcome {
  Expr label;
  Expr probability;
};

/// An expression that must not be negative, and what to say where it is.
struct Requirement {
  Expr margin;
  std::string cause;
};

/// W(t) = (1 + t)^power × exp(linear t + quadratic t²), with constant coefficients. It is
/// unbounded.
struct Envelope {
  Expr power;
  Expr linear;
  Expr quadratic;
};

/// E W(max(y, 0)), up to constant factors. For a flat law it is only a bound from above.
struct EnvelopeMean {
  Expr order;   ///< Null if the mean is infinite.
  Expr margin;  ///< The order holds while this stays above a positive constant.
};

/// A label, and the probability that it stands for.
struct Draw {
  double y;
  double weight;
};

/// The law in each number type: see channel/kernel.hpp.
struct Kernels;

/// The location of every law is its mean, if it has one.
class Channel {
 public:
  virtual ~Channel() = default;

  [[nodiscard]] virtual Support support() const = 0;
  [[nodiscard]] virtual Shape shape() const { return {}; }
  /// Whether adding a constant to the location adds it to the label.
  [[nodiscard]] bool is_additive() const {
    return support() == Support::location || support() == Support::line;
  }

  /// The range of the location.
  [[nodiscard]] virtual std::vector<Requirement> requirements(const Expr& /*location*/) const {
    return {};
  }
  /// Every label, the smaller first, if there are finitely many.
  [[nodiscard]] virtual std::vector<Outcome> outcomes(const Expr& /*location*/) const { return {}; }
  /// For a law on the line, the density of the noise up to a factor.
  [[nodiscard]] virtual Expr noise_density(const Expr& /*noise*/) const { return nullptr; }
  /// For a law on the line, the chance that the noise is above this value, which may be infinite.
  [[nodiscard]] virtual double upper_tail(double /*noise*/) const { return 0; }
  /// The chance that it lies between two values. It is symmetric, so the lighter tail is used.
  [[nodiscard]] double chance_between(double low, double high) const {
    return low > -high ? upper_tail(low) - upper_tail(high) : upper_tail(-high) - upper_tail(-low);
  }

  /// Whether E|y|^order is proved to be finite at every location and scale.
  [[nodiscard]] virtual bool has_moment(double /*order*/) const { return true; }
  /// E yⁿ, if it has that moment.
  [[nodiscard]] virtual Expr moment(int n, const Expr& location, const Expr& scale) const = 0;
  /// E[yⁿ; y > 0] for a positive scale, if that is an expression. Otherwise it is null.
  [[nodiscard]] virtual Expr upper_moment(int /*n*/, const Expr& /*location*/,
                                          const Expr& /*scale*/) const {
    return nullptr;
  }
  /// E cos(t y + phase), from the characteristic function. Null if that is no expression.
  [[nodiscard]] virtual Expr wave_mean(const Expr& t, const Expr& phase, const Expr& location,
                                       const Expr& scale) const = 0;
  /// That mean times a constant in (0, 1], which may be an expression where the mean is none.
  [[nodiscard]] virtual Expr damped_wave_mean(const Expr& t, const Expr& phase,
                                              const Expr& location, const Expr& scale) const {
    return wave_mean(t, phase, location, scale);
  }
  /// The law's upper tail, if it has infinitely many labels; by default nothing is finite. The
  /// lower tail of a law on the line is taken to be no heavier. The scale is not negative.
  [[nodiscard]] virtual EnvelopeMean envelope_mean(const Envelope& /*envelope*/,
                                                   const Expr& /*location*/,
                                                   const Expr& /*scale*/) const {
    return {};
  }

  /// Appends the label at the quantile u, or every label if there are few.
  virtual void draw(double location, double scale, double u, double share,
                    std::vector<Draw>& draws) const = 0;

  [[nodiscard]] virtual const Kernels& kernels() const = 0;
};

/// Student's law needs its degrees of freedom, a positive constant.
[[nodiscard]] const Channel& of(model::Law law, const Expr& freedom = nullptr);
/// The law of the inner label, if the component has an outer function.
[[nodiscard]] inline const Channel& of(const model::Component& component) {
  return of(component.law, component.freedom);
}

/// The standard normal quantile.
[[nodiscard]] double normal_quantile(double u);

}  // namespace gegen::channel
