// A byte shuffle looks up a table of 16 bytes for every byte of a vector. So four cells of a box pick a byte
// in each of four tables, two more pick the table, and the last three pick the bit. Cells are never unpacked
// to bytes: a byte holds eight of them, and eight turns each take one cell of every byte.
#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include "runtime/automaton/box_kernels.hpp"
#include "runtime/support/vector_set.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/automaton/box_table_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/automaton/gates-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellc::bitwise::HWY_NAMESPACE {

bool shuffles_bytes() {
  return HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128;
}

#if HWY_TARGET == HWY_SCALAR

void sweep_table(const BoxTable& /*table*/, const BoxSweep& /*sweep*/) {
  throw std::logic_error("this processor cannot look boxes up");
}

#else

using ByteTag = hn::Repartition<std::int8_t, Tag>;
using Bytes = hn::Vec<ByteTag>;

/// Each cell of a row with its neighbours.
struct RowOfThree {
  Words west;
  Words centre;
  Words east;

  static HWY_INLINE RowOfThree at(const Word* words) {
    const Words centre = hn::LoadU(Tag(), words);
    return {hn::Or(hn::ShiftLeft<1>(centre), hn::ShiftRight<63>(hn::LoadU(Tag(), words - 1))), centre,
            hn::Or(hn::ShiftRight<1>(centre), hn::ShiftLeft<63>(hn::LoadU(Tag(), words + 1)))};
  }

  /// Moves cell `Cell` of each byte, from -1 to 8, to bit `Bit`. The next `Count - 1` cells follow it.
  template <int Cell, int Bit, int Count = 1>
  HWY_INLINE Bytes move() const {
    constexpr int from = Cell < 0 ? 0 : Cell + Count > 8 ? Cell - 1 : Cell;
    const Words cells = Cell < 0 ? west : Cell + Count > 8 ? east : centre;
    if constexpr (from == Bit) return hn::BitCast(ByteTag(), cells);
    if constexpr (from < Bit) return hn::BitCast(ByteTag(), hn::ShiftLeft<Bit - from>(cells));
    if constexpr (from > Bit) return hn::BitCast(ByteTag(), hn::ShiftRight<from - Bit>(cells));
  }
};

class BoxLookup {
 public:
  explicit HWY_INLINE BoxLookup(const BoxTable& table) {
    alignas(16) std::array<std::array<std::uint8_t, 16>, 5> bytes{
        {{}, {}, {}, {}, {1, 2, 4, 8, 16, 32, 64, 128}}};
    for (std::size_t box = 0; box < table.size(); ++box) {
      const std::size_t south_and_west = box >> 6U | (box & 8U);
      if (table[box]) bytes[box >> 4U & 3U][south_and_west] |= 1U << (box & 7U);
    }
    const auto load = [&](int i) HWY_ATTR {
      return hn::BitCast(ByteTag(), hn::LoadDup128(hn::RebindToUnsigned<ByteTag>(), bytes[i].data()));
    };
    for (int i = 0; i < 4; ++i) by_centre_and_east_[i] = load(i);
    bit_by_north_ = load(4);
  }

  HWY_INLINE Words next(const RowOfThree& north, const RowOfThree& middle, const RowOfThree& south) const {
    return take_turns(north, middle, south, std::make_integer_sequence<int, 8>());
  }

 private:
  template <int... Cells>
  HWY_INLINE Words take_turns(const RowOfThree& north, const RowOfThree& middle, const RowOfThree& south,
                              std::integer_sequence<int, Cells...> /*unused*/) const {
    const hn::RebindToUnsigned<ByteTag> d;
    auto cells = hn::Zero(d);
    // An average with all ones or with zero shifts a bit in from the top.
    ((cells = hn::AverageRound(cells, hn::BitCast(d, turns_on<Cells>(north, middle, south)))), ...);
    return hn::BitCast(Tag(), cells);
  }

  template <int Cell>
  HWY_INLINE Bytes turns_on(const RowOfThree& north, const RowOfThree& middle,
                            const RowOfThree& south) const {
    const ByteTag d;
    const Bytes index = hn::Or(hn::And(south.move<Cell - 1, 0, 3>(), hn::Set(d, 7)),
                               hn::And(middle.move<Cell - 1, 3>(), hn::Set(d, 8)));
    const auto entry = [&](int table)
                           HWY_ATTR { return hn::TableLookupBytes(by_centre_and_east_[table], index); };
    const Bytes centre = middle.move<Cell, 7>();
    const Bytes bits =
        hn::IfNegativeThenElse(middle.move<Cell + 1, 7>(), hn::IfNegativeThenElse(centre, entry(3), entry(2)),
                               hn::IfNegativeThenElse(centre, entry(1), entry(0)));
    const Bytes bit =
        hn::TableLookupBytes(bit_by_north_, hn::And(north.move<Cell - 1, 0, 3>(), hn::Set(d, 7)));
    return hn::VecFromMask(d, hn::TestBit(bits, bit));
  }

  Bytes by_centre_and_east_[4];
  Bytes bit_by_north_;
};

/// Row `y`, with what the boundary shows in the cell before it and the cell after it.
HWY_INLINE void frame_row(const BoxSweep& sweep, int y, Word* row) {
  copy_row_within_boundary(sweep.from, sweep.boundary, y, row);
  const int width = sweep.from.width();
  const auto cell = [&](int x) -> Word {
    const int source = sweep.boundary.resolve(x, width);
    return source < 0 ? Word{sweep.boundary.value > 0} : row[source / 64] >> (source % 64) & 1U;
  };
  row[-1] = cell(-1) << 63U;
  row[width / 64] = (row[width / 64] & ~(~Word{0} << (width % 64))) | cell(width) << (width % 64);
}

void sweep_table(const BoxTable& table, const BoxSweep& sweep) {
  const BoxLookup lookup(table);
  const std::size_t words = sweep.from.words_per_row();
  const std::size_t lanes = hn::Lanes(Tag());
  const std::size_t stride = (words / lanes + 3) * lanes;
  WordBuffer buffer(3 * stride);
  Word* north = buffer.data();
  Word* middle = north + stride;
  Word* south = middle + stride;
  for (int y = sweep.top - 2; y < sweep.bottom; ++y) {
    north = std::exchange(middle, std::exchange(south, north));
    frame_row(sweep, y + 1, south);
    if (y < sweep.top) continue;
    Word* out = sweep.to.row(y);
    for (std::size_t start = 0; start < words; start += lanes) {
      const std::size_t i = std::min(start, words - lanes);  // The last vector may overlap the one before.
      const Words next =
          lookup.next(RowOfThree::at(north + i), RowOfThree::at(middle + i), RowOfThree::at(south + i));
      hn::StoreU(next, Tag(), out + i);
    }
    out[words - 1] &= sweep.to.last_word_mask();
  }
}

#endif

}  // namespace cellc::bitwise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellc::bitwise {

bool can_look_up_boxes() {
  return CELLC_DISPATCH(shuffles_bytes)();
}

void sweep_boxes(const BoxTable& table, const BoxSweep& sweep) {
  CELLC_DISPATCH(sweep_table)(table, sweep);
}

}  // namespace cellc::bitwise
#endif
