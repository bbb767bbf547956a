#pragma once

#include "compiler/formats/exported.hpp"
#include "runtime/automaton/plane_graph.hpp"

namespace cellc {

/// One step of a 3x3 rule on one plane, or a loop round one, as a `.rule` table. Its MAP string is in the
/// file and in the first note. The boundary must be off or wrap, as on Golly's bounded grids.
Exported export_golly(const PlaneGraph& given, const ExportOptions& options);

}  // namespace cellc
