#pragma once

#include <vector>

#include "compiler/verification/term.hpp"
#include "runtime/support/random.hpp"

namespace cellc::prover {

/// The images that every term is worked out on. Terms that differ here need no proof that they do.
class SampleGrid {
 public:
  /// The grid is large enough for a read of this radius to fit, within reason.
  SampleGrid(Boundary boundary, int radius);

  /// Each of the 64 images has a density of its own.
  Sample noise();
  Sample blank() const { return Sample(static_cast<std::size_t>(size_.cells())); }
  /// A local term's sample, given that of each read's node.
  Sample evaluate(const Term& local, const std::vector<const Sample*>& sources) const;
  BitPlane image(const Sample& sample, int index) const;

 private:
  Boundary boundary_;
  Size size_;
  Random random_{1};
};

}  // namespace cellc::prover
