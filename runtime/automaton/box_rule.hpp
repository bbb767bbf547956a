#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <variant>

#include "runtime/automaton/gate_merging.hpp"

namespace cellc::bitwise {

/// A bit for each way to fill the 3x3 box, whose cells are the bits of its number in reading order.
using BoxTable = std::bitset<512>;
/// By twice the count of the box, its centre included, plus the centre: any B/S rule, and most filters.
using CountTable = std::array<bool, 20>;

/// A function of the 3x3 box round a cell, all in one plane. Its whole step fits in registers, which makes it
/// several times faster than its gates one by one.
struct BoxRule {
  int source = 0;
  Boundary boundary;
  std::variant<CountTable, BoxTable> turns_on;
};

/// The rule, if `formula` is one and would gain by it.
std::optional<BoxRule> as_box_rule(const Formula& formula);

/// Running one needs rows of more words than a vector has.
constexpr int fewest_box_rule_words = 9;

/// Overwrites `to`. Large grids are shared among threads.
void run_box_rule(const BoxRule& rule, const BitPlane& from, BitPlane& to);

/// Takes `cells` on by so many passes, and overwrites `spare`.
void repeat_box_rule(const BoxRule& rule, int passes, BitPlane& cells, BitPlane& spare);

}  // namespace cellc::bitwise
