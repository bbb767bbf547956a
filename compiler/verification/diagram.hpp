#pragma once

#include <vector>

#include "compiler/verification/circuit.hpp"

namespace cellc::prover {

/// Whether a binary decision diagram shows that `goal` is never on. `levels` gives each variable's place,
/// from the top. It gives up, with false, where the diagram grows too large.
bool is_empty_diagram(const Circuit& circuit, Literal goal, const std::vector<int>& levels);

}  // namespace cellc::prover
