#pragma once

#include <span>

#include "runtime/automaton/bit_circuit.hpp"
#include "runtime/logic/truth_table.hpp"

namespace cellc::bitwise {

/// The number of gates that `build_small` takes, at most.
int count_gates(SmallTable table);

/// Gates for a function of `inputs`; variable i is input i.
Signal build_small(Circuit& circuit, SmallTable table, std::span<const Signal> inputs);
Signal build_table(Circuit& circuit, const TruthTable& table, std::span<const Signal> inputs);

}  // namespace cellc::bitwise
