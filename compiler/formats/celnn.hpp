#pragma once

#include "compiler/formats/exported.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// For a network in single-layer form: its template as the JSON of Python's celnn, or a registry of several,
/// and a script that runs them in celnn.
Exported export_celnn(const Network& network, const ExportOptions& options);

}  // namespace cellc
