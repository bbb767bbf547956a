// Two-level minimisation in Espresso's manner, over counts in place of bits: expand a box round each case
// that is not yet covered, drop the boxes that others make needless, and reduce the rest.

#include "compiler/explanation/count_cover.hpp"

#include <algorithm>

namespace cellc::printing {
namespace {

/// Whether `test` holds for every entry in the box. It stops at the first that fails.
template <typename Test>
bool all_in_box(const CountBox& box, const Test& test, std::size_t groups_done = 0, std::size_t entry = 0) {
  if (groups_done == box.size()) return test(entry);
  const CountSet& set = box[box.size() - 1 - groups_done];
  for (std::size_t count = 0; count < set.size(); ++count) {
    if (set[count] && !all_in_box(box, test, groups_done + 1, entry * set.size() + count)) return false;
  }
  return true;
}

CountBox with_only(CountBox box, std::size_t group, std::size_t count) {
  box[group].assign(box[group].size(), false);
  box[group][count] = true;
  return box;
}

CountBox expanded_box(const CountFunction& function, std::size_t entry) {
  const auto is_on = [&](std::size_t other) -> bool { return function.values[other]; };
  const std::vector<int> counts = function.counts_at(entry);
  CountBox box;
  for (std::size_t group = 0; group < counts.size(); ++group) {
    box.emplace_back(function.group_sizes[group] + 1);
    box.back()[counts[group]] = true;
  }
  for (std::size_t group = 0; group < box.size(); ++group) {
    CountBox wider = box;
    wider[group].assign(box[group].size(), true);
    if (all_in_box(wider, is_on)) box = std::move(wider);
  }
  for (std::size_t group = 0; group < box.size(); ++group) {
    for (std::size_t count = 0; count < box[group].size(); ++count) {
      if (!box[group][count] && all_in_box(with_only(box, group, count), is_on)) box[group][count] = true;
    }
  }
  return box;
}

/// A bound on one side is already as short as a condition gets.
bool is_one_sided(const CountSet& set) {
  return std::ranges::is_sorted(set) || std::is_sorted(set.rbegin(), set.rend());
}

}  // namespace

std::size_t CountFunction::stride(std::size_t group) const {
  std::size_t product = 1;
  for (std::size_t i = 0; i < group; ++i) product *= group_sizes[i] + 1;
  return product;
}

std::vector<int> CountFunction::counts_at(std::size_t entry) const {
  std::vector<int> counts;
  counts.reserve(group_sizes.size());
  for (const int size : group_sizes) {
    counts.push_back(static_cast<int>(entry % (size + 1)));
    entry /= size + 1;
  }
  return counts;
}

bool allows_all(const CountSet& set) {
  return !std::ranges::contains(set, false);
}

std::vector<CountBox> cover(const CountFunction& function) {
  std::vector<int> coverings(function.values.size());
  const auto add = [&](const CountBox& box, int change) {
    all_in_box(box, [&](std::size_t entry) { return (coverings[entry] += change) >= 0; });
  };
  const auto take_if_needless = [&](const CountBox& box) {
    const bool is_needless = all_in_box(box, [&](std::size_t entry) { return coverings[entry] > 1; });
    if (is_needless) add(box, -1);
    return is_needless;
  };

  std::vector<CountBox> boxes;
  for (std::size_t entry = 0; entry < coverings.size(); ++entry) {
    if (!function.values[entry] || coverings[entry] > 0) continue;
    boxes.push_back(expanded_box(function, entry));
    add(boxes.back(), 1);
  }
  std::erase_if(boxes, take_if_needless);
  for (CountBox& box : boxes) {
    for (std::size_t group = 0; group < box.size(); ++group) {
      if (is_one_sided(box[group])) continue;
      for (std::size_t count = 0; count < box[group].size(); ++count) {
        if (box[group][count] && take_if_needless(with_only(box, group, count))) box[group][count] = false;
      }
    }
  }
  return boxes;
}

}  // namespace cellc::printing
