#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/grid/pattern.hpp"

namespace cellc {

/// Golly's run-length format, with up to 255 states. `text` has "\n" for its line ends.
Pattern parse_rle(std::string_view text, std::string_view file_name);

/// State k is `states[k - 1]`. The header gives the whole grid's size, so that the cells keep their places.
std::string encode_rle(std::span<const BitPlane> states, std::string_view rule,
                       std::optional<Position> corner);

}  // namespace cellc
