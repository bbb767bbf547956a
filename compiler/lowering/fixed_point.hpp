#pragma once

#include <vector>

#include "compiler/lowering/value.hpp"

namespace cellc {

/// The least or greatest solution of `unknown == body`, where `unknown` came from `add_unknown(!least)`.
/// A `Mistake` unless the body is monotone in it.
Tap solve_fixed_point(PlaneId unknown, Tap body, bool least, GraphBuilder& builder);

Tap propagate(value::Bits from, Tap through, const std::vector<Offset>& along, GraphBuilder& builder);

/// A `Mistake` if `read`, which feeds the operation called `what`, changes with a `grow` or `shrink` around
/// it.
void require_settled(PlaneId read, std::string_view what, GraphBuilder& builder);

}  // namespace cellc
