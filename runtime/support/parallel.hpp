#pragma once

#include <cstdint>
#include <functional>

namespace cellc {

/// Calls `body(begin, end)` on ranges that cover [0, count). It uses threads only when `count` items of
/// `item_nanoseconds` each, by a rough guess, would repay waking them.
void share_among_threads(int count, double item_nanoseconds, const std::function<void(int, int)>& body);

/// The same, with at most one range for each thread: for work in which every seam has a cost.
void share_in_bands(int count, double item_nanoseconds, const std::function<void(int, int)>& body);

/// For two jobs that each repay a thread. If both throw, the caller gets the first one's exception.
void run_side_by_side(const std::function<void()>& first, const std::function<void()>& second);

}  // namespace cellc
