#pragma once

#include <vector>

#include "compiler/lowering/graph_builder.hpp"

namespace cellc {

/// The `Local` nodes on the ways from `unknown` to `body`, rising. If there are any, the last is `body`.
std::vector<PlaneId> nodes_between(PlaneId unknown, PlaneId body, GraphBuilder& builder);

/// A `Mistake` that shows a neighbourhood where turning on a cell of `unknown` turns off the last node of
/// `cone`.
void require_monotone(PlaneId unknown, const std::vector<PlaneId>& cone, GraphBuilder& builder);

}  // namespace cellc
