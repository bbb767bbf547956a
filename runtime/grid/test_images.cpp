#include "runtime/grid/test_images.hpp"

namespace cellc {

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

}  // namespace cellc
