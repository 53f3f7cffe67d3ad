#pragma once

#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "channel/channel.hpp"
#include "numeric/batch.hpp"

/// The numerical side of a law: p(y | g), where it matters, and how an error in the model moves it.
namespace gegen::channel {

using numeric::Matrix;

/// The ranges of the location and of the law's width on a panel.
template <class Real>
struct Spread {
  Real lowest;
  Real highest;
  Real narrowest;
  Real widest;
};

/// The model at some values of g.
template <class Real>
struct Values {
  std::vector<Real> location;
  std::vector<Real> scale;  ///< Not negative.
  std::vector<Real> weight;
  std::vector<Real> slope;
  /// If not empty, what rounding the nodes and the locations took from the locations.
  std::vector<Real> residue = {};
};

/// With finitely many labels, y is a label's position among the outcomes, and the location is the
/// probability of the last.
template <class Real>
class Kernel {
 public:
  virtual ~Kernel() = default;

  /// p(y | g), with a row for each y.
  [[nodiscard]] virtual Matrix<Real> at(std::span<const Real> y,
                                        const Values<Real>& values) const = 0;
  /// How far, in Hellinger distance, errors in the location and the scale move the law.
  [[nodiscard]] virtual Real sensitivity(const Real& location, const Real& scale,
                                         const Real& location_error,
                                         const Real& scale_error) const = 0;
  /// The time of one entry of that, in operations on batches.
  [[nodiscard]] virtual double entry_cost() const { return 12; }
  /// The labels outside which the kernel is under e^−exponent of its peak, and has about that mass.
  [[nodiscard]] virtual std::pair<Real, Real> range(const Spread<Real>& /*spread*/,
                                                    double /*exponent*/) const {
    return {-1, 2};
  }
  /// Labels at which the kernel is as hard to integrate over the panel as it gets.
  [[nodiscard]] virtual std::vector<Real> probes(const Spread<Real>& /*spread*/) const {
    return {0, 1};
  }
  /// The distance over which the kernel changes. It does not fall as the location grows.
  [[nodiscard]] virtual Real width(const Real& /*location*/, const Real& scale) const {
    return scale;
  }
};

struct Kernels {
  std::tuple<const Kernel<double>*, const Kernel<numeric::Triple>*, const Kernel<numeric::Wide>*>
      all;
};

/// For Channel::kernels().
template <template <class> class Law>
[[nodiscard]] const Kernels& kernels_of() {
  static const std::tuple<Law<double>, Law<numeric::Triple>, Law<numeric::Wide>> laws;
  static const Kernels kernels{{&std::get<0>(laws), &std::get<1>(laws), &std::get<2>(laws)}};
  return kernels;
}

template <class Real>
[[nodiscard]] const Kernel<Real>& kernel_of(const Channel& channel) {
  return *std::get<const Kernel<Real>*>(channel.kernels().all);
}

}  // namespace gegen::channel
