#pragma once

#include "runtime/automaton/plane_graph.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// `network` with its inputs and outputs in the order of the rule's. They pair by name, and those left over
/// by position. An `InputError` says if they cannot.
Network paired_with(const PlaneGraph& rule, Network network);

}  // namespace cellc
