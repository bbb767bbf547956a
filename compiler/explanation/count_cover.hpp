#pragma once

#include <cstddef>
#include <vector>

namespace cellc::printing {

/// A boolean function of how many cells are on in each of some groups. Group 0 varies fastest.
struct CountFunction {
  std::vector<int> group_sizes;
  std::vector<bool> values;

  /// How far apart two entries lie that differ by one cell of `group`.
  std::size_t stride(std::size_t group) const;
  std::vector<int> counts_at(std::size_t entry) const;
};

/// For each count of a group, whether it is allowed.
using CountSet = std::vector<bool>;
/// One set for each group.
using CountBox = std::vector<CountSet>;

bool allows_all(const CountSet& set);

/// A few boxes whose union is where `function` is on. Each names few groups, and no count that it need not.
std::vector<CountBox> cover(const CountFunction& function);

}  // namespace cellc::printing
