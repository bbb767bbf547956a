// A word of a bit plane is a mask for 64 lanes, so each weight costs one masked addition a vector, and no
// cell is ever stored as a number.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/simulation/sign_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/grid/lanes-inl.hpp"
#include "runtime/simulation/sign_layer.hpp"
#include "runtime/support/vector_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellc::HWY_NAMESPACE {
namespace {

using Word = BitPlane::Word;
using SumTag = hn::CappedTag<std::int32_t, 16>;
constexpr int word_bits = BitPlane::word_bits;
constexpr int sum_lanes = hn::MaxLanes(SumTag());

HWY_INLINE hn::Vec<SumTag> add_where(hn::Mask<SumTag> mask, hn::Vec<SumTag> sums, hn::Vec<SumTag> gains) {
#if HWY_TARGET <= HWY_AVX3  // One instruction there; elsewhere a blend is slower than a logical and.
  return hn::IfThenElse(mask, hn::Add(sums, gains), sums);
#else
  return hn::Add(sums, hn::IfThenElseZero(mask, gains));
#endif
}

class WordSums {
 public:
  HWY_INLINE WordSums(std::int32_t start, const std::int32_t* extra) {
#pragma GCC unroll 16
    for (auto& sum : sums_) sum = hn::Set(SumTag(), start);
    if (extra == nullptr) return;
#pragma GCC unroll 16
    for (int i = 0; i < vectors; ++i)
      sums_[i] = hn::Add(sums_[i], hn::LoadU(SumTag(), extra + i * sum_lanes));
  }

  HWY_INLINE void add(Word cells, std::int32_t gain) {
    const auto gains = hn::Set(SumTag(), gain);
#pragma GCC unroll 16
    for (int i = 0; i < vectors; ++i) {
      sums_[i] = add_where(mask_from_bits(SumTag(), cells >> (i * sum_lanes)), sums_[i], gains);
    }
  }

  HWY_INLINE SignWord signs(std::int32_t largest_tie) const {
    SignWord found;
#pragma GCC unroll 16
    for (int i = 0; i < vectors; ++i) {
      found.positive |= bits_from_mask(SumTag(), hn::Gt(sums_[i], hn::Set(SumTag(), largest_tie)))
                        << (i * sum_lanes);
      found.negative |= bits_from_mask(SumTag(), hn::Lt(sums_[i], hn::Set(SumTag(), -largest_tie)))
                        << (i * sum_lanes);
    }
    return found;
  }

 private:
  static constexpr int vectors = word_bits / sum_lanes;
  hn::Vec<SumTag> sums_[vectors];
};

/// The 64 bits that start at bit `dx`, modulo 64, of `low`.
HWY_INLINE Word join_words(Word low, Word high, int dx) {
  const auto shift = static_cast<unsigned>(dx) % word_bits;
  return low >> shift | high << 1U << (word_bits - 1 - shift);
}

HWY_INLINE Word lowest_bits(int count) {
  return count <= 0 ? 0 : count >= word_bits ? ~Word{0} : (Word{1} << count) - 1;
}

HWY_INLINE void add_read_at_edge(WordSums& sums, const SignLayer::Read& read, int y, int word) {
  const BitPlane& plane = *read.plane;
  const int row = read.boundary.resolve(y + read.offset.dy, plane.height());
  if (row < 0) return sums.add(~Word{0}, read.gain_if_beyond);
  const auto word_at = [&](int i) { return i >= 0 && i < plane.words_per_row() ? plane.row(row)[i] : 0; };
  const int low_word = word - (read.offset.dx < 0 ? 1 : 0);
  Word cells = join_words(word_at(low_word), word_at(low_word + 1), read.offset.dx);

  const int first_x = word * word_bits + read.offset.dx;
  const Word on_grid = lowest_bits(plane.width() - word * word_bits);
  Word beyond = on_grid & (lowest_bits(-first_x) | ~lowest_bits(plane.width() - first_x));
  if (read.boundary.is_fixed()) {
    if (beyond != 0) sums.add(beyond, read.gain_if_beyond);
  } else {
    for (; beyond != 0; beyond &= beyond - 1) {
      const int bit = std::countr_zero(beyond);
      cells |= Word{plane.at(read.boundary.resolve(first_x + bit, plane.width()), row)} << bit;
    }
  }
  sums.add(cells, read.gain_if_on);
}

/// A front that runs up or down a large grid would otherwise wait on memory at every row.
HWY_INLINE void fetch_rows_ahead(const SignLayer& layer, int y, int word) {
  constexpr int ahead = 8;
  if (y < ahead || y + ahead >= layer.size.height) return;
  for (const BitPlane* plane : layer.planes) {
    __builtin_prefetch(plane->row(y - ahead) + word);
    __builtin_prefetch(plane->row(y + ahead) + word);
  }
}

}  // namespace

void find_signs_here(const SignLayer& layer, int y, int word, std::span<SignWord> signs) {
  fetch_rows_ahead(layer, y, word);
  const bool inner_row = y >= layer.radius && y + layer.radius < layer.size.height;
  for (SignWord& sign : signs) {
    const std::ptrdiff_t index = std::ptrdiff_t{y} * layer.words_per_row + word;
    WordSums sums(layer.sum_if_all_off,
                  layer.gray_sums.empty() ? nullptr : &layer.gray_sums[index * word_bits]);
    if (inner_row && word > 0 && (word + 1) * word_bits + layer.radius <= layer.size.width) {
      for (const SignLayer::Read& read : layer.reads) {
        const Word* words = read.words + (index + read.word_offset);
        sums.add(read.offset.dx == 0 ? *words : join_words(words[0], words[1], read.offset.dx),
                 read.gain_if_on);
      }
    } else {
      for (const SignLayer::Read& read : layer.reads) add_read_at_edge(sums, read, y, word);
    }
    sign = sums.signs(layer.largest_tie);
    ++word;
  }
}

}  // namespace cellc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellc {

void find_signs(const SignLayer& layer, int y, int first_word, std::span<SignWord> signs) {
  CELLC_DISPATCH(find_signs_here)(layer, y, first_word, signs);
}

}  // namespace cellc
#endif
