#include "sim/estimators/lanczos.hpp"

#include <Spectra/SymEigsSolver.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gegen/errors.hpp"

namespace gegen::sim {
namespace {

/// The error that a residual of this size leaves in an overlap is far below the sampling error.
constexpr double tolerance = 1e-3;
constexpr int max_restarts = 2000;

struct ZeroMap : std::exception {};

struct Operator {
  using Scalar = double;

  [[nodiscard]] Eigen::Index rows() const { return static_cast<Eigen::Index>(size); }

  void perform_op(const double* in, double* out) const {
    const std::vector<double> image = (*map)({in, size});
    // Spectra divides by the length of the first image.
    if (!started && std::ranges::all_of(image, [](double x) { return x == 0; })) throw ZeroMap();
    started = true;
    std::ranges::copy(image, out);
  }

  const SymmetricMap* map;
  std::size_t size;
  mutable bool started = false;
};

}  // namespace

bool normalise(std::vector<double>& vector) {
  const double length =
      std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
  if (length == 0) return false;
  for (double& entry : vector) entry /= length;
  return true;
}

std::vector<double> random_direction(std::size_t size, Stream& stream) {
  std::vector<double> direction(size);
  stream.normals(direction);
  normalise(direction);
  return direction;
}

Vectors top_eigenvectors(const SymmetricMap& map, std::size_t size, std::size_t count,
                         Stream& stream, Extreme extreme) {
  Operator op{&map, size};
  const auto wanted = static_cast<Eigen::Index>(count);
  Spectra::SymEigsSolver<Operator> solver(op, wanted, std::min(op.rows(), 2 * wanted + 8));
  Vectors vectors;
  try {
    solver.init(random_direction(size, stream).data());
  } catch (const ZeroMap&) {
    std::generate_n(std::back_inserter(vectors), count,
                    [&] { return random_direction(size, stream); });
    return vectors;
  }
  const auto rule =
      extreme == Extreme::largest ? Spectra::SortRule::LargestAlge : Spectra::SortRule::LargestMagn;
  if (solver.compute(rule, max_restarts, tolerance, rule) < wanted) {
    throw NotReached("Lanczos did not converge: the weights span too many orders of magnitude");
  }
  const Eigen::MatrixXd columns = solver.eigenvectors();
  for (Eigen::Index k = 0; k < wanted; ++k) {
    vectors.emplace_back(columns.col(k).data(), columns.col(k).data() + size);
  }
  return vectors;
}

}  // namespace gegen::sim
