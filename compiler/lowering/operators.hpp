#pragma once

#include <vector>

#include "compiler/lowering/value.hpp"

namespace cellc {

/// The value of an expression that is neither a name, a direction nor a call, from those of its operands.
Value apply_operator(const syntax::Expression& expression, const std::vector<Operand>& operands,
                     GraphBuilder& builder);

}  // namespace cellc
