#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "runtime/grid/conversion.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/grid/conversion_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/grid/lanes-inl.hpp"
#include "runtime/support/parallel.hpp"
#include "runtime/support/vector_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellc::HWY_NAMESPACE {

using Word = BitPlane::Word;
static_assert(std::endian::native == std::endian::little, "a row's words are also read as bytes");

/// Values are on above the threshold, and levels below it.
template <typename T>
BitPlane compare_cells(const T* cells, Size size, T threshold) {
  const auto is_on = [threshold](auto d, auto values) HWY_ATTR {
    const auto limit = hn::Set(d, threshold);
    return std::is_floating_point_v<T> ? hn::Gt(values, limit) : hn::Lt(values, limit);
  };
  BitPlane plane(size);
  for (int y = 0; y < size.height; ++y, cells += size.width)
    row_to_bits(cells, size.width, plane.row(y), is_on);
  return plane;
}

template <typename T>
void expand(const BitPlane& plane, T off, T on, T* cells) {
  for (int y = 0; y < plane.height(); ++y, cells += plane.width())
    row_from_bits(plane.row(y), plane.width(), off, on, cells);
}

template <typename T>
void to_values(std::span<const T> levels, int maximum, int sign, float* values) {
  for_each_vector<float>(levels.size(), [&](auto d, std::size_t i) HWY_ATTR {
    const hn::Rebind<std::int32_t, decltype(d)> integers;
    const auto level = hn::PromoteTo(integers, hn::LoadU(hn::Rebind<T, decltype(d)>(), levels.data() + i));
    const auto darkness = hn::ConvertTo(d, hn::Sub(hn::Set(integers, maximum), hn::Add(level, level)));
    hn::StoreU(hn::Div(darkness, hn::Set(d, static_cast<float>(sign * maximum))), d, values + i);
  });
}

void to_bytes(std::span<const float> values, int sign, std::uint8_t* levels) {
  for_each_vector<float>(values.size(), [&](auto d, std::size_t i) HWY_ATTR {
    const auto value = hn::Clamp(hn::LoadU(d, values.data() + i), hn::Set(d, -1), hn::Set(d, 1));
    const auto level =
        hn::Sub(hn::Set(d, 127.5F), hn::Mul(value, hn::Set(d, 127.5F * static_cast<float>(sign))));
    const hn::Rebind<std::uint8_t, decltype(d)> bytes;
    hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(level)), bytes, levels + i);
  });
}

template <typename T>
LevelRange range_of(std::span<const T> levels) {
  const WordTag<T> d;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t whole = levels.size() / lanes * lanes;
  auto lows = hn::Set(d, levels[0]);
  auto highs = lows;
  for (std::size_t i = 0; i < whole; i += lanes) {
    lows = hn::Min(lows, hn::LoadU(d, &levels[i]));
    highs = hn::Max(highs, hn::LoadU(d, &levels[i]));
  }
  std::vector<T> extremes(2 * lanes);
  hn::StoreU(lows, d, extremes.data());
  hn::StoreU(highs, d, extremes.data() + lanes);
  extremes.insert(extremes.end(), levels.begin() + whole, levels.end());
  const T low = *std::ranges::min_element(extremes);
  const T high = *std::ranges::max_element(extremes);

  bool has_middle = false;
  for_each_vector<T>(levels.size(), [&](auto tag, std::size_t i) HWY_ATTR {
    const auto level = hn::LoadU(tag, &levels[i]);
    has_middle |=
        !hn::AllTrue(tag, hn::Or(hn::Eq(level, hn::Set(tag, low)), hn::Eq(level, hn::Set(tag, high))));
  });
  return {low, high, has_middle};
}

/// Swaps each group of `Shift` bits that `low_groups` marks with the group above it.
template <int Shift, typename V>
HWY_INLINE V swap_groups(V words, Word low_groups) {
  const V mask = hn::Set(hn::DFromV<V>(), low_groups);
  return hn::Or(hn::And(hn::ShiftRight<Shift>(words), mask), hn::ShiftLeft<Shift>(hn::And(words, mask)));
}

void mirror_bytes(const Word* from, std::size_t count, Word* to) {
  for_each_vector<Word>(count, [&](auto d, std::size_t i) HWY_ATTR {
    const auto nibbles = swap_groups<4>(hn::LoadU(d, from + i), 0x0F0F0F0F0F0F0F0FU);
    hn::StoreU(swap_groups<1>(swap_groups<2>(nibbles, 0x3333333333333333U), 0x5555555555555555U), d, to + i);
  });
}

