#include "runtime/support/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

#include <algorithm>

// Null except under ThreadSanitizer, which cannot see how oneTBB hands work over and back.
extern "C" {
[[gnu::weak]] void __tsan_release(void* place);  // NOLINT(readability-identifier-naming)
[[gnu::weak]] void __tsan_acquire(void* place);  // NOLINT(readability-identifier-naming)
}

namespace cellc {
namespace {

/// In nanoseconds. The sanitizer should meet threads in small tests too.
const double least_job = __tsan_acquire != nullptr ? 1 : 100'000;

struct Handover {
  void give() {
    if (__tsan_release != nullptr) __tsan_release(this);
  }
  void take() {
    if (__tsan_acquire != nullptr) __tsan_acquire(this);
  }
};

}  // namespace

void share_among_threads(int count, double item_nanoseconds, const std::function<void(int, int)>& body) {
  if (count < 2 || count * item_nanoseconds < least_job) return body(0, count);
  const auto grain = static_cast<std::size_t>(std::max(1.0, least_job / 10 / item_nanoseconds));
  Handover work;
  Handover results;
  work.give();
  tbb::parallel_for(tbb::blocked_range<int>(0, count, grain), [&](const tbb::blocked_range<int>& range) {
    work.take();
    body(range.begin(), range.end());
    results.give();
  });
  results.take();
}

void share_in_bands(int count, double item_nanoseconds, const std::function<void(int, int)>& body) {
  if (count < 2 || count * item_nanoseconds < least_job) return body(0, count);
  const auto threads = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const auto bands = static_cast<std::int64_t>(std::min(
      {static_cast<double>(threads), static_cast<double>(count), 2 * count * item_nanoseconds / least_job}));
  share_among_threads(static_cast<int>(bands), least_job, [&](int first, int last) {
    for (int band = first; band < last; ++band) {
      body(static_cast<int>(std::int64_t{count} * band / bands),
           static_cast<int>(std::int64_t{count} * (band + 1) / bands));
    }
  });
}

}  // namespace cellc
