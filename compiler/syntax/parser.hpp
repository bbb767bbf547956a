#pragma once

#include <memory>

#include "compiler/syntax/diagnostics.hpp"
#include "compiler/syntax/tree.hpp"

namespace cellc::syntax {

/// Reads text that `accept_rule_text` has passed. A statement with a mistake is reported and left out.
/// The tree is never much deeper than `limits::nesting` allows.
File parse(const std::shared_ptr<const SourceFile>& source, Diagnostics& diagnostics);

}  // namespace cellc::syntax
