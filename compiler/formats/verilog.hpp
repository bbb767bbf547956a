#pragma once

#include "compiler/formats/exported.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// The `dt` engine as a synthesisable array with one bit a cell, and a test bench that synthesis leaves out.
/// The bench prints a line `OUTPUT_NAME ROW COLUMN VALUE` for each cell of each output, with +1 or -1 as the
/// value.
Exported export_verilog(const Network& given, const ExportOptions& options);

}  // namespace cellc
