#pragma once

namespace cellc {

/// The ways in which a ring of neighbours may be rearranged. Neighbour i of the ring is bit i of a set.
struct RingSymmetry {
  int cells = 8;
  int turns = 1;  ///< Evenly spaced, the identity included.
  bool reflects = false;
  bool permutes = false;

  /// The lowest set that `set` can be turned into: equal for just those sets that are alike.
  unsigned representative(unsigned set) const;
};

}  // namespace cellc
