// Each row's sums of three are worked out once, as two bits, and stay in registers for the two rows below.
// Adding three rows gives the count's lowest bit, and three more bits that tell its half. For each half, the
// rule is a polynomial over XOR and AND in the cell and that lowest bit, whose coefficients are plain data.
// Halves that are always off cost nothing.
#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#include "runtime/automaton/box_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/automaton/box_count_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/automaton/gates-inl.hpp"
#include "runtime/support/vector_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellc::bitwise::HWY_NAMESPACE {

constexpr std::size_t most_lanes = fewest_box_rule_words - 1;

constexpr int halves = 5;

/// For each half: of 1, of the cell, of the lowest bit, and of their product.
using Coefficients = std::array<std::array<Word, 4>, halves>;

Coefficients coefficients_of(const CountTable& table) {
  Coefficients coefficients{};
  for (std::size_t half = 0; half < halves; ++half) {
    const auto on = [&](std::size_t i) { return -Word{table[4 * half + i]}; };
    coefficients[half] = {on(0), on(0) ^ on(1), on(0) ^ on(2), on(0) ^ on(1) ^ on(2) ^ on(3)};
  }
  return coefficients;
}

/// The rule, where half the count, which is `carry + pair + 2 * four`, is from `Half` to `Last`. Elsewhere
/// off.
template <int Half, int Last>
HWY_INLINE Words apply_halves(const Coefficients& coefficients, Words cell, Words odd, Words carry,
                              Words pair, Words four) {
  constexpr std::array<unsigned, halves> is_half = {0x01, 0x06, 0x18, 0x60, 0x80};
  const auto term = [&](int i) HWY_ATTR { return hn::Set(Tag(), coefficients[Half][i]); };
  const Words value = apply_three<tables::xor_and>(apply_three<tables::xor_and>(term(0), term(1), cell),
                                                   apply_three<tables::xor_and>(term(2), term(3), cell), odd);
  const Words applies = apply_three<is_half[Half]>(carry, pair, four);
  if constexpr (Half >= Last) {
    return hn::And(value, applies);
  } else {
    return apply_three<tables::xor_and>(
        apply_halves<Half + 1, Last>(coefficients, cell, odd, carry, pair, four), value, applies);
  }
}

/// Cells, and the two bits of each one's sum with its neighbours to the west and east.
struct RowSum {
  Words cells;
  Words low;
  Words high;
};

/// The sweep goes down so many rows, a vector wide, before it moves on to the east.
constexpr int block_rows = 24;

/// Row `y` as the boundary has it, with a word that may be read before it and after it.
HWY_INLINE const Word* fetch_row(const BitPlane& plane, Boundary boundary, int y, Word* space) {
  if (y > 0 && y + 1 < plane.height()) return plane.row(y);
  copy_row_within_boundary(plane, boundary, y, space);
  return space;
}

