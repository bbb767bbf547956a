#pragma once

#include <optional>
#include <vector>

#include "runtime/network/wiring.hpp"

namespace cellc {

/// Layers that only push each other one way, once those with polarity -1 are read upside down. If they start
/// saturated and every cell that wants to move wants to move the same way, none ever turns back, and they end
/// at the nearest equilibrium whatever the timing.
struct CooperativeGroup {
  std::vector<int> layers;
  std::vector<int> polarities;
};

/// Signs that make every weight among `layers` positive, if there are any.
std::optional<CooperativeGroup> make_cooperative(const Wiring& wiring, const std::vector<int>& layers);

/// A stage whose result cannot depend on timing, as far as the templates can tell.
struct RaceFreeStage {
  /// Each reads nothing else that moves in the stage.
  std::vector<CooperativeGroup> groups;
  /// The rest, each after all that it reads. Each forgets its past, or reads nothing that moves.
  std::vector<int> gates;
};

std::optional<RaceFreeStage> find_race_freedom(const Wiring& wiring, const std::vector<int>& layers);

}  // namespace cellc
