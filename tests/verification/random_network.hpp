#pragma once

#include "runtime/network/network.hpp"
#include "runtime/support/random.hpp"

namespace cellc {

/// A valid network that no compiler would write: up to three small layers with any gain, start and boundary,
/// under any schedule but a free run.
Network random_network(Random& random);

}  // namespace cellc
