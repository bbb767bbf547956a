#pragma once

#include <vector>

#include "runtime/network/wiring.hpp"

namespace cellc {

/// Both ends are included.
struct Interval {
  int low = 0;
  int high = 0;

  Interval operator+(Interval other) const { return {low + other.low, high + other.high}; }
};

/// Where a layer's cells lie that read one cell, measured from that cell.
struct Reach {
  int reader = 0;  ///< An index into the stage's layers.
  Interval columns;
  Interval rows;
  bool wraps = false;
};

/// For each of `layers`, its readers among them; with `by_row`, a `Reach` for each row instead of one box.
std::vector<std::vector<Reach>> find_readers(const Wiring& wiring, const std::vector<int>& layers,
                                             bool by_row);

/// Visits the blocks of `Block` cells that `cells` touches on an axis of `length` cells; some perhaps twice.
template <int Block, typename Visit>
void for_each_block(Interval cells, int length, bool wraps, Visit visit) {
  const auto visit_clipped = [&](int low, int high) {
    if (high < 0 || low >= length) return;
    for (int block = std::max(low, 0) / Block; block <= std::min(high, length - 1) / Block; ++block)
      visit(block);
  };
  if (wraps && (cells.low < 0 || cells.high >= length)) {
    const int shift = Boundary::wrap().resolve(cells.low, length) - cells.low;
    cells = cells + Interval{shift, shift};
    visit_clipped(cells.low - length, cells.high - length);
  }
  visit_clipped(cells.low, cells.high);
}

}  // namespace cellc
