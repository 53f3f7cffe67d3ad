#include <algorithm>

#include "expectation/problem/rows.hpp"

namespace gegen::expectation {

Functional Functional::squares(std::size_t degrees) {
  static const auto rows = Rows::of([](const auto& sight, auto out) {
    for (std::size_t j = 0; j < out.size(); ++j) out[j] = sight.xi[j + 1] * sight.xi[j + 1];
  });
  return {Form::squares, degrees - 1, 1, {}, rows};
}

Functional Functional::moments(std::vector<syntax::Expr> weights, std::size_t degrees) {
  const std::size_t count = weights.size() * degrees;
  return {Form::linear, count, degrees, std::move(weights),
          Rows::of([](const auto& sight, auto out) {
            auto next = out.begin();
            for (const auto& weight : sight.weights)
              for (const auto& xi : sight.xi) *next++ = weight * xi;
          })};
}

Functional Functional::moments_of_xi(std::size_t position, double factor, std::size_t degrees) {
  return {Form::general, 2 * degrees, degrees, {}, Rows::of([=](const auto& sight, auto out) {
            const auto weight = sight.xi[position] * factor;
            for (std::size_t j = 0; j < degrees; ++j) {
              out[j] = weight * sight.xi[j];
              out[degrees + j] = weight * out[j];
            }
          })};
}

Functional Functional::in_double(
    Form form, std::size_t count, std::vector<syntax::Expr> weights,
    std::function<void(const Sight<double>&, std::span<double>)> rows) {
  return {
      form, count, 1, std::move(weights),
      Rows::of([rows = std::move(rows)]<class Real>(const Sight<Real>& sight, std::span<Real> out) {
        if constexpr (numeric::is_double<Real>) {
          rows(sight, out);
        } else {
          const auto rounded = [](std::span<const Real> all) {
            std::vector<double> nearest;
            for (const Real& x : all) nearest.push_back(static_cast<double>(x));
            return nearest;
          };
          std::vector<double> terms(out.size());
          rows({rounded(sight.weights), rounded(sight.xi)}, terms);
          for (std::size_t j = 0; j < out.size(); ++j) out[j] = terms[j];
        }
      })};
}

}  // namespace gegen::expectation
