#pragma once

#include <cstdint>
#include <span>

namespace cellc {

/// The vector loops of TNN work. Each reads and writes exactly `width` cells, and rounds alike on every
/// processor.

/// 1 for a bit that is set, else `off`.
void expand_bits(const std::uint64_t* words, int width, float off, float* states);
/// `maximum - slope * level`.
void expand_levels(const std::uint8_t* levels, int width, int maximum, int slope, float* states);
void expand_levels(const std::uint16_t* levels, int width, int maximum, int slope, float* states);

/// `sums[x]` is the sum of `weights[k] * rows[k][x]`.
void combine_rows(const float* const* rows, std::span<const float> weights, int width, float* sums);
void combine_rows(const float* const* rows, std::span<const double> weights, int width, double* sums);

/// Bit x is `sums[x] >= floor`. The rest of the last word is cleared.
void pack_at_least(const float* sums, int width, float floor, std::uint64_t* words);
void pack_at_least(const double* sums, int width, double floor, std::uint64_t* words);

}  // namespace cellc
