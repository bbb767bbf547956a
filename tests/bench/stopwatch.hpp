#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

/// The shortest of as many runs as fit in half a second, and at least three.
template <typename Work>
double best_seconds(Work work) {
  double best = std::numeric_limits<double>::infinity();
  double total = 0;
  for (int runs = 0; runs < 3 || total < 0.5; ++runs) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::min(best, taken.count());
    total += taken.count();
  }
  return best;
}
