#pragma once

#include "runtime/network/race_freedom.hpp"
#include "runtime/simulation/array_state.hpp"

namespace cellc {

/// Takes the stage to the outputs that every timing gives. Where timing does matter after all, for these
/// states and inputs, it changes nothing and returns false.
bool settle_without_races(const Wiring& wiring, const RaceFreeStage& stage, ArrayState& array);

}  // namespace cellc
