#pragma once

#include <optional>
#include <vector>

#include "runtime/tnn/weight_space.hpp"

namespace cellc {

struct WeightedPixel {
  PairPixel pixel;
  bool on = false;
  mpz_class weight = 1;
};

/// Why no template of some radius is exact. With these weights, the windows of the on pixels add up to the
/// same as those of the off pixels, of which there is at least one. Any template then gives both groups the
/// same total, which would have to be at least zero and also below zero.
struct Conflict {
  enum class Kind {
    equal_windows,     ///< One is on and one is off.
    opposite_windows,  ///< One is the other's negative, and both are off.
    zero_window,       ///< It is off, yet always ties.
    weighted_sum,      ///< Any other.
  };

  int radius = 0;
  Kind kind = Kind::weighted_sum;
  std::vector<WeightedPixel> pixels;
};

/// The conflict that these pixels make, checked in whole numbers against the pictures; nothing if they make
/// none.
std::optional<Conflict> checked_conflict(const WeightSpace& space, std::vector<WeightedPixel> pixels);

/// A conflict of one or two pixels among about the first `max_pixels`, if there is one. Equal windows come
/// first, since they rule out every kind of network.
std::optional<Conflict> find_short_conflict(const WeightSpace& space, std::int64_t max_pixels);

}  // namespace cellc
