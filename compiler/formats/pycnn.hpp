#pragma once

#include "compiler/formats/exported.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// For a network in single-layer form: a script with each template as PyCNN's arguments, which integrates
/// PyCNN's own state equation. A template that feeds back across a `wrap` or `copy` boundary is refused.
Exported export_pycnn(const Network& network, const ExportOptions& options);

}  // namespace cellc
