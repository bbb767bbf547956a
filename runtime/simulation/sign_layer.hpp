#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/simulation/array_state.hpp"
#include "runtime/simulation/reach.hpp"

namespace cellc {

/// The sign of a layer's sum at the 64 cells of a word. Where neither bit is set, the sum is a tie.
struct SignWord {
  BitPlane::Word positive = 0;
  BitPlane::Word negative = 0;
};

/// A layer's weighted sum in fixed point, read straight from the array's bit planes. Those must stay where
/// they are while it is in use; gray planes are summed once, here.
struct SignLayer {
  struct Read {
    const BitPlane* plane = nullptr;
    const BitPlane::Word* words = nullptr;
    Offset offset;
    Boundary boundary;
    std::ptrdiff_t word_offset = 0;  ///< To the first of the words that hold the 64 cells read.
    std::int32_t gain_if_on = 0;
    std::int32_t gain_if_beyond = 0;  ///< Under a fixed boundary.
  };

  /// The sum has `self_weight` for A(0,0). It is a tie where it is zero or less than `least_sum` from zero.
  SignLayer(const Wiring& wiring, const ArrayState& array, int layer, double self_weight,
            double least_sum = 0);

  Size size;
  int words_per_row;
  int radius = 0;
  std::vector<Read> reads;
  std::vector<const BitPlane*> planes;  ///< That the reads come from, each once.
  std::int32_t sum_if_all_off = 0;
  std::int32_t largest_tie = 0;
  std::vector<std::int32_t> gray_sums;  ///< Empty, or 64 for each word.
};

/// The signs of consecutive words of row `y`. Bits past the width mean nothing.
void find_signs(const SignLayer& layer, int y, int first_word, std::span<SignWord> signs);

enum class Tie { keeps, turns_on, fails };

/// The layer's next outputs at every cell; nothing if a tie fails.
std::optional<BitPlane> next_outputs(const SignLayer& layer, const Plane& outputs, Tie tie);

struct WordPlace {
  int layer = 0;  ///< An index into the stage's layers.
  int y = 0;
  int word = 0;
};

/// Numbers words down each column first, so that a list of them stays in the cache as a front moves up or
/// down. A front that moves sideways enters a new word only every 64 steps.
inline std::size_t number_of(WordPlace place, const SignLayer& layer) {
  return (static_cast<std::size_t>(place.layer) * layer.words_per_row + place.word) * layer.size.height +
         place.y;
}

/// Visits the words whose sums may have changed with the `changed` bits of one word.
template <typename Visit>
void for_each_reader(const std::vector<Reach>& readers, Size size, WordPlace place, BitPlane::Word changed,
                     Visit visit) {
  constexpr int bits = BitPlane::word_bits;
  const Interval columns{place.word * bits + std::countr_zero(changed),
                         place.word * bits + bits - 1 - std::countl_zero(changed)};
  for (const Reach& reach : readers) {
    for_each_block<1>(reach.rows + Interval{place.y, place.y}, size.height, reach.wraps, [&](int y) {
      for_each_block<bits>(reach.columns + columns, size.width, reach.wraps,
                           [&](int word) { visit(WordPlace{reach.reader, y, word}); });
    });
  }
}

}  // namespace cellc
