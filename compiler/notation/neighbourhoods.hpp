#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/grid/geometry.hpp"

namespace cellc {

struct CompassPoint {
  std::string_view name;
  Offset offset;
};

/// The centre, the four sides, then the four corners.
constexpr std::array<CompassPoint, 9> compass_points{{
    {"c", {0, 0}},
    {"n", {0, -1}},
    {"e", {1, 0}},
    {"s", {0, 1}},
    {"w", {-1, 0}},
    {"ne", {1, -1}},
    {"se", {1, 1}},
    {"sw", {-1, 1}},
    {"nw", {-1, -1}},
}};

std::optional<Offset> compass_offset(std::string_view name);
/// For names that are parted by spaces, as in "n e s w".
std::vector<Offset> compass_offsets(std::string_view names);

enum class NeighbourhoodShape {
  square,
  diamond,
  disk,     ///< No farther than the radius.
  circle,   ///< Nearer than the radius and a half, as in Larger than Life.
  hexagon,  ///< The square without its north-east and south-west corners.
};

/// In rising order.
std::vector<Offset> neighbourhood_offsets(NeighbourhoodShape shape, int radius, bool with_centre);

}  // namespace cellc
