// The order of the moves does not change where they end. So one sweep down and one up, on vectors, take all
// that lies in a straight enough line, and a queue of changed words follows what winds, at a cost that is its
// length. Along a row, a whole run of open cells is crossed at once.
#include <algorithm>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

#include "runtime/automaton/flood.hpp"
#include "runtime/support/parallel.hpp"
#include "runtime/support/progress.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/automaton/flood_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/grid/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellc::bitwise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using cellc::HWY_NAMESPACE::for_each_vector;
using Word = BitPlane::Word;
using OneWord = hn::CappedTag<Word, 1>;

/// Spreads `cells` to the east within each word. The carry of an addition runs through a run of open cells.
template <typename V>
HWY_INLINE V spread_east(V cells, V open) {
  const V start = hn::And(hn::Add(cells, cells), open);
  return hn::OrAnd(cells, hn::Or(hn::Xor(hn::Add(open, start), open), start), open);
}

/// No carry runs west, so this doubles its stride instead.
template <int Stride = 1, typename V>
HWY_INLINE V spread_west(V cells, V open) {
  cells = hn::OrAnd(cells, hn::ShiftRight<Stride>(cells), open);
  if constexpr (Stride == 32) {
    return cells;
  } else {
    return spread_west<2 * Stride>(cells, hn::And(open, hn::ShiftRight<Stride>(open)));
  }
}

template <bool East, typename D>
HWY_INLINE void spread_in_words(D d, Word* cells, const Word* open, Word entering = 0) {
  const auto before = hn::Or(hn::LoadU(d, cells), hn::Set(d, entering));
  const auto gate = hn::LoadU(d, open);
  hn::StoreU(East ? spread_east(before, gate) : spread_west(before, gate), d, cells);
}

template <bool East>
void spread_along_row(Word* row, const Word* open, std::size_t words) {
  for_each_vector<Word>(words,
                        [&](auto d, std::size_t i) HWY_ATTR { spread_in_words<East>(d, row + i, open + i); });
  // Then from word to word, in the direction of travel.
  for_each_vector<Word>(words - 1, [&](auto d, std::size_t done) HWY_ATTR {
    const std::size_t lanes = hn::Lanes(d);
    const std::size_t first = East ? done + 1 : words - 1 - done - lanes;
    const auto entering = East ? hn::ShiftRight<63>(hn::LoadU(d, row + first - 1))
                               : hn::ShiftLeft<63>(hn::LoadU(d, row + first + 1));
    const auto gained = hn::AndNot(hn::LoadU(d, row + first), hn::And(entering, hn::LoadU(d, open + first)));
    if (hn::AllTrue(d, hn::Eq(gained, hn::Zero(d)))) return;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::size_t i = East ? first + lane : first + lanes - 1 - lane;
      const Word cell = (East ? row[i - 1] >> 63U : row[i + 1] << 63U) & open[i] & ~row[i];
      if (cell != 0) spread_in_words<East>(OneWord(), row + i, open + i, cell);
    }
  });
}

/// Turns on the open cells of `row` whose cell `dx` to the east in `from` is on.
void spread_between_rows(const Word* from, int dx, const Word* open, std::size_t words, Word* row) {
  const auto add = [&](std::size_t source, std::size_t target, std::size_t count, int right) HWY_ATTR {
    for_each_vector<Word>(count, [&](auto d, std::size_t i) HWY_ATTR {
      const auto cells = hn::LoadU(d, from + source + i);
      const auto moved = right > 0 ? hn::ShiftRightSame(cells, right) : hn::ShiftLeftSame(cells, -right);
      hn::StoreU(hn::OrAnd(hn::LoadU(d, row + target + i), moved, hn::LoadU(d, open + target + i)), d,
                 row + target + i);
    });
  };
  add(0, 0, words, dx);
  if (dx > 0) add(1, 0, words - 1, dx - 64);
  if (dx < 0) add(0, 1, words - 1, dx + 64);
}

/// Floods the rows from `top` to before `bottom`, and touches no others.
class RowsFlood {
 public:
  RowsFlood(BitPlane& reached, std::span<const Move> moves, int top, int bottom)
      : reached_(reached),
        moves_(moves),
        top_(top),
        bottom_(bottom),
        words_(reached.words_per_row()),
        is_queued_(static_cast<std::size_t>(bottom - top) * words_) {
    for (const Move& move : moves) {
      if (move.from == Offset{-1, 0}) open_eastwards_ = move.gate;
      if (move.from == Offset{1, 0}) open_westwards_ = move.gate;
    }
  }

