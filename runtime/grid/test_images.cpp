#include "runtime/grid/test_images.hpp"

#include <cmath>

namespace cellc {
namespace {

bool lies_in_a_shape(int x, int y) {
  const auto in_box = [&](int left, int top, int right, int bottom) {
    return left <= x && x <= right && top <= y && y <= bottom;
  };
  const auto in_ring = [&](int centre_x, int centre_y) {
    return std::abs(std::hypot(x - centre_x, y - centre_y) - 6.5) < 1.2;
  };
  return in_ring(11, 11) || (in_ring(30, 11) && !in_box(33, 9, 40, 13)) ||
         (in_box(43, 4, 55, 18) && !in_box(46, 7, 48, 10) && !in_box(51, 14, 52, 15)) ||
         (in_box(4, 23, 20, 35) && x - 4 <= y - 23) || in_box(23, 29, 37, 29) || in_box(30, 23, 30, 35) ||
         (in_box(43, 24, 55, 35) && (7 * x + 11 * y) % 23 == 0);
}

}  // namespace

BitPlane noise_image(Size size, double density, Random& random) {
  BitPlane image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) image.set(x, y, random.chance(density));
  }
  return image;
}

BitPlane serpentine_image(Size size) {
  BitPlane image(size, true);
  for (int y = 0; y + 1 < size.height; ++y) {
    const int gap = y % 4 == 0 ? 1 : size.width - 2;
    for (int x = 1; x + 1 < size.width; ++x) image.set(x, y, y % 2 == 0 && x != gap);
  }
  return image;
}

BitPlane staircase_image(Size size) {
  BitPlane image(size, true);
  image.set(0, std::min(1, size.height - 1), false);
  for (int y = 1; y + 1 < size.height; ++y) {
    for (int x = 1; x + 1 < size.width; ++x) {
      // Every third diagonal is a wall, with a gap at its upper and its lower end in turn.
      const bool is_gap = (x + y) % 2 == 0 ? y == 1 || x + 2 == size.width : x == 1 || y + 2 == size.height;
      image.set(x, y, (x + y) % 3 == 1 && !is_gap);
    }
  }
  return image;
}

BitPlane shapes_image(Size size) {
  BitPlane image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) image.set(x, y, lies_in_a_shape(x, y));
  }
  return image;
}

}  // namespace cellc
