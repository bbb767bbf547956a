#pragma once

#include "compiler/notation/notated_rule.hpp"
#include "runtime/support/diagnostic.hpp"

namespace cellc {

/// Reads the table or tree of a two-state Golly .rule file. Anything else is a `SourceError`.
NotatedRule parse_golly_rule(SourceFile source);

}  // namespace cellc
