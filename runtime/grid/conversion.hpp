#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/grid/plane.hpp"

namespace cellc {

// Conversions between bits, levels and values, on vectors. Arrays hold a plane's cells row after row.

/// On where the value is above `threshold`.
BitPlane bits_above(const GrayPlane& plane, float threshold);
/// On where the level is below `threshold`.
BitPlane bits_below(const std::uint8_t* levels, Size size, std::uint8_t threshold);
BitPlane bits_below(const std::uint16_t* levels, Size size, std::uint16_t threshold);

void expand_bits(const BitPlane& plane, float off, float on, float* values);
void expand_bits(const BitPlane& plane, std::uint8_t off, std::uint8_t on, std::uint8_t* levels);

/// `sign * (1 - 2 * level / maximum)`, and back to the nearest of the levels 0 to 255.
void levels_to_values(std::span<const std::uint8_t> levels, int maximum, int sign, float* values);
void levels_to_values(std::span<const std::uint16_t> levels, int maximum, int sign, float* values);
void values_to_levels(std::span<const float> values, int sign, std::uint8_t* levels);

/// Rows as image files pack them, `stride` bytes apart with the first cell in a byte's highest bit.
BitPlane unpack_rows(const void* bytes, std::size_t stride, Size size);
void pack_rows(const BitPlane& plane, std::size_t stride, void* bytes);

struct LevelRange {
  int lowest = 0;
  int highest = 0;
  bool has_middle = false;  ///< Some level lies strictly between the two.
};

LevelRange level_range(std::span<const std::uint8_t> levels);
LevelRange level_range(std::span<const std::uint16_t> levels);

bool all_saturated(std::span<const float> values);
void clamp_values(std::span<float> values);
std::int64_t count_bits(std::span<const BitPlane::Word> words);

}  // namespace cellc
