#include "sim/estimators/sgd.hpp"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/control.hpp"
#include "gegen/errors.hpp"
#include "sim/estimators/lanczos.hpp"
#include "sim/kernels/circuit.hpp"
#include "sim/kernels/kernels.hpp"
#include "sim/kernels/polynomials.hpp"

namespace gegen::sim {
namespace {

constexpr std::size_t block = 256;  // steps drawn at once; those of 32 trials stay in the cache
constexpr double never = std::numeric_limits<double>::infinity();

/// A block of samples with their weights.
struct Batch {
  Draws draws;
  std::vector<double> weights;

  void draw(const Sampler& sampler, const Sgd& sgd, Stream& stream) {
    sampler.draw_as_seen(stream, block, draws);
    weights.resize(block);
    sgd.weights(draws.y, draws.r, weights);
  }
};

void require_finite(double overlap) {
  if (!std::isfinite(overlap)) {
    throw InputError(
        "a step of SGD is not finite: the activation's slope is undefined or overflows");
  }
}

/// From s and r: the activation's slope, and what the loss takes from the label's weight.
Circuit slope_of(const Sgd& sgd) {
  const std::vector<Term> in = Term::inputs(2);
  const Term value = sgd.activation(in[0], in[1]);
  return {2, {value.derivative(in[0]), sgd.has_squared_loss ? value : Term(0)}};
}

/// One coordinate of a uniform unit vector.
double random_overlap(double d, Stream& stream) {
  std::array<double, 1> along{};
  std::array<double, 1> across{};
  stream.normals(along);
  stream.chi_squares(across, d - 1);
  return along[0] / std::sqrt(along[0] * along[0] + across[0]);
}

double first_overlap(const Sampler& sampler, const Sgd& sgd, Stream& stream) {
  return sgd.start ? *sgd.start : random_overlap(sampler.dimension(), stream);
}

/// The student in R^d: its hidden coordinates, and the rest padded with zeros for the kernels.
class Student {
 public:
  Student(const Sampler& sampler, double start, Stream& stream)
      : sampler_(&sampler),
        rest_size_(static_cast<std::size_t>(sampler.dimension()) - sampler.indices()),
        rest_((rest_size_ + 7) / 8 * 8),
        x_((rest_size_ + 127) / 128 * 128) {
    std::vector<double> w = random_direction(sampler.indices() + rest_size_ - 1, stream);
    for (double& entry : w) entry *= std::sqrt(1 - start * start);
    w.insert(w.begin(), start);
    const auto split = w.begin() + static_cast<std::ptrdiff_t>(sampler.indices());
    hidden_.assign(w.begin(), split);
    std::copy(split, w.end(), rest_.begin());
  }

  [[nodiscard]] double overlap() const {
    return hidden_.size() == 1 ? hidden_[0] : std::sqrt(hidden_squared());
  }

  void step(const Draws& draws, std::size_t i, double rate, double weight,
            Circuit::Workspace& slope, Stream& stream) {
    sampler_->draw_rest(stream, x_);
    std::fill_n(x_.data() + rest_size_, rest_.size() - rest_size_, 0.0F);
    const Products products = inner_products(rest_, x_.data());
    const double stretch = products.xx > 0 ? draws.rest[i] / std::sqrt(products.xx) : 0;
    double s = stretch * products.wx;
    for (std::size_t j = 0; j < hidden_.size(); ++j) s += hidden_[j] * draws.g[j][i];

    *slope.input(0) = s;
    *slope.input(1) = draws.r[i];
    slope.run();
    const double k = rate * (weight - *slope.output(1)) * *slope.output(0);
    // The measured |w|^2, not 1, so that rounding cannot build up.
    const double keep = 1 - k * s;
    const double shrink = 1 / std::sqrt(keep * keep * (hidden_squared() + products.ww) +
                                        2 * keep * k * s + k * k * draws.r[i] * draws.r[i]);
    scale_and_add(rest_, shrink * keep, x_.data(), shrink * k * stretch);
    for (std::size_t j = 0; j < hidden_.size(); ++j) {
      hidden_[j] = shrink * (keep * hidden_[j] + k * draws.g[j][i]);
    }
  }

 private:
  [[nodiscard]] double hidden_squared() const {
    return std::inner_product(hidden_.begin(), hidden_.end(), hidden_.begin(), 0.0);
  }

