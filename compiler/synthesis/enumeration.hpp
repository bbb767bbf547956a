#pragma once

#include <cstdint>
#include <optional>

#include "compiler/synthesis/gate.hpp"

namespace cellc::synthesis {

struct EnumerationParameters {
  int gates = 2;  ///< At least 2.
  GateLimits limits;
  int weight_vectors = 6000;  ///< How many of the lightest each gate before the last may choose from.
  std::int64_t steps = 2'000'000;
  int solutions = 8;  ///< How many are compared for robustness.
};

struct EnumerationResult {
  std::optional<Cascade> cascade;
  bool exhausted = false;  ///< Every weight vector was tried for every gate.
};

/// Looks through the cascades of a given length, lightest weights first. For functions of few variables.
EnumerationResult enumerate_cascades(const GateProblem& problem, const EnumerationParameters& parameters);

/// Whether the default weight vectors give every gate that there is over the problem's variables.
bool enumeration_is_complete(const GateProblem& problem);

}  // namespace cellc::synthesis
