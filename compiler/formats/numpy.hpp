#pragma once

#include "compiler/formats/exported.hpp"
#include "runtime/network/network.hpp"
#include "runtime/tnn/tnn.hpp"

namespace cellc {

/// A script that needs only NumPy, SciPy and Pillow: `python3 net.py INPUT... OUTPUT...`.
Exported export_numpy(const Network& given, const ExportOptions& options);

/// The same for a TNN, in exact integers.
Exported export_numpy(const Tnn& tnn, const ExportOptions& options);

}  // namespace cellc
