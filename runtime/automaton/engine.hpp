#pragma once

#include <functional>
#include <vector>

#include "runtime/automaton/plane_graph.hpp"

namespace cellc {

/// Gives the outputs of hand-written block number `block` for these inputs.
using ExternalRunner = std::function<std::vector<Plane>(int block, const std::vector<Plane>& reads)>;

/// The `ca` engine: the graph's outputs, in order, for inputs of one size.
/// A loop that can never become stable is a `Refusal` that gives its period.
std::vector<Plane> run_automaton(const PlaneGraph& graph, const std::vector<Plane>& inputs,
                                 const ExternalRunner& run_external = {});

}  // namespace cellc
