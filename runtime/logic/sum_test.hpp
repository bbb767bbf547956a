#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace cellc {

/// Both ends are included.
struct Range {
  std::int64_t low = 0;
  std::int64_t high = 0;

  bool operator==(const Range&) const = default;
};

/// A boolean function too wide for a table: on when the weights of the variables that are on add up to an
/// accepted value.
struct SumTest {
  std::vector<std::int64_t> weights;
  std::vector<Range> accepted;  ///< Rising, with a gap between any two.

  /// The least and the greatest sum.
  Range possible() const {
    Range range;
    for (const std::int64_t weight : weights) (weight < 0 ? range.low : range.high) += weight;
    return range;
  }

  bool accepts(std::int64_t sum) const {
    return std::ranges::any_of(accepted, [&](Range r) { return r.low <= sum && sum <= r.high; });
  }

  bool operator==(const SumTest&) const = default;
};

}  // namespace cellc
