#pragma once

#include <vector>

#include "runtime/grid/geometry.hpp"

namespace cellc {

struct Weight {
  Offset offset;
  double value = 0;
};

/// One template. Its sides are odd, and it lies centred over the image with its first row north.
class Matrix {
 public:
  /// A single zero.
  Matrix() = default;
  /// The rows must be of one odd length, and odd in number.
  explicit Matrix(const std::vector<std::vector<double>>& rows);

  /// The smallest square that holds these weights. Those at one offset add up.
  static Matrix of(const std::vector<Weight>& weights);

  int width() const { return size_.width; }
  int height() const { return size_.height; }
  /// Zero beyond the sides.
  double at(Offset offset) const;
  std::vector<std::vector<double>> rows() const;
  /// As a square of the given radius.
  std::vector<std::vector<double>> rows(int radius) const;

  /// The entries that are not zero, in reading order, and the farthest of them.
  std::vector<Weight> weights() const;
  int radius() const;

  bool operator==(const Matrix&) const = default;

 private:
  std::vector<std::vector<double>> window(int half_width, int half_height) const;

  Size size_{1, 1};
  std::vector<double> entries_{0.0};
};

}  // namespace cellc
