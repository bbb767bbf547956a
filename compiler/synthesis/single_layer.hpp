#pragma once

#include "compiler/lowering/rule.hpp"
#include "compiler/synthesis/circuit.hpp"
#include "compiler/synthesis/options.hpp"

namespace cellc::synthesis {

/// The rule as gates that are each one run of a 3x3 template: on one input, and from a further plane as the
/// initial state. A fixed point that fits no such template becomes a loop.
GateCircuit synthesize_single_layer(const Rule& rule, const CompileOptions& options);

}  // namespace cellc::synthesis
