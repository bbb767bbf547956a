#pragma once

#include <limits>
#include <optional>

#include "compiler/synthesis/gate.hpp"

namespace cellc::synthesis {

struct SearchParameters {
  int effort = 1;  ///< Scales the steps that the search may take; 0 is the quickest.
  GateLimits limits;
  /// A larger cascade is of no use to the caller, so the search may give up early.
  int max_gates = std::numeric_limits<int>::max();
};

struct SearchResult {
  /// Nothing if the search gave up, which it does only under limits, directions or `max_gates`. It may be
  /// longer than that.
  std::optional<Cascade> cascade;
  /// It is proved that no cascade over these variables has fewer gates.
  int lower_bound = 1;
};

/// As few gates as can be found for the function, each with the most robust small integer weights.
SearchResult find_cascade(const GateProblem& problem, const SearchParameters& parameters = {});

}  // namespace cellc::synthesis
