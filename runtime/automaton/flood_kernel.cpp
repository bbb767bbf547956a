// The order of the moves does not change where they end. So sweeps down and up, on vectors, take all
// that lies in a straight enough line, and a queue of changed words follows what winds, at a cost that is its
// length. Along a row, a whole run of open cells is crossed at once.
#include <algorithm>
#include <array>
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
#include "runtime/support/vector_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellc::bitwise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using cellc::HWY_NAMESPACE::for_each_vector;
using Word = BitPlane::Word;

// These take a word, or a vector of them, whose operators Highway defines alike.

HWY_INLINE Word shift_right(Word cells, int distance) {
  return cells >> distance;
}

template <typename V>
HWY_INLINE V shift_right(V cells, int distance) {
  return hn::ShiftRightSame(cells, distance);
}

/// Spreads `cells` to the east within each word. The carry of an addition runs through a run of open cells.
template <typename V>
HWY_INLINE V spread_east(V cells, V open) {
  const V start = (cells + cells) & open;
  return cells | ((((open + start) ^ open) | start) & open);
}

/// No carry runs west, so this doubles its stride instead.
template <int Stride = 1, typename V>
HWY_INLINE V spread_west(V cells, V open) {
  cells = cells | (shift_right(cells, Stride) & open);
  if constexpr (Stride == 32) {
    return cells;
  } else {
    return spread_west<2 * Stride>(cells, open & shift_right(open, Stride));
  }
}

template <bool East, typename V>
HWY_INLINE V spread_in_words(V cells, V open) {
  return East ? spread_east(cells, open) : spread_west(cells, open);
}

template <bool East>
void spread_along_row(Word* row, const Word* open, std::size_t words) {
  for_each_vector<Word>(words, [&](auto d, std::size_t i) HWY_ATTR {
    hn::StoreU(spread_in_words<East>(hn::LoadU(d, row + i), hn::LoadU(d, open + i)), d, row + i);
  });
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
      if (cell != 0) row[i] |= spread_in_words<East>(cell, open[i]);
    }
  });
}

constexpr Word word_ends = Word{1} << 63U | 1U;

/// Cells of one word that have just turned on.
struct Gain {
  int column;
  int y;
  Word cells;
};

/// The moves to the neighbours in one row that share a gate. A mask is on if its move exists.
struct Fan {
  int dy = 0;  ///< From the source to the target.
  const Word* gate = nullptr;
  Word westwards = 0;
  Word straight = 0;
  Word eastwards = 0;
};

/// Floods the rows from `top` to before `bottom`, and touches no others.
class RowsFlood {
 public:
  RowsFlood(BitPlane& reached, std::span<const Move> moves, int top, int bottom)
      : reached_(reached), moves_(moves), top_(top), bottom_(bottom), words_(reached.words_per_row()) {
    for (const Move& move : moves) {
      if (move.from == Offset{-1, 0}) open_eastwards_ = move.gate->row(0);
      if (move.from == Offset{1, 0}) open_westwards_ = move.gate->row(0);
      if (move.from.radius() > 1) leaps_ = true;
      if (move.from.radius() == 1 && move.from.dy != 0) add_to_fan(move);
    }
  }

  /// Afterwards only cells in the queue may have moves left. While so many are left that a sweep costs less
  /// than the queue would, it sweeps again.
  void sweep_while_busy() {
    constexpr int most_sweeps = 12;
    const std::int64_t few = std::int64_t{bottom_ - top_} * words_ / 128;
    for (int sweeps = 0; sweeps == 0 || (sweeps < most_sweeps && queued_ > few); ++sweeps) sweep();
  }

