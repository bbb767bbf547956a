#pragma once

#include <variant>
#include <vector>

#include "compiler/verification/satisfy.hpp"
#include "compiler/verification/term.hpp"

namespace cellc::prover {

/// A statement about every cell of every grid.
struct CellClaim {
  enum class Relation { equals, implies };

  Literal left;
  Relation relation = Relation::equals;
  Literal right;
};

enum class Effort { quick, thorough };

/// One image for each input, on which a claim may fail.
using Suspect = std::vector<BitPlane>;

/// Looks for a cell that breaks `claim`, among the cells that the two sides read. Of a fixed point it knows
/// only that it equals its body, so a suspect may be innocent; `Impossible` is a proof. A decision diagram
/// that fails is costly, so it clears `diagrams_pay`.
std::variant<Impossible, Undecided, Suspect> find_exception(const Terms& terms, const CellClaim& claim,
                                                            Effort effort, bool& diagrams_pay);

}  // namespace cellc::prover
