#pragma once

#include <vector>

#include "runtime/automaton/plane_graph.hpp"

namespace cellc {

/// The graph's outputs, worked out cell by cell and pass by pass, just as plane_graph.hpp defines them.
std::vector<BitPlane> run_plainly(const PlaneGraph& graph, const std::vector<BitPlane>& inputs);

}  // namespace cellc
