// Neighbouring pixels of a photograph are nearly equal, so its cone of templates is thousands of times
// thinner in some directions than in others, and rounding each weight by itself falls out of it. Reduction by
// Lenstra, Lenstra and Lovasz finds a basis whose vectors are short and nearly orthogonal in the cone's own
// measure. Babai's rounding, one such vector at a time, then lands close in that measure.

#include "runtime/tnn/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cellc {

LatticeRounding::LatticeRounding(const RealRows& factor, Reals direction) : direction_(std::move(direction)) {
  const int size = static_cast<int>(factor.size());
  basis_ = shapes_ = RealRows(size, Reals(size));
  for (int k = 0; k < size; ++k) {
    basis_[k][k] = 1;
    for (int i = 0; i <= k; ++i) shapes_[k][i] = factor[i][k];
  }
  // The basis is valid after every swap, so the reduction may stop early if rounding keeps it from ending.
  int swaps_left = 50 * size * size;
  for (int k = 1; k < size && swaps_left > 0;) {
    for (int j = k - 1; j >= 0; --j) shorten(k, j);
    const double before = shapes_[k - 1][k - 1];
    const double after_squared = shapes_[k][k - 1] * shapes_[k][k - 1] + shapes_[k][k] * shapes_[k][k];
    if (after_squared < 0.75 * before * before) {
      swap_down(k);
      --swaps_left;
      k = std::max(k - 1, 1);
    } else {
      ++k;
    }
  }
}

void LatticeRounding::shorten(int k, int against) {
  const double ratio = shapes_[k][against] / shapes_[against][against];
  if (std::abs(ratio) <= 0.5) return;
  const double count = std::round(ratio);
  add_multiple(std::span(shapes_[k]).first(against + 1), -count, shapes_[against]);
  add_multiple(basis_[k], -count, basis_[against]);
  direction_[against] += count * direction_[k];
}

void LatticeRounding::swap_down(int k) {
  std::swap(basis_[k - 1], basis_[k]);
  std::swap(shapes_[k - 1], shapes_[k]);
  std::swap(direction_[k - 1], direction_[k]);
  // A turn of two axes restores the triangle.
  const double x = shapes_[k - 1][k - 1];
  const double y = shapes_[k - 1][k];
  const double length = std::sqrt(x * x + y * y);
  const double cosine = x / length;
  const double sine = y / length;
  for (std::size_t j = k - 1; j < shapes_.size(); ++j) {
    Reals& shape = shapes_[j];
    const double first = shape[k - 1];
    shape[k - 1] = cosine * first + sine * shape[k];
    shape[k] = cosine * shape[k] - sine * first;
  }
}

Reals LatticeRounding::near(double multiple) const {
  Reals point(basis_.size());
  Reals miss(basis_.size());
  for (std::size_t k = basis_.size(); k-- > 0;) {
    const double wanted = multiple * direction_[k];
    const double count = std::round(wanted - miss[k] / shapes_[k][k]);
    add_multiple(std::span(miss).first(k), count - wanted, shapes_[k]);
    if (count != 0) add_multiple(point, count, basis_[k]);
  }
  return point;
}

}  // namespace cellc
