#pragma once

#include "compiler/lowering/graph_builder.hpp"
#include "compiler/notation/notated_rule.hpp"

namespace cellc {

/// One step of `notated` on `plane`.
Tap notated_step(const NotatedRule& notated, Tap plane, GraphBuilder& builder);

}  // namespace cellc
