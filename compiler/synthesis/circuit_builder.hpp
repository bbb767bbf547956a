#pragma once

#include "compiler/synthesis/solver.hpp"

namespace cellc::synthesis {

/// Gates, at the full effort, for each formula that an output needs.
GateCircuit build_circuit(const Netlist& netlist, Solver& solver);

}  // namespace cellc::synthesis
