#pragma once

#include "compiler/formats/exported.hpp"
#include "runtime/network/network.hpp"
#include "runtime/tnn/tnn.hpp"

namespace cellc {

/// The templates as matrices, with their settings and schedule: text for `\input`, which needs only amsmath.
Exported export_latex(const Network& given, const ExportOptions& options);
Exported export_latex(const Tnn& tnn, const ExportOptions& options);

}  // namespace cellc
