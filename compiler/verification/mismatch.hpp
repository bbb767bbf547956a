#pragma once

#include <string>

#include "compiler/verification/verify.hpp"

namespace cellc {

struct YieldOptions {
  double weights = 0;      ///< Each cell's every weight is off by up to this share of its value.
  double capacitance = 0;  ///< Likewise.
  int trials = 200;
};

struct ConfidenceInterval {
  double low = 0;
  double high = 0;
};

/// How many imperfect copies of a network still work.
struct Yield {
  int trials = 0;
  int passed = 0;               ///< Trials with no wrong cell.
  ConfidenceInterval interval;  ///< For the share that passes, at 95% confidence.
  std::string image;            ///< What each copy ran on. The yield falls as the grid grows.
  Size size;
  std::string weakest_layer;
  /// Of the `failures_replayed`, those that still fail with only the weakest layer imperfect. Where there are
  /// none, the weakest layer is the least robust.
  int failures_alone = 0;
  int failures_replayed = 0;
};

/// Wilson's score interval, at 95% confidence.
ConfidenceInterval wilson_interval(int successes, int trials);

/// Runs seeded copies on the first of the user's images, or else on the image of every 3x3 neighbourhood.
Yield measure_yield(const Rule& rule, const Network& network, const YieldOptions& yield,
                    const VerifyOptions& options = {});

}  // namespace cellc
