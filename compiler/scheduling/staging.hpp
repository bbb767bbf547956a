#pragma once

#include <map>
#include <span>
#include <vector>

#include "compiler/synthesis/circuit.hpp"

namespace cellc {

/// Gates that can settle together with no race.
struct GateStage {
  std::vector<synthesis::SignalId> gates;
  /// For each gate whose start matters, whether it must start off and only rise, or start on and only fall.
  std::map<synthesis::SignalId, bool> rises;
};

/// Puts each gate into the earliest stage that is safe. Every action is an `Evaluate` or a `Propagate`.
std::vector<GateStage> plan_stages(const synthesis::GateCircuit& circuit,
                                   std::span<const synthesis::Action> actions);

}  // namespace cellc
