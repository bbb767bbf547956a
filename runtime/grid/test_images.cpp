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

}  // namespace cellc
