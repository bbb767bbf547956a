#pragma once

#include <optional>
#include <vector>

#include "compiler/synthesis/solver.hpp"

namespace cellc::synthesis {

/// A gate that has a layer already, and so costs nothing to read.
struct SpareGate {
  NetId plane = 0;  ///< By which wires name it.
  WiredGate gate;
};

/// Fewer than `gates` gates for the net, which also read those of `spares` that depend only on its own cells.
/// Each spare comes after those that it reads.
std::optional<Solution> solve_with_spares(const Net& net, const std::vector<SpareGate>& spares, int gates,
                                          Solver& solver);

}  // namespace cellc::synthesis
