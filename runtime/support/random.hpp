#pragma once

#include <cstdint>

namespace cellc {

/// Scrambles a word; the finaliser of SplitMix64.
constexpr std::uint64_t mix_bits(std::uint64_t word) {
  word = (word ^ (word >> 30U)) * 0xBF58476D1CE4E5B9U;
  word = (word ^ (word >> 27U)) * 0x94D049BB133111EBU;
  return word ^ (word >> 31U);
}

/// SplitMix64. Unlike the standard distributions, it gives the same numbers with every compiler and library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(mix_bits(seed)) {}

  std::uint64_t bits() { return mix_bits(state_ += 0x9E3779B97F4A7C15U); }
  /// In [0, count).
  int below(int count) {
    return static_cast<int>((bits() >> 32U) * static_cast<std::uint64_t>(count) >> 32U);
  }
  /// In [low, high].
  int between(int low, int high) { return low + below(high - low + 1); }
  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  bool chance(double probability) { return uniform() < probability; }

 private:
  std::uint64_t state_;
};

}  // namespace cellc
