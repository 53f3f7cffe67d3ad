#pragma once

#include <cstddef>
#include <span>

/// The inner loops of the estimators, vectorised for the processor that runs them.
///
/// A tile holds `tile_size` samples, coordinate by coordinate: row j is coordinate j of them all.
/// A symmetric tensor of order k is packed: one entry for each i_1 <= ... <= i_k, in lexical order.
namespace gegen::sim {

inline constexpr std::size_t tile_size = 128;

/// out[i] = the homogeneous polynomial with these packed coefficients, at sample i of the tile.
void evaluate_on_tile(const float* tile, std::size_t d, int order, const float* coefficients,
                      float* out);

/// Adds sum_i weights[i] z_i^(tensor order) to the packed tensor `sums`.
void add_tile_moments(const float* tile, std::size_t d, int order, const float* weights,
                      double* sums);

/// Rescales each sample of `rows` rows to the given Euclidean length.
void set_tile_lengths(float* tile, std::size_t rows, const float* lengths);

struct Products {
  double wx = 0;
  double xx = 0;
  double ww = 0;
};

/// The inner products of w and x. Their size must be a multiple of 8.
[[nodiscard]] Products inner_products(std::span<const double> w, const float* x);

/// w = keep * w + step * x. Their size must be a multiple of 8.
void scale_and_add(std::span<double> w, double keep, const float* x, double step);

/// The overlap chains of several SGD trials, a lane each. The lanes are a multiple of 8.
struct ChainLanes {
  std::size_t count;
  double* overlap;
  double* best;     ///< The largest squared overlap so far.
  double* waiting;  ///< The steps until that reached `level2`.
  double level2;
  double rate;
};

inline constexpr std::size_t chain_group = 8;
/// Entries `first` to `first + chain_group` of the columns, a multiple of 4, as that many rows.
void columns_to_rows(std::span<const double* const> columns, std::size_t first, double* rows);

/// `sample` holds four rows: g, the normal across it, r, and the label's weight.
/// This gives the activation's arguments s = <w, x> and r.
void begin_chain_step(const ChainLanes& chains, const double* sample, double* s, double* r);
/// The gain is (weight − fit) × slope.
void finish_chain_step(const ChainLanes& chains, const double* sample, const double* s,
                       const double* slope, const double* fit);

}  // namespace gegen::sim
