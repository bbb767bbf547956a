// Vector masks as plain bits, lane 0 lowest. Highway includes this once for each kind of processor.

#if defined(CELLC_MASK_BITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CELLC_MASK_BITS_INL
#undef CELLC_MASK_BITS_INL
#else
#define CELLC_MASK_BITS_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace cellc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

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

template <typename Tag>
HWY_INLINE hn::Vec<Tag> add_where(Tag /*tag*/, hn::Mask<Tag> mask, hn::Vec<Tag> sums, hn::Vec<Tag> gains) {
#if HWY_TARGET <= HWY_AVX3  // One instruction there; elsewhere a blend is slower than a logical and.
  return hn::IfThenElse(mask, hn::Add(sums, gains), sums);
#else
  return hn::Add(sums, hn::IfThenElseZero(mask, gains));
#endif
}

}  // namespace cellc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
