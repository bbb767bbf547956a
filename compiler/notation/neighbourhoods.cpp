#include "compiler/notation/neighbourhoods.hpp"

#include "runtime/support/text.hpp"

namespace cellc {
namespace {

bool shape_holds(NeighbourhoodShape shape, int radius, int dx, int dy) {
  switch (shape) {
    case NeighbourhoodShape::diamond:
      return std::abs(dx) + std::abs(dy) <= radius;
    case NeighbourhoodShape::disk:
      return dx * dx + dy * dy <= radius * radius;
    case NeighbourhoodShape::circle:
      return dx * dx + dy * dy <= radius * radius + radius;
    case NeighbourhoodShape::hexagon:
      return std::abs(dx - dy) <= radius;
    default:
      return true;
  }
}

}  // namespace

std::optional<Offset> compass_offset(std::string_view name) {
  for (const CompassPoint& point : compass_points) {
    if (point.name == name) return point.offset;
  }
  return std::nullopt;
}

std::vector<Offset> compass_offsets(std::string_view names) {
  std::vector<Offset> offsets;
  for (const std::string_view name : split(names, ' ')) offsets.push_back(compass_offset(name).value());
  return offsets;
}

std::vector<Offset> neighbourhood_offsets(NeighbourhoodShape shape, int radius, bool with_centre) {
  std::vector<Offset> offsets;
  for (int dx = -radius; dx <= radius; ++dx) {
    for (int dy = -radius; dy <= radius; ++dy) {
      if (shape_holds(shape, radius, dx, dy) && (with_centre || dx != 0 || dy != 0))
        offsets.push_back({dx, dy});
    }
  }
  return offsets;
}

}  // namespace cellc
