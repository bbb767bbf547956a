#pragma once

#include <span>
#include <vector>

#include "runtime/automaton/plane_graph.hpp"

namespace cellc::bitwise {

/// A run of `Local` nodes that become one circuit, or a single node of another kind.
struct PlanStep {
  std::span<const PlaneId> nodes;
  std::vector<PlaneId> stored;    ///< Those of them that later steps read, or that are results.
  std::vector<PlaneId> released;  ///< The planes of this scope that no later step reads.
};

/// Cuts the nodes of one scope into steps, so that a plane takes memory only while it is needed.
std::vector<PlanStep> plan_scope(const PlaneGraph& graph, const Scopes& scopes,
                                 std::span<const PlaneId> nodes, std::span<const PlaneId> results);

}  // namespace cellc::bitwise
