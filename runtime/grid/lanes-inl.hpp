// Included once for each vector target, so its guard toggles as Highway's own do.
#if defined(CELLC_GRID_LANES_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef CELLC_GRID_LANES_INL_HPP
#undef CELLC_GRID_LANES_INL_HPP
#else
#define CELLC_GRID_LANES_INL_HPP
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace cellc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// At most 64 lanes, so that a comparison's bits fit in a word.
template <typename T>
using WordTag = hn::CappedTag<T, 64>;

/// Calls `step(tag, index)` with whole vectors, and then with single lanes for what is left.
template <typename T, typename Step>
HWY_INLINE void for_each_vector(std::size_t count, Step step) {
  const WordTag<T> whole;
  std::size_t i = 0;
  for (; i + hn::Lanes(whole) <= count; i += hn::Lanes(whole)) step(whole, i);
  for (; i < count; ++i) step(hn::CappedTag<T, 1>(), i);
}

/// Lane 0 is the lowest bit.
template <typename Tag>
HWY_INLINE hn::Mask<Tag> mask_from_bits(Tag tag, std::uint64_t bits) {
  return hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&bits));
}

template <typename Tag>
HWY_INLINE std::uint64_t bits_from_mask(Tag tag, hn::Mask<Tag> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

/// Bit x is `is_on(tag, vector)` for cell x. The rest of the last word is cleared.
template <typename T, typename Test>
HWY_INLINE void row_to_bits(const T* cells, int width, std::uint64_t* words, Test is_on) {
  for (int x = 0; x < width; x += 64) {
    std::uint64_t word = 0;
    for_each_vector<T>(std::min(width - x, 64), [&](auto tag, std::size_t i) HWY_ATTR {
      word |= bits_from_mask(tag, is_on(tag, hn::LoadU(tag, cells + x + i))) << i;
    });
    words[x / 64] = word;
  }
}

template <typename T>
HWY_INLINE void row_from_bits(const std::uint64_t* words, int width, T off, T on, T* cells) {
  for_each_vector<T>(width, [&](auto tag, std::size_t x) HWY_ATTR {
    const auto is_on = mask_from_bits(tag, words[x / 64] >> (x % 64));
    hn::StoreU(hn::IfThenElse(is_on, hn::Set(tag, on), hn::Set(tag, off)), tag, cells + x);
  });
}

}  // namespace cellc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
