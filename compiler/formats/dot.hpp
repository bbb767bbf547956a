#pragma once

#include "compiler/formats/exported.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// The layer graph for Graphviz: an arrow for each template, a dashed one for each state that is copied, and
/// a box round each stage.
Exported export_dot(const Network& given, const ExportOptions& options);

}  // namespace cellc
