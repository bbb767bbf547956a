#pragma once

#include <optional>

#include "runtime/tnn/one_step.hpp"

namespace cellc {

enum class StepSearch {
  smooth,     ///< A smooth loss with restarts, finished by annealing.
  annealing,  ///< Annealing alone, from random templates, as in the paper.
  none,       ///< Keep the one-step template.
};

struct MultiStepOptions {
  StepSearch search = StepSearch::smooth;
  int effort = 1;  ///< Scales the restarts; 0 is the quickest.
  std::uint64_t seed = 1;
};

/// Looks for a TNN of `steps` steps, with that fraction of the fit's radius, that gets every pixel right. A
/// TNN that it gives has been run exactly on all pairs. Nothing proves nothing. The fit gains pixels.
std::optional<Tnn> find_multi_step(OneStepFit& fit, int steps, const MultiStepOptions& options);

}  // namespace cellc
