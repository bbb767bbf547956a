#pragma once

#include "runtime/automaton/box_rule.hpp"
#include "runtime/automaton/word_kernels.hpp"

namespace cellc::bitwise {

/// The rows of `to` from `top` to before `bottom` are to be made from the boxes of `from`.
struct BoxSweep {
  const BitPlane& from;
  Boundary boundary;
  int top;
  int bottom;
  BitPlane& to;
};

void sweep_boxes(const CountTable& table, const BoxSweep& sweep);

/// Only a processor that shuffles bytes can sweep by a `BoxTable`.
bool can_look_up_boxes();
void sweep_boxes(const BoxTable& table, const BoxSweep& sweep);

/// Row `y`, which may lie beyond the grid.
void copy_row_within_boundary(const BitPlane& plane, Boundary boundary, int y, Word* row);

}  // namespace cellc::bitwise
