#pragma once

#include "compiler/formats/exported.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// For a network in single-layer form: a template library for MatCNN 2.1, and a MATLAB function that runs its
/// templates in order.
Exported export_matcnn(const Network& network, const ExportOptions& options);

}  // namespace cellc