  const Sampler* sampler_;
  std::size_t rest_size_;
  std::vector<double> hidden_;
  std::vector<double> rest_;
  std::vector<float> x_;
};

/// What the chain needs of a block of samples: g, the normal across it, r and the weights.
using ChainColumns = std::array<std::vector<double>, 4>;

void advance_chains(const ChainLanes& chains, Circuit::Workspace& slope,
                    const std::vector<ChainColumns>& samples, std::size_t steps) {
  static const std::array<double, block> unused_lane{};
  const std::size_t stride = 4 * chains.count;
  std::vector<const double*> columns(stride, unused_lane.data());
  for (std::size_t lane = 0; lane < samples.size(); ++lane)
    for (std::size_t k = 0; k < 4; ++k) columns[k * chains.count + lane] = samples[lane][k].data();
  const auto rows = hwy::AllocateAligned<double>(chain_group * stride);
  for (std::size_t first = 0; first < steps; first += chain_group) {
    columns_to_rows(columns, first, rows.get());
    for (std::size_t i = 0; i < std::min(chain_group, steps - first); ++i) {
      begin_chain_step(chains, &rows[i * stride], slope.input(0), slope.input(1));
      slope.run();
      finish_chain_step(chains, &rows[i * stride], slope.input(0), slope.output(0),
                        slope.output(1));
    }
  }
}

}  // namespace

Activation harmonic_activation(int degree, double d) {
  return [=](const Term& s, const Term& r) { return gegenbauer_terms(degree, d, s / r).back(); };
}

Activation smoothed_activation(int k, double d, double lambda) {
  return [k, d, factors = smoothing_factors(k, d, lambda)](const Term& s, const Term& r) {
    const std::vector<Term> c = hermite_in_harmonics(k, d, r);
    const std::vector<Term> q = gegenbauer_terms(k, d, s / r);
    Term sum = 0.0;
    for (std::size_t l = 1; l < q.size(); ++l)
      sum = sum + factors[l] / factors.back() * c[l] * q[l];
    return sum;
  };
}

SgdOutcome run_in_full(const Sampler& sampler, const Sgd& sgd, Stream stream) {
  const Circuit formula = slope_of(sgd);
  Circuit::Workspace slope(formula, 1);
  Student student(sampler, first_overlap(sampler, sgd, stream), stream);
  Batch batch;
  double hitting_time = std::abs(student.overlap()) >= sgd.level ? 0 : never;
  for (std::uint64_t t = 0; t < sgd.steps && !(sgd.stop_at_level && hitting_time < never); ++t) {
    const std::size_t i = t % block;
    if (i == 0) batch.draw(sampler, sgd, stream);
    if (i % 32 == 0) checkpoint();
    student.step(batch.draws, i, sgd.rate, batch.weights[i], slope, stream);
    require_finite(student.overlap());
    if (hitting_time == never && std::abs(student.overlap()) >= sgd.level) {
      hitting_time = static_cast<double>(t + 1);
    }
  }
  return {student.overlap(), hitting_time};
}

std::vector<SgdOutcome> run_chains(const Sampler& sampler, const Sgd& sgd,
                                   std::vector<Stream> streams) {
  const std::size_t lanes = streams.size();
  const std::size_t padded = (lanes + 7) / 8 * 8;
  const Circuit formula = slope_of(sgd);
  Circuit::Workspace slope(formula, padded);
  std::vector<double> overlap(padded);
  std::vector<double> best(padded);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    overlap[lane] = first_overlap(sampler, sgd, streams[lane]);
    best[lane] = overlap[lane] * overlap[lane];
  }
  std::vector<double> waiting(padded);
  const ChainLanes chains{padded,         overlap.data(),        best.data(),
                          waiting.data(), sgd.level * sgd.level, sgd.rate};
  const auto has_hit = [&](std::size_t lane) { return best[lane] >= chains.level2; };

  Batch batch;
  std::vector<ChainColumns> samples(lanes);
  for (std::uint64_t done = 0; done < sgd.steps; done += block) {
    checkpoint();
    bool running = false;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (sgd.stop_at_level && done > 0 && has_hit(lane)) continue;
      batch.draw(sampler, sgd, streams[lane]);
      auto& [g, across, r, weights] = samples[lane];
      g.swap(batch.draws.g[0]);
      across.swap(batch.draws.g[1]);
      r.swap(batch.draws.r);
      weights.swap(batch.weights);
      running = true;
    }
    if (!running) break;
    advance_chains(chains, slope, samples, std::min<std::uint64_t>(block, sgd.steps - done));
    std::for_each_n(overlap.begin(), lanes, require_finite);
  }
  std::vector<SgdOutcome> outcomes;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    outcomes.push_back({overlap[lane], has_hit(lane) ? waiting[lane] : never});
  }
  return outcomes;
}

}  // namespace gegen::sim
