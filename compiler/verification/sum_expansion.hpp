#pragma once

#include "compiler/verification/circuit.hpp"

namespace cellc::prover {

struct ExpandedCircuit {
  Circuit circuit;  ///< It has no sums. The first variables are the original's.
  Literal goal;
  bool is_exact = true;  ///< If not, it allows all that the original does, and more.
};

/// Turns sums into multiplexers. With `free_counts`, the number of cells that are on in a large group becomes
/// an unknown of its own.
ExpandedCircuit expand_sums(const Circuit& circuit, Literal goal, bool free_counts);

}  // namespace cellc::prover
