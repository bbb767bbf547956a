#pragma once

#include <cstdint>
#include <vector>

#include "compiler/synthesis/gate.hpp"

namespace cellc::synthesis {

using Weights = std::vector<std::int64_t>;

/// About `count` weight vectors for the problem's variables, lightest first, that keep to their directions.
/// It leaves out multiples, and most of the vectors that order the rows as a lighter one does.
std::vector<Weights> lightest_vectors(const GateProblem& problem, std::size_t count);

/// Whether 2,401 of those give every gate that there is.
bool has_few_gates(const GateProblem& problem);

}  // namespace cellc::synthesis
