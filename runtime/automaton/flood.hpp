#pragma once

#include <span>

#include "runtime/grid/plane.hpp"

namespace cellc::bitwise {

/// A cell that is on in `gate` turns on if the cell at `from`, less than a word away, is on.
struct Move {
  Offset from;
  const BitPlane* gate = nullptr;
};

/// Makes moves until none is left. Cells beyond the edge count as off.
void flood(BitPlane& reached, std::span<const Move> moves);

}  // namespace cellc::bitwise
