#pragma once

#include <string>

#include "compiler/synthesis/circuit.hpp"
#include "compiler/synthesis/options.hpp"
#include "runtime/network/network.hpp"

namespace cellc::synthesis {

/// What some layers ask of a chip: the worst of each figure.
struct Demands {
  double robustness = 1;
  double weight = 0;
  int radius = 0;
  int reads = 0;
};

Demands demands_of(const std::vector<WiredGate>& gates);
/// Without its robustness, which the templates alone do not tell.
Demands demands_of(const Layer& layer);

/// Throws a `Refusal` that sets each figure beside its limit, if any is past it. `what` is as in "'holes'".
void require_limits(const Demands& best, const CompileOptions& options, const SourceSpan& span,
                    const std::string& what);

/// Throws a `Refusal` that starts with the file and line, if there are any.
[[noreturn]] void refuse(const SourceSpan& span, const std::string& message);

}  // namespace cellc::synthesis
