#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/lowering/value.hpp"

namespace cellc {

struct ParameterName {
  std::string_view name;
  bool required = true;
};

/// The call's operands in the order of the parameters, or a `Mistake` that shows how the function is called.
std::vector<std::optional<Operand>> bind_arguments(const syntax::Call& call, const SourceSpan& span,
                                                   const std::vector<Operand>& operands,
                                                   const std::vector<ParameterName>& parameters);

}  // namespace cellc
