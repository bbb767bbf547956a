#pragma once

#include "runtime/tnn/half_spaces.hpp"
#include "runtime/tnn/power_model.hpp"

namespace cellc {

/// Real parameters whose points lie nearest to `target`, from `restarts` random starts: the best first, and
/// each local minimum once.
RealRows approximate_roots(const PowerModel& model, const HalfSpaces& half_spaces, const Reals& target,
                           int restarts, Random& random);

/// Moves `start` towards parameters that give each row some share of the margin that `target` gives it.
Reals widen_margins(const PowerModel& model, const HalfSpaces& half_spaces, const Reals& target, Reals start);

}  // namespace cellc
