#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/grid/plane.hpp"

namespace cellc {

/// Exact gray levels, row after row: 0 is black and `maximum` is white.
struct Levels {
  Size size;
  int maximum = 255;
  std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>> samples;

  int at(int x, int y) const {
    const std::int64_t index = std::int64_t{y} * size.width + x;
    return std::visit([&](const auto& levels) -> int { return levels[index]; }, samples);
  }
};

/// The gray level of a colour, by the weights of ITU-R BT.601.
constexpr int luminance(int red, int green, int blue) {
  return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}

/// What is seen of a level from 0 to 255 that lies over white.
constexpr int over_white(int level, int alpha) {
  return 255 - ((255 - level) * alpha + 127) / 255;
}

/// What a file holds, with nothing rounded away: bits (dark is on), levels, or an array's cell values.
struct Picture {
  std::variant<BitPlane, Levels, GrayPlane> cells;
  /// An array or a pattern says "on" and "off", not "dark" and "light", so it is never inverted.
  bool has_shades = true;
};

struct PictureOptions {
  bool invert = false;  ///< Light is on.
  /// Levels below it are dark. A number between 0 and 1 is a share of the maximum. Cell values above it are
  /// on.
  std::optional<double> threshold;
};

struct PictureAsPlane {
  Plane plane;
  std::string note;  ///< How shades were split into on and off, if that was a choice; else empty.
};

/// Binary: exactly two levels are split between them, and any others at mid-gray, unless a threshold is
/// given. Gray: `1 - 2 * level / maximum`. A picture of bits stays bits for either kind.
PictureAsPlane to_plane(Picture picture, PlaneKind kind, const PictureOptions& options = {});

/// Values from +1 to -1 as the levels 0 to 255, or with `invert` 255 to 0, row after row.
std::vector<std::uint8_t> to_levels(const Plane& plane, bool invert = false);

}  // namespace cellc
