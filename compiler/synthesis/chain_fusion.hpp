#pragma once

#include <functional>
#include <optional>

#include "compiler/synthesis/gate.hpp"
#include "compiler/synthesis/netlist.hpp"

namespace cellc::synthesis {

/// Takes formulas into their readers wherever that saves templates in single-layer form.
void fuse_for_chains(Netlist& netlist, const GateLimits& limits);

/// `formula` with what `part_for` gives, if anything, in the place of each net that it reads. Nothing if that
/// would differ beyond the edge, or take more than `max_rows` rows.
std::optional<Formula> with_nets_taken_in(const Netlist& netlist, const Formula& formula,
                                          const std::function<const Formula*(NetId)>& part_for,
                                          std::size_t max_rows);

}  // namespace cellc::synthesis
