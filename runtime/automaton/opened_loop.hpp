#pragma once

#include <cstdint>
#include <optional>

#include "runtime/automaton/plane_graph.hpp"

namespace cellc {

/// A graph cut open at its last loop, so that any engine can take that loop on a few passes at a time.
/// The loop's *state* is one plane for each of its variables.
struct OpenedLoop {
  PlaneGraph entry;    ///< From the graph's inputs to the state before the first pass.
  PlaneGraph advance;  ///< From the inputs and a state to the state some passes later.
  PlaneGraph finish;   ///< From the inputs and a state to the outputs, as if the loop had ended there.
};

/// The last loop that lies in no other, if the outputs need any.
std::optional<PlaneId> last_loop(const PlaneGraph& graph);

/// `advance` does `passes` passes of `loop`.
OpenedLoop open_loop(const PlaneGraph& graph, PlaneId loop, std::int64_t passes);

}  // namespace cellc