  /// Makes one move into row `y`, and if `Queues`, notes what that gains.
  template <bool Queues>
  void move_row(const Move& move, int y) {
    if (!holds_row(y) || !holds_row(y + move.from.dy)) return;
    const Word* from = reached_.row(y + move.from.dy);
    const Word* open = move.gate->row(y);
    Word* row = reached_.row(y);
    const auto add = [&](std::size_t source, std::size_t target, std::size_t count, int right) HWY_ATTR {
      for_each_vector<Word>(count, [&](auto d, std::size_t i) HWY_ATTR {
        const auto cells = hn::LoadU(d, from + source + i);
        const auto moved = right > 0 ? hn::ShiftRightSame(cells, right) : hn::ShiftLeftSame(cells, -right);
        const auto before = hn::LoadU(d, row + target + i);
        const auto gained = hn::AndNot(before, hn::And(moved, hn::LoadU(d, open + target + i)));
        hn::StoreU(hn::Or(before, gained), d, row + target + i);
        if (!Queues || hn::AllTrue(d, hn::Eq(gained, hn::Zero(d)))) return;
        std::array<Word, 64> lanes;
        hn::StoreU(gained, d, lanes.data());
        make_room(hn::Lanes(d));
        for (std::size_t lane = 0; lane < hn::Lanes(d); ++lane)
          note({static_cast<int>(target + i + lane), y, lanes[lane]});
      });
    };
    const int dx = move.from.dx;
    add(0, 0, words_, dx);
    if (dx > 0) add(1, 0, words_ - 1, dx - 64);
    if (dx < 0) add(0, 1, words_ - 1, dx + 64);
  }

  void drain() {
    std::vector<Gain> wave;
    for (unsigned waves = 1; queued_ > 0; ++waves) {
      wave.swap(queue_);
      for (const Gain& gain : std::span(wave).first(std::exchange(queued_, 0))) spread_from(gain);
      if (queued_ == 1) run_ahead(queue_[0]);
      if (waves % 1024 == 0) check_interrupt();
    }
  }

 private:
  bool holds_row(int y) const { return top_ <= y && y < bottom_; }

  void sweep() {
    queued_ = 0;
    for (int y = top_; y < bottom_; ++y) sweep_row(y, true);
    for (int y = bottom_ - 1; y >= top_; --y) {
      sweep_row(y, false);
      for (const Move& move : moves_) {
        if (move.from.dy < 0 || (move.from.dy == 0 && std::abs(move.from.dx) > 1))
          move_row<true>(move, y - move.from.dy);
      }
    }
  }

  void add_to_fan(const Move& move) {
    auto fan = std::ranges::find_if(
        fans_, [&](const Fan& each) { return each.dy == -move.from.dy && each.gate == move.gate->row(0); });
    if (fan == fans_.end()) fan = fans_.insert(fan, {-move.from.dy, move.gate->row(0)});
    (move.from.dx > 0 ? fan->westwards : move.from.dx < 0 ? fan->eastwards : fan->straight) = ~Word{0};
  }

  void sweep_row(int y, bool downwards) {
    for (const Move& move : moves_) {
      if (downwards ? move.from.dy < 0 : move.from.dy > 0) move_row<false>(move, y);
    }
    const std::ptrdiff_t start = std::ptrdiff_t{y} * words_;
    if (open_eastwards_ != nullptr) spread_along_row<true>(reached_.row(y), open_eastwards_ + start, words_);
    if (open_westwards_ != nullptr) spread_along_row<false>(reached_.row(y), open_westwards_ + start, words_);
  }

  HWY_INLINE void make_room(std::size_t count) {
    if (queued_ + count > queue_.size()) queue_.resize(2 * (queued_ + count));
  }

  /// It has no branch, since in a maze none could be predicted.
  HWY_INLINE void note(Gain gain) {
    queue_[queued_] = gain;
    queued_ += gain.cells != 0 ? 1 : 0;
  }

  HWY_INLINE void offer(Gain gain, const Word* gate) {
    const std::ptrdiff_t index = std::ptrdiff_t{gain.y} * words_ + gain.column;
    gain.cells &= gate[index] & ~cells_[index];
    cells_[index] |= gain.cells;
    note(gain);
  }

  /// A lone front waits on memory at every step. In an upright corridor the next steps are easy to guess, and
  /// only those with an opening beside them need the queue.
  void run_ahead(Gain front) {
    for (const Fan& fan : fans_) {
      for (Gain gain = front; holds_row(gain.y += fan.dy);) {
        const std::ptrdiff_t index = std::ptrdiff_t{gain.y} * words_ + gain.column;
        gain.cells &= fan.straight & fan.gate[index] & ~cells_[index];
        if (gain.cells == 0) break;
        cells_[index] |= gain.cells;
        if (!may_turn(gain)) continue;
        make_room(1);
        note(gain);
      }
    }
  }

