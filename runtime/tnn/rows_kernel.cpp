#include <algorithm>
#include <type_traits>

#include "runtime/support/vector_set.hpp"
#include "runtime/tnn/rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/tnn/rows_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/grid/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellc::HWY_NAMESPACE {
namespace {

template <typename Tag>
HWY_INLINE hn::Vec<Tag> load_floats(Tag tag, const float* values) {
  if constexpr (std::is_same_v<hn::TFromD<Tag>, float>) {
    return hn::LoadU(tag, values);
  } else {
    return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<float, Tag>(), values));
  }
}

template <typename Level>
void expand_any_levels(const Level* levels, int width, int maximum, int slope, float* states) {
  for_each_vector<float>(width, [&](auto tag, std::size_t x) HWY_ATTR {
    using Tag = decltype(tag);
    const auto whole =
        hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(), hn::LoadU(hn::Rebind<Level, Tag>(), levels + x));
    const auto scaled = hn::Mul(hn::ConvertTo(tag, whole), hn::Set(tag, static_cast<float>(slope)));
    hn::StoreU(hn::Sub(hn::Set(tag, static_cast<float>(maximum)), scaled), tag, states + x);
  });
}

// A fused multiply-add would round differently from processors that have none.
template <typename Number>
void combine(const float* const* rows, std::span<const Number> weights, int width, Number* sums) {
  const WordTag<Number> wide;
  const int lanes = static_cast<int>(hn::Lanes(wide));
  int start = 0;
  for (; start + 4 * lanes <= width; start += 4 * lanes) {
    auto a = hn::Zero(wide), b = a, c = a, d = a;
    for (std::size_t k = 0; k < weights.size(); ++k) {
      const auto weight = hn::Set(wide, weights[k]);
      const float* row = rows[k] + start;
      a = hn::Add(a, hn::Mul(weight, load_floats(wide, row)));
      b = hn::Add(b, hn::Mul(weight, load_floats(wide, row + lanes)));
      c = hn::Add(c, hn::Mul(weight, load_floats(wide, row + 2 * lanes)));
      d = hn::Add(d, hn::Mul(weight, load_floats(wide, row + 3 * lanes)));
    }
    hn::StoreU(a, wide, sums + start);
    hn::StoreU(b, wide, sums + start + lanes);
    hn::StoreU(c, wide, sums + start + 2 * lanes);
    hn::StoreU(d, wide, sums + start + 3 * lanes);
  }
  const auto one_vector = [&](auto tag, std::size_t x) HWY_ATTR {
    auto sum = hn::Zero(tag);
    for (std::size_t k = 0; k < weights.size(); ++k) {
      sum = hn::Add(sum, hn::Mul(hn::Set(tag, weights[k]), load_floats(tag, rows[k] + x)));
    }
    hn::StoreU(sum, tag, sums + x);
  };
  if (width < lanes) return for_each_vector<Number>(width, one_vector);
  // The last vector overlaps the one before.
  for (; start < width; start += lanes) one_vector(wide, std::min(start, width - lanes));
}

template <typename Number>
void pack(const Number* sums, int width, Number floor, std::uint64_t* words) {
  row_to_bits(sums, width, words,
              [floor](auto tag, auto values) HWY_ATTR { return hn::Ge(values, hn::Set(tag, floor)); });
}

void expand_words(const std::uint64_t* words, int width, float off, float* states) {
  row_from_bits(words, width, off, 1.0F, states);
}

}  // namespace
}  // namespace cellc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellc {

void expand_bits(const std::uint64_t* words, int width, float off, float* states) {
  CELLC_DISPATCH(expand_words)(words, width, off, states);
}

void expand_levels(const std::uint8_t* levels, int width, int maximum, int slope, float* states) {
  CELLC_DISPATCH(expand_any_levels<std::uint8_t>)(levels, width, maximum, slope, states);
}

void expand_levels(const std::uint16_t* levels, int width, int maximum, int slope, float* states) {
  CELLC_DISPATCH(expand_any_levels<std::uint16_t>)(levels, width, maximum, slope, states);
}

void combine_rows(const float* const* rows, std::span<const float> weights, int width, float* sums) {
  CELLC_DISPATCH(combine<float>)(rows, weights, width, sums);
}

void combine_rows(const float* const* rows, std::span<const double> weights, int width, double* sums) {
  CELLC_DISPATCH(combine<double>)(rows, weights, width, sums);
}

void pack_at_least(const float* sums, int width, float floor, std::uint64_t* words) {
  CELLC_DISPATCH(pack<float>)(sums, width, floor, words);
}

void pack_at_least(const double* sums, int width, double floor, std::uint64_t* words) {
  CELLC_DISPATCH(pack<double>)(sums, width, floor, words);
}

}  // namespace cellc
#endif
