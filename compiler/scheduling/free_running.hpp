#pragma once

#include "compiler/lowering/rule.hpp"
#include "compiler/synthesis/options.hpp"

namespace cellc {

/// The rule's `staged` network as one set of equations that is started once: a single `settle`, or for a loop
/// a single `free_run`. What needs a controller after all is a `Refusal` with the reason.
Network free_running(const Rule& rule, Network staged, const CompileOptions& options);

}  // namespace cellc
