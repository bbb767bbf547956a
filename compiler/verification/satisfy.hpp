#pragma once

#include <variant>
#include <vector>

#include "compiler/verification/circuit.hpp"

namespace cellc::prover {

struct Impossible {};
struct Undecided {};

/// A value for each variable of a circuit.
using Assignment = std::vector<bool>;

using Satisfaction = std::variant<Impossible, Undecided, Assignment>;

/// Looks for values that turn `goal` on: among all of them if they are few, and else with CaDiCaL, which may
/// meet up to `most_conflicts`. It may throw `QuestionTooLarge`.
Satisfaction satisfy(const Circuit& circuit, Literal goal, int most_conflicts);

}  // namespace cellc::prover
