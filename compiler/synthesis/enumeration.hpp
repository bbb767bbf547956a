#pragma once

#include <optional>

#include "compiler/synthesis/gate.hpp"

namespace cellc::synthesis {

struct EnumerationParameters {
  int gates = 2;  ///< At least 2. For more, the function may have 64 rows at most.
  GateLimits limits;
  int starts = 100;  ///< How many choices of the gates before the last two may be tried.
};

struct EnumerationResult {
  std::optional<Cascade> cascade;
  bool is_impossible = false;  ///< Every cascade of that length has been ruled out, whatever the limits.
};

/// Looks through the cascades of a given length for a function of few variables, and takes the most robust of
/// the first few that it finds.
EnumerationResult enumerate_cascades(const GateProblem& problem, const EnumerationParameters& parameters);

}  // namespace cellc::synthesis
