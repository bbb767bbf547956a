#pragma once

#include <cstdint>
#include <span>

#include "runtime/tnn/tnn_image.hpp"

namespace cellc {

/// An input and the output that it should give, of one size.
struct TrainingPair {
  TnnImage input;
  BitPlane output;
};

/// A place in a list of pairs, all counted from 0.
struct PairPixel {
  int pair = 0;
  int x = 0;
  int y = 0;

  bool operator==(const PairPixel&) const = default;
};

/// Training can leave out a margin of some pixels along each edge. A side of one pixel has none.
bool is_inside_margin(Size size, int margin, int x, int y);
std::int64_t pixels_inside_margin(std::span<const TrainingPair> pairs, int margin);
BitPlane without_margin(BitPlane plane, int margin);

/// Where `result` is not the pair's output, inside the margin.
BitPlane wrong_pixels(BitPlane result, const TrainingPair& pair, int margin);

}  // namespace cellc
