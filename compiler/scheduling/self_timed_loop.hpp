#pragma once

#include "runtime/network/network.hpp"

namespace cellc {

/// A staged network with one loop, and nothing but gates in and round it, as a single `free_run`. It gains
/// three layers that count phases, and one for each plane of state.
Network self_timed_loop(Network staged);

}  // namespace cellc
