#pragma once

#include "runtime/grid/plane.hpp"
#include "runtime/support/random.hpp"

namespace cellc {

/// Each cell is on with probability `density`.
BitPlane noise_image(Size size, double density, Random& random);

/// Walls that are on, round one corridor a cell wide. It opens at the top left and winds to the bottom.
BitPlane serpentine_image(Size size);

/// The same with a corridor that runs in diagonal steps, and so is longer.
BitPlane staircase_image(Size size);

/// A ring, an open ring, a block with holes, a triangle, a cross and some specks, for a grid of about 60x40.
BitPlane shapes_image(Size size);

}  // namespace cellc
