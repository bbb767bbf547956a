#pragma once

#include "compiler/synthesis/solver.hpp"

namespace cellc::synthesis {

/// Adds a net that is a formula, after whatever further nets it takes for the solver to find gates for each
/// within the limits. If the formula reads rising nets, it must only rise with them. Where the limits cannot
/// be met, a `Refusal` gives the best that was reached.
NetId add_solvable(Net net, Netlist& netlist, Solver& solver);

}  // namespace cellc::synthesis
