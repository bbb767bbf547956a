#pragma once

#include <vector>

#include "compiler/notation/rule_string.hpp"
#include "runtime/grid/plane.hpp"

namespace cellc {

inline std::vector<BitPlane> all_windows() {
  std::vector<BitPlane> windows(512, BitPlane({3, 3}));
  for (int row = 0; row < 512; ++row) {
    for (int i = 0; i < 9; ++i) windows[row].set(i % 3, i / 3, (row >> i & 1) != 0);
  }
  return windows;
}

/// Of the centre of a 3x3 window.
inline bool next_state(const NotatedRule& rule, const BitPlane& window) {
  const auto at = [&](Offset cell) { return window.at(1 + cell.dx, 1 + cell.dy) ? 1U : 0U; };
  if (const auto* step = std::get_if<TableStep>(&rule.step)) {
    std::size_t row = 0;
    for (std::size_t i = 0; i < step->cells.size(); ++i) row |= at(step->cells[i]) << i;
    return step->table.at(row);
  }
  const auto& step = std::get<CountingStep>(rule.step);
  std::int64_t count = 0;
  for (const Offset& cell : step.neighbours) count += at(cell);
  return SumTest{{}, at({}) == 1 ? step.survival : step.birth}.accepts(count);
}

inline bool next_state(std::string_view rule, std::string_view window) {
  return next_state(parse_rule_string(rule), plane_from_text(window));
}

inline std::vector<bool> whole_table(const NotatedRule& rule) {
  std::vector<bool> table;
  for (const BitPlane& window : all_windows()) table.push_back(next_state(rule, window));
  return table;
}

}  // namespace cellc
