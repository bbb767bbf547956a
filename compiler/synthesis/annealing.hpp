#pragma once

#include <cstdint>
#include <optional>

#include "compiler/synthesis/gate.hpp"

namespace cellc::synthesis {

struct AnnealingParameters {
  GateLimits limits;
  int first_gates = 2;   ///< How many to start with.
  int most_gates = 2;    ///< How many to go up to, if no cascade is found with fewer.
  int fewest_gates = 2;  ///< There is no point in trying for fewer.
  /// What the search for a shorter cascade may take. A step is one trial of weights on 32 rows.
  std::int64_t steps = 0;
};

/// A right cascade within the limits, as short and then as light as annealing can make it. It is the same on
/// every processor and with any number of threads.
std::optional<Cascade> anneal(const GateProblem& problem, const AnnealingParameters& parameters);

}  // namespace cellc::synthesis
