#pragma once

#include <optional>
#include <vector>

#include "compiler/verification/verify.hpp"
#include "runtime/simulation/simulate.hpp"

namespace cellc {

/// Roughly what one simulation of a small image takes.
constexpr double trial_nanoseconds = 1e6;

/// A rule and a network whose inputs and outputs are paired, to be run side by side.
struct TrialPair {
  const Rule& rule;
  const Network& network;
  std::optional<std::int64_t> steps;

  /// Integration that holds the tolerance, and takes no short cut that a proof would have to vouch for.
  SimulationOptions accurate() const { return {.tolerance = default_tolerance, .steps = steps}; }

  /// The rule's outputs; nothing if it never ends on these inputs.
  std::optional<std::vector<Plane>> expected(const std::vector<Plane>& inputs) const;
  /// How the network fails to give the `expected` outputs, if it does.
  std::optional<Counterexample> find_fault(const TrialImage& image, const std::vector<Plane>& expected,
                                           const SimulationOptions& options) const;
  std::optional<Counterexample> find_fault(const TrialImage& image) const;
};

/// A counterexample on a smaller grid and with fewer cells on, as far as a bounded search finds one.
Counterexample shrink(const TrialPair& pair, Counterexample found);

}  // namespace cellc
