#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/support/random.hpp"
#include "runtime/tnn/stencil.hpp"
#include "runtime/tnn/training_pair.hpp"

namespace cellc {

/// The one-step TNNs of one radius, as points u: the template less 1 at its centre, and then the bias if
/// there is one. In these terms each pixel asks for `row . u >= 0` if it is on and `row . u > 0` if it is
/// off, so the exact templates form a cone, and any positive multiple of a point does as well as the point.
class WeightSpace {
 public:
  /// The pairs must outlive the space.
  WeightSpace(std::span<const TrainingPair> pairs, int radius, Coding coding, bool has_bias, int margin);

  std::span<const TrainingPair> pairs() const { return pairs_; }

  int radius() const { return radius_; }
  Coding coding() const { return coding_; }
  bool has_bias() const { return has_bias_; }

  /// In reading order. Offsets that reach the same cell on every pair's torus count once, as the nearest of
  /// them.
  const std::vector<Offset>& offsets() const { return offsets_; }
  std::optional<int> index_of(Offset offset) const;
  int centre() const { return *index_of({0, 0}); }
  int dimensions() const { return static_cast<int>(offsets_.size()) + (has_bias_ ? 1 : 0); }
  /// A point's last coordinate is the bias times this, so that a bias of one gray level is a whole number.
  int bias_scale() const { return bias_scale_; }

  /// Pixels in the margin ask for nothing.
  bool counts(PairPixel pixel) const {
    return is_inside_margin(pairs_[pixel.pair].output.size(), margin_, pixel.x, pixel.y);
  }
  bool is_on(PairPixel pixel) const { return pairs_[pixel.pair].output.at(pixel.x, pixel.y); }
  /// The states of the pixel's window and what the bias multiplies, negated if the pixel is off.
  std::vector<std::int64_t> row(PairPixel pixel) const;

  Stencil stencil(std::span<const mpz_class> point) const;
  Tnn one_step_tnn(std::span<const mpz_class> point) const;

  /// About `count` pixels, spread over all pairs; all if there are no more.
  std::vector<PairPixel> some_pixels(int count, Random& random) const;
  /// The same, of those that `point` gets wrong in exact arithmetic.
  std::vector<PairPixel> some_wrong_pixels(std::span<const mpz_class> point, int count, Random& random) const;

 private:
  std::span<const TrainingPair> pairs_;
  int radius_;
  Coding coding_;
  bool has_bias_;
  int margin_;
  int bias_scale_ = 0;
  Size period_{1, 1};  ///< Shifts by it move no pair. A side over twice the radius may be any such number.
  std::vector<Offset> offsets_;
};

}  // namespace cellc
