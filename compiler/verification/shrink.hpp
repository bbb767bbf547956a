#pragma once

#include "compiler/verification/trial.hpp"

namespace cellc {

/// A counterexample on a smaller grid and with fewer cells on, as far as a bounded search finds one.
Counterexample shrink(const TrialPair& pair, Counterexample found);

}  // namespace cellc
