#pragma once

#include <deque>
#include <set>

#include "compiler/lowering/modules.hpp"

namespace cellc {

/// Works out from the calls alone how large the rule will be once its functions are expanded, and stops if
/// that is past a limit. Reports and returns functions that call themselves; without those, expansion ends.
std::set<const syntax::Definition*> check_expansion(const std::deque<Module>& modules,
                                                    Diagnostics& diagnostics);

[[noreturn]] void stop_at_operation_limit(const SourceSpan& span, Diagnostics& diagnostics);

}  // namespace cellc
