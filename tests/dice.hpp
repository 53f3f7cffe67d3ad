#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>

/// Seeded random numbers that are the same with every standard library (SplitMix64).
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  double uniform(double low, double high) {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30U) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27U) * 0x94D049BB133111EB;
    return low + (high - low) * static_cast<double>((z ^ z >> 31U) >> 11U) * 0x1p-53;
  }
  /// From 0 to count − 1.
  int below(int count) { return static_cast<int>(uniform(0, count)); }
  template <class Item>
  Item one_of(std::initializer_list<Item> items) {
    return items.begin()[below(static_cast<int>(items.size()))];
  }

 private:
  std::uint64_t state_;
};

/// The number of random cases of a test. GEGEN_ROUNDS=100 in the environment runs 100 times as
/// many.
inline int rounds(int usual) {
  const char* factor = std::getenv("GEGEN_ROUNDS");
  return factor == nullptr ? usual : usual * static_cast<int>(std::strtol(factor, nullptr, 10));
}
