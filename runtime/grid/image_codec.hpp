#pragma once

#include <string>
#include <string_view>

#include "runtime/grid/picture.hpp"

namespace cellc {

/// The formats that Leptonica writes for us.
enum class ImageFormat { png, tiff, jpeg, bmp, gif };

/// Any of them but PNG. Colours become their luminance, and transparency lies over white. Of several pages or
/// frames, the first.
Picture decode_image(std::string_view bytes, std::string_view file_name);

/// One bit a cell where the plane and the format allow it, and otherwise eight.
std::string encode_image(const Plane& plane, ImageFormat format, bool invert);

/// One line of text in Leptonica's own type, about 50 cells high. What is not plain ASCII becomes '?'.
BitPlane lettering(std::string_view text);

}  // namespace cellc
