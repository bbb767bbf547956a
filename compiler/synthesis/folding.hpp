#pragma once

#include <optional>

#include "compiler/synthesis/gate.hpp"

namespace cellc::synthesis {

/// A function that repeats itself along a count, with the upper part of that count laid onto the lower.
struct Folding {
  GateProblem problem;  ///< The lower part alone.
  int variable = 0;
  std::int64_t first_folded = 0;  ///< The least value of the upper part.
  std::int64_t distance = 0;      ///< How far its values move.
};

std::optional<Folding> find_folding(const GateProblem& problem);

/// A cascade for the whole problem, with one gate more than this one for the folded problem.
Cascade unfolded(const Cascade& cascade, const Folding& folding);

}  // namespace cellc::synthesis