/// What the loop needs is in local variables, which the compiler can keep in registers.
template <int First, int Last>
void sweep_halves(const CountTable& table, const BoxSweep& sweep) {
  const Tag d;
  const Coefficients coefficients = coefficients_of(table);
  const BitPlane& from = sweep.from;
  const std::size_t words = from.words_per_row();
  const std::size_t stride = (words / most_lanes + 2) * most_lanes;
  WordBuffer spare_rows(4 * stride);  // For the grid's first and last rows, and those beyond them.
  std::array<const Word*, block_rows + 2> rows{};
  const Word* next_block = nullptr;

  // A read beyond a row's end gives one of its cells where `is_fixed` is off, and otherwise `edge`.
  const unsigned last = from.width() - 1;
  const unsigned west_source = sweep.boundary.kind == Boundary::Kind::wrap ? last : 0;
  const Word is_fixed = -Word{sweep.boundary.is_fixed()};
  const Word edge = is_fixed & -Word{sweep.boundary.value > 0};
  const auto beyond = [&](const Word* row, unsigned x) HWY_ATTR {
    return hn::Set(d, (-(row[x / 64] >> (x % 64) & 1U) & ~is_fixed) | edge);
  };
  const auto in_lane = [&](std::size_t lane, Word word) HWY_ATTR {
    return hn::IfThenElseZero(hn::Eq(hn::Iota(d, 0), hn::Set(d, lane)), hn::Set(d, word));
  };
  const Words first_cell = in_lane(0, 1);
  const Words last_cell = in_lane(hn::Lanes(d) - 1, Word{1} << (last % 64));
  const Words past_last_cell = in_lane(hn::Lanes(d) - 1, ~from.last_word_mask());

  const auto sweep_column = [&](std::size_t i, int count, Word* out, auto is_first, auto is_last) HWY_ATTR
      __attribute__((always_inline)) {
        const auto sum_of = [&](const Word* row) HWY_ATTR __attribute__((always_inline)) {
          const Words centre = hn::LoadU(d, row + i);
          Words west = hn::Or(hn::ShiftLeft<1>(centre), hn::ShiftRight<63>(hn::LoadU(d, row + i - 1)));
          Words east = hn::Or(hn::ShiftRight<1>(centre), hn::ShiftLeft<63>(hn::LoadU(d, row + i + 1)));
          if constexpr (is_first)
            west = apply_three<tables::choice>(west, beyond(row, west_source), first_cell);
          if constexpr (is_last)
            east = apply_three<tables::choice>(east, beyond(row, last - west_source), last_cell);
          return RowSum{centre, apply_three<tables::parity>(west, centre, east),
                        apply_three<tables::majority>(west, centre, east)};
        };
        RowSum north = sum_of(rows[0]);
        RowSum middle = sum_of(rows[1]);
        const Word* early = next_block + i * count;
#pragma GCC unroll 2
        for (int y = 0; y < count; ++y, out += words, early += hn::Lanes(d)) {
          __builtin_prefetch(early);  // The processor foresees only reads along a row.
          const RowSum south = sum_of(rows[y + 2]);
          const Words odd = apply_three<tables::parity>(north.low, middle.low, south.low);
          const Words carry = apply_three<tables::majority>(north.low, middle.low, south.low);
          const Words pair = apply_three<tables::parity>(north.high, middle.high, south.high);
          const Words four = apply_three<tables::majority>(north.high, middle.high, south.high);
          const Words next = apply_halves<First, Last>(coefficients, middle.cells, odd, carry, pair, four);
          hn::StoreU(is_last ? hn::AndNot(past_last_cell, next) : next, d, out + i);
          north = middle;
          middle = south;
        }
      };

  const std::size_t last_vector = words - hn::Lanes(d);  // It may overlap the one before.
  for (int top = sweep.top; top < sweep.bottom; top += block_rows) {
    const int count = std::min(block_rows, sweep.bottom - top);
    Word* spare = spare_rows.data();
    for (int y = 0; y < count + 2; ++y) {
      rows[y] = fetch_row(from, sweep.boundary, top - 1 + y, spare);
      if (rows[y] == spare) spare += stride;
    }
    next_block = from.row(std::min(top + count, from.height() - count));
    Word* out = sweep.to.row(top);
    sweep_column(0, count, out, std::true_type(), std::false_type());
    for (std::size_t i = hn::Lanes(d); i < last_vector; i += hn::Lanes(d))
      sweep_column(i, count, out, std::false_type(), std::false_type());
    sweep_column(last_vector, count, out, std::false_type(), std::true_type());
  }
}

/// Leaves out the halves at each end for which the rule is off.
template <int First, int Last>
void sweep_needed_halves(const CountTable& table, const BoxSweep& sweep) {
  if constexpr (First < Last) {
    const Coefficients coefficients = coefficients_of(table);
    if (coefficients[First] == Coefficients::value_type{})
      return sweep_needed_halves<First + 1, Last>(table, sweep);
    if (coefficients[Last] == Coefficients::value_type{})
      return sweep_needed_halves<First, Last - 1>(table, sweep);
  }
  sweep_halves<First, Last>(table, sweep);
}

void sweep_counts(const CountTable& table, const BoxSweep& sweep) {
  sweep_needed_halves<0, halves - 1>(table, sweep);
}

}  // namespace cellc::bitwise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellc::bitwise {

void sweep_boxes(const CountTable& table, const BoxSweep& sweep) {
  CELLC_DISPATCH(sweep_counts)(table, sweep);
}

}  // namespace cellc::bitwise
#endif
