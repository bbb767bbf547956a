#pragma once

#include "runtime/automaton/plane_graph.hpp"

namespace cellc::printing {

/// `graph` without the loop variables that no output depends on. Wherever `graph` has an answer, it has the
/// same.
PlaneGraph without_idle_variables(PlaneGraph graph);

}  // namespace cellc::printing
