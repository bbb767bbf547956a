#pragma once

#include <string>
#include <vector>

#include "compiler/verification/verify.hpp"

namespace cellc {

/// What the verdict claims, as a clause that can follow "proved: ".
std::string verdict_claim(const Verification& result);

/// Whole sentences on how far that claim reaches. A refutation needs none.
std::vector<std::string> verdict_remarks(const Verification& result);

/// '#' is on, '.' is off, and '?' is not saturated.
std::vector<std::string> rows_of_cells(const Plane& plane);

/// The inputs, whose names are `names`, beside what was expected and what came.
std::string draw_counterexample(const Counterexample& found, const std::vector<std::string>& names);

}  // namespace cellc
