#pragma once

#include <functional>

#include "compiler/synthesis/netlist.hpp"

namespace cellc::synthesis {

/// Gives a net for a formula, with this boundary. The formula may read as far as it likes.
using AddNet = std::function<NetId(const Formula&, Boundary)>;

/// The same function with no read beyond `netlist.max_radius`, which is at least 1. Far cells come by way of
/// further nets.
Formula within_radius(Formula formula, const Netlist& netlist, const AddNet& add_net);

}  // namespace cellc::synthesis
