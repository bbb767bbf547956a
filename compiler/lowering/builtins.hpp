#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/lowering/value.hpp"

namespace cellc {

/// `moore`, `outside` and the like. A rule's own names hide them.
std::optional<Value> builtin_value(const std::string& name, GraphBuilder& builder);
std::vector<std::string> builtin_value_names();

/// Nothing if there is no such function. The builder's span is the call's.
std::optional<Value> call_builtin(const syntax::Call& call, const std::vector<Operand>& operands,
                                  GraphBuilder& builder);
std::vector<std::string> builtin_function_names();

}  // namespace cellc
