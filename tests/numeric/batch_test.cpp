// Each error is measured against the sum of the sizes of the terms, times the condition number.
#include "numeric/batch.hpp"

#include <hwy/targets.h>

#include "numeric/reals.hpp"

namespace gegen::numeric {
namespace {

/// Lengths on both sides of every vector width.
constexpr std::array<std::size_t, 4> lengths{1, 7, 16, 19};
constexpr int top_degree = 9;

template <class Check>
void on_each_target_and_type(const Check& check) {
  struct Choice {
    explicit Choice(std::int64_t target) { choose(target); }
    ~Choice() { choose(0); }
    static void choose(std::int64_t target) {
      hwy::SetSupportedTargetsForTest(target);
      hwy::GetChosenTarget().DeInit();
    }
  };
  const auto targets = hwy::SupportedAndGeneratedTargets();
  for (const auto target : targets) {
    const Choice choice(target);
    INFO(hwy::TargetName(target));
    in_each_type(check, target == targets[0]);
  }
}

template <class Real>
Recurrence<Real> legendre_recurrence() {
  Recurrence<Real> p;
  for (int k = 1; k <= top_degree; ++k)
    p.append(to_real<Real>(k / sqrt(Ball(4 * k * k - 1, reference_bits))));
  return p;
}

Ball legendre(int k, const Ball& z) {
  Ball value(0, reference_bits);
  arb_hypgeom_legendre_p_ui(value.get(), nullptr, k, z.get(), reference_bits);
  return value * sqrt(Ball(2 * k + 1, reference_bits));
}

/// A bound on p_k and its derivative, on [−1, 1].
double legendre_size(int k) { return std::sqrt(2 * k + 1) * (1 + k * (k + 1) / 2.0); }

template <class Real>
Matrix<Real> random_matrix(Dice& dice, std::size_t rows, std::size_t columns) {
  Matrix<Real> matrix(rows, columns);
  for (auto& entry : matrix.all()) entry = random_real<Real>(dice, -1, 1);
  return matrix;
}

TEST_CASE("The batched exponential and normal kernel agree with Arb") {
  on_each_target_and_type([]<class Real>(const Real&) {
    Dice dice(3);
    WorstError plain;
    WorstError normal;
    for (const std::size_t n : lengths) {
      for (const double reach : {1e-9, 1.0, 499.0}) {
        const auto x = random_reals<Real>(dice, n, -reach, 1.4 * reach);
        auto values = x;
        exponentiate(std::span(values));
        for (std::size_t j = 0; j < n; ++j)
          plain.add(values[j], exp(exactly(x[j])), exp(exactly(x[j])) * (1 + abs(exactly(x[j]))));
      }
      const auto y = random_reals<Real>(dice, 2, -3, 3);
      const auto centre = random_reals<Real>(dice, n, -3, 3);
      const auto sharpness = random_reals<Real>(dice, n, 0.1, 5);
      const auto height = random_reals<Real>(dice, n, 0.1, 5);
      Matrix<Real> out(y.size(), n);
      normal_kernel<Real>(y, centre, sharpness, height, out);
      for (std::size_t entry = 0; entry < y.size() * n; ++entry) {
        const std::size_t j = entry % n;
        const Ball u2 =
            square((exactly(y[entry / n]) - exactly(centre[j])) * exactly(sharpness[j]));
        const Ball truth = exp(-u2 / 2) * exactly(height[j]);
        normal.add(out.all()[entry], truth, truth * (1 + u2));
      }
    }
    CHECK(plain.units() < 2);
    CHECK(normal.units() < 2);
    std::vector<Real> far{-1e6, -1e300, 0};
    exponentiate(std::span(far));
    CHECK((far[0] == 0 && far[1] == 0 && far[2] == 1));
  });
}

TEST_CASE("The batched logarithms and sinh agree with Arb, relative to their values") {
  on_each_target_and_type([]<class Real>(const Real&) {
    if constexpr (std::is_same_v<Real, double>) {
      Dice dice(8);
      const auto units = [&](auto take, auto reference, double low, double high) {
        WorstError error;
        for (const std::size_t n : lengths) {
          const auto x = random_reals<double>(dice, n, low, high);
          auto values = x;
          take(values);
          for (std::size_t j = 0; j < n; ++j)
            error.add(values[j], reference(exactly(x[j])), reference(exactly(x[j])));
        }
        return error.units();
      };
      const auto arb_sinh_of = [](Ball x) {
        arb_sinh(x.get(), x.get(), reference_bits);
        return x;
      };
      for (const double reach : {1e-9, 1.0, 699.0}) {
        CAPTURE(reach);
        CHECK(units(
                  take_log, [](const Ball& x) { return log(x); }, 0, reach) < 4);
        CHECK(units(
                  take_log1p, [](const Ball& x) { return log1p(x); }, 0, reach) < 4);
        CHECK(units(take_sinh, arb_sinh_of, -reach, reach) < 4);
      }
    }
  });
}

TEST_CASE("Weighted rows of polynomials agree with Arb, from d = 2 to d = 10^12") {
  on_each_target_and_type([]<class Real>(const Real&) {
    Dice dice(4);
    const auto p = legendre_recurrence<Real>();
    const std::array degrees{0, 1, 4, top_degree};
    for (const double exponent : {-0.5, 0.0, 3.5, 5e11}) {
      WorstError error;
      const std::size_t n = lengths.at(dice.below(lengths.size()));
      const double radius = std::sqrt(2 * exponent + 3);
      const auto radii = random_reals<Real>(dice, 2, radius, 1.5 * radius);
      auto g = random_reals<Real>(dice, n, -4, 4);
      // One point lies close to the edge of the sphere.
      if (exponent < 9) g[0] = radii[0] * (1 - random_real<Real>(dice, 0, 1e-9));
      const auto factor = random_reals<Real>(dice, n, -1, 1);
      std::vector<Real> out(radii.size() * degrees.size() * n, Real(7));
      WeightedRows<Real>{p, degrees, radii, exponent, 3}.write(g, factor, out);
      for (std::size_t entry = 0; entry < out.size(); ++entry) {
        const int k = degrees.at(entry / n % degrees.size());
        const Ball r = exactly(radii[entry / n / degrees.size()]);
        const Ball z = exactly(g[entry % n]) / r;
        const Ball power = abs(z) < 1 ? exponent * log1p(-z * z) : Ball(0);
        const Ball weight = abs(z) < 1 ? 3 / r * exactly(factor[entry % n]) * exp(power) : Ball(0);
        // In Triple, r − g is rounded at the end of the third part of r.
        const Ball edge = std::is_same_v<Real, Triple>
                              ? ldexp(abs(z * z * exponent / (1 - z * z)), bits_of<Real>() - 159)
                              : Ball(0);
        error.add(out[entry], weight * legendre(k, z),
                  weight * legendre_size(k) * (1 + abs(power) + edge));
      }
      CAPTURE(exponent);
      CHECK(error.units() < 4);
    }
  });
}

TEST_CASE("Sums over cosines agree with Arb, also near ±1") {
  on_each_target_and_type([]<class Real>(const Real&) {
    Dice dice(5);
    const auto p = legendre_recurrence<Real>();
    for (const int d : {2, 3, 4, 11}) {
      const std::size_t n = lengths.at(d % lengths.size());
      Cosines<Real> cosines{{1, -1},
                            random_reals<Real>(dice, 2 * n, -0.2, 1),
                            random_reals<Real>(dice, 2 * n, -1, 1)};
      cosines.depth[0] = random_real<Real>(dice, 0, 1e-20);
      const auto before = random_matrix<Real>(dice, top_degree + 1, n);
      auto sums = before;
      add_cosine_sums(cosines, d, p, sums);
      WorstError error;
      for (std::size_t j = 0; j < n; ++j) {
        for (const int k : {0, 1, top_degree}) {
          Ball truth = exactly(before(k, j));
          Ball size = abs(truth);
          for (const std::size_t i : {0, 1}) {
            const Ball depth = exactly(cosines.depth[i * n + j]);
            if (!depth.is_positive()) continue;
            const Ball weight =
                exactly(cosines.factor[i * n + j]) * pow(sqrt(depth * (2 - depth)), d - 3L);
            truth += weight * legendre(k, cosines.sign[i] * (1 - depth));
            size += abs(weight) * (legendre_size(k) + d);
          }
          error.add(sums(k, j), truth, size);
        }
      }
      CAPTURE(d);
      CHECK(error.units() < 2);
    }
  });
}

TEST_CASE("Series values and matrix products agree with Arb") {
  on_each_target_and_type([]<class Real>(const Real&) {
    Dice dice(6);
    const auto p = legendre_recurrence<Real>();
    WorstError series;
    WorstError products;
    for (const std::size_t n : lengths) {
      const auto a = random_matrix<Real>(dice, n % 6, top_degree);
      const auto b = random_matrix<Real>(dice, n, top_degree);
      const auto x = random_reals<Real>(dice, n, -1, 1);
      const auto before = random_matrix<Real>(dice, a.rows(), n);
      const auto values = series_values<Real>(a, p, x);
      auto sums = before;
      add_product(a, b, sums.all());
      for (std::size_t i = 0; i < a.rows(); ++i) {
        for (std::size_t j = 0; j < n; ++j) {
          Ball value;
          Ball sum = exactly(before(i, j));
          for (int k = 0; k < top_degree; ++k) {
            value += exactly(a(i, k)) * legendre(k, exactly(x[j]));
            sum += exactly(a(i, k)) * exactly(b(j, k));
          }
          series.add(values(i, j), value, legendre_size(top_degree));
          products.add(sums(i, j), sum, top_degree);
        }
      }
    }
    CHECK(series.units() < 2);
    CHECK(products.units() < 1);
  });
}

TEST_CASE("A product that is large enough for BLAS agrees with plain sums") {
  Dice dice(7);
  const auto a = random_matrix<double>(dice, 101, 103);
  const auto b = random_matrix<double>(dice, 107, 103);
  std::vector<double> sums(a.rows() * b.rows(), 1);
  add_product(a, b, sums);
  for (std::size_t entry = 0; entry < sums.size(); entry += 499) {
    double sum = 1;
    for (std::size_t k = 0; k < a.columns(); ++k)
      sum += a(entry / b.rows(), k) * b(entry % b.rows(), k);
    CHECK(sums[entry] == Approx(sum).epsilon(0).margin(1e-13));
  }
}

}  // namespace
}  // namespace gegen::numeric
