#pragma once

#include <vector>

#include "runtime/automaton/bit_circuit.hpp"

namespace cellc::bitwise {

/// A circuit with the signals that are wanted of it.
struct Formula {
  Circuit circuit;
  std::vector<Signal> outputs;
};

/// The same outputs from fewer gates, and with no operation that they do not need.
Formula merge_gates(const Formula& formula);

}  // namespace cellc::bitwise
