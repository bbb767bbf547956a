#include "compiler/presentation/film.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/grid/picture.hpp"

namespace cellc {
namespace {

/// How much of the cells from `begin` to before `end` is on.
float darkness(const BitPlane& plane, int y, int begin, int end) {
  int on = 0;
  for (int x = begin; x < end; x = (x | 63) + 1) {
    on += std::popcount(plane.row(y)[x / 64] >> (x % 64) << (64 - std::min(end - x, 64)));
  }
  return static_cast<float>(on);
}

float darkness(const GrayPlane& plane, int y, int begin, int end) {
  float sum = 0;
  for (int x = begin; x < end; ++x) sum += std::clamp(plane.at(x, y), -1.0F, 1.0F);
  return (sum + static_cast<float>(end - begin)) / 2;
}

template <typename Cells>
GrayPlane mean_of_squares(const Cells& cells, int side) {
  GrayPlane means({(cells.width() + side - 1) / side, (cells.height() + side - 1) / side}, -1);
  for (int y = 0; y < cells.height(); ++y) {
    const int rows = std::min(side, cells.height() - y / side * side);
    float* mean = means.row(y / side);
    for (int x = 0; x < cells.width(); x += side) {
      const int end = std::min(x + side, cells.width());
      *mean++ += 2 * darkness(cells, y, x, end) / static_cast<float>(rows) / static_cast<float>(end - x);
    }
  }
  return means;
}

}  // namespace

int shrinking_to_fit(Size grid, Size room) {
  return 1 + std::max((grid.width - 1) / room.width, (grid.height - 1) / room.height);
}

Shades shade(const Plane& plane, int shrinking, bool invert) {
  if (shrinking == 1) return {size_of(plane), to_levels(plane, invert)};
  return shade(std::visit([&](const auto& cells) { return mean_of_squares(cells, shrinking); }, plane), 1,
               invert);
}

std::string frame_caption(const Film& film, std::size_t frame) {
  const int decimals = film.clock != "time" || film.times.back() >= 1000 ? 0
                       : film.times.back() >= 20                         ? 1
                                                                         : 2;
  return fmt::format("{} {:.{}f}", film.clock, film.times[frame], decimals);
}

}  // namespace cellc
