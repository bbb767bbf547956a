#pragma once

#include "runtime/support/random.hpp"
#include "runtime/tnn/tnn_image.hpp"

namespace cellc {

/// The definition, step by step in rationals. It shares nothing with the real run.
inline BitPlane run_plainly(const Tnn& tnn, const TnnImage& image) {
  const int width = image.size().width;
  const int height = image.size().height;
  std::vector<mpq_class> first(image.size().cells());
  for (int i = 0; i < width * height; ++i) first[i] = image.state(i % width, i / width, tnn.coding);
  std::vector<mpq_class> states = first;
  for (int step = 0; step < tnn.steps; ++step) {
    std::vector<mpq_class> next(states.size(), tnn.bias * image.maximum());
    for (int i = 0; i < width * height; ++i) {
      for (int k = 0; k < tnn.size.cells(); ++k) {
        const int x = (i % width + k % tnn.size.width - tnn.size.width / 2 + 32 * width) % width;
        const int y = (i / width + k / tnn.size.width - tnn.size.height / 2 + 32 * height) % height;
        next[i] += tnn.weights[k] * states[y * width + x];
      }
    }
    states = next;
  }
  BitPlane output(image.size());
  for (int i = 0; i < width * height; ++i) output.set(i % width, i / width, states[i] >= first[i]);
  return output;
}

/// Noise in `levels` levels from white down.
inline TnnImage gray_noise(Size size, int maximum, int levels, Random& random) {
  std::vector<std::uint16_t> samples(size.cells());
  for (auto& sample : samples) sample = maximum - random.below(levels);
  if (maximum > 255) return TnnImage(Picture{Levels{size, maximum, samples}});
  return TnnImage(Picture{Levels{size, maximum, std::vector<std::uint8_t>(samples.begin(), samples.end())}});
}

/// Whole numbers from `-largest` to `largest`, over `denominator`.
inline Tnn random_tnn(Size size, int largest, int denominator, Random& random) {
  Tnn tnn{.size = size, .weights = std::vector<mpq_class>(size.cells())};
  for (mpq_class& weight : tnn.weights) weight = mpq_class(random.between(-largest, largest)) / denominator;
  return tnn;
}

}  // namespace cellc
