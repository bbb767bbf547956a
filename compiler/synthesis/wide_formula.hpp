#pragma once

#include <optional>

#include "compiler/synthesis/template_chain.hpp"

namespace cellc::synthesis {

/// `formula` with one sum that is too wide for a decision diagram replaced by a few planes that tell as much
/// about it. Nothing if it has no such sum.
std::optional<Formula> narrowed(const Formula& formula, ChainBuilder& chains);

}  // namespace cellc::synthesis
