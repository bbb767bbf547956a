#include "runtime/support/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace cellc {

void share_among_threads(int count, double item_nanoseconds, const std::function<void(int, int)>& body) {
  constexpr double least_job = 100'000;
  constexpr double least_share = 10'000;
  if (count < 2 || count * item_nanoseconds < least_job) return body(0, count);
  const auto grain = static_cast<std::size_t>(std::max(1.0, least_share / item_nanoseconds));
  tbb::parallel_for(tbb::blocked_range<int>(0, count, grain),
                    [&](const tbb::blocked_range<int>& range) { body(range.begin(), range.end()); });
}

}  // namespace cellc
