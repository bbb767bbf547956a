#pragma once

#include "compiler/synthesis/solver.hpp"

namespace cellc::synthesis {

/// Takes formulas into those that read them, wherever that saves gates. No plane that is left changes a cell.
void fuse(Netlist& netlist, Solver& solver);

/// Takes each formula that only one other needs into that one, whether that saves gates or not.
void flatten_cones(Netlist& netlist, Solver& solver);

}  // namespace cellc::synthesis
