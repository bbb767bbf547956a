#pragma once

#include <set>
#include <span>
#include <utility>
#include <vector>

#include "runtime/tnn/dense.hpp"
#include "runtime/tnn/weight_space.hpp"

namespace cellc {

/// The few pixels that a search has in hand, each distinct inequality once, laid out for vector arithmetic.
class HalfSpaces {
 public:
  explicit HalfSpaces(WeightSpace space) : space_(std::move(space)), columns_(space_.dimensions()) {}
  HalfSpaces(HalfSpaces&&) = default;
  HalfSpaces& operator=(HalfSpaces&&) = default;

  /// Gives how many of them were new.
  int add(std::span<const PairPixel> pixels);

  const WeightSpace& space() const { return space_; }
  int count() const { return static_cast<int>(pixels_.size()); }
  PairPixel pixel(int i) const { return pixels_[i]; }
  std::span<const float> row(int i) const { return {rows_[i], columns_.size()}; }
  /// 1 for an off pixel, else 0: what `row . u` must reach if u is whole.
  int floor(int i) const { return floors_[i] > 0 ? 1 : 0; }
  double length(int i) const { return lengths_[i]; }

  /// `row . point` for each row.
  Reals products(std::span<const double> point) const;
  /// How many rows a point of whole numbers violates. Exact while the sums stay under 2^53.
  int violations(std::span<const double> point) const;
  /// The sum of `weight * row`, and of `weight * row^T row`.
  Reals weighted_sum(std::span<const double> weights) const;
  RealRows weighted_gram(std::span<const double> weights) const;

 private:
  WeightSpace space_;
  std::set<std::pair<bool, std::vector<float>>> known_;
  std::vector<const float*> rows_;  ///< Into `known_`.
  std::vector<std::vector<float>> columns_;
  std::vector<float> floors_;
  Reals lengths_;
  std::vector<PairPixel> pixels_;
};

}  // namespace cellc
