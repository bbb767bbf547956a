#pragma once

#include <cstdint>

#include "compiler/synthesis/gate.hpp"

namespace cellc::synthesis {

struct AnnealingParameters {
  GateLimits limits;
  int fewest_gates = 2;  ///< There is no point in trying for fewer.
  /// The search ends after this many sweeps over the gates without a smaller cascade, or after this many
  /// steps in all. A step is one trial of a weight on 32 rows.
  std::int64_t patience = 0;
  std::int64_t steps = 0;
};

/// Takes gates out of a right cascade whose sums are all odd, and mends what is left, for as long as that
/// works. The result is right, keeps to the limits if `cascade` did, and is the same on every processor.
Cascade anneal(const Cascade& cascade, const GateProblem& problem, const AnnealingParameters& parameters);

}  // namespace cellc::synthesis
