#pragma once

#include <optional>

#include "compiler/synthesis/template_chain.hpp"

namespace cellc::synthesis {

/// One template whose rest state is the least or greatest plane that equals `body`, if one was found. `body`
/// rises with its reads of the plane `iterate`, none of them at the centre. The template reads `iterate` as
/// its own output. Without a start, it must begin with all cells off (`least`) or on.
std::optional<TemplateRun> propagating_template(const Formula& body, PlaneId iterate, bool least,
                                                ChainBuilder& chains);

}  // namespace cellc::synthesis
