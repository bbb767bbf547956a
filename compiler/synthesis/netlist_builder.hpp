#pragma once

#include "compiler/lowering/rule.hpp"
#include "compiler/synthesis/solver.hpp"

namespace cellc::synthesis {

/// Fills an empty netlist with the rule as it was written, in formulas that the solver can all find gates
/// for.
void build_netlist(const Rule& rule, Netlist& netlist, Solver& solver);

}  // namespace cellc::synthesis
