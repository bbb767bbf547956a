#pragma once

#include "compiler/lowering/rule.hpp"

namespace cellc {

/// Reads a line of names, and under it one picture for each, side by side. Throws a `Mistake`.
Example read_example(const SourceSpan& pictures, const std::vector<GraphInput>& inputs,
                     const std::vector<std::string>& outputs);

}  // namespace cellc
