#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "runtime/automaton/bit_circuit.hpp"
#include "runtime/logic/truth_table.hpp"

namespace cellc::bitwise {

/// A function of up to six variables, with a bit for each of the 64 rows.
using SmallTable = std::uint64_t;
constexpr int small_variables = 6;

/// The table of each variable by itself.
constexpr std::array<SmallTable, small_variables> variable_tables = {
    0xAAAAAAAAAAAAAAAAU, 0xCCCCCCCCCCCCCCCCU, 0xF0F0F0F0F0F0F0F0U,
    0xFF00FF00FF00FF00U, 0xFFFF0000FFFF0000U, 0xFFFFFFFF00000000U};

/// The number of gates that `build_small` takes, at most.
int count_gates(SmallTable table);

/// Gates for a function of `inputs`; variable i is input i.
Signal build_small(Circuit& circuit, SmallTable table, std::span<const Signal> inputs);
Signal build_table(Circuit& circuit, const TruthTable& table, std::span<const Signal> inputs);

}  // namespace cellc::bitwise
