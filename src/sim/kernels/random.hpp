#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace gegen::sim {

/// A stream of the counter-based generator Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
///
/// The seed is the key; the counter is (position, id). Streams with different ids never overlap,
/// so a trial that owns one draws the same numbers whichever thread or process runs it.
/// The batch calls are vectorised, and consume whole blocks of 64 words: ask for 128 or more.
/// It is also a uniform random bit generator for the distributions of <random>.
class Stream {
 public:
  using result_type = std::uint64_t;
  static constexpr std::size_t block_words = 64;

  Stream(std::uint64_t seed, std::uint64_t id) : seed_(seed), id_(id) {}

  /// An independent stream, which depends on the label but not on what has been drawn so far.
  [[nodiscard]] Stream fork(std::uint64_t label) const;

  /// A block holds the low halves of 32 consecutive Philox outputs, then their high halves.
  void words(std::span<std::uint64_t> out);
  /// Uniform on (0, 1), both ends excluded.
  void uniforms(std::span<double> out);
  /// Standard normals by Box and Muller's method. They reach 8.5 in double and 6.6 in float.
  void normals(std::span<double> out);
  void normals(std::span<float> out);
  /// Chi-squares with any real number of degrees of freedom >= 0.
  void chi_squares(std::span<double> out, double freedom);

  [[nodiscard]] double uniform();
  result_type operator()();
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

 private:
  template <class T, class Fill>
  void fill_blocks(std::span<T> out, Fill fill);

  std::uint64_t seed_;
  std::uint64_t id_;
  std::uint64_t position_ = 0;
  std::array<std::uint64_t, block_words> spare_{};
  std::size_t spare_count_ = 0;
};

}  // namespace gegen::sim
