#pragma once

#include "compiler/formats/exported.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// Chua and Yang's cell circuit for each cell of `options.images`, as a netlist. `ngspice -b` prints a line
/// `OUTPUT_NAME ROW COLUMN VOLTS` for each cell of each output.
Exported export_spice(const Network& network, const ExportOptions& options);

}  // namespace cellc
