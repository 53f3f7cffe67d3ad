// y = location. The kernel serves where that is constant; the engine inverts it elsewhere.

#include <algorithm>

#include "channel/kernel.hpp"

namespace gegen::channel {
namespace {

using namespace syntax;

template <class Real>
class PointKernel final : public Kernel<Real> {
 public:
  [[nodiscard]] Matrix<Real> at(std::span<const Real> y,
                                const Values<Real>& values) const override {
    auto kernel = Matrix<Real>::unset(y.size(), values.location.size());
    for (Real& entry : kernel.all()) entry = 1;
    return kernel;
  }
  [[nodiscard]] Real sensitivity(const Real& /*location*/, const Real& /*scale*/,
                                 const Real& /*location_error*/,
                                 const Real& /*scale_error*/) const override {
    return 0;
  }
};

class NoiseFree final : public Channel {
 public:
  [[nodiscard]] Support support() const override { return Support::location; }
  [[nodiscard]] Shape shape() const override { return {.is_symmetric = true}; }
  [[nodiscard]] std::vector<Outcome> outcomes(const Expr& location) const override {
    return {{location, number(1)}};
  }
  [[nodiscard]] Expr moment(int n, const Expr& location, const Expr& /*scale*/) const override {
    return n == 0 ? number(1) : power(location, number(n));
  }
  [[nodiscard]] Expr wave_mean(const Expr& t, const Expr& phase, const Expr& location,
                               const Expr& /*scale*/) const override {
    return make(Op::cos, {t * location + phase});
  }
  void draw(double location, double /*scale*/, double /*u*/, double share,
            std::vector<Draw>& draws) const override {
    draws.push_back({location, share});
  }
  [[nodiscard]] const Kernels& kernels() const override { return kernels_of<PointKernel>(); }
};

}  // namespace

const Channel& noise_free() {
  static const NoiseFree channel;
  return channel;
}

}  // namespace gegen::channel
