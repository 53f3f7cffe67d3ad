#pragma once

#include <tuple>

#include "expectation/problem/functional.hpp"
#include "numeric/real.hpp"

namespace gegen::expectation {

struct Functional::Rows {
  template <class Real>
  using In = std::function<void(const Sight<Real>&, std::span<Real>)>;

  /// From a generic lambda.
  template <class Function>
  [[nodiscard]] static std::shared_ptr<const Rows> of(const Function& function) {
    return std::make_shared<const Rows>(Rows{{function, function, function}});
  }
  template <class Real>
  void write(const Sight<Real>& sight, std::span<Real> out) const {
    std::get<In<Real>>(all)(sight, out);
  }

  std::tuple<In<double>, In<numeric::Triple>, In<numeric::Wide>> all;
};

}  // namespace gegen::expectation
