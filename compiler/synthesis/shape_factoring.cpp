// A dilation by a large shape is a dilation by a small one, of a dilation by what is left. On a grid with an
// edge that holds only for cells that are reached without turning back, since such a path leaves the grid
// only if its end does.

#include "compiler/synthesis/shape_factoring.hpp"

#include <algorithm>
#include <optional>

namespace cellc::synthesis {
namespace {

bool keeps_going(Offset first, Offset second) {
  return first.dx * second.dx >= 0 && first.dy * second.dy >= 0;
}

/// A square, a diamond, a row and a column. With each cell they hold those between it and the centre.
std::vector<Shape> step_shapes(int radius) {
  std::vector<Shape> shapes(4);
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      shapes[0].insert({dx, dy});
      if (std::abs(dx) + std::abs(dy) <= radius) shapes[1].insert({dx, dy});
      if (dy == 0) shapes[2].insert({dx, dy});
      if (dx == 0) shapes[3].insert({dx, dy});
    }
  }
  return shapes;
}

std::optional<Factoring> factor_by(const Shape& whole, const Shape& steps) {
  Factoring parts{steps, {}, whole};
  for (const Offset cell : whole) {
    if (std::ranges::all_of(steps, [&](Offset step) { return whole.contains(cell + step); }))
      parts.core.insert(cell);
  }
  for (const Offset step : steps) {
    // A step off the grid gives the edge value, so some cell of the whole must truly lie further out.
    bool goes_on = false;
    for (const Offset cell : parts.core) {
      if (!keeps_going(step, cell)) continue;
      goes_on = true;
      parts.rest.erase(cell + step);
    }
    if (!goes_on) return std::nullopt;
  }
  return parts;
}

}  // namespace

std::vector<Factoring> factorings_of(const Shape& whole, int radius) {
  std::vector<Factoring> found;
  for (const Shape& steps : step_shapes(radius)) {
    if (std::optional<Factoring> parts = factor_by(whole, steps)) found.push_back(std::move(*parts));
  }
  return found;
}

}  // namespace cellc::synthesis
