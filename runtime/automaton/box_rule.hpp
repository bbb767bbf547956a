#pragma once

#include <array>
#include <optional>

#include "runtime/automaton/gate_merging.hpp"

namespace cellc::bitwise {

/// A function of a cell and of how many cells are on in the 3x3 box round it, all in one plane: any B/S rule,
/// and most filters. Its whole step fits in registers, which makes it several times faster than its gates one
/// by one.
struct BoxRule {
  int source = 0;
  Boundary boundary;
  std::array<bool, 20> turns_on{};  ///< By twice the count, the cell included, plus the cell.
};

/// The rule, if `formula` is one.
std::optional<BoxRule> as_box_rule(const Formula& formula);

/// `run_box_rule` needs rows of more words than a vector has.
constexpr int fewest_box_rule_words = 9;

/// Writes the rows of `to` from `top` to before `bottom`.
void run_box_rule(const BoxRule& rule, const BitPlane& from, int top, int bottom, BitPlane& to);

}  // namespace cellc::bitwise