  /// Whether a move other than straight up or down might gain from these cells.
  HWY_INLINE bool may_turn(Gain gain) const {
    if (leaps_ || (gain.cells & word_ends) != 0 || gain.y <= top_ || gain.y + 1 >= bottom_) return true;
    const std::ptrdiff_t index = std::ptrdiff_t{gain.y} * words_ + gain.column;
    const auto open_at = [&](const Word* gate, std::ptrdiff_t at) {
      return gate == nullptr ? 0 : gate[at] & ~cells_[at];
    };
    Word open = open_at(open_eastwards_, index) | open_at(open_westwards_, index);
    for (const Fan& fan : fans_) {
      if ((fan.westwards | fan.eastwards) != 0) open |= open_at(fan.gate, index + fan.dy * words_);
    }
    return (open & (gain.cells << 1U | gain.cells >> 1U)) != 0;
  }

  HWY_INLINE void spread_from(Gain gain) {
    const int column = gain.column;
    const std::ptrdiff_t index = std::ptrdiff_t{gain.y} * words_ + column;
    Word cells = gain.cells;
    if (open_eastwards_ != nullptr) cells = spread_east(cells, open_eastwards_[index] & ~cells_[index]);
    if (open_westwards_ != nullptr) cells |= spread_west(gain.cells, open_westwards_[index] & ~cells_[index]);
    cells_[index] |= cells;

    make_room(3 * moves_.size());
    for (const Fan& fan : fans_) {
      const Word moved =
          (cells >> 1U & fan.westwards) | (cells & fan.straight) | (cells << 1U & fan.eastwards);
      if (holds_row(gain.y + fan.dy)) offer({column, gain.y + fan.dy, moved}, fan.gate);
    }
    // What is left are moves that leap, or that leave the word.
    if (!leaps_ && (cells & word_ends) == 0) return;
    for (const Move& move : moves_) {
      const int dx = move.from.dx;
      const int y = gain.y - move.from.dy;
      if (!holds_row(y)) continue;
      const Word* gate = move.gate->row(0);
      if (leaps_) offer({column, y, dx >= 0 ? cells >> dx : cells << -dx}, gate);
      if (dx > 0 && column > 0) offer({column - 1, y, cells << (64 - dx)}, gate);
      if (dx < 0 && column + 1 < words_) offer({column + 1, y, cells >> (64 + dx)}, gate);
    }
  }

  BitPlane& reached_;
  Word* cells_ = reached_.row(0);
  std::span<const Move> moves_;
  int top_;
  int bottom_;
  int words_;
  const Word* open_eastwards_ = nullptr;
  const Word* open_westwards_ = nullptr;
  std::vector<Fan> fans_;
  bool leaps_ = false;  ///< Some move goes further than a neighbour.
  std::vector<Gain> queue_;
  std::uint32_t queued_ = 0;  ///< Of another type than a word, so that writing cells cannot alias it.
};

/// Each thread floods a band of its own, and then the queue carries on from the seams.
void flood_plane(BitPlane& reached, std::span<const Move> moves) {
  std::vector<int> seams;
  std::mutex seams_mutex;
  share_in_bands(reached.height(), 3.0 * reached.words_per_row(), [&](int top, int bottom) HWY_ATTR {
    RowsFlood band(reached, moves, top, bottom);
    band.sweep_while_busy();
    band.drain();
    const std::lock_guard lock(seams_mutex);
    if (top > 0) seams.push_back(top);
  });
  if (seams.empty()) return;
  int reach = 0;
  for (const Move& move : moves) reach = std::max(reach, std::abs(move.from.dy));
  RowsFlood whole(reached, moves, 0, reached.height());
  for (const int seam : seams) {
    for (int y = seam - reach; y < seam + reach; ++y) {
      for (const Move& move : moves) whole.move_row<true>(move, y);
    }
  }
  whole.drain();
}

}  // namespace cellc::bitwise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellc::bitwise {

void flood(BitPlane& reached, std::span<const Move> moves) {
  CELLC_DISPATCH(flood_plane)(reached, moves);
}

}  // namespace cellc::bitwise
#endif
