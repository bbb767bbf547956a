#pragma once

#include <algorithm>
#include <ranges>
#include <vector>

namespace cellc {

/// The index of the first item that equals `value`, or the count of items if none does.
template <std::ranges::random_access_range Items, typename Value>
int position_of(const Items& items, const Value& value) {
  return static_cast<int>(std::ranges::find(items, value) - std::ranges::begin(items));
}

/// Sorts `items`, and keeps one of each.
template <typename Item>
void sort_unique(std::vector<Item>& items) {
  if (!std::ranges::is_sorted(items)) std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

}  // namespace cellc
