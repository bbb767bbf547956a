#pragma once

#include "compiler/formats/exported.hpp"
#include "compiler/formats/stated_template.hpp"
#include "compiler/formats/words.hpp"

namespace cellc {

// The `.tem` files of CANDY and SimCNN.

bool looks_like_tem(const Words& words);
StatedTemplate parse_tem(Words& words);

/// One file for one template, or for one stage of layers that share their settings. Otherwise a step list,
/// with a file for each template of a network in single-layer form.
Exported export_tem(const Network& network, const ExportOptions& options);

}  // namespace cellc
