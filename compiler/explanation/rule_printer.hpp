#pragma once

#include <string>

#include "runtime/automaton/plane_graph.hpp"

namespace cellc {

/// A rule file that means what `graph` means, edge values included, and is as short as a quick search finds.
/// Names are kept where the language allows them. An `External` node has no text of its own: it comes out as
/// a call of `hand_written_N`, for reading only.
std::string print_rule(const PlaneGraph& graph);

/// One expression for `plane`, in terms of the planes that have names.
std::string print_plane(const PlaneGraph& graph, PlaneId plane);

}  // namespace cellc
