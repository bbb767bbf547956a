#pragma once

#include <compare>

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

  auto operator<=>(const PairPixel&) const = default;
};

}  // namespace cellc
