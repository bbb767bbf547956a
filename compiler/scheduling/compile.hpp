#pragma once

#include "compiler/lowering/rule.hpp"
#include "compiler/synthesis/options.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// The network for `rule`, with the rule's inputs and outputs in order. The same rule and options give the
/// same network on every machine. Where the options cannot be met, a `Refusal` gives the best that was
/// reached.
Network compile(const Rule& rule, const CompileOptions& options = {});

}  // namespace cellc
