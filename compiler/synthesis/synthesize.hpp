#pragma once

#include "compiler/lowering/rule.hpp"
#include "compiler/synthesis/circuit.hpp"
#include "compiler/synthesis/options.hpp"

namespace cellc::synthesis {

/// As few gates as the searches find for `rule`, each as robust as it can be.
/// For `Target::single_layer` each is one run of a 3x3 template.
/// Where the limits in `options` cannot be met, a `Refusal` gives the best that was reached.
GateCircuit synthesize(const Rule& rule, const CompileOptions& options = {});

}  // namespace cellc::synthesis
