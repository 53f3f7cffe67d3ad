#pragma once

#include <vector>

#include "model/deepsets.hpp"
#include "sim/deepsets/complex_kernels.hpp"
#include "sim/deepsets/complex_linear.hpp"
#include "sim/kernels/random.hpp"

namespace gegen::sim {

struct DeepSetsProblem {
  int n;
  std::vector<double> scales;  ///< A_km = scales[k − 1] a_m^k.
  std::vector<double> link;    ///< The Taylor coefficients of f.
  model::DeepSetsInstance instance;
};

struct Statistics {
  std::complex<double> m;
  double v;
};

struct Descent {
  bool whole_link = false;  ///< The loss L̂, and not L.
  double rate = 0.0025;
  std::int64_t steps = 20'000;
  std::int64_t record_every = 100;
  /// Between passes over the data the empirical term is extrapolated, to about this relative error.
  /// With 0 every step makes a pass.
  double tolerance = 1e-4;
};

/// Samples, in an orthonormal basis of the range of A, where the preconditioner is the identity.
class DeepSetsData {
 public:
  DeepSetsData(const DeepSetsProblem& problem, std::size_t samples, Stream stream);

  [[nodiscard]] double delta() const { return delta_; }
  /// At step 0 and after every `record_every`. It ends early if the descent diverges.
  [[nodiscard]] std::vector<Statistics> descend(const Descent& descent) const;

 private:
  [[nodiscard]] ComplexVector pull(const ComplexVector& u, Coefficients slope) const;

  std::vector<double> link_;
  std::size_t samples_;
  ComplexVector teacher_;
  ComplexVector start_;
  double delta_;
  std::vector<ComplexBatch<float>> features_;
  std::vector<ComplexBatch<float>> labels_;
};

/// The paper's equation 16 on the population loss L, in w itself with (A†A)^−1, by the midpoint
/// rule. Returns the statistics at the start and at the end.
[[nodiscard]] std::pair<Statistics, Statistics> population_flow(const DeepSetsProblem& problem,
                                                                int s, double time, int steps);

}  // namespace gegen::sim
