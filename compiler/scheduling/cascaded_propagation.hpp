#pragma once

#include <optional>

#include "runtime/network/network.hpp"

namespace cellc {

/// A staged network with no loop, as a single `settle` in which capacitances do the waiting. If a propagation
/// must wait for another, that takes `max_size`, and the network records it.
Network cascaded_propagation(Network staged, std::optional<Size> max_size);

}  // namespace cellc
