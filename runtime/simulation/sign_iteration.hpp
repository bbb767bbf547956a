#pragma once

#include "runtime/simulation/array_state.hpp"

namespace cellc {

/// Updates every cell of `layers` at once, again and again: by the sign equation, where a tie keeps the
/// output, or by a discrete-time network's own. It stops after `steps` steps or when nothing changes. Without
/// `steps`, a cycle is a `Refusal`.
void iterate_signs(const Wiring& wiring, const std::vector<int>& layers, ArrayState& array,
                   std::optional<std::int64_t> steps, const std::function<void()>& after_step);

}  // namespace cellc
