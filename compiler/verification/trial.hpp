#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "compiler/verification/verify.hpp"
#include "runtime/simulation/simulate.hpp"

namespace cellc {

/// Roughly what one simulation of a small image takes.
constexpr double trial_nanoseconds = 1e6;

struct Agrees {};
/// A loop of the rule cycles, or is not stable after two passes for each cell and some to spare.
struct NoAnswer {};
/// A loop of the network has neither ended nor cycled after twice as many.
struct StillRunning {};

using Outcome = std::variant<Agrees, NoAnswer, StillRunning, Counterexample>;

/// A rule and a network whose inputs and outputs are paired, to be run side by side.
struct TrialPair {
  const Rule& rule;
  const Network& network;
  std::optional<std::int64_t> steps;

  /// Integration that holds the tolerance, and takes no short cut that a proof would have to vouch for.
  SimulationOptions accurate() const { return {.tolerance = default_tolerance, .steps = steps}; }

  /// The rule's outputs, if it has an answer.
  std::optional<std::vector<Plane>> expected(const std::vector<Plane>& inputs) const;
  Outcome run(const TrialImage& image, const std::vector<Plane>& expected, SimulationOptions options) const;
  Outcome run(const TrialImage& image) const;
};

struct WrongCells {
  std::int64_t count = 0;
  std::int64_t unsaturated = 0;  ///< Of those.
  Offset first;
};

WrongCells wrong_cells(const Plane& expected, const Plane& got);

}  // namespace cellc
