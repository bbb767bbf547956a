#pragma once

#include <cstdint>
#include <optional>

#include "compiler/lowering/rule.hpp"
#include "compiler/notation/notated_rule.hpp"

namespace cellc {

/// The rule whose input and output are both called "cells". Without `steps` it is one step, with no loop.
/// `boundary` is off, on, wrap or copy; the notation's own grid is the caller's to apply.
Rule lower_notation(const NotatedRule& notated, std::optional<std::int64_t> steps, Boundary boundary);

}  // namespace cellc
