#pragma once

#include <memory>

#include "runtime/support/diagnostic.hpp"

namespace cellc {

/// `source` after `clean_text`, ready for spans to point into. An `InputError` past the limit on a rule
/// file's size.
std::shared_ptr<const SourceFile> accept_rule_text(SourceFile source);

}  // namespace cellc
