#include "runtime/support/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <exception>
#include <future>

namespace cellc {
namespace {

#ifndef CELLC_PLAIN_THREADS

constexpr double least_job = 100'000;  // Nanoseconds.

void run_in_parallel(int count, std::size_t grain, const std::function<void(int, int)>& body) {
  // Otherwise an exception in an outer loop would cut this one short, and its caller would not know.
  tbb::task_group_context own(tbb::task_group_context::isolated);
  tbb::parallel_for(
      tbb::blocked_range<int>(0, count, grain),
      [&](const tbb::blocked_range<int>& range) { body(range.begin(), range.end()); }, own);
}

#else  // For ThreadSanitizer, which cannot see how oneTBB hands work over. It should meet small jobs too.

constexpr double least_job = 20'000;

void run_in_parallel(int count, std::size_t /*grain*/, const std::function<void(int, int)>& body) {
  std::future<void> upper_half = std::async(std::launch::async, body, count / 2, count);
  body(0, count / 2);
  upper_half.get();
}

#endif

}  // namespace

void share_among_threads(int count, double item_nanoseconds, const std::function<void(int, int)>& body) {
  if (count < 2 || count * item_nanoseconds < least_job) return body(0, count);
  run_in_parallel(count, static_cast<std::size_t>(std::max(1.0, least_job / 10 / item_nanoseconds)), body);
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

void run_side_by_side(const std::function<void()>& first, const std::function<void()>& second) {
  std::array<std::exception_ptr, 2> failures;
  share_among_threads(2, least_job, [&](int begin, int end) {
    for (int job = begin; job < end; ++job) {
      try {
        (job == 0 ? first : second)();
      } catch (...) {
        failures[job] = std::current_exception();
      }
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace cellc
