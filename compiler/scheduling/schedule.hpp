#pragma once

#include <vector>

#include "compiler/synthesis/circuit.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// A layer for each signal of `circuit`, and a schedule of as few stages as are free of races.
/// A loop is `load` of its states, then `repeat` or `until_stable` over its body and a `load` of the states.
Network schedule(const synthesis::GateCircuit& circuit, const std::vector<Network>& hand_written = {});

}  // namespace cellc
