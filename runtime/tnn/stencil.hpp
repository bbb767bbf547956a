#pragma once

#include <gmpxx.h>

#include <vector>

#include "runtime/tnn/tnn.hpp"

namespace cellc {

struct StencilTap {
  Offset offset;
  mpz_class weight;
};

/// One linear test of the first states: a cell is on where the sum of `weight * state` over the taps, plus
/// `constant * maximum`, is at least zero.
struct Stencil {
  std::vector<StencilTap> taps;
  mpq_class constant = 0;
  Coding coding = Coding::signed_levels;
};

/// The test that gives what `tnn` gives on a torus of this size, with no factor common to its weights and no
/// weight of zero. Its taps lie within half the torus, in reading order.
Stencil stencil_of(const Tnn& tnn, Size torus);

}  // namespace cellc
