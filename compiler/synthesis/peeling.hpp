#pragma once

#include <limits>
#include <optional>

#include "compiler/synthesis/gate.hpp"

namespace cellc::synthesis {

struct PeelingParameters {
  GateLimits limits;
  int restarts = 8;  ///< Of the search for each slice.
  int max_gates = std::numeric_limits<int>::max();
};

/// A cascade for any function, made greedily and fast, whose sums are all odd. Only limits, directions and
/// `max_gates` can make it fail.
std::optional<Cascade> peel(const GateProblem& problem, const PeelingParameters& parameters);

}  // namespace cellc::synthesis
