#pragma once

#include "runtime/tnn/dense.hpp"

namespace cellc {

/// Finds points of whole numbers near the multiples of one direction, where the length of x is `|R x|`.
class LatticeRounding {
 public:
  /// `factor` is R: an upper triangle with no zero on its diagonal.
  LatticeRounding(const RealRows& factor, Reals direction);

  Reals near(double multiple) const;

 private:
  void shorten(int k, int against);
  void swap_down(int k);

  RealRows basis_;   ///< Vectors of whole numbers that span all such vectors.
  RealRows shapes_;  ///< The same vectors, in orthonormal axes chosen so that number k ends at entry k.
  Reals direction_;  ///< In terms of the basis.
};

}  // namespace cellc