bool saturated(std::span<const float> values) {
  constexpr std::size_t block = 4096;
  bool all = true;
  for (std::size_t start = 0; all && start < values.size(); start += block) {
    for_each_vector<float>(std::min(block, values.size() - start), [&](auto d, std::size_t i) HWY_ATTR {
      all &= hn::AllTrue(d, hn::Ge(hn::Abs(hn::LoadU(d, &values[start + i])), hn::Set(d, 1)));
    });
  }
  return all;
}

void clamp(std::span<float> values) {
  for_each_vector<float>(values.size(), [&](auto d, std::size_t i) HWY_ATTR {
    hn::StoreU(hn::Clamp(hn::LoadU(d, &values[i]), hn::Set(d, -1), hn::Set(d, 1)), d, &values[i]);
  });
}

/// Here the compiler may use the processor's own instruction.
std::int64_t population(std::span<const Word> words) {
  std::int64_t total = 0;
  for (const Word word : words) total += std::popcount(word);
  return total;
}

}  // namespace cellc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellc {

BitPlane bits_above(const GrayPlane& plane, float threshold) {
  return CELLC_DISPATCH(compare_cells<float>)(plane.values().data(), plane.size(), threshold);
}

BitPlane bits_below(const std::uint8_t* levels, Size size, std::uint8_t threshold) {
  return CELLC_DISPATCH(compare_cells<std::uint8_t>)(levels, size, threshold);
}

BitPlane bits_below(const std::uint16_t* levels, Size size, std::uint16_t threshold) {
  return CELLC_DISPATCH(compare_cells<std::uint16_t>)(levels, size, threshold);
}

void expand_bits(const BitPlane& plane, float off, float on, float* values) {
  CELLC_DISPATCH(expand<float>)(plane, off, on, values);
}

void expand_bits(const BitPlane& plane, std::uint8_t off, std::uint8_t on, std::uint8_t* levels) {
  CELLC_DISPATCH(expand<std::uint8_t>)(plane, off, on, levels);
}

void levels_to_values(std::span<const std::uint8_t> levels, int maximum, int sign, float* values) {
  CELLC_DISPATCH(to_values<std::uint8_t>)(levels, maximum, sign, values);
}

void levels_to_values(std::span<const std::uint16_t> levels, int maximum, int sign, float* values) {
  CELLC_DISPATCH(to_values<std::uint16_t>)(levels, maximum, sign, values);
}

void values_to_levels(std::span<const float> values, int sign, std::uint8_t* levels) {
  CELLC_DISPATCH(to_bytes)(values, sign, levels);
}

BitPlane unpack_rows(const void* bytes, std::size_t stride, Size size) {
  BitPlane plane(size);
  share_among_threads(size.height, plane.words_per_row(), [&](int top, int bottom) {
    for (int y = top; y < bottom; ++y) {
      BitPlane::Word* row = plane.row(y);
      std::memcpy(row, static_cast<const char*>(bytes) + y * stride, (size.width + 7) / 8);
      CELLC_DISPATCH(mirror_bytes)(row, plane.words_per_row(), row);
      row[plane.words_per_row() - 1] &= plane.last_word_mask();
    }
  });
  return plane;
}

void pack_rows(const BitPlane& plane, std::size_t stride, void* bytes) {
  share_among_threads(plane.height(), plane.words_per_row(), [&](int top, int bottom) {
    std::vector<BitPlane::Word> mirrored(plane.words_per_row());
    for (int y = top; y < bottom; ++y) {
      CELLC_DISPATCH(mirror_bytes)(plane.row(y), mirrored.size(), mirrored.data());
      std::memcpy(static_cast<char*>(bytes) + y * stride, mirrored.data(), (plane.width() + 7) / 8);
    }
  });
}

LevelRange level_range(std::span<const std::uint8_t> levels) {
  return CELLC_DISPATCH(range_of<std::uint8_t>)(levels);
}

LevelRange level_range(std::span<const std::uint16_t> levels) {
  return CELLC_DISPATCH(range_of<std::uint16_t>)(levels);
}

bool all_saturated(std::span<const float> values) {
  return CELLC_DISPATCH(saturated)(values);
}

void clamp_values(std::span<float> values) {
  CELLC_DISPATCH(clamp)(values);
}

std::int64_t count_bits(std::span<const BitPlane::Word> words) {
  return CELLC_DISPATCH(population)(words);
}

}  // namespace cellc
#endif
