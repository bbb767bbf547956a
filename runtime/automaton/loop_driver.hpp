#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "runtime/automaton/iteration.hpp"
#include "runtime/grid/recurrence.hpp"
#include "runtime/support/progress.hpp"

namespace cellc::bitwise {

/// Takes `state` through a loop of so many `passes`, or without a number until it is stable. If it never can
/// be, the result is the period of its cycle. A counted loop skips whole turns of a cycle.
///
/// `advance(most, hint)` does from one to `most` passes; more than `hint` of them may well be wasted.
template <typename State, typename AdvanceState>
std::optional<std::int64_t> drive_loop(State& state, std::optional<std::int64_t> passes,
                                       AdvanceState advance) {
  const Progress progress("running the rule");
  std::int64_t left = passes.value_or(std::numeric_limits<std::int64_t>::max());
  Recurrence<State> recurrence;
  for (std::int64_t done = 0, calls = 1; left > 0; ++calls) {
    const Advance step = advance(left, passes ? left : 1 + done / 4);
    if (step.stable) break;
    done += step.passes;
    left -= step.passes;
    passes ? progress.update(static_cast<double>(done) / static_cast<double>(*passes)) : check_interrupt();
    // Most loops end soon, and keeping a state to compare costs a copy.
    if (calls < 8 || !recurrence.period(state)) continue;

    const State start = state;  // NOLINT(performance-unnecessary-copy-initialization): `advance` changes it.
    std::int64_t period = 0;
    while (left > 0 && (period == 0 || state != start)) {
      check_interrupt();
      if (advance(1, 1).stable) return std::nullopt;
      ++period;
      --left;
    }
    if (!passes) return period;
    if (left > 0) left %= period;
    recurrence = {};
  }
  return std::nullopt;
}

}  // namespace cellc::bitwise
