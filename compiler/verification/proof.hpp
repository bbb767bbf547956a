#pragma once

#include <string>
#include <vector>

#include "compiler/explanation/reading.hpp"
#include "compiler/lowering/rule.hpp"

namespace cellc {

struct Proof {
  std::vector<std::string> gaps;                ///< What is missing; the proof is whole if there are none.
  std::vector<std::vector<BitPlane>> suspects;  ///< Inputs that may show a gap to be a fault.
  bool has_race = false;           ///< Some gap is a layer that may start before what it reads has settled.
  bool lacks_only_timing = false;  ///< All the gaps are.
};

/// Tries to prove, with no simulation, that the network gives the rule's answer on every image of every size
/// for which the rule has one. The two must have their inputs and outputs in the same order.
Proof prove(const Rule& rule, const Network& network, std::optional<std::int64_t> steps = {});

/// A reading with each wave going the way that can be justified, and only the obligations that it could not
/// meet.
Reading read_and_check(const Network& network, const ReadingOptions& options = {});

}  // namespace cellc
