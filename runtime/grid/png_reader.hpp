#pragma once

#include <string_view>

#include "runtime/grid/picture.hpp"

namespace cellc {

bool is_png(std::string_view bytes);

/// Colours become their luminance, and transparency lies over white. Only opaque gray keeps 16 bits.
Picture parse_png(std::string_view bytes, std::string_view file_name);

}  // namespace cellc
