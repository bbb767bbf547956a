#pragma once

#include <optional>
#include <vector>

#include "compiler/verification/verify.hpp"
#include "runtime/support/random.hpp"

namespace cellc {

/// A 34x48 image in which each of the 512 3x3 neighbourhoods occurs, away from the edge.
BitPlane every_neighbourhood_image();

/// Makes inputs for a network whose inputs are paired with the rule's, no larger than its `max_size`.
class TrialImageMaker {
 public:
  TrialImageMaker(const Rule& rule, const Network& network, std::uint64_t seed);

  /// Thin grids, blank ones, noise, shapes, corridors and every neighbourhood, smallest first.
  std::vector<TrialImage> basic_set();
  /// More and larger ones, for when there is no proof.
  std::vector<TrialImage> further_set();
  /// The longest waves that the network claims to wait for, within reason.
  std::vector<TrialImage> long_corridors();
  TrialImage every_neighbourhood();
  TrialImage even_noise() { return noise("noise", {side_, side_}, 0.5); }
  /// The images themselves, and the same away from the edge.
  std::vector<TrialImage> round_suspect(const std::vector<BitPlane>& images) const;

 private:
  Size fitted(Size size) const;
  /// `first` is the first input, and the others are noise.
  TrialImage with_first(std::string origin, const BitPlane& first);
  TrialImage noise(std::string origin, Size size, double density);
  BitPlane shapes(Size size);
  Plane as_input(std::size_t index, const BitPlane& image);

  std::vector<bool> is_gray_;
  std::optional<Size> max_size_;
  int side_ = 0;
  Random random_;
};

}  // namespace cellc
