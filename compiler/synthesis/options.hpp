#pragma once

#include <optional>

#include "runtime/grid/geometry.hpp"

namespace cellc {

enum class Target {
  staged,        ///< Coupled layers under a digital controller.
  single_layer,  ///< A sequence of 3x3 templates, one at a time.
  free_running,  ///< One set of equations, started once.
};

struct CompileOptions {
  Target target = Target::staged;
  int effort = 1;  ///< Scales the steps that searches may take; 0 is the quickest.
  double min_robustness = 0;
  std::optional<int> max_radius;  ///< By default, the rule's own widest read.
  std::optional<int> max_weight;  ///< The bias apart.
  std::optional<int> max_reads;   ///< Planes that one layer reads, itself apart.
  std::optional<Size> max_size;   ///< The largest image that free-running propagation must be right for.
};

}  // namespace cellc
