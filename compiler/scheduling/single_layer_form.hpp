#pragma once

#include <optional>
#include <string>

#include "compiler/lowering/rule.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

// In single-layer form each `settle` has one layer, which reads itself and at most one other plane, and sees
// one boundary.

/// Why `one_layer_at_a_time` cannot bring `network` into that form, with templates of at most this radius.
std::optional<std::string> single_layer_fault(const Network& network, int max_radius);

/// The same network with each `settle` parted into one for each layer. It must have no such fault.
Network one_layer_at_a_time(Network network);

/// The rule's hand-written blocks in that form, with 3x3 templates. A `Refusal` gives the line of one that
/// has none.
std::vector<Network> blocks_one_at_a_time(const Rule& rule);

}  // namespace cellc
