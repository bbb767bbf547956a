#pragma once

#include "compiler/verification/term.hpp"

namespace cellc::prover {

/// Where the gates that a local term reads at its own cell all look at the same few cells, makes the term one
/// table of those cells. So the last gate of a long cascade is no harder to reason about than the first.
void flatten(const Terms& terms, Term& local);

}  // namespace cellc::prover