  /// Afterwards only words that changed on the way up may have moves left, unless some move leaps along its
  /// row.
  void sweep() {
    const bool leaps = std::any_of(moves_.begin(), moves_.end(), [](const Move& move) {
      return move.from.dy == 0 && std::abs(move.from.dx) > 1;
    });
    for (int y = top_; y < bottom_; ++y) sweep_row(y, true);
    std::vector<Word> before(words_);
    for (int y = bottom_ - 1; y >= top_; --y) {
      if (!leaps) std::copy_n(reached_.row(y), words_, before.begin());
      sweep_row(y, false);
      if (std::equal(before.begin(), before.end(), reached_.row(y))) continue;
      for (int column = 0; column < words_; ++column) {
        if (before[column] != reached_.row(y)[column]) enqueue(column, y);
      }
    }
  }

  void enqueue(int column, int y) {
    if (std::exchange(is_queued_[(y - top_) * words_ + column], true)) return;
    queue_.push_back({column, y});
  }

  void drain() {
    std::vector<Place> wave;
    for (int waves = 1; !queue_.empty(); ++waves) {
      wave.swap(queue_);
      queue_.clear();
      for (const Place place : wave) spread_from(place.column, place.y);
      if (waves % 1024 == 0) check_interrupt();
    }
  }

 private:
  struct Place {
    int column;
    int y;
  };

  void sweep_row(int y, bool downwards) {
    Word* row = reached_.row(y);
    for (const Move& move : moves_) {
      const int source = y + move.from.dy;
      if (source < top_ || source >= bottom_ || (downwards ? source >= y : source <= y)) continue;
      spread_between_rows(reached_.row(source), move.from.dx, move.gate->row(y), words_, row);
    }
    if (open_eastwards_ != nullptr) spread_along_row<true>(row, open_eastwards_->row(y), words_);
    if (open_westwards_ != nullptr) spread_along_row<false>(row, open_westwards_->row(y), words_);
  }

  HWY_INLINE void offer(int column, int y, Word cells, const BitPlane& gate) {
    const Word gained = cells & gate.row(y)[column] & ~reached_.row(y)[column];
    if (gained == 0) return;
    reached_.row(y)[column] |= gained;
    enqueue(column, y);
  }

  HWY_INLINE void spread_from(int column, int y) {
    Word& word = reached_.row(y)[column];
    if (open_eastwards_ != nullptr && (word << 1U & open_eastwards_->row(y)[column] & ~word) != 0) {
      spread_in_words<true>(OneWord(), &word, open_eastwards_->row(y) + column);
    }
    if (open_westwards_ != nullptr && (word >> 1U & open_westwards_->row(y)[column] & ~word) != 0) {
      spread_in_words<false>(OneWord(), &word, open_westwards_->row(y) + column);
    }
    is_queued_[(y - top_) * words_ + column] = false;
    const Word cells = word;
    for (const Move& move : moves_) {
      const int dx = move.from.dx;
      const int target = y - move.from.dy;
      if (target < top_ || target >= bottom_) continue;
      offer(column, target, dx >= 0 ? cells >> dx : cells << -dx, *move.gate);
      if (dx > 0 && column > 0) offer(column - 1, target, cells << (64 - dx), *move.gate);
      if (dx < 0 && column + 1 < words_) offer(column + 1, target, cells >> (64 + dx), *move.gate);
    }
  }

  BitPlane& reached_;
  std::span<const Move> moves_;
  int top_;
  int bottom_;
  int words_;
  const BitPlane* open_eastwards_ = nullptr;
  const BitPlane* open_westwards_ = nullptr;
  std::vector<char8_t> is_queued_;  ///< Unlike plain bytes, these cannot alias the other members.
  std::vector<Place> queue_;
};

/// Each thread floods a band of its own, and then the queue carries on from the seams.
void flood_plane(BitPlane& reached, std::span<const Move> moves) {
  std::vector<int> seams;
  std::mutex seams_mutex;
  share_in_bands(reached.height(), 3.0 * reached.words_per_row(), [&](int top, int bottom) HWY_ATTR {
    RowsFlood band(reached, moves, top, bottom);
    band.sweep();
    band.drain();
    const std::lock_guard lock(seams_mutex);
    if (top > 0) seams.push_back(top);
  });
  if (seams.empty()) return;
  int reach = 0;
  for (const Move& move : moves) reach = std::max(reach, std::abs(move.from.dy));
  RowsFlood whole(reached, moves, 0, reached.height());
  for (const int seam : seams) {
    for (int y = std::max(seam - reach, 0); y < std::min(seam + reach, reached.height()); ++y) {
      for (int column = 0; column < reached.words_per_row(); ++column) whole.enqueue(column, y);
    }
  }
  whole.drain();
}

}  // namespace cellc::bitwise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellc::bitwise {

HWY_EXPORT(flood_plane);

void flood(BitPlane& reached, std::span<const Move> moves) {
  HWY_DYNAMIC_DISPATCH(flood_plane)(reached, moves);
}

}  // namespace cellc::bitwise
#endif
