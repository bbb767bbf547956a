// Included once for each vector target, so its guard toggles as Highway's own do.
#if defined(CELLC_GRID_LANES_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef CELLC_GRID_LANES_INL_HPP
#undef CELLC_GRID_LANES_INL_HPP
#else
#define CELLC_GRID_LANES_INL_HPP
#endif

#include <hwy/highway.h>

#include <cstddef>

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

}  // namespace cellc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
