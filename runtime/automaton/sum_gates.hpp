#pragma once

#include <span>

#include "runtime/automaton/bit_circuit.hpp"
#include "runtime/automaton/plane_graph.hpp"

namespace cellc::bitwise {

/// Gates for a test on a weighted sum. Input i is the value of tap i; the taps say which inputs share a row.
Signal build_sum(Circuit& circuit, const SumTest& test, std::span<const Tap> taps,
                 std::span<const Signal> inputs);

}  // namespace cellc::bitwise
