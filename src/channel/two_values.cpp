// y is 1, or else 0 (bernoulli) or −1 (signed), with the location as its mean.

#include "channel/kernel.hpp"

namespace gegen::channel {
namespace {

using namespace syntax;

template <class Real>
class TwoValueKernel final : public Kernel<Real> {
 public:
  [[nodiscard]] Matrix<Real> at(std::span<const Real> y,
                                const Values<Real>& values) const override {
    const auto& p = values.location;
    auto kernel = Matrix<Real>::unset(y.size(), p.size());
    for (std::size_t i = 0; i < y.size(); ++i)
      for (std::size_t j = 0; j < p.size(); ++j) kernel(i, j) = y[i] == 0 ? 1 - p[j] : p[j];
    return kernel;
  }
  [[nodiscard]] Real sensitivity(const Real& p, const Real& /*scale*/, const Real& error,
                                 const Real& /*scale_error*/) const override {
    using std::sqrt;
    return error == 0 ? Real(0) : error / sqrt(p * (1 - p) + error);
  }
};

class TwoValues final : public Channel {
 public:
  TwoValues(int low, const char* out_of_range) : low_(low), out_of_range_(out_of_range) {}

  [[nodiscard]] Support support() const override { return Support::two_values; }
  [[nodiscard]] Shape shape() const override { return {.is_symmetric = low_ == -1}; }
  [[nodiscard]] std::vector<Requirement> requirements(const Expr& mean) const override {
    return {{number(-low_) + mean, out_of_range_}, {number(1) - mean, out_of_range_}};
  }
  [[nodiscard]] std::vector<Outcome> outcomes(const Expr& mean) const override {
    const Expr gap = number(1 - low_);
    return {{number(low_), (number(1) - mean) / gap}, {number(1), (number(-low_) + mean) / gap}};
  }
  [[nodiscard]] Expr moment(int n, const Expr& mean, const Expr& /*scale*/) const override {
    return n == 0 || (low_ != 0 && n % 2 == 0) ? number(1) : mean;
  }
  [[nodiscard]] Expr wave_mean(const Expr& t, const Expr& phase, const Expr& mean,
                               const Expr& /*scale*/) const override {
    Expr sum = number(0);
    for (const auto& [y, p] : outcomes(mean)) sum = sum + p * make(Op::cos, {t * y + phase});
    return sum;
  }
  void draw(double mean, double /*scale*/, double /*u*/, double share,
            std::vector<Draw>& draws) const override {
    draws.push_back({1, share * (mean - low_) / (1 - low_)});
    draws.push_back({1.0 * low_, share * (1 - mean) / (1 - low_)});
  }
  [[nodiscard]] const Kernels& kernels() const override { return kernels_of<TwoValueKernel>(); }

 private:
  int low_;
  const char* out_of_range_;
};

}  // namespace

const Channel& bernoulli() {
  static const TwoValues channel(0, "the probability of bernoulli must lie between 0 and 1");
  return channel;
}

const Channel& signs() {
  static const TwoValues channel(
      -1, "the mean of signed must lie between -1 and 1, to give probabilities");
  return channel;
}

}  // namespace gegen::channel
