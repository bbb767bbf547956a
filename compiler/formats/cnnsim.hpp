#pragma once

#include "compiler/formats/exported.hpp"
#include "compiler/formats/stated_template.hpp"
#include "compiler/formats/words.hpp"

namespace cellc {

// The template files of H2CO3's CNNSim: one 3x3 layer, with no word of its initial state.

bool looks_like_cnnsim(const Words& words);
StatedTemplate parse_cnnsim(Words& words);

/// For a network in single-layer form: its templates, a step list if there is more than one run, and a shell
/// script that runs them in CNNSim.
Exported export_cnnsim(const Network& network, const ExportOptions& options);

}  // namespace cellc
