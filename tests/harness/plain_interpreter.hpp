#pragma once

#include <string>
#include <vector>

#include "runtime/grid/plane.hpp"

namespace cellc {

/// The outputs of a valid rule file, worked out one cell at a time, straight from its syntax tree. It shares
/// nothing with lowering or the engines. It knows no imports and no hand-written layers, and of the notations
/// only "B3/S23". A loop that takes over 10,000 passes to become stable is a `Refusal`.
std::vector<Plane> interpret(const std::string& program, const std::vector<Plane>& inputs);

}  // namespace cellc
