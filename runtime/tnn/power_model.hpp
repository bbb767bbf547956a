#pragma once

#include <vector>

#include "runtime/tnn/dense.hpp"
#include "runtime/tnn/weight_space.hpp"

namespace cellc {

/// The TNNs of a smaller radius and several steps, within the space of the one-step TNNs that they equal.
///
/// Parameters z are a template T; then `d^steps`, where the TNN's template is T / d; then the point's bias,
/// if the space has one. Their point is `T^steps - d^steps`, with the power taken by convolution.
class PowerModel {
 public:
  /// `radius * steps` is the space's radius. The space must outlive the model.
  PowerModel(const WeightSpace& space, int radius, int steps);

  const WeightSpace& space() const { return space_; }
  int steps() const { return steps_; }
  /// The entries of T, which is also the index of the parameter after them.
  int taps() const { return static_cast<int>(offsets_.size()); }
  int centre_tap() const { return centre_tap_; }
  int parameters() const { return taps() + (space_.has_bias() ? 2 : 1); }

  Reals point(const Reals& z) const;
  /// For each parameter, how the point moves with it.
  RealRows derivatives(const Reals& z) const;

  /// Whole parameters hold d itself, not its power.
  Reals whole_point(Reals whole) const;
  std::vector<mpz_class> exact_point(const Reals& whole) const;
  Tnn tnn(const Reals& whole) const;

 private:
  template <typename Number>
  std::vector<Number> power(const std::vector<Number>& z, int exponent) const;

  const WeightSpace& space_;
  int radius_;
  int steps_;
  int centre_tap_ = 0;
  std::vector<Offset> offsets_;
  /// For each coordinate of the space that one more step cannot carry out of it, where each tap carries it.
  std::vector<std::vector<int>> shifted_;
};

}  // namespace cellc
