#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace gegen::theory {

struct TableauEntry {
  int above = 0;
  int below = 1;
};

/// One step of Fehlberg's Runge–Kutta pair of orders 7 and 8 (NASA report R-287, 1968) for
/// y′ = f(y). It goes on with the order 8, and the error is the difference of the two.
template <class Real, std::size_t Size>
class Fehlberg {
 public:
  using State = std::array<Real, Size>;

  Fehlberg() {
    for (const auto& row : tableau) {
      auto& weights = weights_.emplace_back();
      for (const TableauEntry& entry : row)
        weights.push_back(Real(entry.above) / Real(entry.below));
    }
  }

  [[nodiscard]] static int order() { return 8; }  ///< Of the error.
  [[nodiscard]] static int slopes() { return stages; }

  /// `f(y, slope)` sets the slope.
  template <class Function>
  State step(const Function& f, const State& y, const Real& h, State& error) {
    f(y, slopes_[0]);
    for (std::size_t stage = 1; stage < stages; ++stage)
      f(advanced(y, weights_[stage - 1], h), slopes_[stage]);
    error = advanced(State{}, weights_[stages], h);
    return advanced(y, weights_[stages - 1], h);
  }

 private:
  static constexpr std::size_t stages = 13;
  /// The rows of the stages after the first, then that of the result and that of the error.
  static constexpr TableauEntry tableau[stages + 1][stages] = {
      {{2, 27}},
      {{1, 36}, {1, 12}},
      {{1, 24}, {}, {1, 8}},
      {{5, 12}, {}, {-25, 16}, {25, 16}},
      {{1, 20}, {}, {}, {1, 4}, {1, 5}},
      {{-25, 108}, {}, {}, {125, 108}, {-65, 27}, {125, 54}},
      {{31, 300}, {}, {}, {}, {61, 225}, {-2, 9}, {13, 900}},
      {{2}, {}, {}, {-53, 6}, {704, 45}, {-107, 9}, {67, 90}, {3}},
      {{-91, 108}, {}, {}, {23, 108}, {-976, 135}, {311, 54}, {-19, 60}, {17, 6}, {-1, 12}},
      {{2383, 4100},
       {},
       {},
       {-341, 164},
       {4496, 1025},
       {-301, 82},
       {2133, 4100},
       {45, 82},
       {45, 164},
       {18, 41}},
      {{3, 205}, {}, {}, {}, {}, {-6, 41}, {-3, 205}, {-3, 41}, {3, 41}, {6, 41}, {}},
      {{-1777, 4100},
       {},
       {},
       {-341, 164},
       {4496, 1025},
       {-289, 82},
       {2193, 4100},
       {51, 82},
       {33, 164},
       {12, 41},
       {},
       {1}},
      {{},
       {},
       {},
       {},
       {},
       {34, 105},
       {9, 35},
       {9, 35},
       {9, 280},
       {9, 280},
       {},
       {41, 840},
       {41, 840}},
      {{-41, 840}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {-41, 840}, {41, 840}, {41, 840}}};

  [[nodiscard]] State advanced(State y, const std::vector<Real>& weights, const Real& h) const {
    for (std::size_t stage = 0; stage < stages; ++stage) {
      if (weights[stage] == 0) continue;
      const Real factor = weights[stage] * h;
      for (std::size_t i = 0; i < Size; ++i) y[i] += factor * slopes_[stage][i];
    }
    return y;
  }

  std::vector<std::vector<Real>> weights_;
  std::array<State, stages> slopes_;
};

}  // namespace gegen::theory
