#include "compiler/notation/symmetry.hpp"

#include <algorithm>
#include <bit>

namespace cellc {

unsigned RingSymmetry::representative(unsigned set) const {
  if (permutes) return (1U << std::popcount(set)) - 1;
  unsigned lowest = set;
  for (int turn = 0; turn < cells; turn += cells / turns) {
    for (const int way : {1, reflects ? -1 : 1}) {
      unsigned moved = 0;
      for (int i = 0; i < cells; ++i) moved |= (set >> i & 1U) << (cells + turn + way * i) % cells;
      lowest = std::min(lowest, moved);
    }
  }
  return lowest;
}

}  // namespace cellc
