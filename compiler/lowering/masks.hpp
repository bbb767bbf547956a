#pragma once

#include "compiler/lowering/value.hpp"

namespace cellc {

/// Where `mask`, or one of its `turns` (1, 4 or 8) turned copies, or with `mirror` their mirror images,
/// matches.
Tap match_mask(Tap plane, const Operand& mask, int turns, bool mirror, GraphBuilder& builder);

}  // namespace cellc
