#pragma once

#include <string>

#include "runtime/network/wiring.hpp"

namespace cellc {

/// The block that gives one row of `next_NAME`. With a block for each cell, Icarus Verilog takes minutes to
/// elaborate a 64x64 array.
std::string verilog_row(const Wiring& wiring, int index);

}  // namespace cellc
