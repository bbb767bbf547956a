#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "compiler/synthesis/gate.hpp"

namespace cellc::synthesis {

struct WitnessRow {
  int row = 0;
  std::int64_t times = 1;
};

/// On-rows and off-rows with the same mean, so that no gate can part them. Where variables have directions,
/// the off-rows may instead lie further in those directions. Empty only if its numbers overflow.
using InseparableWitness = std::vector<WitnessRow>;

/// Decides exactly whether one gate computes the function. The gate has the greatest ratio of margin to total
/// weight; the witness proves that none exists.
std::variant<Gate, InseparableWitness> separate(const GateProblem& problem);

/// Witnesses of two on-rows and then two off-rows, found without an LP among the rows where the result
/// changes. There may be none even though the function is inseparable.
std::vector<InseparableWitness> find_small_witnesses(const PartialFunction& function);

/// The one gate for the function that keeps to `limits`, is as robust as the LP's at a margin of 1, and has
/// small integer weights. Nothing if there is none, or if none was met among the weights that `limits` allow.
std::optional<Gate> fit_gate(const GateProblem& problem, const GateLimits& limits);

/// Makes each gate as robust as `fit_gate` can without changing its results, and drops gates that are then
/// unread.
Cascade strengthen(Cascade cascade, const GateProblem& problem, const GateLimits& limits);

}  // namespace cellc::synthesis
