#pragma once

#include <cstddef>
#include <string>

#include "runtime/tnn/conflict.hpp"

namespace cellc {

/// "radius 1, 2 steps, signed coding".
std::string tnn_summary(const Tnn& tnn);

/// The template in aligned columns, then the bias if there is one.
std::string tnn_table(const Tnn& tnn);

/// "(3, 4)", and where there are several pairs "(3, 4) of pair 2".
std::string pixel_name(PairPixel pixel, std::size_t pair_count);

/// The pixels of a conflict, and why they conflict. It may take several lines, and has no last line end.
std::string describe(const Conflict& conflict, std::size_t pair_count);

}  // namespace cellc
