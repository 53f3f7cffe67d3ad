#pragma once

#include <array>
#include <cstddef>
#include <utility>
#include <vector>

namespace gegen::theory {

/// One step for y′ = f(y), by the midpoint rule on 2, 4, …, 2k parts, whose error is a series in
/// the square of their length, extrapolated to 0 (Gragg's method). The order is 2k, for k² + 1
/// slopes, and rounding grows by about 2^k. The error is the distance from the order 2k − 2.
template <class Real, std::size_t Size>
class Extrapolation {
 public:
  using State = std::array<Real, Size>;

  explicit Extrapolation(int stages) : stages_(stages) {}

  [[nodiscard]] int order() const { return 2 * stages_ - 1; }  ///< Of the error.
  [[nodiscard]] int slopes() const { return stages_ * stages_ + 1; }

  /// `f(y, slope)` sets the slope.
  template <class Function>
  State step(const Function& f, const State& y, const Real& h, State& error) const {
    State first;
    State slope;
    f(y, first);
    std::vector<State> table;
    for (int stage = 1; stage <= stages_; ++stage) {
      const Real part = h / stage;
      State before = y;
      State now = y;
      for (std::size_t i = 0; i < Size; ++i) now[i] += part / 2 * first[i];
      for (int k = 1; k < 2 * stage; ++k) {
        f(now, slope);
        for (std::size_t i = 0; i < Size; ++i) before[i] += part * slope[i];
        std::swap(before, now);
      }
      // Neville's scheme, whose last row is replaced in place.
      for (int older = stage - 1; older >= 1; --older) {
        State& entry = table[stage - 1 - older];
        for (std::size_t i = 0; i < Size; ++i) {
          error[i] = (now[i] - entry[i]) * (older * older) / (stage * stage - older * older);
          entry[i] = now[i];
          now[i] += error[i];
        }
      }
      table.push_back(std::move(now));
    }
    return table.back();
  }

 private:
  int stages_;
};

}  // namespace gegen::theory
