#pragma once

#include <string>
#include <string_view>

namespace cellc {

/// `text` as it must stand in HTML or SVG, between tags or in a quoted attribute, to be shown as it is.
std::string markup_text(std::string_view text);

/// The same, cut short with an ellipsis after `most` characters.
std::string markup_label(std::string_view text, std::size_t most);

}  // namespace cellc
